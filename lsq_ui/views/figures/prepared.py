"""What the browser needs to follow a hand on the surface without asking: see assets/js/prepared.js.

It can evaluate a model and look up or sum a height. Every fit behind those numbers is made here.
"""

from typing import Any

import numpy as np

from lsq_ui.views.figures.description import FLOAT32_LIMIT, pack
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface


def prepare(scatter: Scatter, surface: Surface) -> dict[str, Any]:
    grid, face, problem, study = surface.grid, surface.face, surface.problem, scatter.study
    shown, over = study.shown, list(grid.over)
    has_curve = study.has_curve and not problem.groups

    def working(values: np.ndarray) -> np.ndarray:
        return problem.bound.working(problem.parameters.for_model(values))

    prepared = {
        "names": [problem.names[k] for k in over],
        "height": surface.height,
        "axes": [pack(axis) for axis in face.axes],
        "floor": grid.floor,
        "best": face.best,
        "is_thinned": face.rise.size < grid.rise.size,
        "program": problem.bound.program,
        "along": pack(scatter.along) if has_curve else None,
        # With one x the data plot's own markers hold these already.
        "predictors": None if study.has_curve else [pack(x[shown]) for x in problem.x],
    }
    if grid.bowl and len(over) <= 2:
        prepared["bowl"] = grid.bowl.factor.tolist()
    else:
        prepared["rises"] = pack(np.minimum(face.rise - surface.lowest, FLOAT32_LIMIT), "f4")
        prepared["lowest"] = surface.lowest
        is_plain_sum = problem.is_of_differences and not (problem.groups or problem.parameters.bounds.exist)
        if len(shown) == problem.n and is_plain_sum:
            prepared["cost"] = problem.loss.cost_program
            prepared["root_weights"] = None if problem.root_weights is None else pack(problem.root_weights)
    if grid.refitted is None and len(over) <= 2:
        anchor = study.fit.values
        moving = [problem.parameters.places[k] for k in over]
        follow = grid.bowl.working_follow if grid.bowl else problem.bound.to_working[:, moving]
        prepared["centre"] = anchor[over].tolist()
        prepared["plane"] = {"anchor": working(anchor).tolist(), "follow": follow.tolist()}
    else:
        cells, anchor = face.cells(), working(study.fit.values)
        # Offsets from the fit keep their digits in single precision.
        offsets = np.clip(working(cells) - anchor, -FLOAT32_LIMIT, FLOAT32_LIMIT)
        prepared["table"] = {"anchor": anchor.tolist(), "offsets": pack(offsets, "f4")}
        prepared["further"] = [pack(cells[:, k]) for k in over[2:]]
    return prepared
