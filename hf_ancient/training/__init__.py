"""Training: recipes, batching and the trainer."""
