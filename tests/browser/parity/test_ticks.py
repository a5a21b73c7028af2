"""A log axis's labels say what its places stand for."""

import numpy as np
import pytest

TICKS = """async ([range, pixels, shelf]) => {
    const { ticks } = await import("/js/plots/labels/ticks.js");
    return ticks({ ticks: "log", shelf }, range, pixels, () => 40);
}"""
LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")


def value_of(label):
    if label[-1] not in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        return float(label.translate(LOWERED))
    lead, _, power = label.rpartition("×")
    return float(lead or 1) * 10.0 ** int(power[2:].translate(LOWERED))


@pytest.mark.parametrize(
    ("ends", "labels"),
    [
        ((0.9, 11), "1 2 5 10"),
        ((0.0008, 130), "0.001 0.01 0.1 1 10 100"),
        ((8e-10, 2e-6), "10⁻⁹ 10⁻⁸ 10⁻⁷ 10⁻⁶"),
        ((2.9, 4.1), "3.0 3.2 3.4 3.6 3.8 4.0"),
    ],
)
def test_the_ticks_are_round(scripts, ends, labels):
    assert scripts.evaluate(TICKS, [np.log10(ends).tolist(), 400, None])["labels"] == labels.split()


def test_any_range_gets_true_labels(scripts):
    random = np.random.default_rng(0)
    for low, span in zip(random.uniform(-30, 30, 100), 10 ** random.uniform(-3, 2, 100), strict=True):
        found = scripts.evaluate(TICKS, [[low, low + span], 300, None])
        assert len(found["values"]) >= 2
        assert np.log10([*map(value_of, found["labels"])]) == pytest.approx(found["values"], abs=1e-9)


def test_no_tick_of_the_scale_stands_beyond_its_break(scripts):
    found = scripts.evaluate(TICKS, [[-2.2, 2.1], 300, {"place": -2, "edge": -0.9, "label": "0"}])
    assert (found["values"], found["labels"]) == ([-2, 0, 1, 2], ["0", "1", "10", "100"])
    assert min(found["minor"]) > -0.9
