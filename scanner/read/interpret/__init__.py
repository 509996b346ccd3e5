"""Turns probabilities into the likeliest sheet and its doubts: where vision and rules meet."""
