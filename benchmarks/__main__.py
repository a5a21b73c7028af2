"""python -m benchmarks [NAME ...] runs the named benchmarks, or all of them."""

import sys

from threadpoolctl import threadpool_limits

from benchmarks import core, load, page, stalls, starts

BENCHMARKS = {
    "core": core.targets,
    "scaling": core.scaling,
    "starts": starts.no_start,
    "slider": page.slider_latency,
    "drag": page.drag_rates,
    "guess": page.guess_frames,
    "clicks": page.clicks,
    "visit": page.first_visit,
    "upload": page.large_upload,
    "ticks": load.ticks,
    "class": load.whole_class,
    "stalls": stalls.stalls,
    "server-memory": load.memory,
    "browser-memory": page.memory,
}

threadpool_limits(1)
names = sys.argv[1:] or list(BENCHMARKS)
if not set(names) <= set(BENCHMARKS):
    sys.exit(f"Choose from: {' '.join(BENCHMARKS)}")
for name in names:
    print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
    for line in BENCHMARKS[name]():
        print(f"  {line}", flush=True)
