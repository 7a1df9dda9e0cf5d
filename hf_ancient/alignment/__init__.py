"""Aligning a Classical Chinese text with its modern translation, sentence by sentence."""
