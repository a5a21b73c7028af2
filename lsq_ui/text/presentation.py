"""How the page speaks of a surface, and how finely it draws one: a table by solver."""

from dataclasses import dataclass, replace

from lsq_core import Problem
from lsq_core.solvers.curves.solver import CurveSolver, SquaresCurveSolver
from lsq_core.solvers.linear import BowlSolver, LinearSolver


@dataclass(frozen=True)
class Presentation:
    typed_fit_name: str = "Fit from your start"  # it is the nearest minimum, which need not be the best
    readout_name: str = ""  # in place of the fit's name
    minimum_name: str = "Minimum"
    method_name: str = "Reported fit"
    how_found: str = "This minimum was found by repeated steps, not by one formula."
    timing_note: str = ""
    squares_give: str = "a smooth surface"
    errors_note: str = (
        "These standard errors come from the curve’s tangent model. "
        "Profile intervals show how far to trust them."
    )
    test_note: str = "For curves, p is approximate."
    coverage_claim: str = (
        "of their Wald intervals should catch it, unless the curve bends far from its tangent model"
    )
    interval_methods: tuple[str, ...] = ("profile", "Wald")  # those that differ
    hand_methods: tuple[str, ...] = ()  # Solve's tabs
    backdrop_points: int = 100  # a side
    profile_points: int = 31
    # Iterations that take a millisecond or two, times the parameters: gradient descent's, and any other's.
    frame_iterations: tuple[int, int] = (50, 50)


_CURVE = Presentation()
_LINEAR = replace(_CURVE, typed_fit_name="Best fit", squares_give="a smooth bowl, a formula")
_BY_SOLVER = {
    CurveSolver: _CURVE,
    SquaresCurveSolver: replace(_CURVE, hand_methods=("steps",)),
    LinearSolver: _LINEAR,
    BowlSolver: replace(
        _LINEAR,
        readout_name="Exact",
        minimum_name="Exact minimum",
        method_name="QR (reported)",
        how_found="Calculus finds the bottom in one step, with no search.",
        timing_note="The grid’s and the optimizers’ times leave out the one factorization that they share.",
        errors_note="",
        test_note="",
        coverage_claim="should catch it",
        interval_methods=("profile",),
        hand_methods=("formula", "matrix"),
        backdrop_points=160,
        profile_points=61,
        frame_iterations=(1_200, 260),
    ),
}


def presentation_of(problem: Problem) -> Presentation:
    usual = _BY_SOLVER[problem.solver.kind]
    if problem.parameters.bounds.exist:
        return replace(
            usual, errors_note="These standard errors are approximate near a bound.", hand_methods=()
        )
    return usual
