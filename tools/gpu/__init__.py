"""Training the shipped translator on a GPU: a large teacher first, and then the shipped model from it."""
