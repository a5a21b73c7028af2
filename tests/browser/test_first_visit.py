"""A student alone: the opening line, the menus, the glossary and controls that keep what they were given."""

from playwright.sync_api import expect

from tests.browser.conftest import CALLBACK

PHONE = {"width": 390, "height": 700, "has_touch": True, "is_mobile": True}


def test_the_opening_line_leads_to_a_guess_whose_answer_is_hidden(visit):
    user = visit()
    user.reads("sum of squares (SSQ)", "#welcome")
    user.press("Start with a guess")
    user.reads("Hidden until Reveal", "[data-control=slope]")
    expect(user("#welcome")).to_be_hidden()
    before = user("[data-control=reveal]").bounding_box()
    user.press("Reveal")
    expect(user.box("slope")).to_have_value("10")
    assert user("[data-control=reveal]").bounding_box() == before


def test_terms_explain_themselves_by_hover_and_by_keys(visit):
    user = visit("?step=optimize").settle()
    tip = user("#meaning")
    user("#surface [data-term=SSQ]").hover()
    expect(tip).to_contain_text("square every point’s residual")
    user.page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    user.page.get_by_role("checkbox", name="Nelder–Mead").hover()
    expect(tip).to_contain_text("triangle")

    user("#noise").focus()
    user.page.keyboard.press("Tab")
    user.page.keyboard.press("Tab")
    expect(tip).to_contain_text("starts the random numbers")
    expect(user.box("seed")).to_have_accessible_description(tip.text_content())
    expect(user(".term[tabindex='0']")).to_have_count(1)
    user(".term[tabindex='0']").focus()
    user.page.keyboard.press("ArrowRight")
    expect(user(".term:visible").nth(1)).to_be_focused()
    expect(tip).to_contain_text(user(".term:visible").nth(1).get_attribute("data-term"), ignore_case=True)


def test_a_users_column_is_never_taken_for_a_term(visit):
    user = visit()
    user.upload("seed,leverage\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.3\n")
    expect(user("#goodness .term").first).to_be_visible()
    user.press("Learn")
    user.press("Solve")
    user.press("Formula")
    user.reads("for each extra unit of seed, leverage is", "#side-panel")
    expect(user("#side-panel [data-term=intercept]")).to_be_visible()
    expect(user("[data-term=seed], [data-term=leverage]")).to_have_count(0)


def test_a_phone_has_a_one_row_header_and_terms_to_tap(visit):
    user = visit(**PHONE)
    assert user("header").bounding_box()["height"] < 60
    user("#welcome [data-term=SSQ]").tap()
    expect(user("#meaning")).to_be_in_viewport(ratio=1)
    user("#step-menu").select_option(label="Guess")
    expect(user("#notice")).to_contain_text("Drag")
    expect(user("#notice")).to_be_in_viewport(ratio=1)
    expect(user("[data-control=reveal] .primary")).to_be_in_viewport(ratio=1)
    user.press("Tours")
    user("#tours-dialog").get_by_text("Grid search").tap()
    expect(user(".tour")).to_be_in_viewport(ratio=1)
    user("#step-menu").select_option(label="Fit my data")
    expect(user("header .in-fit.primary")).to_be_in_viewport(ratio=1)
    expect(user("#menu-button")).to_be_in_viewport(ratio=1)
    assert user("header").bounding_box()["height"] < 60


def test_the_question_mark_opens_the_manual_and_the_menu_keeps_the_focus(visit):
    user = visit()
    for ask in (lambda: user.press("Manual"), lambda: user.page.keyboard.press("?")):
        with user.page.expect_popup() as opened:
            ask()
        expect(opened.value.locator("h1")).to_have_text("First steps")
        opened.value.close()
    user.press("Keys")
    user.reads("Presenter mode", "#keys-dialog")
    user.page.keyboard.press("Escape")
    expect(user("#menu-button")).to_be_focused()
    expect(user("#menu")).to_be_hidden()


def test_a_fold_opens_for_a_choice_in_force(visit):
    user = visit("?step=grid&unzoomed=yes")
    zoom = user("[data-control=scale] input[type=text]")
    expect(zoom).to_be_visible()
    expect(zoom).to_have_value("all")
    expect(user("#data-more")).not_to_have_attribute("open", "")
    user("#scale").press("ArrowLeft")
    user.page.wait_for_url("**/?step=grid&scale=8")
    user("#scale").press("End")
    user.page.wait_for_url("**unzoomed=yes")
    user.press("Tours")
    user("#tours-dialog").get_by_text("Grid search").click()
    user.reads("Grid search, 1 of", "#notice")
    expect(user("#step-more")).not_to_have_attribute("open", "")


def test_a_second_click_on_a_checkbox_counts_before_the_first_is_answered(visit):
    user, held = visit("?step=uncertainty"), []
    bands = user.reach("[data-control=bands] button")
    user.page.route(CALLBACK, lambda route: held.append(route))
    for state in ("false", "true"):
        bands.click()
        expect(bands).to_have_attribute("aria-checked", state)
    user.page.unroute(CALLBACK)
    user.press("New sample")
    user.page.wait_for_url("**/?step=uncertainty&seed=5")
    expect(bands).to_have_attribute("aria-checked", "true")


def test_a_second_refused_entry_leaves_the_first_to_be_corrected(visit):
    user = visit()
    for name, text in (("n", "2"), ("noise", "-1")):
        user.type(name, text)
        expect(user(f"[data-control={name}] .problem")).not_to_be_empty()
    expect(user.box("n")).to_have_value("2")
    expect(user("[data-control=n] .problem")).not_to_be_empty()
    user.type("noise", "5")
    expect(user("[data-control=noise] .problem")).to_be_empty()
    expect(user.box("n")).to_have_value("2")
    user.type("n", "20")
    user.reads("20 rows")
    expect(user("[data-control=n] .problem")).to_be_empty()


def test_the_focus_stays_on_a_button_after_it_acts(visit):
    user = visit()
    user("aside").get_by_role("button", name="Polish").press("Enter")
    user.reads("Optimize", "#step-title")
    expect(user("#step-section button:focus")).to_have_count(1)
    user.press("Check")
    pin = user("aside").get_by_role("button", name="Pin this fit")
    pin.press("Enter")
    expect(pin).to_be_disabled()
    expect(pin).to_be_focused()
