import gzip

import pytest
from asgiref.sync import async_to_sync
from hypothesis import given
from hypothesis import strategies as st

from edgewise.config import ranges
from tests.support.club import PLAYBACK, token_client


@pytest.fixture
def address(club):
    return f"/media/videos/{club.analysed_video().pk}/playback.mp4"


@async_to_sync
async def blocks_of(response):
    assert response.is_async
    return [block async for block in response]


@pytest.mark.parametrize(
    ("header", "first", "last"),
    [
        ("0-0", 0, 0),
        ("10-19", 10, 19),
        ("1000-", 1000, 1023),
        ("-24", 1000, 1023),
        ("-5000", 0, 1023),
        ("5-9999", 5, 1023),
    ],
)
def test_range_gives_exactly_those_bytes(coach, address, header, first, last):
    answer = coach.get(address, headers={"Range": f"bytes={header}"})
    assert (answer.status_code, answer["Content-Range"]) == (206, f"bytes {first}-{last}/1024")
    assert b"".join(blocks_of(answer)) == PLAYBACK[first : last + 1]
    assert answer["Content-Length"] == str(last + 1 - first)


@pytest.mark.parametrize("header", ["bytes=1024-", "bytes=-0", "bytes=2000-3000"])
def test_range_outside_the_file_is_refused(coach, address, header):
    answer = coach.get(address, headers={"Range": header})
    assert (answer.status_code, answer["Content-Range"]) == (416, "bytes */1024")


@pytest.mark.parametrize(
    "headers",
    [{"Range": text} for text in ("", "bytes=9-2", "bytes=-", "bytes=0-1,5-6", "frames=1-2")]
    + [{"Range": "bytes=0-1", "If-Range": '"another file"'}],
)
def test_range_that_cannot_be_honoured_gives_the_whole_file_in_blocks(coach, address, headers, monkeypatch):
    monkeypatch.setattr(ranges, "BLOCK_BYTES", 300)
    answer = coach.get(address, headers=headers)
    blocks = blocks_of(answer)
    assert (answer.status_code, b"".join(blocks), len(blocks)) == (200, PLAYBACK, 4)


@given(st.from_regex(r"bytes=[0-9]{0,3}-[0-9]{0,3}", fullmatch=True) | st.text(), st.integers(0, 500))
def test_span_never_leaves_the_file(header, size):
    assert set(ranges.requested_span(header, size) or ()) <= set(range(size))


def test_head_gives_the_length_and_no_body(coach, address):
    answer = coach.head(address)
    assert (answer["Content-Length"], answer["Accept-Ranges"], answer.content) == ("1024", "bytes", b"")


def test_browser_may_keep_the_video_but_must_ask_again(coach, address):
    first = coach.head(address)
    assert first["Cache-Control"] == "private, no-cache"
    assert coach.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 304
    coach.logout()
    assert coach.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 404


def test_token_opens_media(club, address):
    assert token_client(club.token(club.coach)[1]).head(address).status_code == 200
    assert token_client("wrong").head(address).status_code == 404


def test_video_without_a_playback_copy_has_no_media(club, coach):
    assert coach.get(f"/media/videos/{club.upload().pk}/playback.mp4").status_code == 404


def test_plotly_is_served_compressed_and_revalidated(client):
    answer = client.get("/static/vendor/plotly.min.js", headers={"Accept-Encoding": "gzip"})
    assert "javascript" in answer["Content-Type"]
    assert b"plotly.js" in gzip.decompress(answer.content)[:200]
    assert client.get("/static/vendor/plotly.min.js", headers={"If-None-Match": answer["ETag"]}).status_code == 304


@pytest.mark.parametrize("name", ["../__init__.py", "vendor/../__init__.py", "vendor/datasets", "a%00b", "x" * 5000])
def test_static_address_reaches_only_static_files(client, name):
    assert client.get(f"/static/{name}").status_code == 404
