"""`edgewise train`: learn the networks from motion capture."""

import argparse
from pathlib import Path

from edgewise.cli.arguments import Commands, add_learning_folders, number_between
from edgewise_analysis.errors import AnalysisError


def register(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train the skating timeline's networks, or the one that lifts to 3D")
    add_learning_folders(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets one .safetensors file a network")
    parser.add_argument("--model", choices=list(MODELS), default="timeline", help="(default: %(default)s)")
    parser.add_argument(
        "--leave-out",
        action="append",
        choices=list("ABCD"),
        help="only the timeline network that does without this FS-Jump3D skater; may be repeated (default: all four)",
    )
    parser.add_argument("--size", choices=["slim", "full"], default="slim", help="(default: %(default)s)")
    parser.add_argument(
        "--length",
        type=number_between(0.002, 100),
        default=1.0,
        metavar="N",
        help="examples and steps, as a multiple of the shipped weights'",
    )
    parser.add_argument("--seed", type=number_between(0, 2**32, int), default=0, metavar="N")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.leave_out and args.model != "timeline":
        raise AnalysisError("--leave-out is for the timeline alone.")
    MODELS[args.model](args)
    return 0


def _lifting(args: argparse.Namespace) -> None:
    from edgewise_analysis.lifting.learning.train import Recipe, trained
    from edgewise_analysis.lifting.lifter import WEIGHTS
    from edgewise_analysis.lifting.network import Design
    from edgewise_analysis.networks.weights import save_network

    recipe = Recipe(Design(args.size), seed=args.seed).lengthened(args.length)
    save_network(trained(recipe, args.data, args.work), recipe.design, args.out / WEIGHTS.name)
    print(args.out / WEIGHTS.name)


def _timeline(args: argparse.Namespace) -> None:
    from edgewise_analysis.networks.weights import save_network
    from edgewise_analysis.skating.learning.train import Recipe, trained
    from edgewise_analysis.skating.network import Design

    for skater in args.leave_out or "ABCD":
        recipe = Recipe(Design(args.size, unseen_skater=skater), seed=args.seed).lengthened(args.length)
        target = args.out / f"without-{skater.lower()}.safetensors"
        save_network(trained(recipe, args.data, args.work), recipe.design, target)
        print(target)


MODELS = {"timeline": _timeline, "lifting": _lifting}
