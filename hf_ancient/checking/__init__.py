"""What is wrong with a translation, whoever made it. Checks change nothing."""
