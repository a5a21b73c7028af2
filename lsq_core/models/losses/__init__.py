"""What a misfit costs. A new loss is one subclass of `Loss` and one entry in `LOSSES`."""

from lsq_core.models.losses.absolute import Absolute
from lsq_core.models.losses.huber import Huber
from lsq_core.models.losses.loss import Loss
from lsq_core.models.losses.poisson import Poisson
from lsq_core.models.losses.squares import Squares

__all__ = ["LOSSES", "Absolute", "Huber", "Loss", "Poisson", "Squares"]

# By the name that a link gives it.
LOSSES: dict[str, type[Loss]] = {"squares": Squares, "absolute": Absolute, "huber": Huber, "poisson": Poisson}
