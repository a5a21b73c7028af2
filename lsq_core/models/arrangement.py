"""The one place that asks what kind of model is to take groups or fixed values."""

from lsq_core.models.bound import BoundModel
from lsq_core.models.formula import BoundFormula
from lsq_core.models.grouped import GroupedFormula
from lsq_core.models.groups import Groups
from lsq_core.models.linear.bound import BoundDesign
from lsq_core.models.linear.tied import TiedDesign
from lsq_core.models.parameters import Parameters


def arranged(
    plain: BoundModel, predictor_count: int, groups: Groups | None, parameters: Parameters
) -> BoundModel:
    if isinstance(plain, BoundDesign) and (groups is not None or parameters.fixed):
        return TiedDesign(plain, groups, parameters)
    if groups is None:
        return plain
    assert isinstance(plain, BoundFormula)
    return GroupedFormula(plain, predictor_count, groups)
