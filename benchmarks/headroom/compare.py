"""Prints the workloads' table: what the optimiser gains at three sizes, what checks cost, and how long compiling takes.

On CUDA it also times the kernels of kernels.cu and cuBLAS, which needs CuPy. Programs run side by side, and `milliner bench`
makes them take turns on the device while they time.
"""

import argparse
import json
import os
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

WORKLOADS = pathlib.Path(__file__).parent.parent / "workloads"
# A driver takes as long to start as several workloads to run.
WORKLOADS_A_PROCESS = 3

LINE = {"n": (2**26 - 5, 671_089)}
PRODUCT = {"n": (2047, 205)}
# For each size in a workload's `main`: the nearest irregular value that is valid, and one for a hundredth of the work-items.
SIZES: dict[str, dict[str, tuple[int, int]]] = {
    "BlackScholes": {"n": (2**25 - 1, 335_544)},
    "Convolution": {"width": (8191, 819)},
    "Gather": LINE,
    "Grey": LINE,
    "HalfAdd": LINE,
    "Life": {"width": (8191, 819), "height": (8191, 819)},
    "Mandelbrot": {"width": (5119, 512), "height": (4095, 410)},
    "MatMulColumns": PRODUCT,
    "MatMulLocalTiles": {"n": (127 * 16, 13 * 16)},
    "MatMulRegistersF16": {"rows": (31 * 64, 3 * 64), "columns": (31 * 64, 3 * 64), "depth": (255 * 8, 2048)},
    "MatMulRowLoop": {"n": (2047, 20)},
    "MatMulRows": PRODUCT,
    "MatVec": {"rows": (32767, 328), "columns": (2047, 2048)},
    "NBody": {"n": (65535, 655)},
    "Saxpy": LINE,
    "SoftmaxRows": {"rows": (65535, 655), "columns": (1023, 1024)},
    "Transpose": {"n": (8191, 819)},
    "TreeReduce": {"n": (2**26 - 256, 2621 * 256)},
}
PARTS = ["full", "irregular", "hundredth", "unchecked", "compile", "peers"]


class Times(NamedTuple):
    literal_ms: float
    optimized_ms: float
    speedup: float
    agree: bool


class Compiling(NamedTuple):
    optimize_ms: float
    first_dispatch_ms: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("milliner")
    parser.add_argument("--devices", nargs="+", default=["cuda", "opencl"])
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--only", nargs="+", default=list(SIZES), choices=SIZES, metavar="WORKLOAD")
    parser.add_argument("--flags", default="", help="more flags for milliner, as in --flags=--tune")
    parser.add_argument("--jobs", type=int, default=max(1, (os.cpu_count() or 1) * 3 // 4))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        # Every compile is a first one.
        os.environ.update(MILLINER_CACHE=f"{folder}/cache", CUDA_CACHE_DISABLE="1", POCL_KERNEL_CACHE="0")
        for device in arguments.devices:
            command = Command(arguments.milliner, ["--device", device, *arguments.flags.split()], pathlib.Path(folder))
            compare(command, device, arguments.only, arguments.parts, pool)


class Command(NamedTuple):
    milliner: str
    flags: list[str]
    folder: pathlib.Path

    def run(self, *arguments: object, **variables: str) -> subprocess.CompletedProcess[str]:
        line = [self.milliner, *map(str, arguments), *self.flags]
        ran = subprocess.run(line, capture_output=True, text=True, check=False, env=os.environ | variables)
        if ran.returncode:
            print(ran.stderr, file=sys.stderr)
        return ran

    def bench(self, part: str, names: list[str]) -> dict[tuple[str, str], Times]:
        files = [self.source(part, name) for name in names]
        rows = json.loads(self.run("bench", "--json", *files, *["--unchecked"] * (part == "unchecked")).stdout or "[]")
        return {(part, pathlib.Path(row["file"]).stem): Times(*map(row.get, Times._fields)) for row in rows}

    def compile(self, name: str) -> Compiling | None:
        profile = self.run("run", "--profile", self.source("full", name), MILLINER_CACHE="").stderr
        times = [float(ms) for ms in re.findall(r"^(?:optimise|device compile) +\d+ +(\S+)", profile, re.MULTILINE)]
        return Compiling(times[0], sum(times)) if len(times) == 2 else None

    def source(self, part: str, name: str) -> pathlib.Path:
        original, resized = WORKLOADS / f"{name}.java", self.folder / part / f"{name}.java"
        if part not in ("irregular", "hundredth"):
            return original
        text = original.read_text()
        for variable, values in SIZES[name].items():
            size = f"int {variable} = {values[part == 'hundredth']};"
            text, count = re.subn(rf"int {variable} = small \? .*;", size, text)
            assert count == 1, f"{name} has no size `{variable}`"
        resized.parent.mkdir(exist_ok=True)
        resized.write_text(text)
        return resized


def compare(command: Command, device: str, names: list[str], parts: list[str], pool: ThreadPoolExecutor) -> None:
    processes = -(-len(names) // WORKLOADS_A_PROCESS)
    timed = [(part, names[first::processes]) for part in parts if part in PARTS[:4] for first in range(processes)]
    times = {key: value for found in pool.map(lambda job: command.bench(*job), timed) for key, value in found.items()}
    compiling = dict(zip(names, pool.map(command.compile, names))) if "compile" in parts else {}
    peers: dict[str, list[float]] = {}
    if "peers" in parts and device.startswith("cuda"):
        from peers import time_peers

        peers = time_peers()

    rows = {name: cells({part: times.get((part, name)) for part in parts}, compiling.get(name), peers.get(name)) for name in names}
    rows["Geometric mean"] = {
        column: f"{mean({name: times[part, name].speedup for name in names}):.2f}"
        for part, column in SPEEDUPS.items()
        if all((part, name) in times for name in names)
    }
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    print(f"\n| {device}, times in ms | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(row.get(column, '') for column in columns)} |", flush=True)


SPEEDUPS = {"full": "Speed-up", "irregular": "Irregular", "hundredth": "1/100"}


def cells(times: dict[str, Times | None], compiling: Compiling | None, peers: list[float] | None) -> dict[str, str]:
    row: dict[str, str] = {}
    if full := times.get("full"):
        row |= {"-O0": f"{full.literal_ms:.3f}", "Milliner": f"{full.optimized_ms:.3f}"}
    for part, column in SPEEDUPS.items():
        if part in times:
            found = times[part]
            row[column] = f"{found.speedup:.2f}{'' if found.agree else ' DISAGREES'}" if found else "FAILED"
    if small := times.get("hundredth"):
        row["1/100, µs"] = f"{small.literal_ms * 1e3:.1f} to {small.optimized_ms * 1e3:.1f}"
    if full and (unchecked := times.get("unchecked")):
        row["Checks cost"] = f"{full.optimized_ms / unchecked.optimized_ms - 1:+.1%}"
    if compiling:
        row |= {"Optimise": f"{compiling.optimize_ms:.1f}", "First dispatch": f"{compiling.first_dispatch_ms:.0f}"}
    return row | {column: f"{ms:.3f}" for column, ms in zip(["Literal CUDA", "Tuned CUDA", "cuBLAS"], peers or [])}


def mean(speedups: dict[str, float]) -> float:
    """The MatMul programs count as one entry."""
    entries: dict[str, list[float]] = {}
    for name, speedup in speedups.items():
        entries.setdefault("MatMul" if name.startswith("MatMul") else name, []).append(speedup)
    return statistics.geometric_mean(map(statistics.geometric_mean, entries.values()))


if __name__ == "__main__":
    main()
