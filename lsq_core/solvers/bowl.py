"""The surface of a model that is linear in its parameters: an exact quadratic, whatever n."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dtrtri

from lsq_core.common import Array
from lsq_core.models.linear.bound import LinearModel


@dataclass(frozen=True)
class Bowl:
    """A quadratic surface seen along some of its parameters, at offsets d from its bottom."""

    bottom: Array  # all the parameters there
    floor: float  # and the SSQ
    factor: Array  # the SSQ rises by ‖factor·d‖²
    follow: Array  # all the parameters move by follow·d
    working_follow: Array  # the same in the design's working basis, where nothing cancels

    @classmethod
    def along(cls, model: LinearModel, places: list[int], over: Sequence[int], refit_others: bool) -> "Bowl":
        """`places` says which of the model's parameters are free."""
        qr, over, p = model.factorization, list(over), len(places)
        if not refit_others or len(over) == p:
            factor = qr.factor
            if over != list(range(p)):
                factor = np.asarray(np.linalg.qr(factor[:, over], mode="r"))
            return cls(qr.values, qr.ssq, factor, np.eye(p)[:, over], model.to_working[:, places][:, over])
        basis, triangle = np.linalg.qr(qr.covariance_factor[over].T)
        factor = dtrtri(triangle)[0].T
        follow = qr.covariance_factor @ basis @ factor
        follow[over] = np.eye(len(over))
        return cls(qr.values, qr.ssq, factor, follow, qr.working_covariance_factor @ basis @ factor)

    def rings(self, rises: Array, corners: int = 72) -> Array:
        """Offsets around the ellipse at each rise, of shape (2, rises, corners + 1)."""
        (a, b), (c, d) = self.factor
        angle = np.linspace(0, 2 * np.pi, corners + 1)
        unit = np.array([[d, -b], [-c, a]]) / (a * d - b * c) @ [np.cos(angle), np.sin(angle)]
        return unit[:, None, :] * np.sqrt(rises)[:, None]

    def rise(self, offsets: Sequence[Array]) -> Array:
        """Over all combinations of the offsets, one array an axis."""
        # A triangular factor leaves one term that spans the whole grid; the rest are smaller.
        mesh = np.ix_(*offsets)
        terms = [
            sum((weight * axis for weight, axis in zip(row, mesh, strict=True) if weight), np.zeros(1))
            for row in self.factor
        ]
        largest, *rest = sorted((np.square(term, out=term) for term in terms), key=np.size, reverse=True)
        shape = tuple(map(len, offsets))
        rise = largest if largest.shape == shape else np.broadcast_to(largest, shape).copy()
        for term in rest:
            rise += term
        return rise
