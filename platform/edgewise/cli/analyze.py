"""`edgewise analyze`: videos to result files, with no server and no database."""

import argparse
import json
import math
import sys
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
    written: dict[str, Path] = {}
    failures = 0
    for path in dict.fromkeys(args.files):
        target = args.out / f"{path.stem}.json"
        try:
            # Many file systems take names that differ only in case for one.
            if earlier := written.get(target.name.casefold()):
                raise AnalysisError(f"Its result would overwrite that of {earlier}. Give it another name or --out.")
            args.out.mkdir(parents=True, exist_ok=True)
            result = _analyse(path, args)
            _write(result, target)
        except ModelsMissingError:
            raise
        except Exception as error:  # noqa: BLE001 (whatever stops one file, the others still run)
            if not isinstance(error, AnalysisError | OSError):
                traceback.print_exc()
            print(f"{path}: {error}", file=sys.stderr)
            failures += 1
        else:
            written[target.name.casefold()] = path
            print(f"{target}: {_summary(result)}")
    return 1 if failures else 0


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
    return measure(video, track, sport=args.sport, capture_fps=args.capture_fps)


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


def _write(result: dict[str, Any], target: Path) -> None:
    """By a rename, so that an interrupted run leaves an earlier result whole."""
    draft = target.with_suffix(".part")
    draft.write_text(json.dumps(result, allow_nan=False), encoding="utf-8")
    draft.replace(target)


def _summary(result: dict[str, Any]) -> str:
    jumps = result["jumps"]
    parts = [f"{len(jumps)} jump{'' if len(jumps) == 1 else 's'}"]
    if lost_s := sum(stretch["end_s"] - stretch["start_s"] for stretch in result["lost"]):
        parts.append(f"athlete lost for {lost_s:.2f} s")
    if any(jump["unknown_because"] == "slowed" for jump in jumps):
        parts.append("looks like slow motion: give --capture-fps")
    return ", ".join(parts)
