"""One page for the settings of the account and of every plugin."""
