"""Everything that can be done to a night.

Each change edits a draft of the night, and may return facts for its reply. None knows how to undo
itself: the journal does that. One that is in place already does nothing, whichever version it
names. Its parameters are named as in its route, and its docstring describes that route.
"""
