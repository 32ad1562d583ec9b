#!/usr/bin/env python3
"""Times the kernel of each workload on the `cpu` device and on an OpenCL driver for the same CPU, such as PoCL.

The peer's time is the better of its literal, unchecked kernel and its optimised one. Exits with 1 if the geometric mean
of the ratios misses the goal.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE.parent / "workloads"
GOAL = 2.0
LINE, PRODUCT = {"n": 1 << 23}, {"n": 512}
# The workloads' own sizes suit a GPU, and would take two cores many minutes.
SIZES: dict[str, dict[str, int]] = {
    "BlackScholes": {"n": 1 << 21},
    "Convolution": {"width": 1024},
    "Gather": LINE,
    "Grey": LINE,
    "HalfAdd": LINE,
    "Life": {"width": 2048, "height": 2048},
    "Mandelbrot": {"width": 640, "height": 512},
    "MatMulColumns": PRODUCT,
    "MatMulLocalTiles": PRODUCT,
    "MatMulRegistersF16": {"rows": 256, "columns": 256, "depth": 256},
    "MatMulRowLoop": PRODUCT,
    "MatMulRows": PRODUCT,
    "MatVec": {"rows": 4096},
    "NBody": {"n": 4096},
    "Saxpy": LINE,
    "SoftmaxRows": {"rows": 2048},
    "Transpose": {"n": 2048},
    "TreeReduce": LINE,
}


def resized(name: str) -> str:
    text = (WORKLOADS / f"{name}.java").read_text()
    for variable, size in SIZES[name].items():
        text, count = re.subn(rf"int {variable} = small \? .*;", f"int {variable} = {size};", text)
        assert count == 1, f"{name} has no size `{variable}`"
    return text


def milliseconds(milliner: Path, device: str, program: Path) -> tuple[float, float]:
    """Of the optimised kernel, and of the literal one."""
    command: list[str | Path] = [milliner, "bench", "--json", "--device", device, program]
    (kernel,) = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    if not kernel["agree"]:
        sys.exit(f"{program.stem} disagrees with its literal translation on {device}")
    return kernel["optimized_ms"], kernel["literal_ms"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(SIZES))
    parser.add_argument("--milliner", type=Path, default=HERE.parents[1] / "target/release/milliner")
    parser.add_argument("--peer", default="opencl")
    arguments = parser.parse_args()
    print(f"{'workload':<22}{'cpu ms':>10}{'peer ms':>10}{'ratio':>8}")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.workloads:
            program = Path(folder) / f"{name}.java"
            program.write_text(resized(name))
            own, _ = milliseconds(arguments.milliner, "cpu", program)
            peer = min(milliseconds(arguments.milliner, arguments.peer, program))
            ratios.append(own / peer)
            print(f"{name:<22}{own:>10.2f}{peer:>10.2f}{own / peer:>8.2f}", flush=True)
    mean = statistics.geometric_mean(ratios)
    print(f"{'geometric mean':<42}{mean:>8.2f}  (goal: at most {GOAL})")
    return int(mean > GOAL)


if __name__ == "__main__":
    sys.exit(main())
