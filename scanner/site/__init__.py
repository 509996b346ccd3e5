"""The app as plain files, for a phone with no server.

`build` and what it imports run on the computer that writes the site. `nights`, `reading` and
`viewfinder` run in the browser, under Pyodide; their JavaScript half is in `api/static/alone/`.
"""
