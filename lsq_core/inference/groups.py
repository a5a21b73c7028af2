"""Do the groups differ? Each question is an F test between two fits that share more or fewer parameters."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from lsq_core.common import Array, lazy
from lsq_core.errors import InputError
from lsq_core.inference.comparison import Comparison, borrowed_values, compare_nested
from lsq_core.minimum import Minimum
from lsq_core.solvers.rounding import is_lower


class GroupTests:
    """Each test is a `Comparison`, or a sentence that says why there is none. It is made when first read."""

    def __init__(self, fit: Minimum) -> None:
        if fit.problem.groups is None:
            raise InputError('This fit has no groups. Name their column, as in Problem(..., by="state").')
        self.fit, self.groups = fit, fit.problem.groups
        self._tests: dict[frozenset[str], Comparison | str] = {}

    @lazy
    def one_curve(self) -> Comparison | str:
        """One curve for all rows, against the fit."""
        if len(self.groups.shared) == len(self.groups.model_names):
            return "Every parameter is shared, so the groups already have one curve."
        return self._against(frozenset(self.groups.model_names))

    @property
    def by_parameter(self) -> Mapping[str, Comparison | str]:
        """Whether each of the model's parameters differs between groups, with the others as in the fit."""
        return _ByParameter(self)

    def does_differ(self, name: str) -> Comparison | str:
        if name in self.fit.problem.parameters.fixed:
            return f"“{name}” is fixed, so it cannot differ."
        return self._against(frozenset(self.groups.shared) ^ {name})

    def _against(self, shared: frozenset[str]) -> Comparison | str:
        if shared not in self._tests:
            try:
                self._tests[shared] = self._compare(shared)
            except InputError as reason:
                self._tests[shared] = str(reason)
        return self._tests[shared]

    def _compare(self, shared: frozenset[str]) -> Comparison:
        fit, constraints = self.fit, self.fit.problem.constraints
        if not fit.problem.loss.supports_inference:
            raise InputError("Tests between groups hold only for the squared loss. Switch to it.")
        for name in sorted(shared):
            for own in (f"{name}[{level}]" for level in self.groups.levels):
                if own in constraints.fixed or own in constraints.bounds:
                    raise InputError(f"“{own}” is fixed or bounded on its own, so “{name}” cannot be shared.")
        other = self._refit(shared)
        return compare_nested(*((other, fit) if len(shared) > len(self.groups.shared) else (fit, other)))

    def _refit(self, shared: frozenset[str]) -> Minimum:
        """The lowest minimum, whether a search finds it or it lies downhill from the fit."""
        minima, refusal = [], None
        try:
            problem = self.fit.problem.sharing(shared)
        except InputError as reason:
            raise InputError(f"The fit to compare with cannot be made. {reason}") from None
        try:
            minima.append(self.fit.of(problem))
        except InputError as reason:
            refusal = reason
        if not problem.solver.has_one_basin:
            with suppress(InputError):
                start = borrowed_values(problem, self.fit)
                near = self.fit.of(problem, np.asarray([start[name] for name in problem.names]))
                if not minima or self._is_relabelled(minima[0]) or is_lower(near.ssq, minima[0].ssq, problem):
                    return near
        if not minima:
            raise InputError(f"The fit to compare with cannot be made. {refusal}")
        return minima[0]

    def _is_relabelled(self, other: Minimum) -> bool:
        """Whether its names have traded places, as two rates can, so that it would test another parameter."""
        model, changed = self.fit.problem.bound.plain, []
        for values, reference in zip(_by_group(other), _by_group(self.fit), strict=True):
            changed.append(
                not np.allclose(np.abs(model.nearest_equivalent(values, reference)), np.abs(values), atol=0)
            )
        return 2 * sum(changed) >= len(changed)


def _by_group(fit: Minimum) -> Array:
    """A row of the model's parameters for each group."""
    assert fit.problem.groups is not None
    return fit.problem.parameters.for_model(fit.values)[fit.problem.groups.places]


class _ByParameter(Mapping[str, Comparison | str]):
    def __init__(self, tests: GroupTests) -> None:
        self.tests, self.names = tests, tests.groups.model_names

    def __getitem__(self, name: str) -> Comparison | str:
        if name not in self.names:
            raise KeyError(name)
        return self.tests.does_differ(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def group_tests(fit: Minimum) -> GroupTests:
    """Whether one curve would do (`one_curve`), and whether each parameter differs (`by_parameter`).

    Args:
        fit: A least-squares fit of a problem with `by`.

    Example:
        >>> import lsq_core as lsq
        >>> data = lsq.simulate().assign(batch=["a", "b"] * 15)
        >>> tests = group_tests(lsq.fit(lsq.Problem(data, by="batch")))
        >>> tests.one_curve.df, tests.by_parameter["slope"].df_residual
        (2, 26)
    """
    return GroupTests(fit)
