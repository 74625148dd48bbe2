import numpy as np
import pytest

from edgewise_analysis.folders import model_folder
from edgewise_analysis.pose import blazepose, weights
from edgewise_analysis.pose.estimator import Region
from edgewise_analysis.pose.runtime import ov
from edgewise_analysis.video import probe, read_frames


def test_reduced_precision_keeps_the_3d_points_of_full_precision(shared_data):
    estimator = blazepose.BlazePose(model_folder())
    video = probe(shared_data / "angles/squat.mp4")
    frame = next(read_frames(video))
    whole = Region(video.width / 2, video.height / 2, max(video.width, video.height))
    region = estimator.detect(frame, [whole])[0].region._replace(angle_rad=0.0)
    (pose,) = estimator.locate([(frame, region)])

    exact = ov.Core().compile_model(weights.LANDMARKS.path(model_folder()), "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    image = blazepose._with_full_contrast(frame.crop(*region, blazepose.LANDMARK_PX))
    world_m = exact(image[None].astype(np.float32) / 255)["Identity_4"].reshape(-1, 3)[blazepose._JOINT_ROWS]
    assert pose.world_m == pytest.approx(world_m, abs=0.04)
