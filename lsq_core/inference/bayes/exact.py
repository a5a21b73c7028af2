"""The posterior of a linear model under normal noise.

Given σ it is normal. With flat priors and 1/σ it is Student's t. With normal priors and 1/σ it is a mixture
of normals over σ, summed on nodes in log σ; when prior and data conflict, it can have two peaks.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from lsq_core.checkpoints import checkpoint
from lsq_core.common import Array, lazy
from lsq_core.inference.bayes.answer import Answer
from lsq_core.inference.bayes.summits import Summit
from lsq_core.inference.bayes.target import Target, exact_fit

_UNSEEN = 1e-10  # a direction that the rows so far see this little, beside all rows, is not seen
_DEPTH = 45  # nodes this far below the top, in log density, are dropped
_FIRST_NODES = 64
_NODES_PER_SD = 1.5  # of log σ; the midpoint rule is then exact to rounding for a bell
_MOST_SPLIT = 8
_BELOW_LEAST = 2.5  # in log σ: the density is gone this far below the least possible peak
_UNSEEN_WEIGHT = 1e-9  # a node this light does not show in a picture
_TOLERANCE = 1e-12  # of a quantile, in the narrowest component's sd
_MODE_ROUNDS = 500


class GivenSigma:
    """Coordinates u in which the rows and the priors are both independent, so that any σ costs O(p²)."""

    def __init__(self, target: Target) -> None:
        best, priors, p = target.best, target.priors, target.problem.p
        design, targets, rest = target.condensed
        normal = priors.are_normal
        pulls = best.covariance_factor[normal] / priors.sds[normal, None]
        wishes = (priors.means - best.values)[normal] / priors.sds[normal]
        directions, triangle = np.linalg.qr(pulls.T, mode="complete")
        pulled, flat = directions[:, : len(pulls)], directions[:, len(pulls) :]
        if (np.linalg.svd(design @ flat, compute_uv=False) < _UNSEEN).any():
            raise target.undetermined()

        left, sizes, _ = np.linalg.svd(design)
        self.df = target.n - int((sizes >= _UNSEEN).sum())
        self.least_ssq = rest + float(np.square(targets @ left[:, sizes < _UNSEEN]).sum())
        if target.is_sigma_free and self.df < 1:
            raise exact_fit()
        target.refuse_exact_fit(self.least_ssq)
        at_prior_means = pulled @ np.linalg.solve(triangle[: len(pulls)].T, wishes)
        self.most_ssq = rest + float(np.square(targets - design @ at_prior_means).sum())
        self.unit = target.likelihood.sigma or (math.sqrt(self.least_ssq / self.df) if target.n else 1.0)

        stacked = np.vstack([design / self.unit, pulls])
        order = np.argsort(-np.abs(stacked).max(axis=1))  # heavy rows first, so a tight prior loses no digits
        basis = np.empty_like(stacked)
        basis[order], triangle = np.linalg.qr(stacked[order])
        turn = np.linalg.svd(basis[:p])[2].T
        self.rows, self.pulls = basis[:p] @ turn, basis[p:] @ turn
        self.targets, self.wishes, self.rest, self.n = targets / self.unit, wishes, rest, target.n
        self.to_parameters = best.covariance_factor @ np.linalg.solve(triangle, turn)

    def normals(self, sigmas: Array) -> tuple[Array, Array]:
        """The means and precisions of u, one row a σ."""
        trust = np.square(self.unit / sigmas)[:, None]
        precisions = trust * np.square(self.rows).sum(axis=0) + np.square(self.pulls).sum(axis=0)
        return (trust * (self.targets @ self.rows) + self.wishes @ self.pulls) / precisions, precisions

    def ssq(self, u: Array) -> Array:
        return self.rest + self.unit**2 * np.square(self.targets - u @ self.rows.T).sum(axis=1)

    def log_density(self, log_sigmas: Array) -> Array:
        """Of log σ, up to a constant."""
        sigmas = np.exp(log_sigmas)
        means, precisions = self.normals(sigmas)
        misfit = self.ssq(means) / sigmas**2 + np.square(self.wishes - means @ self.pulls.T).sum(axis=1)
        return -self.n * log_sigmas - (np.log(precisions).sum(axis=1) + misfit) / 2

    def nodes(self) -> tuple[Array, Array]:
        """Values of σ and their weights. Cells that may hold mass are split until they resolve any peak."""
        low = math.log(self.least_ssq / self.n) / 2 - _BELOW_LEAST
        high = math.log(self.most_ssq) / 2 + _DEPTH / max(self.df - 2, 1)
        logs, width = np.linspace(low, high, _FIRST_NODES, retstep=True)
        finest = 1 / (_NODES_PER_SD * math.sqrt(2 * self.n + _DEPTH))
        while width > finest:
            density = self.log_density(logs)
            hidden = self.n * width**2  # how far a peak can rise between two nodes
            logs = logs[density > density.max() - _DEPTH - hidden]
            parts = min(math.ceil(width / finest), _MOST_SPLIT)
            width /= parts
            logs = (logs[:, None] + width * (np.arange(parts) - (parts - 1) / 2)).ravel()
        density = self.log_density(logs)
        kept = density > density.max() - _DEPTH
        return np.exp(logs[kept]), special.softmax(density[kept])


class Exact(Answer):
    """A mixture of Student's t with `df` degrees of freedom. At infinity they are normal."""

    def __init__(self, target: Target) -> None:
        self.given = given = GivenSigma(target)
        self.target, self.df = target, math.inf
        self.sigmas, self.weights = np.array([given.unit]), np.ones(1)
        if not target.is_sigma_free:
            self.how = "Exact: the posterior is normal."
        elif not target.priors.are_normal.any():
            self.df = given.df
            self.how = f"Exact: the posterior is Student's t with df = {given.df:,}."
        else:
            self.sigmas, self.weights = given.nodes()
            self.how = "Exact: the posterior is normal for each σ, and these are summed over σ."
        means, precisions = given.normals(self.sigmas)
        self.centres, self.spreads = self._parameters(means), precisions**-0.5
        self.scales = np.sqrt(np.square(self.spreads) @ np.square(given.to_parameters).T)
        self.mean = self.weights @ self.centres
        variances = self.weights @ (np.square(self.scales) + np.square(self.centres - self.mean))
        self.sd = np.sqrt(variances / (1 - 2 / self.df) if self.df > 2 else variances)
        if target.is_sigma_free:  # a flat prior leaves the tails of a t
            is_flat, tail_df = ~target.priors.are_normal, target.n - target.loose
            self.mean[is_flat & (tail_df <= 1)] = np.nan
            self.sd[is_flat & (tail_df <= 2)] = np.inf

    def _parameters(self, u: Array) -> Array:
        return self.target.best.values + u @ self.given.to_parameters.T

    @lazy
    def mode(self) -> Array:
        """It is the centre for the σ that is likeliest at the mode itself."""
        given, top = self.given, int(self.target.log_posterior(self.centres).argmax())
        if len(self.weights) == 1:
            return self.centres[top]
        sigma = self.sigmas[[top]]
        for _ in range(_MODE_ROUNDS):
            u = given.normals(sigma)[0]
            sigma, last = np.sqrt(given.ssq(u) / given.n), sigma
            if abs(sigma[0] / last[0] - 1) < _TOLERANCE:
                break
        return self._parameters(u)[0]

    @property
    def summit(self) -> Summit:
        """With the shape of the heaviest normal."""
        (factor,) = self._factors(slice(None), self.weights.argmax(axis=0, keepdims=True))
        return Summit(self.mode, factor, log_mass=0.0)

    def quantiles(self, k: int, shares: Sequence[float]) -> Array:
        if len(self.weights) == 1:
            return self.centres[0, k] + self.scales[0, k] * special.stdtrit(self.df, shares)
        return np.array([self._quantile_of_normals(k, share) for share in shares])

    def _quantile_of_normals(self, k: int, share: float) -> float:
        centres, scales = self.centres[:, k], self.scales[:, k]
        each = centres + scales * special.ndtri(share)
        low, high = each.min() - scales.max(), each.max() + scales.max()
        if not low < each.min():  # narrower than rounding
            return float(self.weights @ each)

        def excess(value: float) -> float:
            return self.weights @ special.ndtr((value - centres) / scales) - share

        return optimize.brentq(excess, low, high, xtol=_TOLERANCE * scales.min(), maxiter=500)

    def _log_bell(self, squares: Array, dimensions: int) -> Array:
        if math.isinf(self.df):
            return -squares / 2
        return -(self.df + dimensions) / 2 * np.log1p(squares / self.df)

    def density(self, k: int, values: Array) -> Array:
        df, scales = self.df, self.scales[:, k]
        area = math.sqrt(2 * math.pi) if math.isinf(df) else math.sqrt(df) * special.beta(0.5, df / 2)
        squares = np.square((values[..., None] - self.centres[:, k]) / scales)
        return np.exp(self._log_bell(squares, 1)) @ (self.weights / scales / area)

    def draws(self, count: int, random: np.random.Generator) -> Array:
        """By inversion, so that with one seed the draws glide as a prior moves."""
        normals, shares = random.standard_normal((count, len(self.mean))), random.random(count)
        node = np.searchsorted(np.cumsum(self.weights)[:-1], shares)
        if math.isfinite(self.df):
            normals *= np.sqrt(self.df / special.chdtri(self.df, shares))[:, None]
        # The signs and order of u's axes are arbitrary. A triangular factor's are not.
        factors = self._factors(slice(None), node)
        return self.centres[node] + np.matvec(factors, normals)

    def _factors(self, parameters: list[int] | slice, nodes: np.ndarray) -> Array:
        """For each node, the Cholesky factor of these parameters' scale matrix."""
        distinct, places = np.unique(nodes, return_inverse=True)
        columns = self.given.to_parameters[parameters] * self.spreads[distinct, None, :]
        lower = np.asarray(np.linalg.qr(columns.mT, mode="r")).mT
        return (lower * np.sign(lower.diagonal(axis1=1, axis2=2))[:, None, :])[places]

    def log_joint(self, shown: list[int], points: Array) -> Array:
        nodes = np.flatnonzero(self.weights > _UNSEEN_WEIGHT)
        inverses = np.linalg.inv(self._factors(shown, nodes))
        columns = points.reshape(-1, len(shown)).T.copy()
        bells = np.empty((len(nodes), columns.shape[1]))
        for bell, node, inverse in zip(bells, nodes, inverses, strict=True):
            checkpoint()
            z = inverse @ (columns - self.centres[node, shown, None])
            bell[:] = self._log_bell(np.square(z).sum(axis=0), len(shown))
            bell += np.log(self.weights[node] * inverse.diagonal().prod())
        top = bells.max(axis=0)
        bells -= top
        return (top + np.log(np.exp(bells, out=bells).sum(axis=0))).reshape(points.shape[:-1])
