"""Cuts lessons from the generator's sheets, and trains and exports the models."""
