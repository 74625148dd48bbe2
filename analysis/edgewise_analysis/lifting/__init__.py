"""From the keypoints in the picture to the body in 3D."""
