"""What the routes do, with no web framework: the server and a phone alone both use it."""
