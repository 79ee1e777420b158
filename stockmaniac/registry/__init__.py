"""The plugin contract: declarations, discovery, bars, hooks and typed settings."""
