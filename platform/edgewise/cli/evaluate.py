"""`edgewise evaluate`: the tracker's and the timeline's figures."""

import argparse
from pathlib import Path

from edgewise.cli.arguments import Commands, add_learning_folders
from edgewise_analysis.errors import AnalysisError

PARTS = {
    "real": "Real footage",
    "unseen": "Unseen skaters, generated views",
    "faults": "The tracker's faults",
    "comparisons": "The paper's comparisons",
}


def register(commands: Commands) -> None:
    parser = commands.add_parser("evaluate", help="score the tracker and the timeline on footage they did not learn")
    add_learning_folders(parser)
    parser.add_argument(
        "--part",
        action="append",
        choices=list(PARTS),
        help="only this part; may be repeated (default: all but comparisons, which trains for half an hour)",
    )
    parser.add_argument(
        "--weights", type=Path, metavar="DIR", help="a folder from `edgewise train` (default: the shipped weights)"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from edgewise_analysis.learning.real_tracks import RealTracks
    from edgewise_analysis.skating.analyser import WEIGHTS, SkatingAnalyser, load_networks
    from edgewise_analysis.skating.evaluation import comparisons, faults, real_footage, unseen

    networks = load_networks(args.weights or WEIGHTS)
    if not networks:
        raise AnalysisError(f"{args.weights} holds no .safetensors files.")
    tracks = RealTracks(args.data, args.work / "tracks", "skating")
    figures = {
        "real": real_footage.RealFootage(tracks, SkatingAnalyser(networks)).figures(),
        "unseen": unseen.unseen_figures(networks, args.data),
        "faults": faults.fault_figures(tracks),
        "comparisons": comparisons.comparison_figures(tracks, args.work),
    }
    for part in args.part or list(PARTS)[:-1]:
        print(f"\n{PARTS[part]}")
        for name, figure in figures[part]:
            print(f"  {name:<52}{figure}", flush=True)
    return 0
