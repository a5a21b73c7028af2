"""Runs the named benchmarks, or all of them."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import checkouts, core, load, page, stalls, starts

BENCHMARKS = {
    "core": core.targets,
    "scaling": core.scaling,
    "groups": core.groups,
    "posteriors": core.posteriors,
    "starts": starts.no_start,
    "slider": page.slider_latency,
    "drag": page.drag_rates,
    "guess": page.guess_frames,
    "lenses": page.lens_drags,
    "clicks": page.clicks,
    "visit": page.first_visit,
    "upload": page.large_upload,
    "cells": page.edited_cells,
    "ticks": load.ticks,
    "class": load.whole_class,
    "stalls": stalls.stalls,
    "server-memory": load.memory,
    "browser-memory": page.memory,
}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=" ".join(BENCHMARKS))
parser.add_argument("--beside", type=Path, metavar="FOLDER", help="another checkout, to measure in turn")
arguments = parser.parse_args()
names = arguments.names or list(BENCHMARKS)
if not set(names) <= set(BENCHMARKS):
    parser.error(f"choose from: {' '.join(BENCHMARKS)}")
if arguments.beside:
    if not (arguments.beside / "app.py").exists():
        parser.error(f"{arguments.beside} is not a checkout of this project")
    checkouts.FOLDERS["beside"] = arguments.beside.resolve()

threadpool_limits(1)
for name in names:
    print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
    for line in BENCHMARKS[name]():
        print(f"  {line}", flush=True)
