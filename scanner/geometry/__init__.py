"""Photos, boxes and layouts: what decoding, vision and output share. Loads no model.

Images are RGB `uint8` arrays of shape (height, width, 3). Points are (x, y), y pointing down.
A *pitch* is the distance from one cell to the next along a row.
"""
