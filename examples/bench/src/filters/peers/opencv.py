"""Times OpenCV's filters for the benchmark, in the way of timing.rs and limit.rs.

With no arguments, it prints OpenCV's version and its OpenCL device. Otherwise they are
PATH FILE SAMPLE FRAMES SHAPE, where a shape is written as ROWS,COLUMNS,CHANNELS. It loads the
frame in FILE and prints a line. Then each line of its input is FILTER LIMIT SHAPE SIDE [NUMBER...].
It writes the filtered frame to FILE, and prints the microseconds that a call took in each batch,
or an empty line if OpenCV refuses.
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
CALLS = 16

Filter = Callable[[Any, Any], object]


def make_filter(name: str, side: int, numbers: list[float], output: tuple[int, int]) -> Filter:
    size, ones = (side, side), np.ones((side, side), np.uint8)
    rows = {"convolve": side, "rotate": 2}.get(name, 1)
    matrix = np.array(numbers or [0], np.float64).reshape(rows, -1)
    weights = matrix.astype(np.float32)
    edge, back = cv2.BORDER_REPLICATE, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    filters: dict[str, Filter] = {
        "gaussian": lambda src, dst: cv2.GaussianBlur(src, size, numbers[0], dst, borderType=edge),
        "box": lambda src, dst: cv2.blur(src, size, dst, borderType=edge),
        "convolve": lambda src, dst: cv2.filter2D(src, -1, weights, dst, borderType=edge),
        "sobel": lambda src, dst: cv2.Sobel(src, -1, 1, 0, dst, borderType=edge),
        "median": lambda src, dst: cv2.medianBlur(src, side, dst),
        "dilate": lambda src, dst: cv2.dilate(src, ones, dst),
        "erode": lambda src, dst: cv2.erode(src, ones, dst),
        "bilateral": lambda src, dst: cv2.bilateralFilter(
            src, side, numbers[0], numbers[1], dst, edge
        ),
        "lanczos": lambda src, dst: cv2.resize(src, output, dst, interpolation=cv2.INTER_LANCZOS4),
        "bilinear": lambda src, dst: cv2.resize(src, output, dst, interpolation=cv2.INTER_LINEAR),
        "rotate": lambda src, dst: cv2.warpAffine(src, matrix, output, dst, back),
        "equalize": lambda src, dst: cv2.equalizeHist(src, dst),
    }
    return filters[name]


def measure(call: Callable[[int], object], limit: float) -> list[float]:
    turns = itertools.count()

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for turn in itertools.islice(turns, calls):
            call(turn)
        cv2.ocl.finish()
        return time.perf_counter() - start

    singles = [batch(1)]
    while singles[-1] * CALLS >= limit:
        if sum(singles) >= limit:
            return [seconds * 1e6 for seconds in singles]
        singles.append(batch(1))

    batch(WARM_UP)
    calls = 1
    while batch(calls) < min(BATCH_SECONDS, limit / CALLS):
        calls *= 2
    return [batch(calls) * 1e6 / calls for _ in range(BATCHES)]


def shape(text: str) -> list[int]:
    return [int(n) for n in text.split(",")]


def main(path: str, file: str, sample: str, count: str, source: str) -> None:
    first = np.fromfile(file, sample).reshape(shape(source))
    place: Callable[[Any], Any] = cv2.UMat if path == "opencl" else np.copy
    cv2.ocl.setUseOpenCL(path == "opencl")
    src = [place(np.roll(first, shift, axis=0)) for shift in range(int(count))]

    def times(name: str, limit: str, output: str, side: str, *numbers: str) -> list[float]:
        rows, columns, channels = shape(output)
        blank = np.ones((rows, columns, channels), sample)
        dst = [place(blank) for _ in src]
        run = make_filter(name, int(side), [float(n) for n in numbers], (columns, rows))
        try:
            run(src[0], dst[0])
        except cv2.error:
            return []
        (dst[0].get() if path == "opencl" else dst[0]).tofile(file)
        return measure(lambda turn: run(src[turn % len(src)], dst[turn % len(dst)]), float(limit))

    print("ready", flush=True)
    for request in sys.stdin:
        print(*times(*request.split()), flush=True)


if len(sys.argv) > 1:
    main(*sys.argv[1:])
else:
    print(f"OpenCV {cv2.__version__}, with {cv2.getNumThreads()} threads")
    print(cv2.ocl.Device.getDefault().name() if cv2.ocl.useOpenCL() else "")
