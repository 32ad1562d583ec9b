#!/usr/bin/env python3
"""Times the Java programs of this folder under Milliner and under the JVM in JAVA_HOME.

Each figure is the least CPU time of a whole process. Exits with 1 if a program with a goal misses it.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
GOALS = {"MatrixProduct": 1.5, "SmallObjects": 1.5, "IntegerTables": 1.5}


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str | Path]) -> tuple[float, bytes]:
    before = cpu_seconds()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return cpu_seconds() - before, output


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path, default=sorted(HERE.glob("*.java")))
    parser.add_argument("--milliner", type=Path, default=HERE.parents[1] / "target/release/milliner")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    jdk = Path(os.environ["JAVA_HOME"]) / "bin"
    missed = False
    with tempfile.TemporaryDirectory() as classes:
        subprocess.run([jdk / "javac", "-d", classes, "-sourcepath", HERE / "jvm", *arguments.programs], check=True)
        print(f"{'program':<18}{'milliner s':>12}{'JVM s':>9}{'ratio':>8}{'goal':>7}")
        for program in arguments.programs:
            ours: list[str | Path] = [arguments.milliner, "run", "--device", "cpu", program]
            theirs: list[str | Path] = [jdk / "java", "-cp", classes, program.stem]
            runs = [(timed(ours), timed(theirs)) for _ in range(arguments.runs)]
            if any(own[1] != peer[1] for own, peer in runs):
                sys.exit(f"{program.stem} prints something else on the JVM")
            own, peer = (min(run[side][0] for run in runs) for side in (0, 1))
            goal = GOALS.get(program.stem)
            missed |= goal is not None and own / peer > goal
            print(f"{program.stem:<18}{own:>12.2f}{peer:>9.2f}{own / peer:>8.2f}{goal or '':>7}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
