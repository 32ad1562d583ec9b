"""Launches a kernel that Milliner emitted as OpenCL, knowing nothing of it but its manifest.

    milliner emit examples/VectorAdd.java --target opencl -o add.cl --manifest add.json
    python3 examples/python/launch.py add.cl add.json
"""

import json
import math
import pathlib
import sys
from typing import Any

import numpy as np
import pyopencl as cl

Json = dict[str, Any]

TYPES = {
    "boolean": "?", "byte": "i1", "short": "i2", "char": "u2", "int": "i4", "long": "i8",
    "float": "f4", "double": "f8", "f16": "f2", "bf16": "u2",
}  # fmt: skip


def main(code_path: str, manifest_path: str) -> None:
    [manifest] = json.loads(pathlib.Path(manifest_path).read_text())
    a, b, total = np.arange(1000, dtype="f4"), np.full(1000, 0.5, "f4"), np.zeros(1000, "f4")
    launch(pathlib.Path(code_path).read_text(), manifest, [len(total)], a=a, b=b, sum=total)
    print(*total[:3], "...", total[-1])


def launch(code: str, manifest: Json, items: list[int], **arguments: Any) -> None:
    """Runs `items` work-items along each axis. The arrays among `arguments` get what the kernel writes."""
    if manifest["version"] != 1:
        raise ValueError(f"unknown manifest version {manifest['version']}")
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    program = cl.Program(context, code).build(manifest["compilerOptions"])

    def on_device(image: np.ndarray) -> cl.Buffer:
        return cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=image)

    values, outputs, report = [], [], None
    for parameter in manifest["parameters"]:
        match parameter["kind"]:
            case "scalar":
                values.append(np.dtype(TYPES[parameter["type"]]).type(arguments[parameter["name"]]))
            case "globalSize":
                values.append(np.int32([*items, 1, 1]["xyz".index(parameter["axis"])]))
            case "report":
                report = on_device(np.zeros(parameter["bytes"], "u1"))
                values.append(report)
            case "buffer":
                array = arguments[parameter["name"]]
                layout = next(it for it in manifest["layouts"] if it["name"] == parameter["type"]["struct"])
                image, start = pack(layout, array)
                values.append(on_device(image))
                if parameter["access"] in ("write", "readWrite"):
                    outputs.append((array, values[-1], start))

    groups, group = grid(manifest["grid"], items)
    cl.Kernel(program, manifest["symbol"])(queue, tuple(n * size for n, size in zip(groups, group)), tuple(group), *values)
    if report is not None:
        fault = np.zeros(1, "i4")
        cl.enqueue_copy(queue, fault, report)
        if fault[0]:
            raise RuntimeError(f"{manifest['name']} faulted")
    for array, buffer, start in outputs:
        cl.enqueue_copy(queue, array, buffer, src_offset=start)


def pack(layout: Json, array: np.ndarray) -> tuple[np.ndarray, int]:
    """The bytes of a buffer whose last member holds `array`, and where its elements start."""
    members = {member["name"]: member for member in layout["members"]}
    elements = layout["members"][-1]
    start = elements["offset"]
    image = np.zeros(max(layout["size"], start + array.nbytes), "u1")
    image[start:][: array.nbytes].view(TYPES[elements["type"]["scalar"]])[:] = array.ravel()
    for name, size in zip(elements["sizedBy"], array.shape, strict=True):
        value = np.array([size], TYPES[members[name]["type"]["scalar"]]).view("u1")
        image[members[name]["offset"] :][: value.size] = value
    return image, start


def grid(rule: Json, items: list[int]) -> tuple[list[int], list[int]]:
    """The number of groups and their size, along each axis."""
    if rule["kind"] == "fixed":
        return rule["groups"], rule["group"]
    usual = 256 if len(items) == 1 else 16
    group = [2 ** int(math.log2(min(count, usual))) for count in items]
    return [math.ceil(count / size) for count, size in zip(items, group)], group


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
