"""What a fit must be before intervals and diagnostics apply to it. Each raises InputError."""

import lsq_core as lsq
from lsq_ui.study.study import Study


def require_squares(study: Study) -> None:
    if not study.problem.loss.supports_inference:
        raise lsq.InputError(
            "Intervals and diagnostics come from least squares, and do not hold for another loss."
        )


def require_inference(study: Study) -> None:
    require_squares(study)
    if study.fit.is_perfect and not study.problem.errors_known:
        raise lsq.InputError("The fit is perfect: every residual is zero, so there is no scatter to measure.")
