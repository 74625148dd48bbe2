"""Finding the athlete in a video and following their keypoints."""
