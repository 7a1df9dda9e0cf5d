"""What translates segments: one file for each kind of model, and how they are loaded and searched."""
