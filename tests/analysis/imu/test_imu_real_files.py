import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from edgewise_analysis.body.angles import ANGLES, joint_angles_deg
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.evaluation import KNEES, angles_of, knee_peaks, simulated_from_markers
from edgewise_analysis.imu.exercise import filmed
from edgewise_analysis.imu.reading import read_recording
from edgewise_analysis.imu.recording import QUATERNION
from edgewise_analysis.imu.simulation import DIALECTS
from edgewise_analysis.lifting.evaluation.markers import marker_points


@pytest.fixture
def files(shared_data):
    return lambda pattern: sorted((shared_data / "imu").glob(pattern))


def read(paths):
    return read_recording([(path.name, path) for path in paths])


def test_mtw_gait_has_alternating_knee_peaks(files):
    imu = angles_of(files("mtw/*"))
    peaks = sorted((row, knee) for knee in KNEES for row in knee_peaks(imu, knee))
    assert [knee for _, knee in peaks] == KNEES * 12
    assert all(50 < imu.angles_deg[knee][row] < 73 for row, knee in peaks)
    assert {"left_hip", "right_ankle", "trunk_lean"} <= imu.angles_deg.keys()


def test_dot_shows_three_bends_of_both_legs_although_one_sensor_lost_half_its_packets(files):
    imu = angles_of(files("dot_quaternion/*"))
    left, right = (knee_peaks(imu, knee) for knee in KNEES)
    assert len(left) == 3
    assert imu.times_s[left] == pytest.approx(imu.times_s[right], abs=0.05)
    assert all(55 < imu.angles_deg[knee][row] < 82 for knee in KNEES for row in left)
    assert read(files("dot_quaternion/LFemur*")).sensors[0].lost_share == pytest.approx(0.45, abs=0.01)


def test_raw_dot_signals_that_start_seated_get_the_right_sign(files):
    imu = angles_of(files("dot_raw/*"))
    knee_deg = imu.angles_deg["right_knee"]
    assert 80 < knee_deg[30] < 100
    assert -3 < knee_deg[-30] < 10


def test_the_mtw_dialects_agree(files):
    quaternions, matrices, euler = (read(files(f"mtw_dialects/*{name}*")) for name in ("ALL", "SEMICOLON", "EULER"))
    first, second, third = (
        Rotation.from_quat(next(iter(each.samples.values()))[:, QUATERNION]) for each in (quaternions, matrices, euler)
    )
    assert (first.inv() * second).magnitude().max() < 1e-4
    assert third[0].as_euler("xyz", degrees=True) == pytest.approx([-0.254, 0.211, -137.485], abs=1e-3)
    assert "100 Hz is assumed" in euler.sensors[0].caveat
    with pytest.raises(AnalysisError, match="no orientation, nor the gyroscope"):
        read(files("mtw_dialects/MT2022_ACC_00*"))


def test_an_opensense_calibration_trial_is_a_straight_knee_and_two_rows_are_too_few(files):
    assert np.ptp(angles_of(files("opensense/MT*")).angles_deg["left_knee"]) < 1
    with pytest.raises(AnalysisError, match=r"at least 0\.5 s"):
        angles_of(files("opensense/imuOrientations.sto"))


def test_a_bvh_gives_its_skeletons_angles(files):
    elbow_deg = angles_of(files("neuron/*")).angles_deg["left_elbow"]
    assert elbow_deg[0] < 35 < 105 < elbow_deg.max()


def test_one_phone_is_read_but_gives_no_angle(files):
    (sensor,) = read(files("sensor_logger/*")).sensors
    assert (sensor.kind, round(sensor.rate_hz), round(sensor.duration_s)) == ("Sensor Logger, quaternions", 100, 30)
    with pytest.raises(AnalysisError, match="a sensor on each side of its joint"):
        angles_of(files("sensor_logger/*"))


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("offset_s", [2.37, -1.2])
def test_sensors_simulated_on_the_squats_markers_are_within_three_degrees(shared_data, dialect, offset_s):
    markers = shared_data / "angles/squat_markers.npz"
    angles = dict(zip(ANGLES, joint_angles_deg(marker_points(markers)[1]).T, strict=True))
    body = filmed(angles, np.arange(0, 13.4, 1 / 30), 4, np.random.default_rng(0))
    assert simulated_from_markers(markers, offset_s, dialect, 0, body)[1] < 3
