"""Players, games and who won, for a photo, a batch and a game night alike. Plain Python."""
