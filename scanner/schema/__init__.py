"""Takes sheets and results back in from their JSON.

`read` checks what comes from outside. `plain` builds sheets from what has been checked, and does
without pydantic, which is slow to import.
"""
