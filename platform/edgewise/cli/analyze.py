"""`edgewise analyze`: videos and pose files to result files, with no server and no database."""

import argparse
import json
import math
import os
import sys
import tempfile
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edgewise.cli.arguments import Commands, number_between
from edgewise.cli.imu import add_segment_option
from edgewise_analysis.errors import AnalysisError, ModelsMissingError
from edgewise_analysis.pose_files.kinds import RateNeededError, is_pose_file
from edgewise_analysis.sports import SPORTS

if TYPE_CHECKING:
    from edgewise_analysis.imu.report import ImuReport
    from edgewise_analysis.pose.track import AthleteHint, PoseTrack
    from edgewise_analysis.video import VideoInfo

Spot = tuple[float, float, float]


def register(commands: Commands) -> None:
    parser = commands.add_parser("analyze", help="analyse videos or pose files, and write one JSON result for each")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--sport", choices=list(SPORTS), required=True)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets DIR/<file stem>.json")
    parser.add_argument(
        "--capture-fps",
        type=number_between(1, 100_000),
        metavar="N",
        help="for slow motion, the frames a second that the camera recorded (default: the file's tag); "
        "for a pose file with no times, those of its video",
    )
    parser.add_argument(
        "--athlete",
        type=spot,
        action="append",
        default=[],
        metavar="SECONDS,X,Y",
        help="follow the person at this place and time: pixels from the top left, or both 0..1 of the picture",
    )
    parser.add_argument(
        "--imu",
        nargs="+",
        action="extend",
        type=Path,
        metavar="FILE",
        help="one IMU recording to compare the angles with",
    )
    add_segment_option(parser)
    parser.set_defaults(run=run)


def spot(text: str) -> Spot:
    try:
        time_s, x, y = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"takes three numbers such as 1.5,640,360, not {text}") from None
    if not all(0 <= value < math.inf for value in (time_s, x, y)):
        raise argparse.ArgumentTypeError(f"takes numbers from 0 up, not {text}")
    return time_s, x, y


def run(args: argparse.Namespace) -> int:
    imu = _imu(args)
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".edgewise-", dir=args.out)
    except OSError as error:
        raise AnalysisError(f"Cannot write into the folder {args.out}: {error.strerror}.") from error
    written: dict[str, Path] = {}
    # Unlike Path.resolve, this does not raise at a loop of links, which must fail only its own file.
    inputs = {Path(os.path.realpath(path)) for path in args.files}
    with scratch as folder:
        succeeded = [
            _run_one(path, args, imu, Path(folder) / "draft", written, inputs) for path in dict.fromkeys(args.files)
        ]
    return 0 if all(succeeded) else 1


def _imu(args: argparse.Namespace) -> "ImuReport | None":
    """Read first, so that a fault in it shows before the videos have taken their time."""
    if not args.imu:
        if args.segment:
            raise AnalysisError("--segment places the sensors of --imu, which is not given.")
        return None

    from edgewise_analysis.imu.report import ImuReport

    return ImuReport(args.imu, dict(args.segment))


def _run_one(
    path: Path,
    args: argparse.Namespace,
    imu: "ImuReport | None",
    draft: Path,
    written: dict[str, Path],
    inputs: set[Path],
) -> bool:
    target = args.out / f"{path.stem}.json"
    # Many file systems take names that differ only in case for one.
    key = target.name.casefold()
    try:
        if key in written or target.resolve() in inputs:
            other = f"that of {written[key]}" if key in written else f"the input {target}"
            raise AnalysisError(f"Its result would overwrite {other}. Give it another name or --out.")
        result = _analyse(path, args, imu)
        # By a rename, so that an interrupted run leaves an earlier result whole.
        draft.write_text(json.dumps(result, allow_nan=False), encoding="utf-8")
        draft.replace(target)
    except ModelsMissingError:
        raise
    except Exception as error:  # noqa: BLE001 (whatever stops one file, the others still run)
        if not isinstance(error, AnalysisError | OSError):
            traceback.print_exc()
        print(f"{path}: {error}", file=sys.stderr)
        return False
    written[key] = path
    print(f"{target}: {_summary(result)}")
    return True


def _analyse(path: Path, args: argparse.Namespace, imu: "ImuReport | None") -> dict[str, Any]:
    of_poses = path.is_dir() or is_pose_file(path.name)
    video, track = (_of_pose_file if of_poses else _of_video)(path, args)
    if not track.found.any():
        raise AnalysisError("Nobody was found in this video.")

    from edgewise_analysis.pipeline import measure

    result, body = measure(video, track, sport=args.sport, capture_fps=None if of_poses else args.capture_fps)
    return result | {"imu": imu.beside(body)} if imu else result


def _of_video(path: Path, args: argparse.Namespace) -> tuple["VideoInfo", "PoseTrack"]:
    from edgewise_analysis.video import probe

    video = probe(path)
    hints = [_hint(each, video) for each in args.athlete]

    from tqdm import tqdm

    from edgewise_analysis.pipeline import track_athlete

    with tqdm(
        total=1.0, bar_format="{desc} {percentage:3.0f}%|{bar}| {remaining} left", leave=False, disable=None
    ) as bar:

        def show(stage: str, share: float) -> None:
            bar.set_description(f"{path.name}: {stage}", refresh=False)
            bar.update(share - bar.n)

        return video, track_athlete(video, sport=args.sport, hints=hints, on_progress=show)


def _of_pose_file(path: Path, args: argparse.Namespace) -> tuple["VideoInfo", "PoseTrack"]:
    from edgewise_analysis.pose_files.reading import info_of, read_scene

    try:
        track = read_scene(path, fps=args.capture_fps).track
    except RateNeededError as error:
        raise AnalysisError(f"{error} The option is --capture-fps.") from None
    video = info_of(track, path)
    if args.athlete:  # Only now is the size of the picture known, which a place in pixels needs.
        track = read_scene(path, fps=args.capture_fps, hints=[_hint(each, video) for each in args.athlete]).track

    from edgewise_analysis.pipeline import track_of_file

    return video, track_of_file(track)


def _hint(where: Spot, video: "VideoInfo") -> "AthleteHint":
    from edgewise_analysis.pose.track import AthleteHint

    time_s, x, y = where
    if max(x, y) > 1:
        x, y = x / video.width, y / video.height
    if max(x, y) > 1 or time_s > video.duration_s:
        raise AnalysisError(
            f"--athlete points outside the video, which is {video.width} × {video.height} pixels "
            f"and {video.duration_s:.2f} s long."
        )
    return AthleteHint(time_s, x, y)


def _summary(result: dict[str, Any]) -> str:
    jumps = result["jumps"]
    if "spins" in result:
        counts = {"jump": len(jumps), "spin": len(result["spins"])}
        parts = [f"{count} {name}{'s' * (count != 1)}" for name, count in counts.items() if count or name == "jump"]
    else:
        parts = [f"{sum(map(bool, result['angle_summary'].values()))} of {len(result['angle_summary'])} angles seen"]
    if lost_s := sum(stretch["end_s"] - stretch["start_s"] for stretch in result["lost"]):
        parts.append(f"athlete lost for {lost_s:.2f} s")
    if any(jump["unknown_because"] == "slowed" for jump in jumps):
        parts.append("looks like slow motion: give --capture-fps")
    if "imu" in result:
        parts.append(f"IMU: {result['imu']['alignment']['message']}")
    return ", ".join(parts)
