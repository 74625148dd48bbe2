"""The human body: keypoint layouts, joint angles and virtual cameras."""
