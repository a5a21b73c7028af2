"""Through the Python API."""

import statistics
import time
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd

import lsq_core as lsq
from lsq_core import resampling
from lsq_core.curves import CURVES
from lsq_core.data.simulation import Simulation
from lsq_core.search import windows

SIZES = (30, 2_000, 100_000, 1_000_000)


def median_ms(work, seconds=0.4):
    times, end = [], time.perf_counter() + seconds
    while not times or time.perf_counter() < end or (len(times) < 3 and sum(times) < 1.5):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def targets():
    """single figures with a target"""
    data, window = lsq.simulate(n=1_918), [(10, 50), (5, 15)]
    x, y = data["x"].to_numpy(), data["y"].to_numpy()
    intercepts, slopes = (np.linspace(*span, 200) for span in window)
    plain = median_ms(lambda: [((y - slope * x - intercepts[:, None]) ** 2).sum(axis=1) for slope in slopes])
    ours = median_ms(lambda: lsq.grid_search(lsq.Problem(data), window, 200).ssq)
    yield f"200×200 grid at n = 1,918: {ours:.2f} ms; vectorized numpy {plain:.0f} ms; {plain / ours:.0f}×"

    curve = lsq.Problem(lsq.simulate(n=100), model=lsq.Formula("a*exp(k*x)"))
    taken = median_ms(lambda: lsq.grid_search(curve, [(50, 100), (0, 0.1)], 200).ssq)
    yield f"200×200 surface of a*exp(k*x) at n = 100: {taken:.0f} ms"

    simulation = Simulation(lambda x: 20 + 10 * x, 30, 20, (0, 25), 4)
    fit = lsq.fit(lsq.Problem(simulation.frame))
    taken = median_ms(lambda: resampling.sample_again(fit, simulation.sampler()[1], 1_000))
    yield f"1,000 line fits at n = 30: {taken:.1f} ms"


def posteriors():
    """ms for a posterior with its intervals, once the problem is fitted"""
    for n in (30, 1_000_000):
        line = lsq.Problem(lsq.simulate(n=n))
        for priors, sigma in ((None, None), ({"slope": (8, 0.5)}, 18), ({"slope": (8, 0.5)}, None)):
            taken = median_ms(lambda given=(line, priors, sigma): lsq.posterior(*given).ends())
            yield f"line, n = {n:,}, priors {priors}, σ {sigma}: {taken:.2f}"
    for formula in ("a*exp(k*x)", "K/(1 + exp(-r*(x - x0)))"):
        curve = lsq.Problem(lsq.simulate(), model=lsq.Formula(formula))
        found = partial(lsq.posterior, curve, start=lsq.fit(curve).params)
        yield f"{formula}, n = 30, {found().method}: {median_ms(found):.0f}"


def _problems(n):
    random = np.random.default_rng(n)
    data = pd.DataFrame(random.uniform(1, 9, (n, 3)), columns=["x", "u", "v"])
    data["y"] = 40 / (1 + np.exp(5 - data["x"])) + 0.1 * data["u"] + random.normal(0, 2, n)
    return data, {
        "line": lambda: lsq.Problem(data),
        "cubic": lambda: lsq.Problem(data, model=lsq.Polynomial(3)),
        "3 predictors": lambda: lsq.Problem(data, x=["x", "u", "v"]),
        "logistic": lambda: lsq.Problem(data, model=CURVES["logistic"]),
    }


def _grid(problem):
    fit = lsq.fit(problem)
    points = 200 if problem.solver.is_exact else 10
    return lsq.grid_search(problem, windows.first_window(fit, (0, 1)), points, (0, 1), "hold", fit)


FEATURES = {
    "fit": lambda problem: lsq.fit(problem).summary(),
    "grid": _grid,
    "BFGS": lambda problem: lsq.optimize(problem, "bfgs", lsq.fit(problem).values * 1.2),
    "intervals": lsq.profile_intervals,
    "diagnostics": lambda problem: lsq.diagnose(lsq.fit(problem)),
    "bootstrap 20": lambda problem: resampling.bootstrap(lsq.fit(problem), 20, 1),
    "absolute loss": lambda problem: lsq.fit(problem.with_loss(lsq.Absolute())),
}


def _peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scaling():
    """ms from a DataFrame at n = 30, 2,000, 100,000 and 1,000,000; then growth over the last tenfold"""
    rows = {}
    for n in SIZES:
        data, problems = _problems(n)
        content = data[["x", "y"]].to_csv(index=False, float_format="%.6f").encode()
        jobs = {"read_table": lambda content=content: lsq.read_table(content)}
        for model, build in problems.items():
            jobs |= {
                f"{name}, {model}": lambda use=use, build=build: use(build())
                for name, use in FEATURES.items()
            }
        for name, job in jobs.items():
            rows.setdefault(name, []).append((median_ms(job, 0.15), _peak_bytes(job)))
    for name, figures in rows.items():
        times = "".join(f"{taken:9.1f}" for taken, _ in figures)
        time_growth, memory_growth = np.divide(figures[-1], figures[-2])
        yield f"{name:28}{times}   time {time_growth:4.1f}×  memory {memory_growth:4.1f}×"


# A curve, its x, and the range of each parameter among the groups.
_GROUP_CURVES = {
    "dose-response": (
        CURVES["dose-response"],
        np.repeat([0, *np.logspace(-2, 2, 7)], 3),
        {"bottom": (0, 10), "top": (80, 120), "EC50": (0.1, 5), "hill": (0.8, 2)},
    ),
    "logistic with offset": (
        lsq.Formula("c + K/(1 + exp(-r*(x - x0)))"),
        np.linspace(0, 20, 50),
        {"c": (0, 10), "K": (80, 120), "r": (0.5, 1.5), "x0": (6, 14)},
    ),
}


def _grouped_data(curve, x, ranges, count, shared):
    random = np.random.default_rng(count)
    truth = [random.uniform(*ranges[name], 1 if name in shared else count) for name in curve.parameters]
    y = curve.evaluate(np.column_stack(np.broadcast_arrays(*truth)), [x]).ravel()
    groups = np.repeat(np.arange(count), len(x))
    return pd.DataFrame({"x": np.tile(x, count), "y": random.normal(y, 4), "group": groups})


def groups():
    """ms from a DataFrame, with no start, for 2, 5, 10, 20 and 50 groups"""
    for label, (curve, x, ranges) in _GROUP_CURVES.items():
        for shared in ([], *([name] for name in ranges)):
            times = ""
            for count in (2, 5, 10, 20, 50):
                data = _grouped_data(curve, x, ranges, count, shared)
                build = partial(lsq.Problem, data, model=curve, by="group", shared=shared)
                times += f"{median_ms(lambda build=build: lsq.fit(build())):7.0f}"
            yield f"{label:22}{' '.join(shared) or 'nothing':>8} shared{times}"
