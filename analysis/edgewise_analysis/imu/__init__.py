"""Joint angles from inertial sensors, set beside those of a video."""
