"""Times the literal and tuned kernels of kernels.cu, and cuBLAS, at the workloads' full sizes. Needs CuPy."""

import pathlib
import statistics
from collections.abc import Callable

import cupy as cp
import numpy as np

I, F = np.int32, np.float32
Grid = tuple[tuple[int, ...], tuple[int, ...]]


def time_peers() -> dict[str, list[float]]:
    """For each workload, the times of its literal kernel, its tuned kernel and, for a product, cuBLAS."""
    options = ("--std=c++17", f"-I{cp.cuda.get_cuda_path()}/include")
    module = cp.RawModule(code=pathlib.Path(__file__).with_name("kernels.cu").read_text(), options=options)

    def kernel(name: str, grid: tuple[int, ...], block: tuple[int, ...], *arguments: object) -> float:
        function = module.get_function(name)
        return median_ms(lambda: function(grid, block, arguments))

    def pair(name: str, literal: Grid, tuned: Grid, *arguments: object) -> list[float]:
        return [kernel(f"{name}_lit", *literal, *arguments), kernel(f"{name}_opt", *tuned, *arguments)]

    def random(length: int, dtype: str = "f4") -> cp.ndarray:
        return cp.random.random(length, dtype=F).astype(dtype)

    def line(items_a_thread: int) -> Grid:
        return (n // 256 // items_a_thread,), (256,)

    def square(side: int) -> Grid:
        return (side // 16, side // 16), (16, 16)

    n, w = 1 << 26, 8192
    x, y, halves = random(n), random(n), [random(n, "f2") for _ in range(3)]
    pixels, places = (random(3 * n) * 255).astype("u1"), cp.arange(n, dtype=I)[::-1].copy()
    peers = {
        "Saxpy": pair("saxpy", line(1), line(4), x, y, F(2), I(n)),
        "HalfAdd": pair("half", line(1), line(8), *halves, I(n)),
        "Grey": pair("grey", line(1), line(16), pixels, cp.zeros(n, "u1"), I(n)),
        "Transpose": pair("transpose", square(w), ((w // 32, w // 32), (32, 4)), x, y, I(w)),
        "Convolution": pair(
            "conv", square(w), ((w // 128, w // 16), (32, 4)), random((w + 8) ** 2), random(49), y, I(w), I(3)
        ),
        "MatVec": pair("matvec", ((128,), (256,)), ((1024,), (32,)), x, random(2048), y, I(32768), I(2048)),
        "TreeReduce": pair("reduce", line(1), line(8), x, y),
        "Gather": pair("gather", line(1), line(1), x, places, y, I(n), cp.zeros(1, I)),
    }

    s = 2048
    a, b, c = (random(s * s).reshape(s, s) for _ in range(3))
    best = [kernel("mm_opt", (s // 128, s // 128), (256,), a, b, c, I(s)), median_ms(lambda: cp.dot(a, b, c))]
    peers["MatMulRowLoop"] = [kernel("mm1d_lit", (s // 16,), (16,), a, b, c, I(s)), *best]
    for name, literal in [("Rows", "mmrow"), ("Columns", "mmcol"), ("LocalTiles", "mmtile")]:
        peers[f"MatMul{name}"] = [kernel(f"{literal}_lit", *square(s), a, b, c, I(s)), *best]

    return peers


def median_ms(call: Callable[[], object], runs: int = 7) -> float:
    """From device events. The runs queue behind a warm-up, so the host's time to submit them is not counted."""
    events = [(cp.cuda.Event(), cp.cuda.Event()) for _ in range(runs)]
    call()
    for start, end in events:
        start.record()
        call()
        end.record()
    cp.cuda.Device().synchronize()
    return statistics.median(float(cp.cuda.get_elapsed_time(*pair)) for pair in events)
