"""Entry point of the `edgewise` command."""

import argparse
import sys
from importlib.metadata import version

from edgewise.cli import analyze, evaluate, imu, serve, train
from edgewise_analysis.errors import AnalysisError

COMMANDS = (serve, analyze, imu, train, evaluate)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="edgewise", description="Measure sports technique from one phone video.")
    parser.add_argument("--version", action="version", version=version("edgewise"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        command.register(commands)
    args = parser.parse_args(argv)
    try:
        return int(args.run(args))
    except AnalysisError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
