"""Follows sheets through a video or a live camera's frames, and fuses what each frame shows."""
