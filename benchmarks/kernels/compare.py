"""Times every `//!` launch in the Java files beside this one, against its line-for-line translation."""

import argparse
import json
import os
import pathlib
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("milliner")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--only", nargs="+", metavar="KERNEL")
    arguments = parser.parse_args()
    bench = [arguments.milliner, "bench", "--json", "--device", arguments.device]
    with ThreadPoolExecutor(max(1, (os.cpu_count() or 1) * 3 // 4)) as pool:
        for file in sorted(pathlib.Path(__file__).parent.glob("*.java")):
            launches = [line.split()[1:] for line in file.read_text().splitlines() if line.startswith("//! ")]
            commands = [[*bench, str(file), *flags(*launch)] for launch in launches if not arguments.only or launch[0] in arguments.only]
            if speedups := list(pool.map(speedup, commands)):
                mean = statistics.geometric_mean(speedups)
                print(f"{file.stem}: {len(speedups)} launches, mean {mean:.2f}, from {min(speedups):.2f} to {max(speedups):.0f}")


def flags(kernel: str, *settings: str) -> list[str]:
    is_range = ("global=", "local=")
    return [f"--kernel={kernel}", *(f"--{setting}" if setting.startswith(is_range) else f"--arg={setting}" for setting in settings)]


def speedup(command: list[str]) -> float:
    [row] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    verdict = "" if row["agree"] else " DISAGREES"
    print(f"  {row['kernel']:26} {row['literal_ms']:9.3f} {row['optimized_ms']:7.3f} ms {row['speedup']:8.2f}{verdict}", flush=True)
    return float(row["speedup"])


if __name__ == "__main__":
    main()
