"""Training, on Trainer and accelerate."""
