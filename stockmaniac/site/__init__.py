"""The installation: configuration, the data folder, URLs, the server and the command line."""
