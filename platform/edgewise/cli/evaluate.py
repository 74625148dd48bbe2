"""`edgewise evaluate`: the tracker's and the timeline's figures."""

import argparse
from pathlib import Path

from edgewise.cli.arguments import Commands, add_data_folder
from edgewise_analysis.errors import AnalysisError


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "evaluate", help="score the tracker and the jump timeline on footage they did not learn"
    )
    add_data_folder(parser)
    parser.add_argument(
        "--weights", type=Path, metavar="FILE", help="from `edgewise train` (default: the shipped ones)"
    )
    parser.add_argument("--tracks", type=Path, metavar="DIR", help="keep pose tracks here and reuse them")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.weights and not args.weights.is_file():
        raise AnalysisError(f"{args.weights} does not exist.")

    from edgewise_analysis.skating.learning.evaluate import evaluate
    from edgewise_analysis.skating.timeline import WEIGHTS

    for name, figure in evaluate(args.data, args.weights or WEIGHTS, args.tracks):
        print(f"{name:<56}{figure}", flush=True)
    return 0
