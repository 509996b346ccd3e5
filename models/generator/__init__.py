"""Draws simulated sheets and photos. Needs neither PyTorch nor the training data."""
