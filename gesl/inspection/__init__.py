"""What a trained model holds and does, as plain result objects."""
