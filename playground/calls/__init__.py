"""What the Python functions take and give back."""
