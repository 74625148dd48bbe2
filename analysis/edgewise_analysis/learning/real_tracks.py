"""Pose tracks of real clips, kept between runs."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from tqdm import tqdm

from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.folders import model_folder
from edgewise_analysis.pose.blazepose import BlazePose
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.pose.tracker import find_track
from edgewise_analysis.sports import analyser_for
from edgewise_analysis.video import probe
from edgewise_analysis.video.placement import Orientation


class Take(StrEnum):
    AS_FILMED = "as-filmed"
    MIRRORED = "mirrored"
    SECOND_OPINION = "second-opinion"  # with every crop shown to the estimator the other way round


@dataclass(frozen=True)
class RealTracks:
    data: Path
    cache: Path
    sport: str

    def of(self, folder: str, take: Take = Take.AS_FILMED) -> dict[str, PoseTrack]:
        """For each clip in one of the data's folders, by its name."""
        clips = sorted((self.data / folder).glob("*.mp4"))
        if not clips:
            raise AnalysisError(f"{self.data / folder} holds no clips. docs/training.md shows what it must hold.")
        tracks = {}
        for clip in tqdm(clips, folder, leave=False, disable=None):
            kept = self.cache / take / folder / f"{clip.stem}.npz"
            if not kept.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                with TemporaryDirectory(dir=kept.parent) as scratch:
                    video = _mirror_image(clip, Path(scratch, clip.name)) if take == Take.MIRRORED else clip
                    self._track(video, contrary=take == Take.SECOND_OPINION).save(Path(scratch, kept.name))
                    Path(scratch, kept.name).replace(kept)
            tracks[clip.stem] = PoseTrack.load(kept)
        return tracks

    def _track(self, video: Path, contrary: bool) -> PoseTrack:
        count_elements = analyser_for(self.sport).count_elements
        return find_track(probe(video), _estimator(contrary), count_elements, [], lambda stage, share: None)


@cache
def _estimator(contrary: bool) -> BlazePose:
    return BlazePose(model_folder(), contrary=contrary)


def _mirror_image(clip: Path, target: Path) -> Path:
    """The same pictures, tagged to be shown with left and right exchanged."""
    with av.open(clip) as source:
        was = Orientation.of(next(source.decode(video=0)))
    x, y, one = (1 if was.flip_x else -1) << 16, (-1 if was.flip_y else 1) << 16, 1 << 30
    with av.open(clip) as source, av.open(target, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        stream.set_display_matrix([0, y, 0, x, 0, 0, 0, 0, one] if was.transpose else [x, 0, 0, 0, y, 0, 0, 0, one])
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = stream
                output.mux(packet)
    return target
