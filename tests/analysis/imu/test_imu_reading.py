import re
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.exports import EXPORTS
from edgewise_analysis.imu.angles import imu_angles
from edgewise_analysis.imu.columns import angle_column
from edgewise_analysis.imu.evaluation import angles_of
from edgewise_analysis.imu.exercise import exercise_deg, filmed
from edgewise_analysis.imu.reading import FileError, read_recording
from edgewise_analysis.imu.recording import Recording
from edgewise_analysis.imu.segments import segment_named
from tests.support.imu import error_deg, recorded, rewrite, text_of

TIMES_S = np.arange(100) / 50
KNEE_DEG = 40 + 30 * np.sin(3 * TIMES_S)


def read(*paths):
    return read_recording([(path.name, path) for path in paths])


def table(folder, header, *columns, title=(), name="angles.csv"):
    rows = [[cell if isinstance(cell, str) else f"{cell:.6f}" for cell in row] for row in zip(*columns, strict=True)]
    (folder / name).write_text(text_of(title, header, rows), encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("name", "segment"),
    {
        "LFemur_20210820_202113_831": "left_thigh",
        "tibia_r_imu": "right_shank",
        "Left Thigh": "left_thigh",
        "R_Shank": "right_shank",
        "rthigh": "right_thigh",
        "RightForeArm": "right_forearm",
        "upper-arm LT": "left_upper_arm",
        "calcn_l_imu": "left_foot",
        "Sternum": "torso",
        "femur": "thigh",
        "warmup_00B421EE": None,
    }.items(),
)
def test_a_sensors_name_gives_its_segment(name, segment):
    assert segment_named(name) == segment


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "Knee Flexion RT (deg)": ("knee", "right", 1),
        "Elbow Flexion LT,deg": ("elbow", "left", 1),
        "LT Ankle Dorsiflexion (deg)": ("ankle", "left", 1),
        "Right Knee Flexion/Extension": ("knee", "right", 1),
        "Hip Extension LT": ("hip", "left", -1),
        "Hip Rotation Ext RT (deg)": None,
        "Shoulder Total Flexion LT,deg": None,
        "left_knee_speed_deg_s": None,
    }.items(),
)
def test_only_flexion_columns_are_angles(name, expected):
    assert angle_column(name) == expected


def _commas(title, header, rows):
    return text_of(title, header, [[cell.replace(".", ",") for cell in row] for row in rows], ";")


def _with_nan_rows(title, header, rows):
    for row in rows[::17]:
        row[2:] = ["NaN"] * len(row[2:])
    return text_of(title, header, [["NaN"] * len(header), *rows[:50], [""] * len(header), [], *rows[50:]])


CHANGES = {
    "decimal commas": _commas,
    "spaces": lambda *parts: text_of(*parts, "  "),
    "padded": lambda *parts: text_of(*parts, ", "),
    "carriage returns": lambda *parts: text_of(*parts).replace("\n", "\r"),
    "title and mark": lambda title, *rest: text_of(["\ufeffSquats, time 2", "", *title], *rest).replace("\n", "\r\n"),
    "reordered": lambda title, header, rows: text_of(title, header[::-1], [row[::-1] for row in rows]),
    "upper case": lambda title, header, rows: text_of(title, [name.upper() for name in header], rows),
    "NaN rows": _with_nan_rows,
    "dropped": lambda title, header, rows: text_of(title, header, [row for i, row in enumerate(rows) if i % 5 != 1]),
    "doubled": lambda title, header, rows: text_of(title, header, rows[:90] + rows[70:]),
    "cut off": lambda title, header, rows: text_of(title, header, rows[:-100])[:-40],
}


@pytest.mark.parametrize("dialect", ["dot_quaternion", "mtw_matrix", "dot_raw"])
@pytest.mark.parametrize("change", CHANGES)
def test_a_file_saved_another_way_gives_the_same_angles(tmp_path, dialect, change):
    paths, _ = recorded(tmp_path, dialect, duration_s=6)
    clean = angles_of(paths)
    rewrite(paths[0], CHANGES[change])
    changed = angles_of(paths)
    assert np.isfinite(changed.angles_deg["left_knee"]).mean() > 0.8
    assert error_deg(changed, clean.angles_deg) < 0.4


@pytest.mark.parametrize(
    ("dialect", "column", "step", "period"), [("dot_quaternion", 1, 10_000, 2**32), ("mtw_matrix", 0, 1, 2**16)]
)
def test_a_counter_may_wrap_before_the_second_sensor_starts(tmp_path, dialect, column, step, period):
    paths, truth = recorded(tmp_path, dialect)
    for path, skipped in zip(paths, (0, 30), strict=True):

        def wrapped(title, header, rows, skipped=skipped):
            for index, row in enumerate(rows):
                row[column] = str((index - 20) * step % period)
            return text_of(title, header, rows[skipped:])

        rewrite(path, wrapped)
    imu = angles_of(paths)
    assert np.isnan(imu.angles_deg["left_knee"]).sum() == 30
    assert error_deg(imu, truth) < 1.5


@pytest.mark.parametrize("dialect", ["dot_quaternion", "dot_raw_no_magnetometer"])
def test_a_long_dropout_is_unknown(tmp_path, dialect):
    paths, truth = recorded(tmp_path, dialect, duration_s=16)
    rewrite(paths[1], lambda title, header, rows: text_of(title, header, rows[:800] + rows[900:]))
    imu = angles_of(paths)
    assert np.flatnonzero(np.isnan(imu.angles_deg["left_knee"])).tolist() == [*range(800, 900)]
    assert error_deg(imu, truth) < 2
    assert [sensor.lost_share for sensor in read(*paths).sensors] == pytest.approx([0, 1 / 16], abs=0.002)


def test_sensors_that_were_not_synchronised_are_joined_by_their_start_times(tmp_path):
    paths, truth = recorded(tmp_path)
    for path, skipped in zip(paths, (0, 25), strict=True):
        title = ["SyncStatus:,Un-synced", f"StartTime: ,2024-12-09_17:31:07_{skipped * 10:03} CET"]

        def own_clock(_, header, rows, title=title, skipped=skipped):
            rows = [[row[0], str(skipped * 10**7 + index * 10**4), *row[2:]] for index, row in enumerate(rows)]
            return text_of(title, header, rows[skipped:])

        rewrite(path, own_clock)
    assert error_deg(angles_of(paths), truth) < 1.5


def test_a_plain_table_may_hold_several_sensors_in_other_units(tmp_path):
    paths, truth = recorded(tmp_path, "dot_raw_no_magnetometer")
    header, columns = ["Timestamp"], [1.7e12 + 10 * np.arange(800)]
    for path in paths:
        values = np.loadtxt(path, delimiter=",", skiprows=5)
        header += [f"{path.stem}_{name}" for name in ("ax", "ay", "az", "gyro_x", "gyro_y", "gyro_z")]
        columns += [*values[:, 2:5].T / 9.81, *np.radians(values[:, 5:]).T]
    assert error_deg(angles_of([table(tmp_path, header, *columns)]), truth) < 2


def test_increments_are_raw_signals_too(tmp_path):
    paths, truth = recorded(tmp_path, "dot_raw_no_magnetometer")
    for path in paths:
        values = np.loadtxt(path, delimiter=",", skiprows=5)
        turns = Rotation.from_rotvec(values[:, 5:] / 100, degrees=True).as_quat(scalar_first=True)
        header = ["SampleTimeFine", "dq_W", "dq_X", "dq_Y", "dq_Z", "dv[1]", "dv[2]", "dv[3]"]
        table(tmp_path, header, values[:, 1], *turns.T, *values[:, 2:5].T / 100, name=path.name)
    assert error_deg(angles_of(paths), truth) < 2


@pytest.mark.parametrize(
    ("header", "times", "values"),
    [
        (["time", "Knee Flexion RT (deg)"], TIMES_S, KNEE_DEG),
        (['"Time,ms"', '"Knee Flexion RT,deg"'], TIMES_S * 1000, KNEE_DEG),
        (["t", "right knee [rad]"], TIMES_S * 1000, np.radians(KNEE_DEG)),
        (["time", "knee_angle_r"], TIMES_S + 5, -KNEE_DEG),
        (["time", "right knee"], TIMES_S, 180 - KNEE_DEG),
        (["time", "right knee"], TIMES_S, np.where(TIMES_S == 1.04, -9999, KNEE_DEG)),
        (["Time,ms", "Knee Flexion RT,deg"], TIMES_S * 1000, KNEE_DEG),
        (["time", "right knee"], ["s", *TIMES_S], ["rad", *np.radians(KNEE_DEG)]),
        (["Time", "right knee"], [f"14:03:{each:06.3f}" for each in TIMES_S], KNEE_DEG),
    ],
)
def test_a_table_of_angles_is_read_in_its_own_units(tmp_path, header, times, values):
    imu = angles_of([table(tmp_path, header, times, values, title=["type,name,frequency", "record,Squat,50"])])
    assert imu.times_s == pytest.approx(TIMES_S, abs=1e-4)
    assert imu.angles_deg["right_knee"] == pytest.approx(KNEE_DEG, abs=0.01)


@pytest.mark.parametrize(("dialect", "factor"), [("dot_raw", np.pi / 180), ("mtw_raw", 180 / np.pi)])
@pytest.mark.parametrize("walks", [False, True])
def test_a_gyroscope_in_the_other_unit_is_told_by_its_accelerometer(tmp_path, dialect, factor, walks):
    def convert(title, header, rows):
        values = np.array(rows, float) * [factor if name.startswith("Gyr") else 1 for name in header]
        return text_of(title, header, values.astype(str).tolist())

    paths, truth = recorded(tmp_path, dialect, walks=walks)
    for path in paths:
        rewrite(path, convert)
    assert error_deg(angles_of(paths), truth) < 2


def test_a_workbook_is_read_like_text(tmp_path):
    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    rows = [["Squats"], ["time (s)", "Knee Flexion LT (deg)"], *zip(TIMES_S, KNEE_DEG, strict=True)]
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="r1" Type="{kind}/{{}}" Target="{{}}"/></Relationships>'
    sheet = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "angles.xlsx", "w") as book:
        book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/sheet1.xml"))
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets><sheet name="A" r:id="r1"/></sheets></workbook>'
        )
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{sheet}</sheetData></worksheet>")
    assert angles_of([tmp_path / "angles.xlsx"]).angles_deg["left_knee"] == pytest.approx(KNEE_DEG, abs=0.01)


def test_our_own_export_is_read_back(tmp_path):
    rng = np.random.default_rng(0)
    body = filmed(exercise_deg(False, 6, rng), np.arange(150) / 30, 0, rng)
    (tmp_path / "export.csv").write_text("".join(EXPORTS["csv"](body)))
    imu = angles_of([tmp_path / "export.csv"])
    assert np.column_stack([*imu.angles_deg.values()]) == pytest.approx(body.angles_deg, abs=0.02)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "no header"),
        ("a.csv", "time,left knee\n", "no two rows"),
        ("a.csv", "time,left knee\n0,00,10,5\n0,01,11,5\n0,02,12,5\n0,03,12,5\n", "decimal commas"),
        ("a.csv", "time,left knee\n1,10\n2,20\n3,30\n", "Add its unit"),
        ("a.csv", "time,left knee\n0,0.2\n0.1,1.2\n", "degrees or radians"),
        ("a.csv", "time,roll,pitch,yaw\n0,0.2,1,3\n0.1,1.2,1,3\n", "degrees or radians"),
        ("a.csv", "time,left hip\n0,9\n0.1,5\n0.2,(3)\n0.3,(8)\n0.4,(9)\n", r'3 cells under "left hip" .*"\(9\)"'),
        ("a.csv", "time_s,left knee\n0,10\n0.1,20\n0,30\n0.1,40\n", "times repeat"),
        ("a.csv", "time_s,left knee\n0,10\n0.1,20\n0.2,30\n900,40\n", "times jump"),
        ("a.csv", "time_s,left knee\n0,10\n9e9,40\n", "more than a day"),
        ("a.csv", "time,acc_x,acc_y,acc_z\n0,0,0,9.8\n0.1,0,0,9.8\n", "nor the gyroscope"),
        ("a.xlsx", "time,left knee\n", "no Excel workbook"),
        ("a.xml", "<a>", "damaged XML"),
        ("a.xml", "<a/>", "no OpenSense sensor map"),
        ("a.pdf", "", "ends in one of"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, name, text, cause):
    (tmp_path / "stored").write_text(text)
    with pytest.raises(FileError, match=f"^{re.escape(name)}: .*{cause}") as refusal:
        read_recording([(name, tmp_path / "stored")])
    assert refusal.value.path == tmp_path / "stored"


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEWISE_MAX_DATA_BYTES", "100")
    with pytest.raises(FileError, match="size limit"):
        read(*recorded(tmp_path)[0])


def test_files_of_two_recordings_are_refused(tmp_path):
    first, second = (recorded(tmp_path / str(seed), seed=seed)[0] for seed in (1, 2))
    with pytest.raises(FileError, match="not recorded at the same time"):
        read(first[0], second[1])


CELLS = st.sampled_from(["", "0", "1", "0.5", "-1", "0.02", "1e300", "NaN", "x", '"', "1,0,0,0", "1:2"])
HEADERS = ["time,left knee", "t,qw,qx,qy,qz", "SampleTimeFine,ax,ay,az,gx,gy,gz", "PacketCounter,roll,pitch,yaw"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(st.sampled_from(HEADERS), st.lists(st.lists(CELLS, min_size=2, max_size=7), max_size=8))
def test_any_rows_give_angles_or_a_refusal(tmp_path_factory, header, rows):
    path = tmp_path_factory.getbasetemp() / "left_thigh.csv"
    path.write_text(text_of([], [header], rows))
    try:
        assert imu_angles(read(path)).angles_deg
    except AnalysisError as refusal:
        assert str(refusal).endswith(".")


def test_a_recording_and_its_angles_are_stored_whole(tmp_path):
    recording = read(*recorded(tmp_path)[0])
    recording.save(tmp_path / "recording")
    stored = Recording.load(tmp_path / "recording")
    assert (stored.sensors, stored.start_s) == (recording.sensors, recording.start_s)
    imu = imu_angles(recording)
    imu_angles(stored).save(tmp_path / "angles")
    np.testing.assert_equal(vars(imu.load(tmp_path / "angles")), vars(imu))
