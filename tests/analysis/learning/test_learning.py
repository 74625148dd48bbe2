import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from edgewise_analysis.learning import training
from edgewise_analysis.learning.metrics import Score, frame_accuracy, labelled_score, overlap, score
from edgewise_analysis.learning.mocap import forward_kinematics

spans = st.tuples(st.floats(0, 10), st.floats(0.01, 3)).map(lambda pair: (pair[0], sum(pair)))


@given(spans, spans)
def test_overlap_is_symmetric_and_one_only_for_equal_spans(first, second):
    assert 0 <= overlap(first, second) == overlap(second, first) <= overlap(first, first) == 1


def test_a_mark_is_matched_once_and_only_with_enough_overlap():
    result = score([([(0, 1), (0.1, 1), (5, 6)], [(0, 1), (5.5, 6.5)])], 0.5)
    assert result == Score(right=1, invented=2, missed=1)
    assert result.f1 == pytest.approx(0.4)


def test_a_rotation_carries_the_joints_below_it():
    quarter_turn = Rotation.from_euler("z", 90, degrees=True).as_quat()
    offsets = np.array([[[0, 0, 0], [1, 0, 0], [1, 0, 0]]])
    points = forward_kinematics(np.array([[quarter_turn] * 3]), np.array([[0, 0, 5]]), [-1, 0, 1], offsets)
    assert points[0] == pytest.approx(np.array([[0, 0, 5], [0, 1, 5], [-1, 1, 5]]), abs=1e-6)


def test_an_interrupted_training_carries_on_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_EVERY", 10)
    losses = []

    def train(name, stop_after=None):
        def doubling(rng):
            if len(losses) == stop_after:
                raise KeyboardInterrupt
            values = torch.from_numpy(rng.normal(size=(24, 1))).float()
            losses.append(torch.nn.functional.mse_loss(network(values), 2 * values))
            return losses[-1]

        losses.clear()
        torch.manual_seed(0)
        network = torch.nn.Linear(1, 1)
        training.train(network, doubling, training.Schedule(steps=60, learning_rate=0.2), tmp_path / name)
        return network.weight.item()

    whole = train("whole")
    with pytest.raises(KeyboardInterrupt):
        train("resumed", stop_after=25)
    assert train("resumed") == whole == pytest.approx(2, abs=0.2)
    assert len(losses) == 40
    assert train("resumed") == whole
    assert not losses


def test_a_span_counts_only_with_its_own_label():
    clips = [([((0, 1), "2A"), ((5, 6), "3T")], [((0, 1), "2A"), ((5, 6), "2T")])]
    assert labelled_score(clips, 0.5) == Score(right=1, invented=1, missed=1)
    assert frame_accuracy(clips, 30) == 0.5


def test_frame_accuracy_counts_the_marked_frames_alone():
    assert frame_accuracy([([((0.5, 9), "2A")], [((0, 1), "2A")])], 30) == 0.5
