"""How a user groups their securities, and what share they want each group to have."""
