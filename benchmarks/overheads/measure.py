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

HERE = pathlib.Path(__file__).parent
GIB = 1 << 30
START_DRIVER = """
import ctypes
cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
assert cuda.cuInit(0) == 0 and cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
"""


def main(milliner):
    def java(path, *flags):
        return [milliner, "run", "--device", "cuda", HERE / path, *flags]

    small = java("../../examples/VectorAdd.java")
    bare, empty = [sys.executable, "-c", START_DRIVER], [sys.executable, "-c", "import ctypes"]
    driver_memory = run(bare).peak_bytes - run(empty).peak_bytes
    cold = run(small).seconds
    rounds = [[run(command).seconds for command in (small, bare, empty)] for _ in range(7)]
    warm, with_driver, without_driver = map(statistics.median, zip(*rounds))
    rates = dict(line.split(": ") for line in run(java("Dispatches.java")).output.splitlines())
    transfers = run(java("Transfers.java", "--profile"))
    speeds = {line.split()[0]: line.split()[-1] for line in transfers.output.splitlines() if line}
    upload, download = pinned_copy_speeds()

    print("| What | Milliner | Bare driver |\n|---|---:|---:|")
    print(f"| Start to result, cache warm | {warm:.3f} s | {with_driver - without_driver:.3f} s |")
    print(f"| Start to result, cache cold | {cold:.3f} s | |")
    for name, rate in rates.items():
        print(f"| Dispatches a second, {name} | {int(rate):,} | |")
    print(f"| Upload of 1 GiB | {speeds['upload']} GB/s | {upload:.1f} GB/s |")
    print(f"| Download of 1 GiB | {speeds['download']} GB/s | {download:.1f} GB/s |")
    print(f"| Peak memory beyond the buffers | {(transfers.peak_bytes - GIB) / 1e6:.0f} MB | {driver_memory / 1e6:.0f} MB |")


class run:
    """Runs a command to its end, and keeps its time, its peak memory and both its streams."""

    def __init__(self, command):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        self.seconds, self.peak_bytes = time.perf_counter() - start, usage.ru_maxrss * 1024
        if status != 0:
            sys.exit(f"{command} failed:\n{self.output}")


def pinned_copy_speeds():
    """In GB/s, to the device and from it."""
    cuda = ctypes.CDLL("libcuda.so.1")
    context, host, device, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint64(), ctypes.c_size_t(GIB)

    def seconds(function, *arguments):
        start = time.perf_counter()
        if status := function(*arguments):
            sys.exit(f"{function.__name__} failed with status {status}")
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
