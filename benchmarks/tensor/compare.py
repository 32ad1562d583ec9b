"""Times Tile and Tensor kernels beside cuBLAS or a device copy, and checks their results. Needs a CUDA GPU, CuPy and PyTorch.

usage: compare.py MILLINER [NAME-REGEX]

Each kernel is what `milliner emit` prints for its launch. It is started from its manifest, so that it and its peer
are timed in one way: as CUDA graphs, replayed in turns.
"""

import ctypes
import json
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import cupy
import numpy
import torch

HERE = pathlib.Path(__file__).parent
KERNELS, WORKLOADS = HERE / "Kernels.java", HERE.parent / "workloads" / "tensor"
F16, F32 = torch.float16, torch.float32
LAUNCHES, ROUNDS = 10, 9
#: Without a rest between replays the card reaches its power limit, and slows whichever side is running.
REST_SECONDS = 0.01

Shape = tuple[int, ...]
Manifest = dict[str, Any]
Work = Callable[[], object]


@dataclass
class Case:
    name: str
    source: pathlib.Path
    kernel: str
    flags: str
    #: The last buffer is the result.
    buffers: dict[str, Shape]
    #: The right result, from the other buffers as doubles.
    expected: Callable[..., torch.Tensor]
    #: Given all the buffers, the work to compare with.
    peer: Callable[..., object]
    scalars: dict[str, int] = field(default_factory=dict)
    tolerance: float = 1e-4


def cases() -> list[Case]:
    def cublas(a: torch.Tensor, b: torch.Tensor, *rest: torch.Tensor) -> object:
        return torch.mm(a, b) if a.dtype == rest[-1].dtype else torch.mm(a, b, out_dtype=F32)

    def cublas_tf32(a: torch.Tensor, b: torch.Tensor, _: torch.Tensor) -> object:
        torch.set_float32_matmul_precision("high")
        torch.mm(a, b)
        return torch.set_float32_matmul_precision("highest")

    def stack(matrices: torch.Tensor) -> torch.Tensor:
        return matrices.view(-1, matrices.shape[1], matrices.shape[1])

    def lower_tiles(a: torch.Tensor) -> torch.Tensor:
        tile = torch.arange(len(a), device=a.device) // 64
        return a * (tile[None, :] <= tile[:, None])

    def product(name: str, kernel: str, m: int, n: int, k: int, **changes: Any) -> Case:
        buffers = {"a": (m, k), "b": (k, n), "c": (m, n)}
        usual = {"source": KERNELS, "flags": f"--global {m},{n} --local 64,64", "buffers": buffers, "expected": torch.mm, "peer": cublas}
        return Case(f"{name}, {m}x{n}x{k}", kernel=kernel, **usual | changes)

    def by_warps(name: str, kernel: str, n: int, **changes: Any) -> Case:
        flags = f"--global {n},{n} --local 128,4 --tile 16,16 --warp true,false"
        return product(name, kernel, n, n, n, flags=flags, scalars={"n": n}, **changes)

    def sweep(name: str, kernel: str, shape: Shape, flags: str, expected: Any, source: pathlib.Path = KERNELS, **scalars: int) -> Case:
        buffers = {"values": shape, "result": shape}
        return Case(name, source, kernel, flags, buffers, expected, lambda values, result: result.copy_(values), scalars)

    n = 4096
    square = {"a": (n, n), "b": (n, n)}
    return [
        *(product("TileMatMul", "multiply", s, s, s, source=WORKLOADS / "TileMatMul.java", scalars={"n": s, "tile": 64}) for s in (n, 1024, 2048)),
        product("Tile product", "product", 8192, 1024, n),
        product("With a bias", "biased", n, n, n, buffers=square | {"bias": (1, n), "c": (n, n)}, expected=lambda a, b, bias: a @ b + bias),
        *(by_warps("TensorMatMul", "multiply", s, source=WORKLOADS / "TensorMatMul.java") for s in (n, 1024)),
        product("F16 result", "narrowed", n, n, n, tolerance=1e-3),
        product("Flat grid in bands", "banded", n, n, n, flags=f"--global {(n // 64) ** 2} --local 1"),
        product("Transposed weights", "linear", n, n, n, flags=f"--global {n},{n} --local 32,128", expected=lambda a, b: a @ b.T, peer=lambda a, b, c: cublas(a, b.T, c)),
        by_warps("Tensors by columns, guarded", "guarded", n, expected=lambda a, b: b @ a),
        product(
            "Batch of 16", "batched", 1024, 1024, 1024, flags="--global 1024,1024,16 --local 64,64,1", buffers=dict.fromkeys("abc", (16 * 1024, 1024)),
            expected=lambda a, b: (stack(a) @ stack(b)).flatten(0, 1), peer=lambda a, b, _: torch.bmm(stack(a), stack(b), out_dtype=F32),
        ),
        product(
            "Two products, gated", "gated", n, n, n, buffers=square | {"gate": (n, n), "c": (n, n)},
            expected=lambda a, b, gate: (a @ b) * (a @ gate), peer=lambda a, b, gate, c: (cublas(a, b, c), cublas(a, gate, c)),
        ),
        product("Two Tensors a warp", "paired", n, n, n, flags=f"--global {n},{n} --local 128,4 --tile 32,16 --warp true,false", scalars={"n": n}),
        product("Ragged", "product", 3000, 5000, 1000),
        product("Rows at multiples of 8 bytes", "product", n, n + 4, n + 4),
        product("Odd rows", "product", 2047, 2049, 2051),
        product("Few rows", "product", 128, n, n),
        product("Small", "product", 512, 512, 512),
        product("Shallow", "product", n, n, 256),
        product("Triangular", "triangular", n, n, n, expected=lambda a, b: lower_tiles(a) @ b),
        product("F32", "floats", 2048, 2048, 2048),
        product("TF32", "floats", 2048, 2048, 2048, flags="--global 2048,2048 --local 64,64 --float fast", peer=cublas_tf32, tolerance=1e-3),
        sweep("TileRowNormalize", "normalize", (131072, 512), "--global 131072 --local 4", lambda x: x / x.sum(1, True), WORKLOADS / "TileRowNormalize.java", tileRows=4, columns=512),
        sweep("Scale, tiles of 32", "scale", (1 << 26,), f"--global {1 << 26} --local 32", lambda x: 3 * x),
        *(sweep(f"Transpose, tiles of {s}x{s}", "transpose", (8192, 8192), f"--global 8192,8192 --local {s},{s}", torch.t, side=s) for s in (16, 128)),
        sweep("Centre columns", "centreColumns", (256, 1 << 18), f"--global {1 << 18} --local 8", lambda x: x - x.mean(0, True)),
        sweep("Centre rows in two passes", "centreRows", (16384, n), "--global 16384 --local 1", lambda x: x - x.mean(1, True)),
    ]


def main(milliner: str, pattern: str = "") -> None:
    chosen = [case for case in cases() if re.search(pattern, case.name)]
    with ThreadPoolExecutor() as pool:
        emitted = list(pool.map(lambda case: emit(milliner, case), chosen))
    print(torch.cuda.get_device_name())
    print("| Kernel | Milliner, µs | Peer, µs | Share of the peer's speed | Right |\n|---|---:|---:|---:|---|")
    verdicts = [compare(case, *translation) for case, translation in zip(chosen, emitted)]
    if not all(verdicts):
        sys.exit("a result is wrong")


def emit(milliner: str, case: Case) -> tuple[str, Manifest]:
    arguments = case.scalars | {name: "zeros:" + "x".join(map(str, shape)) for name, shape in case.buffers.items()}
    with tempfile.NamedTemporaryFile() as manifest:
        command = [milliner, "emit", str(case.source), "--kernel", case.kernel, "--manifest", manifest.name]
        command += case.flags.split() + [f"--arg={name}={value}" for name, value in arguments.items()]
        code = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        return code, json.loads(pathlib.Path(manifest.name).read_text())[0]


def compare(case: Case, code: str, manifest: Manifest) -> bool:
    run, tensors = bind(case, code, manifest)
    *inputs, result = tensors
    for tensor in inputs:
        tensor.normal_() if len(inputs) > 1 else tensor.uniform_()
    result.fill_(torch.nan)
    run()
    expected = case.expected(*(tensor.double() for tensor in inputs))
    is_right = bool((result - expected).abs().max() <= case.tolerance * expected.abs().max())
    copies = [tensor.clone() for tensor in tensors]
    own, peer = median_microseconds([run, lambda: case.peer(*copies)])
    print(f"| {case.name} | {own:.1f} | {peer:.1f} | {peer / own:.0%} | {'yes' if is_right else 'NO'} |")
    return is_right


def bind(case: Case, code: str, manifest: Manifest) -> tuple[Work, list[torch.Tensor]]:
    """A call that launches the kernel, and the elements of its buffers."""
    function = compile_kernel(code, manifest)
    arguments: list[Any] = []
    tensors = []
    for parameter in manifest["parameters"]:
        match parameter["kind"]:
            case "scalar":
                arguments.append(numpy.int32(case.scalars[parameter["name"]]))
            case "tensorMap":
                arguments.append(tensor_map(int(arguments[parameter["buffer"]]), parameter))
            case "report":
                arguments.append(cupy.zeros(parameter["bytes"], "u1"))
            case "buffer":
                layout = next(layout for layout in manifest["layouts"] if layout["name"] == parameter["type"]["struct"])
                array, shape = layout["members"][-1], case.buffers[parameter["name"]]
                element = F32 if array["type"]["scalar"] == "float" else F16
                storage = torch.zeros(array["offset"] + int(numpy.prod(shape)) * element.itemsize, dtype=torch.uint8, device="cuda")
                tensors.append(storage[array["offset"] :].view(element).view(shape))
                arguments.append(numpy.uint64(storage.data_ptr()))
    grid, shared = manifest["grid"], manifest["dynamicLocalMemory"]

    def run() -> None:
        with cupy.cuda.ExternalStream(torch.cuda.current_stream().cuda_stream):
            function(tuple(grid["groups"]), tuple(grid["group"]), tuple(arguments), shared_mem=shared)

    return run, tensors


def compile_kernel(code: str, manifest: Manifest) -> cupy.RawKernel:
    nvrtc = cupy.cuda.nvrtc
    architecture = cupy.cuda.Device().compute_capability.replace("90", "90a")
    program = nvrtc.createProgram(code, "kernel.cu", [], [])
    nvrtc.compileProgram(program, [f"-arch=sm_{architecture}", *manifest["compilerOptions"]])
    with tempfile.NamedTemporaryFile(suffix=".cubin") as binary:
        pathlib.Path(binary.name).write_bytes(nvrtc.getCUBIN(program) + b"\0")
        function = cupy.RawModule(path=binary.name).get_function(manifest["symbol"])
    function.max_dynamic_shared_size_bytes = manifest["dynamicLocalMemory"]
    return function


def tensor_map(pointer: int, role: dict[str, int]) -> numpy.ndarray:
    """A `CUtensorMap`, as a value that CuPy passes whole."""
    room = ctypes.create_string_buffer(128 + 64)
    start = -ctypes.addressof(room) % 64
    longs, ints = ctypes.c_uint64 * 2, ctypes.c_uint32 * 2
    float16, rank, swizzle_128, promote_128 = 6, 2, 3, 2
    status = ctypes.CDLL("libcuda.so.1").cuTensorMapEncodeTiled(
        ctypes.byref(room, start), float16, rank, ctypes.c_void_p(pointer + role["offset"]),
        longs(role["columns"], role["rows"]), longs(2 * role["stride"]), ints(role["boxSide"], role["boxSide"]), ints(1, 1),
        0, swizzle_128, promote_128, 0,
    )
    assert status == 0, f"cuTensorMapEncodeTiled failed with {status}"
    return numpy.frombuffer(room.raw[start : start + 128], numpy.dtype([("words", "u8", 16)])).copy()


def median_microseconds(works: list[Work]) -> list[float]:
    def capture(work: Work) -> torch.cuda.CUDAGraph:
        work()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for _ in range(LAUNCHES):
                work()
        return graph

    def replay(graph: torch.cuda.CUDAGraph) -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        time.sleep(REST_SECONDS)
        # The first replay hides the time that the host takes to submit the second.
        graph.replay()
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) * 1000 / LAUNCHES

    graphs = [capture(work) for work in works]
    rounds = [[replay(graph) for graph in graphs] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds)]


if __name__ == "__main__":
    main(*sys.argv[1:])
