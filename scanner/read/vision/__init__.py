"""Finds sheets in a photo and reads their cells. Knows no scoring."""
