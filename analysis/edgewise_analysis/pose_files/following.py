"""Which of the people in each frame of a keypoint file is the athlete."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats, Indices, usual_step
from edgewise_analysis.body.skeleton import HIPS, middle
from edgewise_analysis.errors import NobodyThereError
from edgewise_analysis.pose.estimator import Region
from edgewise_analysis.pose.prominence import prominence
from edgewise_analysis.pose.track import AthleteHint

MAX_PEOPLE = 20  # in a frame: the most prominent
MAX_GAP_S = 0.5  # after a longer absence a person starts a new path
STEP_SIDES = 0.25  # how far from where they were heading a person may be, in sides of their region
STRAY_SIDES_S = 1.5  # and how fast that grows
MAX_SIZE_CHANGE = 0.7
SPEED_MEMORY_S = 0.15
APART_SIDES = 0.2
MIN_BESIDE_S = 0.1  # two paths that are apart at once for so long are two people
LEAST_PROMINENCE_SHARE = 0.4  # of the athlete's, for a path that fills their absence
CANDIDATES = 5
CLICK_REACH_S, CLICK_REACH_SIDES = 0.25, 0.45


class People(NamedTuple):
    """Everyone in every frame, in the order of the frames."""

    frames: Indices  # (N,)
    points_px: Floats  # (N, joints, 2)
    visibility: Floats  # (N, joints)


@dataclass(eq=False)
class _Path:
    """One person for as long as they stay in sight."""

    region: Region
    time_s: float
    rows: list[int]
    speed_px_s: tuple[float, float] = (0.0, 0.0)

    def cost(self, region: Region, time_s: float) -> float:
        gap_s = time_s - self.time_s
        expected = self.region.moved(self.speed_px_s[0] * gap_s, self.speed_px_s[1] * gap_s)
        distance, size_change = expected.distance(region), expected.size_change(region)
        fits = distance < STEP_SIDES + STRAY_SIDES_S * gap_s and size_change < MAX_SIZE_CHANGE
        return distance + 0.6 * size_change + 0.3 * gap_s if fits else math.inf

    def extend(self, row: int, region: Region, time_s: float) -> None:
        gap_s, (x, y) = time_s - self.time_s, self.speed_px_s
        share = gap_s / (gap_s + SPEED_MEMORY_S)
        now_x, now_y = (region.x - self.region.x) / gap_s, (region.y - self.region.y) / gap_s
        self.speed_px_s = x + share * (now_x - x), y + share * (now_y - y)
        self.rows.append(row)
        self.region, self.time_s = region, time_s


class Crowd:
    """The people of a file, each linked from frame to frame by place, speed and size. All have both hips."""

    def __init__(self, people: People, times_s: Floats, size_px: Floats) -> None:
        hips = middle(people.points_px, HIPS)
        reach = np.fmax.reduce(np.linalg.norm(people.points_px - hips[:, None], axis=-1), axis=1)
        self._places = np.column_stack([hips, np.maximum(2.5 * reach, 1)])
        self._frames, self._times_s, self._size_px = people.frames, times_s, size_px
        width, height = size_px.tolist()
        standing_out = [prominence(Region(*place), width, height) for place in self._places.tolist()]
        self._weights = standing_out * np.sqrt(people.visibility.mean(axis=1))
        self._paths = sorted(self._linked(), key=lambda rows: -self._weights[rows].sum())

    def athlete(self, hints: Sequence[AthleteHint]) -> Indices:
        """(T,) their row among the people in each frame, or -1. Of two hints that disagree the later wins."""
        if hints:
            return self._joined([self._clicked(hint) for hint in reversed(hints)])
        choices = (self._joined([path]) for path in self._paths[:CANDIDATES])
        return max(choices, key=lambda rows: self._weights[rows[rows >= 0]].sum())

    def cuts_s(self, rows: Indices) -> Floats:
        """Where the athlete is at once somewhere else."""
        rows = rows[rows >= 0]
        times_s = self._times_s[self._frames[rows]]
        limits = 2 * (STEP_SIDES + STRAY_SIDES_S * np.diff(times_s))
        sizes = np.abs(np.diff(np.log(self._places[rows, 2])))
        leaps = (self._apart(rows[1:], rows[:-1]) > limits) | (sizes > MAX_SIZE_CHANGE)
        return times_s[1:][leaps & (np.diff(times_s) <= MAX_GAP_S)]

    def _linked(self) -> list[Indices]:
        paths: list[_Path] = []
        in_sight: list[_Path] = []
        frames, weights = self._frames.tolist(), self._weights.tolist()
        for frame, rows in itertools.groupby(range(len(frames)), key=frames.__getitem__):
            time_s = float(self._times_s[frame])
            best = sorted(rows, key=weights.__getitem__)[-MAX_PEOPLE:]
            unclaimed = {row: Region(*self._places[row].tolist()) for row in best}
            in_sight = [path for path in in_sight if time_s - path.time_s <= MAX_GAP_S]
            links = [(path.cost(region, time_s), row, path) for path in in_sight for row, region in unclaimed.items()]
            for cost, row, path in sorted(links, key=lambda link: link[0]):
                if cost < math.inf and row in unclaimed and path.time_s < time_s:
                    path.extend(row, unclaimed.pop(row), time_s)
            new = [_Path(region, time_s, [row]) for row, region in unclaimed.items()]
            paths += new
            in_sight += new
        return [np.array(path.rows) for path in paths]

    def _clicked(self, hint: AthleteHint) -> Indices:
        rows = np.concatenate(self._paths)
        off_s = np.abs(self._times_s[self._frames[rows]] - hint.time_s)
        places = self._places[rows]
        off_sides = np.linalg.norm(places[:, :2] - (hint.x, hint.y) * self._size_px, axis=1) / places[:, 2]
        near = (off_s <= CLICK_REACH_S) & (off_sides <= CLICK_REACH_SIDES)
        if not near.any():
            raise NobodyThereError(f"The file has nobody at that place at {hint.time_s:.2f} s.")
        row = rows[near][np.argmin((off_sides + 4 * off_s)[near])]
        return next(path for path in self._paths if row in path)

    def _joined(self, seeds: list[Indices]) -> Indices:
        """The seeds, and in their absence whoever stands out as they do and was never seen beside them."""
        chosen = np.full(len(self._times_s), -1)
        covered = np.zeros(len(chosen), bool)
        least = LEAST_PROMINENCE_SHARE * self._weights[seeds[0]].mean()
        frame_s = usual_step(self._times_s)
        for rows in seeds + [path for path in self._paths if self._weights[path].mean() >= least]:
            frames = self._frames[rows]
            both = chosen[frames] >= 0
            if (self._apart(rows[both], chosen[frames[both]]) > APART_SIDES).sum() * frame_s < MIN_BESIDE_S:
                chosen[frames] = np.where(covered[frames], chosen[frames], rows)
                covered[frames[0] : frames[-1] + 1] = True
        return chosen

    def _apart(self, rows: Indices, others: Indices) -> Floats:
        """In sides of the larger region."""
        first, second = self._places[rows], self._places[others]
        return np.linalg.norm((first - second)[:, :2], axis=1) / np.maximum(first[:, 2], second[:, 2])
