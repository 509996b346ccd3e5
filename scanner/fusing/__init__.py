"""Weighs several looks at one sheet, for frames and for retakes. It is plain Python."""
