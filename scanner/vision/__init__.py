"""Finds sheets in a photo and reads their cells. Knows no scoring.

Images are RGB `uint8` arrays of shape (height, width, 3). Points are (x, y), y pointing down.
A *pitch* is the distance from one cell to the next along a row.
"""
