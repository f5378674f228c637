"""Counts the arm64 instructions that the NEON kernels and their portable twins execute, under qemu-user."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT, require, row, table

STEPS = 37  # in a round of BenchmarkPasses
# Tracing is so slow that Go preempts a round, which is no part of its work.
SCHEDULER = re.compile(rb"\] (runtime\.(?!mem)|internal/)")


def count_between_marks(binary: Path) -> tuple[list[int], str]:
    """Returns the instructions of each round, and what the benchmark printed."""
    trace = ["qemu-aarch64", "-singlestep", "-d", "exec,nochain"]
    benchmark = [str(binary), "-test.run=-", "-test.bench=Passes/./^(5|17|64)$", "-test.benchtime=1x", "-test.cpu=1"]
    counts, thread, environment = [], None, os.environ | {"GOGC": "off", "GODEBUG": "asyncpreemptoff=1"}
    with subprocess.Popen(trace + benchmark, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as run:
        assert run.stdout and run.stderr
        for line in run.stderr:
            if line.endswith(b"kernel.mark\n"):  # which is a single instruction
                thread = None if thread else line[: line.index(b":") + 1]
                counts += [0] * bool(thread)
            elif thread and line.startswith(thread) and not SCHEDULER.search(line):
                counts[-1] += 1
        return counts, run.stdout.read().decode()


def instructions() -> None:
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "kernel.test")
        build = ["go", "test", "-c", "-o", str(binary), "./hmm/internal/kernel"]
        subprocess.run(build, cwd=ROOT, env=os.environ | {"GOARCH": "arm64", "CGO_ENABLED": "0"}, check=True)
        counts, output = count_between_marks(binary)
    cases = re.findall(r"BenchmarkPasses/(\S+)/(\d+)/(\w+)", output)
    require(len(cases) == len(counts) > 0, f"{len(counts)} rounds were traced for {len(cases)} cases")
    found = dict(zip(cases, counts, strict=True))
    table("Instructions for each step on arm64", "Pass", "States", "Portable", "NEON", "Share")
    for name, states in sorted({case[:2] for case in cases}, key=lambda case: (case[0].lower(), int(case[1]))):
        portable, neon = found[name, states, "portable"], found[name, states, "neon"]
        row([name, states, f"{portable / STEPS:,.0f}", f"{neon / STEPS:,.0f}", f"{neon / portable:.2f}"])
