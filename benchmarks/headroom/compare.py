"""Times the workloads beside literal CUDA, tuned CUDA and cuBLAS, in one run. Needs a CUDA GPU and CuPy.

usage: compare.py MILLINER [FLAGS OF bench...]
"""

import json
import pathlib
import statistics
import subprocess
import sys

import cupy as cp
import numpy as np

HERE = pathlib.Path(__file__).parent
I, F = np.int32, np.float32


def main(milliner, *flags):
    command = [milliner, "bench", "--json", HERE.parent / "workloads", *flags]
    rows = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    peers = time_peers()
    print(rows[0]["device"], "; times in ms", sep="")
    print("| Workload | Literal CUDA | `-O0 --unchecked` | Milliner | Speed-up | Tuned CUDA | Library | Agree |")
    print("|---|---:|---:|---:|---:|---:|---:|---|")
    speedups = {}
    for row in rows:
        name = pathlib.Path(row["file"]).stem
        literal, tuned, library = (f"{ms:.3f}" if ms else "" for ms in peers.get(name, [None] * 3))
        own = f"{row['literal_ms']:.3f} | {row['optimized_ms']:.3f} | {row['speedup']:.2f}"
        print(f"| {name} | {literal} | {own} | {tuned} | {library} | {'yes' if row['agree'] else 'NO'} |")
        if pathlib.Path(row["file"]).parent.name == "workloads":
            speedups.setdefault("MatMul" if name.startswith("MatMul") else name, []).append(row["speedup"])
    mean = statistics.geometric_mean(map(statistics.geometric_mean, speedups.values()))
    print(f"Geometric mean, without tensor/ and with the MatMul programs as one entry: {mean:.2f}")


def time_peers():
    """For each workload, the times of its literal kernel, its tuned kernel and a library call."""
    include = f"-I{cp.cuda.get_cuda_path()}/include"
    module = cp.RawModule(code=(HERE / "kernels.cu").read_text(), options=("--std=c++17", include))

    def kernel(name, grid, block, *arguments):
        function = module.get_function(name)
        return median_ms(lambda: function(grid, block, arguments))

    def pair(name, literal, tuned, *arguments):
        return [kernel(f"{name}_lit", *literal, *arguments), kernel(f"{name}_opt", *tuned, *arguments), None]

    def random(length, dtype=F):
        return cp.random.random(length, dtype=F).astype(dtype)

    def line(items_a_thread):
        return (n // 256 // items_a_thread,), (256,)

    def square(side):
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
        "TileRowNormalize": [None, None, median_ms(lambda: cp.copyto(y, x))],
    }

    s = 2048
    a, b, c = (random(s * s).reshape(s, s) for _ in range(3))
    best = [kernel("mm_opt", (s // 128, s // 128), (256,), a, b, c, I(s)), median_ms(lambda: cp.dot(a, b, c))]
    peers["MatMulRowLoop"] = [kernel("mm1d_lit", (s // 16,), (16,), a, b, c, I(s)), *best]
    for name, literal in [("Rows", "mmrow"), ("Columns", "mmcol"), ("LocalTiles", "mmtile")]:
        peers[f"MatMul{name}"] = [kernel(f"{literal}_lit", *square(s), a, b, c, I(s)), *best]

    s = 4096
    a, b, c = (random(s * s, "f2").reshape(s, s) for _ in range(3))
    cublas = median_ms(lambda: cp.dot(a, b, c))
    peers["TensorMatMul"] = [kernel("wmma_lit", (s // 64, s // 64), (128, 4), a, b, y, I(s)), None, cublas]
    peers["TileMatMul"] = [None, None, cublas]
    return peers


def median_ms(call, runs=9):
    """From device events. The runs queue behind a warm-up, so the host's time to submit them is not counted."""
    events = [(cp.cuda.Event(), cp.cuda.Event()) for _ in range(runs)]
    call()
    for start, end in events:
        start.record()
        call()
        end.record()
    cp.cuda.Device().synchronize()
    return statistics.median(cp.cuda.get_elapsed_time(*pair) for pair in events)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
