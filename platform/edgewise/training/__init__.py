"""Athletes, training sessions, videos and their uploads."""
