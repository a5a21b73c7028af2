"""Sentences and ways back that only a real browser shows."""

import re

from playwright.sync_api import expect


def test_a_thinned_replay_ends_on_the_best_cell(visit):
    visitor = visit("?step=grid&points=250").settle()
    best = re.search(r"y = ([\d.]+) \+ ([\d.]+) x", visitor("#result").inner_text())
    visitor.press("One step back")
    visitor.reads("Cell 15,625 of 15,625 drawn", "#position")
    visitor.reads(f"at intercept {float(best[1]):#.4g}, slope {float(best[2]):#.4g}.", "#position")


def test_a_tour_restores_its_scene(visit):
    visitor = visit("?step=guess&tour=grid-search&stop=1")
    visitor.press("New sample")
    visitor.reads("The scene has changed", "#notice")
    visitor.press("Restore")
    expect(visitor(".tour summary")).to_have_text("Answer")
    expect(visitor.box("seed")).to_have_value("4")


def test_a_row_is_put_back_in_presenter_mode_from_another_step(visit):
    visitor = visit("?step=grid&left_out=3")
    visitor.press("Present")
    visitor.press("Put back 1 row left out")
    visitor.reads("30 rows used")


def test_one_click_returns_to_the_automatic_start_and_step(visit):
    visitor = visit("?step=optimize&data=yeast&initial=600,0.5,8&step_size=1")
    visitor.reads("Fit from your start")
    visitor.press("Automatic start")
    visitor.reads("Best fit")
    visitor.press("Automatic step size")
    expect(visitor.box("step_size")).not_to_have_value("1")
