"""Opening, replacing and locking files, and the folders that the package keeps."""
