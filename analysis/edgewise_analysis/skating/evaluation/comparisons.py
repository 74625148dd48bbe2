"""The paper's comparisons on this data: each variant trained briefly, and scored on the skater it left out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from edgewise_analysis.learning.metrics import Figure
from edgewise_analysis.learning.real_tracks import RealTracks
from edgewise_analysis.skating.analyser import SkatingAnalyser
from edgewise_analysis.skating.evaluation.real_footage import RealFootage, is_named
from edgewise_analysis.skating.evaluation.unseen import OVERLAPS, outcome
from edgewise_analysis.skating.evaluation.views import view_figures
from edgewise_analysis.skating.findings import Entry
from edgewise_analysis.skating.learning.train import Recipe, pretrained, skating_poses, trained
from edgewise_analysis.skating.network import Design

# A is the only skater with triples, so the hardest to do without.
VIFSS = Recipe(Design(inputs=("embedding",), unseen_skater="A"), examples=20_000, fine_tuning_steps=600, steps=1200)


def _seeing(*inputs: str) -> Recipe:
    return replace(VIFSS, design=replace(VIFSS.design, inputs=inputs))


VARIANTS = {
    "Raw 2D": _seeing("2d"),
    "Estimated 3D": _seeing("3d"),
    "Pre-trained features": VIFSS,
    "All three, as shipped": _seeing("2d", "3d", "embedding"),
    "No pre-training": replace(VIFSS, pretraining_steps=0),
    "Pre-training without FS-Jump3D": replace(VIFSS, pretrain_on_skating=False),
    "Jump-only labels": replace(VIFSS, jumps_only=True),
    **{f"{share:.0%} of the fine-tuning data": replace(VIFSS, fine_tuning_share=share) for share in (0.5, 0.1, 0.01)},
    "1%, no pre-training": replace(VIFSS, fine_tuning_share=0.01, pretraining_steps=0),
}


def _by_likeliest_name(jumps: list[Entry]) -> list[Entry]:
    """As in the paper, a network has to answer however unsure it is."""
    return [jump | jump["likeliest"][0] for jump in jumps]


def comparison_figures(tracks: RealTracks, work: Path) -> Iterator[Figure]:
    skater = VIFSS.design.unseen_skater
    yield from view_figures(pretrained(VIFSS, tracks.data, work).encoder, skating_poses(tracks.data)[skater])
    yield "Variant", "set F1@50; element frames, F1@10, 25, 50, 75, 90; rink F1@50; typed types"
    for name, recipe in VARIANTS.items():
        network = trained(recipe, tracks.data, work)
        unseen, real = outcome(network, tracks.data), RealFootage(tracks, SkatingAnalyser([network]))
        unseen = replace(unseen, jumps=[(_by_likeliest_name(found), true) for found, true in unseen.jumps])
        element = " ".join(f"{each:.3f}" for each in unseen.level("element"))
        types = sum(is_named(mark, _by_likeliest_name(jumps), "type") for mark, jumps in real.typed().values())
        set_level = unseen.level("set")[1 + OVERLAPS.index(50)]
        yield name, f"{set_level:.3f}; {element}; {real.rink_flights(0.5).f1:.3f}; {types}"
