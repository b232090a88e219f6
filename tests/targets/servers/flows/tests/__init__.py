"""A folder beside the app, which the server lists too."""
