"""Take everything out: one zip that `import` reads, or the transactions alone."""
