"""Settings, addresses, and the plumbing that the apps share."""
