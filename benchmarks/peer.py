"""The peer: MediaPipe's `solutions.pose` on one file, with its default settings. Runs in an environment of its own."""

import sys

import cv2
import mediapipe


def main(path: str) -> None:
    video, frames, with_pose = cv2.VideoCapture(path), 0, 0
    with mediapipe.solutions.pose.Pose() as pose:
        while (frame := video.read()[1]) is not None:
            frames += 1
            with_pose += pose.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)).pose_landmarks is not None
    print(f"a pose in {with_pose} of {frames} frames")


if __name__ == "__main__":
    main(sys.argv[1])
