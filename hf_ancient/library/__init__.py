"""What people have already made of a text: published translations, word entries and notes."""
