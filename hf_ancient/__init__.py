"""Classical Chinese: alignment, corpora, translation and punctuation."""
