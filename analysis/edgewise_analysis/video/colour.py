"""From a picture's YUV to the 8-bit RGB of an ordinary screen."""

from dataclasses import dataclass
from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

# The shares of red and blue in luma, by the matrix's number in ITU-T H.273.
BT709, BT601 = 1, 6
_LUMA_SHARES = {BT709: (0.2126, 0.0722), 5: (0.299, 0.114), BT601: (0.299, 0.114), 9: (0.2627, 0.0593)}
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
# Below the 203 of broadcast HDR: the roll-off takes care of white, and a dim rink should not get dimmer.
_HDR_WHITE_NITS = 130
_HDR_PEAK_NITS = 1000


@dataclass(frozen=True)
class Colour:
    matrix: int
    bits: int
    full_range: bool
    wide_gamut: bool
    hdr_transfer: int | None

    @staticmethod
    def of(picture: av.VideoFrame) -> "Colour":
        # Players read an untagged picture by its size.
        untagged = BT709 if min(picture.width, picture.height) >= 720 else BT601
        hdr = picture.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
        return Colour(
            matrix=picture.colorspace if picture.colorspace in _LUMA_SHARES else untagged,
            bits=picture.format.components[0].bits,
            full_range=picture.color_range == ColorRange.JPEG or picture.format.name.startswith("yuvj"),
            wide_gamut=picture.color_primaries == ColorPrimaries.BT2020,
            hdr_transfer=picture.color_trc if hdr else None,
        )

    @property
    def black(self) -> tuple[int, int, int]:
        step = 1 << self.bits - 8
        return (0 if self.full_range else 16 * step), 128 * step, 128 * step

    @property
    def spans(self) -> tuple[int, int, int]:
        step = 1 << self.bits - 8
        return (256 * step - 1,) * 3 if self.full_range else (219 * step, 224 * step, 224 * step)

    def rgb(self, planes: list[np.ndarray]) -> np.ndarray:
        """(height, width, 3) uint8 from Y, U and V of one size."""
        if self.bits > 8:
            planes = [cv2.convertScaleAbs(plane, alpha=1 / (1 << self.bits - 8)) for plane in planes]
        return self._tone_mapped(cv2.transform(cv2.merge(planes), _to_rgb(self)))

    def gray(self, luma: np.ndarray) -> np.ndarray:
        gain = 255 / self.spans[0]
        return self._tone_mapped(cv2.addWeighted(luma, gain, luma, 0, -gain * self.black[0], dtype=cv2.CV_8U))

    def _tone_mapped(self, signal: np.ndarray) -> np.ndarray:
        return signal if self.hdr_transfer is None else cv2.LUT(signal, _tone_curve(self.hdr_transfer))


PLAYBACK = Colour(BT709, bits=8, full_range=False, wide_gamut=False, hdr_transfer=None)


def playback_planes(half_rgb: np.ndarray, half_gray: np.ndarray, gray: np.ndarray) -> list[np.ndarray]:
    """Y, U and V in 4:2:0 BT.709. Colour is converted at half size, and `gray` adds the detail of the full size."""
    to_yuv = np.column_stack([np.diag(PLAYBACK.spans) @ _unit_yuv(PLAYBACK.matrix) / 255, PLAYBACK.black])
    half_luma, u, v = cv2.split(cv2.transform(half_rgb, to_yuv))
    gain = PLAYBACK.spans[0] / 255
    correction = cv2.resize(cv2.addWeighted(half_luma, 1, half_gray, -gain, 128), gray.shape[::-1])
    return [cv2.addWeighted(gray, gain, correction, 1, -128), u, v]


def _unit_yuv(matrix: int) -> np.ndarray:
    """(3, 3) from RGB in 0..1 to Y in 0..1 and U, V in -0.5..0.5."""
    red, blue = _LUMA_SHARES[matrix]
    luma = np.array([red, 1 - red - blue, blue])
    return np.array([luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)])


@cache
def _to_rgb(colour: Colour) -> np.ndarray:
    """(3, 4) from YUV, cut to 8 bits, to RGB."""
    matrix = 255 * np.linalg.inv(_unit_yuv(colour.matrix)) / colour.spans
    if colour.wide_gamut:
        # Meant for linear light. On the coded signal it is exact for greys and close for all but vivid colours.
        matrix = _BT2020_TO_BT709 @ matrix
    return np.column_stack([matrix * (1 << colour.bits - 8), -matrix @ colour.black])


@cache
def _tone_curve(transfer: int) -> np.ndarray:
    """(256,) from an HDR signal to SDR. Mid-tones keep their light; highlights roll off, so that ice keeps detail."""
    signal = np.linspace(0, 1, 256)
    light = (_pq_nits(signal) if transfer == ColorTrc.SMPTE2084 else _hlg_nits(signal)) / _HDR_WHITE_NITS
    knee = 0.5
    excess = np.maximum(light - knee, 0)
    rolled = np.minimum(light, knee) + (1 - knee) * excess / (excess + 1 - knee)
    return np.round(255 * rolled ** (1 / 2.4)).astype(np.uint8)


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    """The PQ curve of ITU-R BT.2100."""
    root = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)


def _hlg_nits(signal: np.ndarray) -> np.ndarray:
    """The HLG curve of ITU-R BT.2100, on its reference display."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return _HDR_PEAK_NITS * scene**1.2
