"""OpenCV's image operations, each against its own CPU path."""

import os
from collections.abc import Callable
from typing import Any

os.environ.update(OPENCV_OPENCL_DEVICE=":GPU:0", OPENCV_OPENCL_CACHE_ENABLE="0")

import cv2  # noqa: E402
import numpy as np  # noqa: E402
from cases import run  # noqa: E402

rng = np.random.default_rng(1)
colour = cv2.GaussianBlur(rng.integers(0, 256, (192, 256, 3), dtype=np.uint8), (0, 0), 1.5)
colour = cv2.normalize(colour, None, 0, 255, cv2.NORM_MINMAX)
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
# OpenCV's conversions read four bytes of each pixel.
padded = cv2.cvtColor(colour, cv2.COLOR_BGR2BGRA)
real = grey.astype(np.float32) / 255
turn = cv2.getRotationMatrix2D((128, 96), 20, 0.9)


def case(operation: Any, *inputs: np.ndarray, tolerance: float = 1) -> Callable[[], object]:
    def check() -> object:
        got = operation(*map(cv2.UMat, inputs))
        got, want = got.get() if isinstance(got, cv2.UMat) else got, operation(*inputs)
        return np.mean(np.abs(np.float64(got) - np.float64(want)) > tolerance) < 0.01

    return check


run(
    {
        "gaussian": case(lambda a: cv2.GaussianBlur(a, (7, 7), 0), colour),
        "box": case(lambda a: cv2.blur(a, (9, 9)), grey),
        "median": case(lambda a: cv2.medianBlur(a, 5), grey),
        "bilateral": case(lambda a: cv2.bilateralFilter(a, 7, 30, 3), grey),
        "sobel": case(lambda a: cv2.Sobel(a, cv2.CV_32F, 1, 0), real, tolerance=1e-4),
        "filter2d": case(
            lambda a: cv2.filter2D(a, -1, np.float32(np.arange(25).reshape(5, 5) / 300)), grey
        ),
        "dilate": case(lambda a: cv2.dilate(a, np.ones((5, 5), np.uint8)), grey),
        "to_lab": case(lambda a: cv2.cvtColor(a, cv2.COLOR_BGR2Lab), padded, tolerance=2),
        "to_hsv": case(lambda a: cv2.cvtColor(a, cv2.COLOR_BGR2HSV), padded),
        "resize": case(lambda a: cv2.resize(a, (333, 250)), colour),
        "warp": case(
            lambda a: cv2.warpAffine(a, turn, (256, 192), flags=cv2.INTER_CUBIC), grey, tolerance=3
        ),
        "pyramid": case(cv2.pyrDown, colour),
        "integral": case(cv2.integral, grey),
        "equalize": case(cv2.equalizeHist, grey),
        "clahe": case(cv2.createCLAHE().apply, grey),
        "harris": case(lambda a: cv2.cornerHarris(a, 3, 3, 0.04), real, tolerance=1e-4),
        "match": case(
            lambda a, b: cv2.matchTemplate(a, b, cv2.TM_SQDIFF),
            real[:96].copy(),
            real[:12, :12].copy(),
            tolerance=0.01,
        ),
        "dft": case(lambda a: cv2.dft(a, flags=cv2.DFT_COMPLEX_OUTPUT), real, tolerance=0.05),
        "extremes": case(lambda a: cv2.minMaxLoc(a)[:2], real, tolerance=0),
        "power": case(lambda a: cv2.pow(a, 2.2), real, tolerance=1e-4),
        "denoise": case(
            lambda a: cv2.fastNlMeansDenoising(a, None, 5, 5, 9), grey[:32, :64].copy()
        ),
    }
)
