"""What is known about words: the dictionary, readings, names and rare characters."""
