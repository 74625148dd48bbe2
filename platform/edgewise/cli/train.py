"""`edgewise train`: learn the jump timeline from motion capture."""

import argparse
from pathlib import Path

from edgewise.cli.arguments import Commands, add_data_folder, number_between


def register(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train the jump timeline network")
    add_data_folder(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the .safetensors file to write")
    parser.add_argument("--steps", type=number_between(20, 10**7, int), default=6000, metavar="N")
    parser.add_argument("--seed", type=number_between(0, 2**32, int), default=0, metavar="N")
    parser.add_argument("--leave-out", choices=list("ABCD"), help="an FS-Jump3D skater to keep for evaluation")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from edgewise_analysis.learning.training import Schedule
    from edgewise_analysis.skating.learning.train import train_timeline

    train_timeline(args.data, args.out, Schedule(args.steps, args.seed), args.leave_out)
    print(args.out)
    return 0
