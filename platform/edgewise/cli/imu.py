"""`edgewise imu`: sensor files to joint angles, with no video."""

import argparse
import json
from pathlib import Path

from edgewise.cli.arguments import Commands
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.segments import SEGMENTS, spoken


def register(commands: Commands) -> None:
    parser = commands.add_parser("imu", help="turn the IMU files of one recording into joint angles")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="gets the angles as JSON")
    add_segment_option(parser)
    parser.set_defaults(run=run)


def add_segment_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--segment",
        type=placement,
        action="append",
        default=[],
        metavar="SENSOR=SEGMENT",
        help="where an IMU sat, such as femur=left_thigh, or none; may be repeated (default: guessed from its name)",
    )


def placement(text: str) -> tuple[str, str | None]:
    sensor, _, segment = text.rpartition("=")
    if not sensor or segment not in (*SEGMENTS, "none"):
        raise argparse.ArgumentTypeError(f"takes SENSOR= and one of {', '.join(SEGMENTS)} or none, not {text}")
    return sensor, None if segment == "none" else segment


def run(args: argparse.Namespace) -> int:
    from edgewise_analysis.imu.report import ImuReport

    if args.out.resolve() in {path.resolve() for path in args.files}:
        raise AnalysisError(f"The result would overwrite {args.out}. Give another --out.")
    report = ImuReport(args.files, dict(args.segment)).alone()
    try:
        args.out.parent.mkdir(parents=True, exist_ok=True)
        args.out.write_text(json.dumps({"format": 1, **report}, allow_nan=False), encoding="utf-8")
    except OSError as error:
        raise AnalysisError(f"Cannot write {args.out}: {error.strerror}.") from error
    print(f"{args.out}: {report['times_s'][-1]:.1f} s")
    for name, note in report["notes"].items():
        print(f"  {spoken(name)}: {note}")
    for why in report["left_out"].values():
        print(f"  {why}")
    return 0
