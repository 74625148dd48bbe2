"""Keypoints and markers from other tools, read in place of a video."""
