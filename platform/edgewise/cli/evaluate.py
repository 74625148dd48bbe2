"""`edgewise evaluate`: the figures of the tracker, the networks and the IMU import."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from edgewise.cli.arguments import Commands, add_learning_folders
from edgewise_analysis.errors import AnalysisError

if TYPE_CHECKING:
    from edgewise_analysis.learning.metrics import Figure

SKATING_PARTS = {
    "real": "Real footage",
    "unseen": "Unseen skaters, generated views",
    "faults": "The tracker's faults",
    "comparisons": "VIFSS's comparisons",
}
ANGLE_PARTS = {
    "angles": "Joint angles, real footage",
    "lifting": "Joint angles, generated views of unseen people",
    "imu": "IMUs",
    "rotation-loss": "With and without the rotation loss",
}
PARTS = SKATING_PARTS | ANGLE_PARTS
TRAINING_PARTS = ("comparisons", "rotation-loss")


def register(commands: Commands) -> None:
    parser = commands.add_parser("evaluate", help="score the tracker and the networks on data that they did not learn")
    add_learning_folders(parser)
    parser.add_argument(
        "--part",
        action="append",
        choices=list(PARTS),
        help=f"only this part; may be repeated (default: all but {' and '.join(TRAINING_PARTS)}, which train networks)",
    )
    parser.add_argument(
        "--weights", type=Path, metavar="DIR", help="a folder from `edgewise train` (default: the shipped weights)"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    for part in args.part or [part for part in PARTS if part not in TRAINING_PARTS]:
        print(f"\n{PARTS[part]}")
        for name, figure in (_of_skating if part in SKATING_PARTS else _of_angles)(part, args):
            print(f"  {name:<52}{figure}", flush=True)
    return 0


def _of_skating(part: str, args: argparse.Namespace) -> Iterator["Figure"]:
    from edgewise_analysis.learning.real_tracks import RealTracks
    from edgewise_analysis.skating.analyser import WEIGHTS, SkatingAnalyser, load_networks
    from edgewise_analysis.skating.evaluation import comparisons, faults, real_footage, unseen

    networks = load_networks(args.weights or WEIGHTS)
    if not networks:
        raise AnalysisError(f"{args.weights} holds no timeline network.")
    tracks = RealTracks(args.data, args.work / "tracks", "skating")
    return {
        "real": real_footage.RealFootage(tracks, SkatingAnalyser(networks)).figures(),
        "unseen": unseen.unseen_figures(networks, args.data),
        "faults": faults.fault_figures(tracks),
        "comparisons": comparisons.comparison_figures(tracks, args.work),
    }[part]


def _of_angles(part: str, args: argparse.Namespace) -> Iterator["Figure"]:
    from edgewise_analysis.imu.evaluation import imu_figures
    from edgewise_analysis.learning.real_tracks import RealTracks
    from edgewise_analysis.lifting import lifter
    from edgewise_analysis.lifting.evaluation import real_footage, unseen

    weights = args.weights / lifter.WEIGHTS.name if args.weights else lifter.WEIGHTS
    if not weights.is_file():
        raise AnalysisError(f"{args.weights} holds no {weights.name}.")
    network, tracks = lifter.network_from(weights), RealTracks(args.data, args.work / "tracks", "general")
    if part == "imu":
        return imu_figures(args.data, real_footage.bodies_of(tracks, "angles", network))
    return {
        "angles": real_footage.angle_figures(tracks, network),
        "lifting": unseen.unseen_figures(network, args.data),
        "rotation-loss": unseen.rotation_loss_figures(args.data, args.work),
    }[part]
