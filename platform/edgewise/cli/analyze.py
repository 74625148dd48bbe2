"""`edgewise analyze`: videos to result files, with no server and no database."""

import argparse
import json
import math
import sys
import tempfile
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edgewise.cli.arguments import Commands, number_between
from edgewise_analysis.errors import AnalysisError, ModelsMissingError
from edgewise_analysis.sports import SPORTS

if TYPE_CHECKING:
    from edgewise_analysis.pose.track import AthleteHint
    from edgewise_analysis.video import VideoInfo

Spot = tuple[float, float, float]


def register(commands: Commands) -> None:
    parser = commands.add_parser("analyze", help="analyse videos and write one JSON result for each")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--sport", choices=list(SPORTS), required=True)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets DIR/<file stem>.json")
    parser.add_argument(
        "--capture-fps",
        type=number_between(1, 100_000),
        metavar="N",
        help="for slow motion, the frames a second that the camera recorded (default: the file's tag)",
    )
    parser.add_argument(
        "--athlete",
        type=spot,
        action="append",
        default=[],
        metavar="SECONDS,X,Y",
        help="follow the person at this place and time: pixels from the top left, or both 0..1 of the picture",
    )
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
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".edgewise-", dir=args.out)
    except OSError as error:
        raise AnalysisError(f"Cannot write into the folder {args.out}: {error.strerror}.") from error
    written: dict[str, Path] = {}
    with scratch as folder:
        succeeded = [_run_one(path, args, Path(folder) / "draft", written) for path in dict.fromkeys(args.files)]
    return 0 if all(succeeded) else 1


def _run_one(path: Path, args: argparse.Namespace, draft: Path, written: dict[str, Path]) -> bool:
    target = args.out / f"{path.stem}.json"
    # Many file systems take names that differ only in case for one.
    key = target.name.casefold()
    try:
        if key in written or target.resolve() == path.resolve():
            other = f"that of {written[key]}" if key in written else "the file itself"
            raise AnalysisError(f"Its result would overwrite {other}. Give it another name or --out.")
        result = _analyse(path, args)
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


def _analyse(path: Path, args: argparse.Namespace) -> dict[str, Any]:
    from edgewise_analysis.video import probe

    video = probe(path)
    hints = [_hint(each, video) for each in args.athlete]

    from tqdm import tqdm

    from edgewise_analysis.pipeline import measure, track_athlete

    with tqdm(
        total=1.0, bar_format="{desc} {percentage:3.0f}%|{bar}| {remaining} left", leave=False, disable=None
    ) as bar:

        def show(stage: str, share: float) -> None:
            bar.set_description(f"{path.name}: {stage}", refresh=False)
            bar.update(share - bar.n)

        track = track_athlete(video, sport=args.sport, hints=hints, on_progress=show)
    if not track.found.any():
        raise AnalysisError("Nobody was found in this video.")
    return measure(video, track, sport=args.sport, capture_fps=args.capture_fps).result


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
    counts = {"jump": len(jumps), "spin": len(result.get("spins", []))}
    parts = [f"{count} {name}{'s' * (count != 1)}" for name, count in counts.items() if count or name == "jump"]
    if lost_s := sum(stretch["end_s"] - stretch["start_s"] for stretch in result["lost"]):
        parts.append(f"athlete lost for {lost_s:.2f} s")
    if any(jump["unknown_because"] == "slowed" for jump in jumps):
        parts.append("looks like slow motion: give --capture-fps")
    return ", ".join(parts)
