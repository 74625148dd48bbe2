"""The tracker and the timeline on real clips, none of which trains anything."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from edgewise_analysis.arrays import Floats, Mask
from edgewise_analysis.body.skeleton import HIPS, middle
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.learning.metrics import Figure, Score, Span, count, overlap, score
from edgewise_analysis.learning.mocap import load_arrays
from edgewise_analysis.learning.real_tracks import RealTracks, Take
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.analyser import SkatingAnalyser
from edgewise_analysis.skating.findings import Entry, flight_s
from edgewise_analysis.skating.names import JumpType

Mark = TypeVar("Mark")

RINK, TYPED, NO_JUMPS, UNLABELLED = (f"skating/{name}" for name in ("rink", "typed", "no_jumps", "unlabelled"))
JUMP_FREE = (NO_JUMPS, "fencing/video", "skiing", "angles")
RINK_FPS = 30
BLIND_GUESS_FRAMES = 17  # no other length scores better
NEAR_S = 0.3
_COCO_SHOULDERS, _COCO_HIPS = [5, 6], [11, 12]


class RealFootage:
    def __init__(self, tracks: RealTracks, analyser: SkatingAnalyser) -> None:
        self._tracks, self._analyser = tracks, analyser
        self._found: dict[tuple[str, Take], dict[str, dict[str, Any]]] = {}

    def figures(self) -> Iterator[Figure]:
        yield "Rink: frames on the right skater", count(self.on_right_skater())
        for percent in (10, 25, 50, 75, 90):
            yield f"Rink: flights, F1@{percent}", str(self.rink_flights(percent / 100))
        yield "Rink: a blind guess in mid-clip, F1@50", str(self.blind_guess())
        yield from self._typed_figures()
        yield from self._jump_free_figures()
        for folder in (TYPED, UNLABELLED, NO_JUMPS, RINK):
            yield from self._mirror_figures(folder)

    def findings(self, folder: str, take: Take = Take.AS_FILMED) -> dict[str, dict[str, Any]]:
        if (folder, take) not in self._found:
            tracks = self._tracks.of(folder, take).items()
            self._found[folder, take] = {clip: self._analyser.measure(track, 1.0) for clip, track in tracks}
        return self._found[folder, take]

    def on_right_skater(self) -> Mask:
        references = load_arrays(self._tracks.data / RINK / "athlete_keypoints.npz")
        return np.concatenate([_near(track, references[clip]) for clip, track in self._tracks.of(RINK).items()])

    def rink_flights(self, least_overlap: float) -> Score:
        marked = self._rink_marks()
        clips = ((list(map(flight_s, found["jumps"])), marked[clip]) for clip, found in self.findings(RINK).items())
        return score(clips, least_overlap)

    def blind_guess(self) -> Score:
        marked, half_s = self._rink_marks(), BLIND_GUESS_FRAMES / RINK_FPS / 2
        middles_s = {clip: len(track.times_s) / RINK_FPS / 2 for clip, track in self._tracks.of(RINK).items()}
        return score((([(at - half_s, at + half_s)], marked[clip]) for clip, at in middles_s.items()), 0.5)

    def typed(self) -> dict[str, tuple[Entry, list[Entry]]]:
        """Each clip's one jump, marked by a moment near its flight or not at all, and the jumps that were found."""
        found, marks = self.findings(TYPED), _marks(self._tracks.data / TYPED / "labels.csv", _typed_mark)
        if marks.keys() != found.keys():
            raise AnalysisError(f"{TYPED}/labels.csv and the clips differ in {sorted(marks.keys() ^ found.keys())}.")
        return {clip: (marked[0], found[clip]["jumps"]) for clip, marked in marks.items()}

    def _typed_figures(self) -> Iterator[Figure]:
        typed = self.typed()
        clips = [(list(map(flight_s, jumps)), [mark["around_s"]]) for mark, jumps in typed.values()]
        yield "Typed: the jump found, F1", str(score(clips, 1e-9))
        for part in ("type", "rotations"):
            right = [is_named(mark, jumps, part) for mark, jumps in typed.values() if mark[part]]
            yield f"Typed: {part} right", count(right)
        for clip, (_, jumps) in typed.items():
            yield f"  {clip}", "; ".join(map(_told, jumps))

    def _jump_free_figures(self) -> Iterator[Figure]:
        found = {clip: each for folder in JUMP_FREE for clip, each in self.findings(folder).items()}
        length_s = sum(each["curves"]["times_s"][-1] for each in found.values())
        yield "No jumps: false jumps", f"{sum(len(each['jumps']) for each in found.values())} in {length_s:.0f} s"
        yield (
            "Clips of a spin: one found",
            count([bool(each["spins"]) for clip, each in found.items() if "spin" in clip]),
        )
        yield (
            "Other clips: false spins",
            str(sum(len(each["spins"]) for clip, each in found.items() if "spin" not in clip)),
        )
        for clip, each in found.items():
            for spin in each["spins"]:
                positions = ", ".join(part["position"] for part in spin["positions"])
                yield f"  {clip}", f"{positions}: {spin['revolutions']} ± {spin['revolutions_error']} revolutions"

    def _mirror_figures(self, folder: str) -> Iterator[Figure]:
        straight, mirrored = self.findings(folder), self.findings(folder, Take.MIRRORED)
        differing = [clip for clip in straight if _names(straight[clip]) != _names(mirrored[clip])]
        flights = [[list(map(flight_s, each[clip]["jumps"])) for each in (straight, mirrored)] for clip in straight]
        same_jumps = count([score([(ours, theirs)], 0.5)[1:] == (0, 0) for ours, theirs in flights])
        yield f"Mirrored {folder}: same jumps; same names", f"{same_jumps}; {len(straight) - len(differing)}"
        for clip in differing:
            yield f"  {clip}", " | ".join("; ".join(map(_told, each[clip]["jumps"])) for each in (straight, mirrored))

    def _rink_marks(self) -> dict[str, list[Span]]:
        return _marks(
            self._tracks.data / RINK / "flights.csv",
            lambda row: (int(row["takeoff_frame"]) / RINK_FPS, int(row["landing_frame"]) / RINK_FPS),
        )


def is_named(mark: Entry, jumps: list[Entry], part: str) -> bool:
    marked = [jump for jump in jumps if overlap(flight_s(jump), mark["around_s"]) > 0]
    return len(marked) == 1 and marked[0][part] == mark[part]


def _names(found: dict[str, Any]) -> tuple[str | None, ...]:
    return (*(jump["code"] for jump in found["jumps"]), *(spin["position"] for spin in found["spins"]))


def _told(jump: Entry) -> str:
    names = " or ".join(f"{name['code']} {name['probability']:.2f}" for name in jump["likeliest"][: 1 + jump["unsure"]])
    return f"{jump['code'] or 'unnamed'} ({names})" + (
        f", slowed {jump['looks_slowed_by']} times" if jump["looks_slowed_by"] else ""
    )


def _near(track: PoseTrack, coco: Floats) -> Mask:
    """For each frame that the reference has: are the hips within half its torso length? A lost frame is not."""
    hips = middle(coco[..., :2], _COCO_HIPS)
    torso = np.linalg.norm(middle(coco[..., :2], _COCO_SHOULDERS) - hips, axis=1)
    near: Mask = np.linalg.norm(middle(track.points_px, HIPS) - hips, axis=1) <= torso / 2
    return near[np.isfinite(torso)]


def _typed_mark(row: dict[str, str]) -> Entry:
    near_s = row["flight_near_s"]
    around_s = (float(near_s) - NEAR_S, float(near_s) + NEAR_S) if near_s else (0.0, 1e3)
    return {"type": JumpType(row["type"]), "rotations": int(row["rotations"] or 0), "around_s": around_s}


def _marks(path: Path, mark: Callable[[dict[str, str]], Mark]) -> dict[str, list[Mark]]:
    """Each clip's marks, from one of the data sets' own tables."""
    marks = defaultdict(list)
    try:
        for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()):
            marks[row["clip"]].append(mark(row))
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise AnalysisError(f"{path} is not the comma-separated table of docs/training.md: {error!r}") from error
    return marks
