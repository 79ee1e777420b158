"""The frame that plugins fill: the main page, its editor pane, shared forms and error pages."""
