"""Package hmm alone, beside the inner loops of hmmlearn and GHMM."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import ROOT, agree, connect, fastest, in_turns, row, scalar, speedup, table
from hmmlearn import _hmmc
from workload import SYMBOLS, Workload

ALGORITHMS = ("forward", "viterbi", "e-step")
Timings = dict[str, tuple[float, float]]  # nanoseconds per step, and the answer


def draw(document: dict[str, Any], steps: int) -> list[int]:
    obs = json.loads(scalar(connect(), "SELECT hmm_sample(?, ?, 1) -> 'obs'", json.dumps(document), steps))
    return [SYMBOLS.index(symbol) for symbol in obs]


def go_benchmark(binary: Path, name: str, case: Path | None = None) -> str:
    command = [str(binary), "-test.run=^$", f"-test.bench={name}", "-test.benchtime=200ms"]
    environment = os.environ | {"HMM_BENCH_CASE": str(case or "")}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def ours(tools: Path, document: dict[str, Any], obs: list[int], build: str = "hmm.test") -> Timings:
    case = tools / "case.json"
    case.write_text(json.dumps(document | {"obs": obs}))
    output = go_benchmark(tools / build, "Case", case)
    results = re.findall(r"(\S+) ns/step.*?answer (\S+)", output, re.DOTALL)
    return {name: (float(ns), float(answer)) for name, (ns, answer) in zip(ALGORITHMS, results, strict=True)}


def peaks(tools: Path, states: int) -> Timings:
    results = re.findall(r"Peak/([a-z]+).* (\S+) ps/entry", go_benchmark(tools / "kernel.test", "Peak"))
    return {name: (float(ps) / 1000 * states**2, 0) for name, ps in results}


def ghmm(tools: Path, document: dict[str, Any], obs: list[int]) -> Timings:
    tables = [np.ravel(document[key]) for key in ("start", "transition", "emission")]
    numbers = np.concatenate([[len(document["start"]), len(SYMBOLS), len(obs)], *tables, obs])
    case = " ".join(map(repr, numbers.tolist()))
    output = subprocess.run([tools / "ghmm"], input=case, capture_output=True, text=True, check=True).stderr
    lines = [line.split() for line in output.splitlines() if line.startswith("result")]
    return {name: (float(line[1]), float(line[2])) for name, line in zip(ALGORITHMS, lines, strict=True)}


def hmmlearn(workload: Workload, obs: list[int]) -> Timings:
    """Forward and Viterbi are its C++ loops alone, given their emissions ready made."""
    peer, steps = workload.peer(), np.array(obs).reshape(-1, 1)
    frames = np.ascontiguousarray(peer.emissionprob_[:, obs].T)
    log_frames = np.log(frames)
    runs = {
        "forward": lambda: _hmmc.forward_scaling(peer.startprob_, peer.transmat_, frames)[0],
        "viterbi": lambda: _hmmc.viterbi(peer.startprob_, peer.transmat_, log_frames)[0],
        "e-step": lambda: peer._do_estep(steps, [len(obs)])[1],
    }
    timed = {name: fastest(run, at_least=2) for name, run in runs.items()}
    return {name: (seconds * 1e9 / len(obs), answer) for name, (seconds, answer) in timed.items()}


def best_timings(*contenders: Callable[[], Timings]) -> list[Timings]:
    return [{name: min(turn[name] for turn in own) for name in own[0]} for own in in_turns(contenders, rounds=3)]


def against_peers(tools: Path) -> None:
    table(
        "Kernels alone (ns per step: ours / hmmlearn / GHMM)",
        *("States", "Forward", "Ratio", "Viterbi", "Ratio", "E-step", "Ratio"),
    )
    for states in (2, 5, 8, 17, 64, 256):
        workload = Workload.random("categorical", states)
        obs = draw(workload.document, 10_000 if states < 256 else 2_000)
        mine, *peers = best_timings(
            partial(ours, tools, workload.document, obs),
            partial(hmmlearn, workload, obs),
            partial(ghmm, tools, workload.document, obs),
        )
        cells: list[object] = [states]
        for name in ALGORITHMS:
            for peer in peers:
                agree(mine[name][1], peer[name][1], name)
            took = [timings[name][0] for timings in (mine, *peers)]
            cells += [
                " / ".join(f"{t:,.1f}" for t in took),
                speedup(min(took[1:]) / took[0]),
            ]
        row(cells)


def portable() -> None:
    table("Portable Go against hmmlearn's loops: ratios of speeds", "States", "Forward", "Viterbi", "E-step")
    with tempfile.TemporaryDirectory() as folder:
        tools = Path(folder)
        subprocess.run(["go", "test", "-c", "-tags=purego", "-o", tools / "portable", "./hmm"], cwd=ROOT, check=True)
        for states in (2, 5, 8, 17, 64, 256):
            workload = Workload.random("categorical", states)
            obs = draw(workload.document, 10_000 if states < 256 else 2_000)
            mine, peer = best_timings(
                partial(ours, tools, workload.document, obs, "portable"), partial(hmmlearn, workload, obs)
            )
            for name in ALGORITHMS:
                agree(mine[name][1], peer[name][1], name)
            row([states, *(speedup(peer[name][0] / mine[name][0]) for name in ALGORITHMS)])


def against_peak(tools: Path) -> None:
    table("64 states against the core's arithmetic peak (ns per step)", "", "Ours", "Peak", "Share")
    document = Workload.random("categorical", 64).document
    mine, limits = best_timings(partial(ours, tools, document, draw(document, 10_000)), partial(peaks, tools, 64))
    for name in ALGORITHMS[:2]:
        took, peak = mine[name][0], limits[name][0]
        row([name, f"{took:.1f}", f"{peak:.1f}", f"{peak / took:.1%}"])


def sparse_against_dense(tools: Path) -> None:
    table(
        "1,024 states with 3 transitions each (µs per step: sparse / dense)",
        *("Pattern", "Forward", "Ratio", "Viterbi", "Ratio", "E-step", "Ratio"),
    )
    n, rng = 1024, np.random.default_rng(1)
    for pattern in ("banded", "scattered"):
        transition = np.zeros((n, n))
        for i in range(n):
            targets = (i + np.arange(3)) % n if pattern == "banded" else rng.choice(n, 3, replace=False)
            transition[i, targets] = rng.dirichlet(np.full(3, 5))
        document = Workload.random("categorical", n).document | {"transition": transition.tolist()}
        obs = draw(document, 2_000)
        # Too small to change an answer, but not zero.
        raised = document | {"transition": np.maximum(transition, 1e-29).tolist()}
        sparse, dense = best_timings(partial(ours, tools, document, obs), partial(ours, tools, raised, obs))
        cells: list[object] = [pattern]
        for name in ALGORITHMS:
            agree(sparse[name][1], dense[name][1], f"sparse {name}")
            quick, slow = sparse[name][0], dense[name][0]
            cells += [f"{quick / 1000:.1f} / {slow / 1000:.0f}", speedup(slow / quick)]
        row(cells)


def exact_fallback(tools: Path) -> None:
    table(
        "The exact fallback, on left-to-right models that underflow (ns per step)",
        *("States", "Forward", "hmmlearn in logs", "Ratio"),
    )
    for states in (2, 5, 17, 64):
        workload = Workload.random("categorical", states)
        transition = 0.9 * np.eye(states) + 0.1 * np.eye(states, k=1)
        transition[-1, -1] = 1
        workload.document |= {"transition": transition.tolist()}
        obs, peer = draw(workload.document, 10_000), workload.peer()
        frames = np.log(np.ascontiguousarray(peer.emissionprob_[:, obs].T))
        seconds, (answer, _) = fastest(lambda p=peer, f=frames: _hmmc.forward_log(p.startprob_, p.transmat_, f))  # type: ignore[misc]
        took, mine = ours(tools, workload.document, obs)["forward"]
        agree(mine, answer, "left-to-right forward")
        theirs = seconds * 1e9 / len(obs)
        row([states, f"{took:.1f}", f"{theirs:,.0f}", speedup(theirs / took)])


def kernels() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tools = Path(folder)
        subprocess.run(["go", "test", "-c", "-o", tools, "./hmm", "./hmm/internal/kernel"], cwd=ROOT, check=True)
        source = Path(__file__).with_name("ghmm_timing.c")
        # Debian's GHMM needs the LAPACK of ATLAS without saying so.
        subprocess.run(
            ["cc", "-O2", "-o", tools / "ghmm", source, "-lghmm", "-Wl,--no-as-needed", "-llapack_atlas"], check=True
        )
        for section in (against_peers, against_peak, sparse_against_dense, exact_fallback):
            section(tools)
