"""The intervals, and the estimates from many samples."""

from lsq_core.common import Array
from lsq_core.resampling import Samples, bootstrap, sample_again
from lsq_ui.scene.settings import Scene
from lsq_ui.study.study import Study
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes

_VALUES_WHILE_MOVING = 150_000
_LEVELS = (*range(50, 90), *(level / 10 for level in range(900, 1_000)))


def level_control(scene: Scene) -> Control:
    return boxes("level", [scene.level], stops=_LEVELS, main=True)


def can_sample_again(study: Study) -> bool:
    """Whether new samples can come from the simulation. If not, they are bootstrapped."""
    return study.is_plain_simulation and not study.scene.edits


def _samples(study: Study, count: int) -> Samples:
    if not (study.simulation and can_sample_again(study)):
        return bootstrap(study.fit, count, int(study.scene.seed))
    draw, rows = study.simulation.sampler()[1], study.selected.rows
    draw(1)  # the sample on screen
    return sample_again(study.fit, lambda samples: draw(samples)[:, rows], count)


def samples_in_view(context: Context) -> Samples | None:
    study, count = context.study, context.scene.samples
    if not count:
        return None
    if context.moving and ("samples", count) not in study.results:  # the table says how many
        count = min(count, max(_VALUES_WHILE_MOVING // study.fit.n, 1))
    return study.results.get(("samples", count), lambda: _samples(study, count))


def profile_intervals(study: Study, level: float) -> Array:
    """Of shape (p, 2). An open end is infinite."""
    return study.intervals(level)["profile"]
