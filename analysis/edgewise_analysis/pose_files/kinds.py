"""Which files hold poses and no video."""

SUFFIXES = (".json", ".zip", ".trc", ".c3d", ".bvh")


def is_pose_file(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)
