"""Turns the log that `trace.c` writes into a trace: to_csv.py LOG."""

import csv
import sys
from collections import Counter


def calls(log):
    while line := log.readline():
        op, length = line.decode().split()
        yield op, log.read(int(length))


def rows(log):
    held = Counter()
    for op, name in calls(log):
        # A name is text, so a byte that is not UTF-8 is written as an escape.
        name = name.decode(errors="backslashreplace")
        held[name] += op == "intern"
        if op == "free":  # Every intern of the name ends when the table removes it.
            yield from [("release", name)] * held.pop(name)
        else:
            yield op, name


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8", newline="")
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL)
    writer.writerow(["op", "name"])
    with open(sys.argv[1], "rb") as log:
        writer.writerows(rows(log))
