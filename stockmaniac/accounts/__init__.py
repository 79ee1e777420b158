"""Users, their settings, and the ACL that decides which plugins they may use."""
