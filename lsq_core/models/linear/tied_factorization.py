"""Linear least squares with coefficients that are fixed, or shared between groups.

Each group's rows are reduced to a triangle, and the triangles are solved together. The solution is kept in
rational numbers and refined as in `factorization`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from lsq_core.common import EPSILON, Array
from lsq_core.errors import InputError
from lsq_core.models.linear.design import Design
from lsq_core.models.linear.factorization import (
    COLLINEAR,
    MOST_REFINEMENTS,
    Factorization,
    exact_gradient,
    is_refined,
    triangle_of,
    zero_if_rounding,
)
from lsq_core.models.linear.tied_basis import TiedBasis, as_fractions, exact_product, tied_bases
from lsq_core.models.parameters import Parameters


@dataclass(frozen=True)
class Part:
    """One group's rows."""

    design: Design
    x: Sequence[Array]
    y: Array
    weights: Array | None


class TiedSystem:
    """Its unknowns stand for the free parameters, but with the shared ones last."""

    def __init__(self, parts: Sequence[Part], places: np.ndarray, parameters: Parameters) -> None:
        self.parts, self.parameters = parts, parameters
        positions = parameters.positions[places]
        is_shared = (places[0] == places[-1]) & (len(parts) > 1)
        own = [tuple(np.flatnonzero((each >= 0) & ~is_shared).tolist()) for each in positions]
        shared = np.flatnonzero((positions[0] >= 0) & is_shared).tolist()
        self.bases: list[TiedBasis] = tied_bases([part.design for part in parts], own, shared)
        self.terms = [[*terms, *shared] for terms in own]
        self.order = np.concatenate(
            [*(each[list(terms)] for each, terms in zip(positions, own, strict=True)), positions[0, shared]]
        )
        self.unknowns = [
            np.argsort(self.order)[each[terms]] for each, terms in zip(positions, self.terms, strict=True)
        ]
        fixed = parameters.for_model(np.zeros(len(parameters)))[places]
        self.origins = [
            exact_product(part.design.to_working_exactly, as_fractions(each))
            for part, each in zip(parts, fixed, strict=True)
        ]

    def factorize(self) -> Factorization:
        p, size = len(self.parameters), len(self.parts[0].design.terms)
        to_raw, to_working = np.zeros((p, p)), np.zeros((len(self.parts), size, p))
        for code, (basis, unknowns) in enumerate(zip(self.bases, self.unknowns, strict=True)):
            to_raw[np.ix_(unknowns, unknowns)] = basis.to_raw[self.terms[code]]
            to_working[code][:, unknowns] = basis.to_working
        triangles = np.array([triangle_of(part.design, part.x, part.y, part.weights) for part in self.parts])
        targets = triangles[:, :, size] - np.matvec(
            triangles[:, :, :size], np.array(self.origins, dtype=float)
        )
        stacked = np.column_stack([np.vstack(list(triangles[:, :, :size] @ to_working)), targets.ravel()])
        triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
        factor, y_length = triangle[:p, :p], float(np.linalg.norm(triangles[:, :, size]))
        self._refuse_undetermined(factor)
        inverse = solve_triangular(factor, np.eye(p))
        solution, ssq = self._refined(inverse @ triangle[:p, p], inverse, to_raw, y_length)

        values = np.empty(p)
        for basis, terms, unknowns in zip(self.bases, self.terms, self.unknowns, strict=True):
            values[self.order[unknowns]] = exact_product(basis.to_raw[terms], solution[unknowns])
        in_order = np.argsort(self.order)
        raw_factor = solve_triangular(to_raw, factor.T, trans="T").T[:, in_order]
        covariance_factor = (to_raw @ inverse)[in_order]
        return Factorization(
            zero_if_rounding(values, covariance_factor, np.linalg.norm(raw_factor, axis=0), y_length),
            ssq if ssq > (EPSILON * y_length) ** 2 else 0.0,
            raw_factor,
            covariance_factor,
            triangle[:p, p],
            np.concatenate(self._working(solution)).astype(float),
            np.vstack(list(to_working @ inverse)),
        )

    def _working(self, solution: np.ndarray) -> list[np.ndarray]:
        return [
            origin + exact_product(basis.to_working, solution[unknowns])
            for origin, basis, unknowns in zip(self.origins, self.bases, self.unknowns, strict=True)
        ]

    def _refined(
        self, first: Array, inverse: Array, to_raw: Array, y_length: float
    ) -> tuple[np.ndarray, float]:
        solution = as_fractions(first)
        for _ in range(MOST_REFINEMENTS):
            gradient, ssq = np.zeros(len(first), dtype=object), 0.0
            each = zip(self.parts, self.bases, self.unknowns, self._working(solution), strict=True)
            for part, basis, unknowns, working in each:
                high = working.astype(float)
                low = (working - as_fractions(high)).astype(float)
                pulls, own_ssq = exact_gradient(part.design, part.x, part.y, part.weights, high, low)
                exact_pulls = as_fractions(np.asarray(pulls[0])) + as_fractions(np.asarray(pulls[1]))
                gradient[unknowns] += exact_product(basis.to_working.T, exact_pulls)
                ssq += own_ssq
            descent = inverse.T @ gradient.astype(float)
            step = inverse @ descent
            solution = solution + as_fractions(step)
            if is_refined(descent, step, solution.astype(float), to_raw, y_length):
                break
        return solution, max(ssq - float(descent @ descent), 0.0)

    def _refuse_undetermined(self, factor: Array) -> None:
        is_dependent = np.abs(factor.diagonal()) <= COLLINEAR * np.linalg.norm(factor, axis=0)
        if is_dependent.any():
            name = self.parameters.names[self.order[is_dependent.argmax()]]
            raise InputError(
                f"The data cannot determine “{name}”: its rows have too few different x values, or "
                "predictors that move together. Add rows, fix or share it, or choose a simpler model."
            )
