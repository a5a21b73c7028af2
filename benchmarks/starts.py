"""Fits with no start, against the minimum that lies downhill from the true values."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import lsq_core as lsq

PROBLEMS = 3_000
_ROWS = (6, 7, 8, 10, 12, 15, 20, 30, 50, 100, 200, 500, 2_000)
_ABOVE = 1e-6  # of the reference's loss
_GAUSSIAN = "{0}*exp(-(x-{1})^2/(2*{2}^2))"
_LORENTZIAN = "{0}/(1+((x-{1})/{2})^2)"


class Draw:
    """True values for one problem, with x running from about 0 to `x` and y of about the size `y`."""

    def __init__(self, random: np.random.Generator, n: int) -> None:
        self.random, self.n = random, n
        self.x, self.y = 10 ** random.uniform(-9, 9, 2)

    def even(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def log(self, low: float, high: float) -> float:
        return low * (high / low) ** self.random.random()

    def sign(self) -> float:
        return self.random.choice([1.0, -1.0])

    def size(self) -> float:
        return self.y * self.log(0.3, 1)

    def level(self) -> float:
        return self.y * self.even(-1, 3)

    def rate(self, low: float = 1, high: float = 8) -> float:
        return self.log(low, high) / self.x

    def place(self, low: float = 0.25, high: float = 0.75) -> float:
        return self.x * self.even(low, high)

    def width(self, widest: float = 0.2) -> float:
        return self.x * self.log(min(max(1 / self.n, 0.004), widest), widest)

    def frequency(self, least_cycles: float = 0.7) -> float:
        return math.tau * self.log(least_cycles, max(min(self.n / 4, 60), least_cycles)) / self.x

    def phase(self) -> float:
        return self.even(-3, 3)

    def peaks(self, count: int) -> list[float]:
        places = [self.place((k + 0.3) / count, (k + 0.7) / count) for k in range(count)]
        return [value for place in places for value in (self.size(), place, self.width(0.2 / count))]


@dataclass(frozen=True)
class Family:
    model: str  # a key of the menu, or a formula
    truth: Callable[[Draw], list[float]]
    fewest_rows: int = 6
    first_x: float = 0  # as a share of the span
    decades: float = 0  # of x, where it is spaced by ratios
    zeros: int = 0  # rows at x = 0 among those, as controls are among doses
    may_shift: bool = False  # whether x may lie far from zero; the truth then moves with it

    @property
    def formula(self) -> lsq.Formula:
        return lsq.CURVES.get(self.model) or lsq.Formula(self.model)


def _peaks(shape: str, count: int) -> str:
    return "+".join(shape.format(f"A{k}", f"m{k}", f"s{k}") for k in range(1, count + 1))


FAMILIES = {
    "growth": Family("growth", lambda d: [d.size(), d.sign() * d.rate(0.5, 6)]),
    "decay": Family("decay", lambda d: [d.sign() * d.size(), d.rate(), d.level()]),
    "power": Family("power", lambda d: [d.y / d.x ** (b := d.sign() * d.even(0.3, 3)), b], first_x=0.1),
    "logistic": Family("logistic", lambda d: [d.size(), d.sign() * d.rate(5, 25), d.place()], may_shift=True),
    "michaelis-menten": Family("michaelis-menten", lambda d: [d.size(), d.x * d.log(0.03, 0.7)], decades=2),
    "gaussian": Family(
        "gaussian", lambda d: [d.sign() * d.size(), d.place(), d.width(), d.level()], may_shift=True
    ),
    "sine": Family("sine", lambda d: [d.size(), d.frequency(), d.phase(), d.level()], 8, may_shift=True),
    "dose-response": Family(
        "dose-response",
        lambda d: [0.1 * d.level(), d.y, d.x * d.log(1e-3, 0.1), d.sign() * d.even(0.6, 3)],
        decades=4,
        fewest_rows=7,
    ),
    "doses from zero": Family(
        "dose-response",
        lambda d: [0.1 * d.level(), d.y, d.x * d.log(3e-3, 0.1), d.sign() * d.even(0.6, 3)],
        decades=3,
        fewest_rows=8,
        zeros=2,
    ),
    "decay to zero": Family("decay-to-zero", lambda d: [d.sign() * d.size(), d.rate()]),
    "Lorentzian": Family(
        "lorentzian", lambda d: [d.sign() * d.size(), d.place(), d.width(), d.level()], may_shift=True
    ),
    "two exponentials": Family(
        "two-exponentials", lambda d: [d.size(), d.rate(10, 30), d.size(), d.rate(0.5, 3)], 10
    ),
    "typed sine": Family("A*sin(w*x+p)+c", lambda d: [d.size(), d.frequency(), d.phase(), d.level()], 8),
    "damped": Family(
        "damped",
        lambda d: [d.size(), d.rate(0.5, 5), d.frequency(2), d.phase(), d.level()],
        15,
    ),
    "two Gaussians": Family(
        _peaks(_GAUSSIAN, 2) + "+c", lambda d: [*d.peaks(2), d.level()], 20, may_shift=True
    ),
    "three Lorentzians": Family(_peaks(_LORENTZIAN, 3), lambda d: d.peaks(3), 50, may_shift=True),
    "broken line": Family(
        "a + b*x + c*abs(x-m)",
        lambda d: [d.level(), d.level() / d.x, d.sign() * 2 * d.size() / d.x, d.place()],
        8,
    ),
    "Hill": Family(
        "V*x^n/(K^n+x^n)", lambda d: [d.size(), d.even(0.7, 4), d.x * d.log(0.05, 0.4)], decades=2
    ),
    "Gompertz": Family("a*exp(-b*exp(-c*x))", lambda d: [d.size(), d.log(2, 30), d.rate(4, 12)], 7),
    "Arrhenius": Family("A*exp(-E/(8.314*x))", lambda d: [d.size(), 8.314 * d.x * d.log(20, 150)], first_x=4),
    "peak on a slope": Family(
        _GAUSSIAN.format("A", "m", "s") + "+a+b*x",
        lambda d: [*d.peaks(1), d.level(), d.level() / d.x],
        12,
    ),
    "two waves": Family(
        "A*sin(2*pi*x/T+p) + B*sin(2*pi*x/U+q)",
        lambda d: [v for _ in "AB" for v in (d.size(), math.tau / d.frequency(1.5), d.phase())],
        30,
    ),
    "resonance": Family(
        "A/sqrt((w0^2-x^2)^2+(g*x)^2)", lambda d: [d.size() * d.x**2, d.place(), 2 * d.width(0.1)], 10
    ),
}


def _x_values(family: Family, draw: Draw) -> np.ndarray:
    random, n = draw.random, draw.n
    even = np.linspace(0, 1, n)
    shares = [even, np.abs(even + random.uniform(-0.4, 0.4, n) / n), random.random(n)][random.integers(3)]
    if family.decades:
        return draw.x * 10 ** (family.decades * (shares - 1)) * (np.arange(n) >= family.zeros)
    return draw.x * (family.first_x + shares)


def make_problem(family: Family, seed: int) -> tuple[lsq.Problem, np.ndarray]:
    """A problem and its true values. A fifth have error bars, and two fifths outliers and a robust loss."""
    random = np.random.default_rng(seed)
    draw = Draw(random, random.choice([n for n in _ROWS if n >= family.fewest_rows]))
    formula, truth, x = family.formula, np.array(family.truth(draw)), _x_values(family, draw)
    clean = formula.evaluate(truth, [x])
    if family.may_shift and random.random() < 0.3:
        shift = draw.x * draw.log(1, 300)
        x = x + shift
        for k, name in enumerate(formula.parameters):
            truth[k] += shift * (name == "x0" or name.startswith("m"))
            truth[k] -= shift * truth[1] * (name == "phi")
    sigma = np.full(draw.n, np.ptp(clean) * draw.log(0.003, 0.08))
    kind = random.choice(["plain", "plain", "error bars", "absolute", "huber"])
    options: dict[str, Any] = {}
    if kind == "error bars":
        sigma *= 10 ** random.uniform(-0.5, 0.5, draw.n)
        sigma[random.integers(draw.n)] *= random.choice([1, 300])
        options["errors"] = "dy"
    y = clean + sigma * random.normal(size=draw.n)
    if kind in ("absolute", "huber"):
        rows = random.choice(draw.n, random.integers(1, draw.n // 25 + 2), replace=False)
        y[rows] += np.ptp(clean) * draw.log(0.5, 20) * random.choice([1, 1, -1], len(rows))
        options["loss"] = lsq.Absolute() if kind == "absolute" else lsq.Huber(1.345 * sigma[0])
    return lsq.Problem(pd.DataFrame({"x": x, "y": y, "dy": sigma}), model=formula, **options), truth


def _height(problem: lsq.Problem, start: np.ndarray | None) -> float:
    try:
        return lsq.fit(problem, start).ssq
    except lsq.InputError:
        return math.inf


def trial(family: Family, seed: int) -> tuple[str, float, int]:
    """The verdict, the processor time of the fit with no start, and the rows."""
    problem, truth = make_problem(family, seed)
    began = time.process_time()
    found = _height(problem, None)
    seconds = time.process_time() - began
    reference = _height(problem, truth)
    if reference == math.inf:
        verdict = "no minimum near the truth"
    elif found == math.inf:
        verdict = "refused"
    else:
        verdict = "above" if found > reference * (1 + _ABOVE) else "as low"
    return verdict, seconds, problem.n


def no_start() -> Iterator[str]:
    """Seeded curve fits with no start: how many miss the true values' minimum, and how long they take."""
    names = list(FAMILIES)
    trials = [(name := names[seed % len(names)], *trial(FAMILIES[name], seed)) for seed in range(PROBLEMS)]
    for label, chosen in [*((name, [name]) for name in names), ("all", names)]:
        own = [each for each in trials if each[0] in chosen]
        verdicts = Counter(verdict for _, verdict, _, _ in own)
        median, slow = np.percentile([1000 * seconds for _, _, seconds, n in own if n <= 200], [50, 95])
        counts = ", ".join(f"{amount} {verdict}" for verdict, amount in verdicts.most_common())
        yield f"{label}: {counts}; at n ≤ 200, median {median:.1f} ms and 95% within {slow:.0f} ms"
