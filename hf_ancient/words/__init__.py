"""What is known about classical words."""
