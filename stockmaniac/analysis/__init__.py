"""What the analysis pages share: their selection, their period and their downloads."""
