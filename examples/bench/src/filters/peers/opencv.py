"""Times one of OpenCV's filters for the benchmark, in the way of timing.rs.

With no arguments, it prints OpenCV's version and its OpenCL device. Otherwise they are
PATH FILTER FILE WIDTH FRAMES SIDE [NUMBER...]. It filters the RGBA8 frame in FILE in place, and
prints the microseconds that a call took in each batch.
"""

import itertools
import sys
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

BATCH_SECONDS = 0.02
BATCHES = 9
WARM_UP = 4

Filter = Callable[[Any, Any], object]


def make_filter(name: str, side: int, numbers: list[float]) -> Filter:
    size, ones = (side, side), np.ones((side, side), np.uint8)
    matrix = np.array(numbers, np.float32).reshape(side, -1) if name == "convolve" else ones
    edge = cv2.BORDER_REPLICATE
    filters: dict[str, Filter] = {
        "gaussian": lambda src, dst: cv2.GaussianBlur(src, size, numbers[0], dst, borderType=edge),
        "box": lambda src, dst: cv2.blur(src, size, dst, borderType=edge),
        "convolve": lambda src, dst: cv2.filter2D(src, -1, matrix, dst, borderType=edge),
        "sobel": lambda src, dst: cv2.Sobel(src, -1, 1, 0, dst, borderType=edge),
        "median": lambda src, dst: cv2.medianBlur(src, side, dst),
        "dilate": lambda src, dst: cv2.dilate(src, ones, dst),
    }
    return filters[name]


def measure(call: Callable[[int], object]) -> list[float]:
    turns = itertools.count()

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for turn in itertools.islice(turns, calls):
            call(turn)
        cv2.ocl.finish()
        return time.perf_counter() - start

    batch(WARM_UP)
    calls = 1
    while batch(calls) < BATCH_SECONDS:
        calls *= 2
    return [batch(calls) * 1e6 / calls for _ in range(BATCHES)]


def main(path: str, name: str, file: str, width: str, count: str, side: str, *numbers: str) -> None:
    first = np.fromfile(file, np.uint8).reshape(-1, int(width), 4)
    frames = [np.roll(first, shift, axis=0) for shift in range(int(count))]
    place: Callable[[Any], Any] = cv2.UMat if path == "opencl" else np.copy
    cv2.ocl.setUseOpenCL(path == "opencl")
    src, dst = [place(frame) for frame in frames], [place(frame) for frame in frames]
    run = make_filter(name, int(side), [float(number) for number in numbers])

    run(src[0], dst[0])
    (dst[0].get() if path == "opencl" else dst[0]).tofile(file)
    print(*measure(lambda turn: run(src[turn % len(src)], dst[turn % len(dst)])))


if len(sys.argv) > 1:
    main(*sys.argv[1:])
else:
    print(f"OpenCV {cv2.__version__}, with {cv2.getNumThreads()} threads")
    print(cv2.ocl.Device.getDefault().name() if cv2.ocl.useOpenCL() else "")
