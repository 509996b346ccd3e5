"""The JSON of sheets and results: `write` makes it, and `read` checks it and takes it back in.

They are two modules because `read` needs pydantic, which is slow to import.
"""
