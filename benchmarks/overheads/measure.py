"""Measures what surrounds a kernel on CUDA, beside the bare driver: start-up, dispatches, transfers and memory.

usage: measure.py MILLINER
"""

import ctypes
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

HERE = pathlib.Path(__file__).parent
GIB = 1 << 30
# The fifth round pins the buffer.
ROUNDS = {"First": range(1), "Second to fourth": range(1, 4), "Fifth": range(4, 5), "Each later": range(5, 8)}
START_DRIVER = """
import ctypes
cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
assert cuda.cuInit(0) == 0 and cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
"""


def main(milliner: str) -> None:
    def java(path: str, *flags: str) -> list[str]:
        return [milliner, "run", "--device", "cuda", str(HERE / path), *flags]

    small = java("../../examples/VectorAdd.java")
    bare, empty = [sys.executable, "-c", START_DRIVER], [sys.executable, "-c", "import ctypes"]
    driver_memory = run(bare).peak_bytes - run(empty).peak_bytes
    cold = run(small).seconds
    rounds = [[run(command).seconds for command in (small, bare, empty)] for _ in range(5)]
    warm, with_driver, without_driver = map(statistics.median, zip(*rounds))
    rates = dict(line.split(": ") for line in run(java("Dispatches.java")).output.splitlines())
    transfers = [run(java("Transfers.java", "--", str(rounds))) for rounds in (1, 8, 8, 8)]
    pinned = pinned_copy_speeds()

    print("| What | Milliner | Bare driver |\n|---|---:|---:|")
    print(f"| Start to result, cache warm | {warm:.3f} s | {with_driver - without_driver:.3f} s |")
    print(f"| Start to result, cache cold | {cold:.3f} s | |")
    for name, rate in rates.items():
        print(f"| Dispatches a second, {name} | {int(rate):,} | |")
    for way, (stage, bare_speed) in enumerate(zip(["upload", "download"], pinned)):
        for name, numbers in ROUNDS.items():
            times = [int(ran.output.splitlines()[number].split()[way]) for ran in transfers[1:] for number in numbers]
            print(f"| {name} {stage} of 1 GiB | {GIB / statistics.median(times):.1f} GB/s | {bare_speed:.1f} GB/s |")
    for cache, ran in zip(["cold", "warm"], transfers):
        peak = f"{(ran.peak_bytes - GIB) / 1e6:.0f} MB | {driver_memory / 1e6:.0f} MB"
        print(f"| Peak memory beyond the buffers, cache {cache} | {peak} |")


class Finished(NamedTuple):
    seconds: float
    peak_bytes: int
    # Both streams.
    output: str


def run(command: list[str]) -> Finished:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"{command} failed:\n{output}")
    return Finished(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def pinned_copy_speeds() -> list[float]:
    """In GB/s, to the device and from it."""
    cuda = ctypes.CDLL("libcuda.so.1")
    context, host, device, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint64(), ctypes.c_size_t(GIB)

    def seconds(function: Callable[..., int], *arguments: object) -> float:
        start = time.perf_counter()
        if status := function(*arguments):
            sys.exit(f"the CUDA driver failed with status {status}")
        return time.perf_counter() - start

    seconds(cuda.cuInit, 0)
    seconds(cuda.cuDevicePrimaryCtxRetain, ctypes.byref(context), 0)
    seconds(cuda.cuCtxSetCurrent, context)
    seconds(cuda.cuMemAllocHost_v2, ctypes.byref(host), size)
    seconds(cuda.cuMemAlloc_v2, ctypes.byref(device), size)
    copies = [(cuda.cuMemcpyHtoD_v2, device, host, size), (cuda.cuMemcpyDtoH_v2, host, device, size)]
    return [GIB / 1e9 / statistics.median(seconds(*copy) for _ in range(5)) for copy in copies]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["MILLINER_CACHE"]:
        main(*sys.argv[1:]) if len(sys.argv) == 2 else sys.exit(__doc__)
