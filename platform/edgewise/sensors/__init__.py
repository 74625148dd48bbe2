"""A video's IMU files, and their comparison with the angles from the video."""
