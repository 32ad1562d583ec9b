#!/usr/bin/env python3
"""Times the kernel of each workload on the `cpu` device and on an OpenCL driver for the same CPU, such as PoCL.

A time is the CPU time of all threads for one dispatch. The peer's is the better of its literal, unchecked kernel and its
optimised one. Exits with 1 if the geometric mean of the ratios misses the goal.
"""

import argparse
import re
import resource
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


# Follows the workload's own dispatch, and repeats it for as many milliseconds as the argument says.
REPEAT = r"""\g<0>
int rounds = 0;
for (long end = System.nanoTime() + Long.parseLong(args[0]) * 1000000; System.nanoTime() < end; rounds++) \g<0>
System.out.println(rounds);
System.exit(0);"""


def prepared(name: str) -> str:
    text = (WORKLOADS / f"{name}.java").read_text()
    sizes = [(rf"int {variable} = small \? .*;", f"int {variable} = {size};") for variable, size in SIZES[name].items()]
    for pattern, replacement in [*sizes, (r"accelerator\.compute\([^;]*;", REPEAT)]:
        text, count = re.subn(pattern, replacement, text)
        assert count == 1, f"{name} has no `{pattern}`"
    return text


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def milliseconds(command: list[str | Path], duration: int) -> float:
    """What repeating the dispatch adds to a run, for each repeat. The first run fills the caches of compiled code."""
    seconds = []
    for repeat_ms in (0, 0, duration):
        before = cpu_seconds()
        rounds = int(subprocess.run([*command, "--", str(repeat_ms)], check=True, stdout=subprocess.PIPE).stdout)
        seconds.append(cpu_seconds() - before)
    return (seconds[2] - seconds[1]) * 1e3 / rounds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(SIZES))
    parser.add_argument("--milliner", type=Path, default=HERE.parents[1] / "target/release/milliner")
    parser.add_argument("--peer", default="opencl")
    parser.add_argument("--ms", type=int, default=2000, help="how long to repeat each kernel")
    arguments = parser.parse_args()
    print(f"{'workload':<22}{'cpu ms':>10}{'peer ms':>10}{'ratio':>8}")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.workloads:
            program = Path(folder) / f"{name}.java"
            program.write_text(prepared(name))
            own, *peers = (
                milliseconds([arguments.milliner, "run", program, "--device", *flags], arguments.ms)
                for flags in (["cpu"], [arguments.peer], [arguments.peer, "-O0", "--unchecked"])
            )
            peer = min(peers)
            ratios.append(own / peer)
            print(f"{name:<22}{own:>10.2f}{peer:>10.2f}{own / peer:>8.2f}", flush=True)
    mean = statistics.geometric_mean(ratios)
    print(f"{'geometric mean':<42}{mean:>8.2f}  (goal: at most {GOAL})")
    return int(mean > GOAL)


if __name__ == "__main__":
    sys.exit(main())
