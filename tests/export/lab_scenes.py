"""Scenes of Fit my data. Each combines several features, since every one costs two runs."""

import csv
import io
import json
from pathlib import Path

import numpy as np

from tests.export.running import table

R = json.loads((Path(__file__).parents[1] / "reference" / "lab_values.json").read_text())


def of_reference(name):
    data = R[name]["data"]
    x, y, *_ = data
    return {"content": table(",".join(data), *data.values()), "x": x, "y": y}


def quoted(header, *columns):
    text = io.StringIO()
    csv.writer(text).writerows([header, *zip(*columns, strict=True)])
    return text.getvalue().encode()


K = np.arange(24)
WOBBLE = np.sin(K * K + 1)
LENGTHS = (0.2 + K[:9] / 10).round(2)
PERIODS = (2 * np.pi * np.sqrt(LENGTHS / 9.81) + 0.01 * WOBBLE[:9]).round(3)
PENDULUM = {"content": table("L (m),T (s),dT", LENGTHS, PERIODS, 0.01 + K[:9] % 2 / 100), "x": "L (m)"}
PUROMYCIN = of_reference("puromycin") | {"model": "michaelis-menten", "by": "state"}
DOSES = np.array([0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100])
WELLS = [
    (100 * DOSES / (DOSES + half) - 1.5 + 2 * WOBBLE[k : k + 10]).round(1)
    for k, half in enumerate([1, 1.2, 4])
]
PLATE = {"content": table("dose (µM),A,B,C", DOSES, *WELLS), "x": "dose (µM)", "y": "A", "more_y": ["B", "C"]}
FADING = 1e-19 * (40 * np.exp(-0.06 * K) + 60 * np.exp(-0.6 * K) + WOBBLE / 2)
ROOTS = {"content": table("x,y", K, 2 * np.sqrt(K) + WOBBLE / 20), "x": "x", "y": "y"}
HARMFUL = ["=1+1", 'q"); stop("x', "back\\slash `tick` $a_$", "two\nlines", "_é😀]"]


def harmful(rows):
    """Every name would do harm if it were taken for code, or as the script's own."""
    k = np.arange(rows)
    columns = (1 + k % 13, np.resize(HARMFUL, rows), (k * 7 % 11 / 4 + 2 * (k % 13)), 1 + k % 3)
    return {
        "content": quoted(['a"b\\', "if", "row", "formula"], *columns),
        "x": 'a"b\\',
        "y": "sheet\n$^$",
        "by": "if",
        "computed": ["sheet\n$^$", "row + 1"],
        "bars": ["row", "formula"],
        "model": "formula",
        "formula": "error + τ*x + np*sqrt(x) + y0*0.1*x^2",
        "common": ["τ", "np"],
        "fixed": "y0=0",
        "derive": ["τ/np", "stop(1)\nstop(2)"],
        "left_out": "3",
        "title": '"); stop("$^$\\',
        "read_group": HARMFUL[3],
        "y_at": 4,
        "show_equation": "yes",
    }


def curve(name):
    return {"truth": name, "model": name, "n": 60, "noise": 0.1, "x_range": "0,10", "spacing": "even"}


FIGURE = {"show_equation": "yes", "show_bands": "yes"}
SCENES = {
    "calibration": of_reference("calibration")
    | {"x_at": "0.447,0.452,0.439", "y_at": 13, "derive": "-intercept/slope", "title": "Standards"}
    | FIGURE,
    "puromycin": PUROMYCIN
    | {"derive": "Vmax[treated]/Vmax[untreated]", "x_at": 120, "read_group": "untreated"},
    "puromycin, shared": PUROMYCIN | {"common": "Km", "level": 90} | FIGURE,
    "bottom fixed": of_reference("dose_response") | {"model": "dose-response", "fixed": "bottom=0"},
    "york": of_reference("both_errors") | {"bars": ["x", "sx", "y", "sy"], "y_at": 3},
    "counts": of_reference("poisson_decay")
    | {"model": "decay-to-zero", "loss": "poisson", "derive": "half = ln(2)/k"}
    | {"y_at": 250, "x_at": 10, "y_log": "yes"}
    | FIGURE,
    "pendulum": PENDULUM
    | {"y": "T (s)", "model": "formula", "formula": "T = 2*pi*sqrt(L/g)", "left_out": "2", "x_at": 1.5}
    | {"bars": ["T (s)", "dT", "L (m)", "1%"], "x_log": "yes", "y_log": "yes"}
    | FIGURE,
    "computed twice": PENDULUM
    | {"computed": ["T² (s²)", "T^2", "u", "`T²`*L/T + 1/(1/(L - 0.5)^2)"], "y": "u", "y_as": "log"}
    | {"bars": ["T (s)", "2%", "L (m)", "0.002"], "centre": "scale", "left_out": "7", "x_as": "sqrt"},
    "plate with a bound": PLATE
    | {"more_y_as": "groups", "model": "dose-response", "common": ["top", "bottom"], "lower": "bottom=0"}
    | {"fixed": "hill[B]=1", "x_log": "yes", "x_at": 50, "derive": ["top - bottom", "EC50[C]/EC50[A]"]}
    | FIGURE,
    "replicates in groups": {"content": table("dose,wt1,wt2,mut1", DOSES, *WELLS), "x": "dose", "y": "wt1"}
    | {"more_y": ["wt2", "mut1"], "more_y_as": "both", "model": "michaelis-menten", "derive": "Vmax/Km"},
    "replicates": PLATE | {"model": "michaelis-menten", "bars": ["A", "2"], "left_out": "4"},
    "two solutions": curve("lorentzian") | {"x_range": "0,20", "x_at": "30,31", "edits": "3:1:14,60:19:11"},
    "damped oscillation": curve("damped"),
    "far apart in size": {"content": table("x,y", K * 4e-10, FADING), "x": "x", "y": "y"}
    | {"model": "two-exponentials", "upper": "k1=1e8", "show_equation": "yes"},
    "lines by number": {"content": table("x,y,w,diet", K, K * (1 + K % 3) + WOBBLE, 1 + K % 4, 1 + K % 3)}
    | {"y": "y", "x": "x", "by": "diet", "common": "intercept", "weight": "w", "y_at": 5}
    | FIGURE,
    "categories": {"data": "penguins", "x": "species", "derive": "intercept + speciesGentoo"}
    | {"bars": ["body_mass_g", "10%"]},
    "calendar years": {"content": table("year,level", 1980 + K, (300 + 0.02 * K**3 + WOBBLE).round(3))}
    | {
        "x": "year",
        "y": "level",
        "model": "polynomial",
        "degree": 4,
        "y_at": 1990,
        "x_at": 400,
        "derive": "2*`year^4`",
    },
    "no scatter": {"content": table("x,y", K[1:6], 3 * K[1:6] ** 2), "model": "power", "derive": "a*b"},
    "huber by group": PUROMYCIN | {"loss": "huber", "derive": "2*Km[treated]", "x_at": 120, "y_at": 1},
    "absolute": PUROMYCIN | {"loss": "absolute", "common": "Km", "show_equation": "yes"},
    "harmful names": harmful(40),
    "a step of Learn": PUROMYCIN | {"step": "guess", "upper": "Vmax=200"},
}
