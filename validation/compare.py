#!/usr/bin/env python3
"""Sets interners' times inside a real parser against what internlab's call patterns predict.

    compare.py time    PARSER FOLDER >>times.jsonl     one round: each interner in a fresh process
    compare.py judge   times.jsonl results.csv LABEL   the table, for the run's workload LABEL
"""
import csv
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
from collections import defaultdict

PROGRAM = os.environ.get("VALIDATION", os.path.join(os.path.dirname(__file__), "target/release/validation"))
PATTERNS = ["lexer", "dependent", "loop"]
PASSES = ["first_pass_ns", "repeat_pass_ns"]


def output(*arguments):
    return subprocess.run([PROGRAM, *arguments], check=True, capture_output=True, text=True).stdout


def time_round(parser, folder):
    interners = output("list").split()
    for interner in random.sample(interners, len(interners)):
        lines = [json.loads(line) for line in output(interner, parser, folder).splitlines()]
        print(json.dumps({"interner": interner, "names": lines[0], "passes": lines[1:]}))


def parser_times(rounds):
    """Nanoseconds per name, by interner. Noise only adds time, so each file counts with its fastest round."""
    grouped = defaultdict(list)
    for entry in rounds:
        grouped[entry["interner"]].append(entry["passes"][0] + entry["passes"][1])
    return {name: sum(map(min, zip(*times))) / (2 * rounds[0]["names"]) for name, times in grouped.items()}


def pattern_times(results, workload, pattern):
    """Nanoseconds per name, by interner: the mean over both passes of the fastest round, as for the parser."""
    values = defaultdict(list)
    with open(results, newline="") as file:
        for row in csv.DictReader(file):
            cell = row["experiment"], row["workload"], row["variant"], row["threads"], row["status"]
            if cell == ("passes", workload, pattern, "1", "ok") and row["metric"] in PASSES:
                values[row["strategy"], row["metric"]].append(float(row["value"]))
    return {name: statistics.mean(min(values[name, it]) for it in PASSES) for name, _ in list(values)}


def added(times):
    return {name: time - times["nothing"] for name, time in times.items() if name != "nothing"}


def judge(times, results, workload):
    with open(times) as file:
        rounds = [json.loads(line) for line in file]
    whole = parser_times(rounds)
    real = added(whole)
    interners = sorted(real, key=real.get)
    predicted = {pattern: added(pattern_times(results, workload, pattern)) for pattern in PATTERNS}
    # The same figures from each half of the rounds show how far the parser agrees with itself.
    halves = [added(parser_times(half)) for half in (rounds[: len(rounds) // 2], rounds[len(rounds) // 2 :])]

    files, spread = len(rounds[0]["passes"][0]), max(real.values()) / min(real.values())
    print(f"{rounds[0]['names']:,} names in {files:,} files; the parser alone takes {whole['nothing']:.0f} ns per name.")
    print(f"In the parser, the slowest interner adds {spread:.1f} times as much as the fastest.\n")
    print("| added ns per name | in the parser | " + " | ".join(f"`{it}`" for it in PATTERNS) + " |")
    print("| --- |" + " ---: |" * 4)
    for name in interners:
        print(f"| {name} | " + " | ".join(f"{it[name]:.1f}" for it in [real, *predicted.values()]) + " |")

    print("\n| | pairs in the right order | slope | median error of a difference | slowest / fastest |")
    print("| --- |" + " ---: |" * 4)
    comparisons = [(f"`{pattern}`", guess, real) for pattern, guess in predicted.items()]
    blend = {name: statistics.geometric_mean(it[name] for it in predicted.values()) for name in interners}
    comparisons.append(("all three, as in the ranking", blend, real))
    for label, guess, truth in [*comparisons, ("half the parser's rounds, against the rest", *halves)]:
        gaps = [(guess[a] - guess[b], truth[a] - truth[b]) for a, b in itertools.combinations(interners, 2)]
        in_order = sum(x * y > 0 for x, y in gaps)
        slope = sum(x * y for x, y in gaps) / sum(x * x for x, _ in gaps)
        error = statistics.median(abs(x - y) for x, y in gaps)
        spread = max(guess[it] for it in interners) / min(guess[it] for it in interners)
        print(f"| {label} | {in_order} of {len(gaps)} | {slope:.2f} | {error:.1f} ns | {spread:.1f}× |")


if __name__ == "__main__":
    jobs = {("time", 4): time_round, ("judge", 5): judge}
    job = jobs.get((sys.argv[1] if sys.argv[1:] else "", len(sys.argv))) or sys.exit(__doc__)
    job(*sys.argv[2:])
