"""The table of Fit my data, worked with real keys, mouse and touch."""

import re
import time

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.conftest import CALLBACK, forgive_network_errors
from tests.harness import LAPTOP, Server

# The least-squares line is y = 0.15 + 1.94 x.
LINE = "1\t2,1\n2\t3.9\n3\t6.2\n4\t7,8\n"
FILE = "L (m),T (s),diet\n1,2.1,1\n2,3.9,2\n3,6.2,1\n4,78,2\n"


def cell(user, row, column):
    return user(f'#table-grid [row-index="{row}"] > [col-id="{column}"]')


def heading(user, text):
    return user("#table-grid [data-column]").filter(has=user.page.get_by_text(text, exact=True))


def holds(user, rows):
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            expect(cell(user, row, column)).to_have_text(text)


def has_slope(user, slope):
    """The readout is there for screen readers."""
    user.reads(slope)


def blank(visit, **options):
    user = visit("?step=fit", **options)
    user.press("New table")
    user.reads("Type your numbers", "#table-notes")
    expect(cell(user, 0, 0)).to_be_visible()
    return user


def opened(visit, content=FILE):
    user = visit()
    user.upload(content)
    expect(cell(user, 0, 0)).not_to_be_empty()
    return user


def write(user, text):
    for character in text:
        user.page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(character, character))


def paste(user, text):
    user.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    user.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    user.page.keyboard.press("Control+v")


def fill_tools(user, **entries):
    for label, text in entries.items():
        user("#column-tools").get_by_label(label).fill(text)
    user.page.keyboard.press("Enter")


def slow_down(user):
    session = user.page.context.new_cdp_session(user.page)
    conditions = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", conditions)


def asks_before_closing(user):
    return user.page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_learn_loads_nothing_of_the_grid(visit):
    user = visit().settle()
    assert not [url for url in user.requests if "grid-" in url or "/js/table/" in url]
    user.press("Fit my data")
    expect(cell(user, 0, 0)).not_to_be_empty()


def test_typing_a_table_as_in_a_spreadsheet(visit):
    user = blank(visit)
    expect(user(".problem:visible, .refused:visible, #status p")).to_have_count(0)
    assert not asks_before_closing(user)
    keys = user.page.keyboard
    write(user, LINE)
    has_slope(user, "1.94")
    holds(user, [["1", "2,1"], ["2", "3.9"], ["3", "6.2"], ["4", "7,8"]])
    assert "6.2" not in user.page.url
    assert asks_before_closing(user)

    cell(user, 2, 1).click()
    write(user, "6.2x\n")
    user.reads("y, row 3: Not a number.", "#table-notes")
    expect(cell(user, 2, 1)).to_have_text("6.2x")
    cell(user, 2, 1).dblclick()
    keys.press("Backspace")
    keys.press("Enter")
    has_slope(user, "1.94")
    write(user, "99")
    keys.press("Escape")
    keys.press("Delete")
    expect(cell(user, 3, 0)).to_have_text("4")
    expect(cell(user, 3, 1)).to_be_empty()
    has_slope(user, "2.05")
    keys.press("Control+z")
    has_slope(user, "1.94")
    keys.press("Control+y")
    has_slope(user, "2.05")
    user.press("Undo")
    has_slope(user, "1.94")

    user.page.on("dialog", lambda dialog: dialog.accept())
    user.page.reload()
    holds(user, [["1", "2,1"], ["2", "3.9"], ["3", "6.2"], ["4", "7,8"]])


def test_fast_typing_over_a_slow_network_loses_nothing(visit):
    user = blank(visit)
    slow_down(user)
    write(user, "".join(f"{x}\t{100.5 + 7 * x}\n" for x in range(1, 41)))
    write(user, "1000\t5\n")
    user.page.keyboard.press("Control+z")
    user.page.keyboard.press("Control+z")
    user.reads("40 rows used")
    user.reads("100.5 ± 0")  # any cell that was lost or garbled would be off this line
    user.reads("0 dropped")
    expect(cell(user, 40, 0)).to_be_empty()


def test_what_was_typed_just_before_another_table_opens_is_kept(visit):
    user = blank(visit)
    slow_down(user)
    write(user, LINE)
    user.press("New table")
    user.press("Go back to it")
    has_slope(user, "1.94")


def test_typing_waits_for_a_server_that_is_away_and_survives_its_restart(visit):
    with Server(LAPTOP) as server:
        user = blank(visit, url=server.url)
        write(user, "1\t2.1\n2\t3.9\n3\t6.2\n")
        has_slope(user, "2.05")
        server.stop()
        write(user, "4\t7.8\n")
        user.reads("not answering", "#status")
        expect(cell(user, 3, 1)).to_have_text("7.8")
        server.start()
        has_slope(user, "1.94")
        assert "7.8" not in server.log
        forgive_network_errors(user)


def test_cells_that_the_server_refuses_stay_until_they_are_stored(visit):
    user = blank(visit)
    user.page.route(CALLBACK, lambda route: route.fulfill(status=500))
    write(user, "17\t")
    user.reads("not stored yet", "#status")
    expect(cell(user, 0, 0)).to_have_text("17")
    user.page.unroute(CALLBACK)
    user.press("Try again")
    expect(user("#table-notes")).not_to_contain_text("Type your numbers")
    expect(cell(user, 0, 0)).to_have_text("17")
    forgive_network_errors(user)


def test_pasting_blocks_with_and_without_a_header(visit):
    user = blank(visit)
    paste(user, "L (m)\tT (s)\tdT (s)\r\n1\t2,1\t0,1\r\n2\t3,9\t0,1\r\n3\t6,2\t0,1\r\n")
    has_slope(user, "2.05")
    expect(heading(user, "dT (s)")).to_contain_text("±y")
    cell(user, 3, 0).click()
    paste(user, "4\t7,8\t0,1\n")
    has_slope(user, "1.94")
    user.page.keyboard.press("Control+z")
    has_slope(user, "2.05")
    user.page.keyboard.press("Control+z")
    expect(user("#table-grid [data-column] b")).to_have_text(["x", "y"])


def test_correcting_a_file_marks_the_cell_and_rows_can_be_left_out(visit):
    user = opened(visit)
    assert "step=fit" in user.page.url
    assert not asks_before_closing(user)
    cell(user, 3, "numbers").click()
    has_slope(user, "2.05")
    expect(cell(user, 3, 1).locator(".left-out")).to_have_text("78")
    cell(user, 3, "numbers").click()
    cell(user, 3, 1).click()
    write(user, "7,8\n")
    has_slope(user, "1.94")
    expect(cell(user, 3, 1).locator(".changed")).to_have_attribute("title", "Changed from 78.")
    user.page.keyboard.press("ArrowUp")
    user.reads("Changed from 78.", "#table-hint")

    user("#how-read summary").click()
    user("#how-read [data-option=leave_out]").fill("2")
    user.page.keyboard.press("Enter")
    has_slope(user, "1.95")
    expect(cell(user, 2, 1).locator(".changed")).to_have_text("7,8")
    user.reads("1 row not read: by hand.", "#table-reading .noticed")


def test_column_tools(visit):
    user = opened(visit, FILE.replace("78", "7.8"))
    user.press("Add a column")
    fill_tools(user, Formula="T^2")
    expect(cell(user, 0, "=T^2 (s²)")).to_have_text("4.41")
    heading(user, "T (s)").click()
    fill_tools(user, Name="period", Unit="ms")
    expect(heading(user, "period (ms)")).to_contain_text("y")
    expect(heading(user, "period^2 (ms²)")).to_contain_text("= period^2")
    has_slope(user, "1.94")

    heading(user, "diet").click()
    fill_tools(user, Name="L", Unit="m")
    user.reads("There is a column “L (m)” already", "#column-tools")
    user("#column-tools").get_by_label("Holds").select_option("category")
    fill_tools(user, Name="diet", Unit="")
    expect(heading(user, "diet")).to_contain_text("category")
    heading(user, "diet").click()
    user("#column-tools").get_by_label("Baseline").select_option("2")
    with user.page.expect_response(CALLBACK):
        user.press("Done")
    heading(user, "period (ms)").click()
    user.press("Remove column")
    user.reads("period^2 (ms²):", "#table-notes .problem")
    user.press("Undo")
    expect(heading(user, "period (ms)")).to_contain_text("y")
    heading(user, "diet").click()
    expect(user("#column-tools").get_by_label("Baseline")).to_have_value("2")


def test_an_example_is_corrected_in_a_copy(visit):
    user = visit("?step=fit&data=anscombe-3")
    cell(user, 2, 1).click()
    write(user, "8.5\n7\n")
    user.reads("2 cells changed", "#table-notes")
    expect(cell(user, 2, 1).locator(".changed")).to_have_attribute("title", "Changed from 12.74.")
    user.reads("Anscombe (1973)", "#credit")
    user.page.keyboard.press("Control+z")
    user.reads("1 cell changed", "#table-notes")
    write(user, "7.25\n")  # Undo has gone back to its cell
    expect(cell(user, 3, 1)).to_have_text("7.25")


def test_a_saved_file_opens_on_another_server_with_its_marks_and_choices(visit, tmp_path):
    user = opened(visit)
    cell(user, 0, "numbers").click()
    cell(user, 3, 1).click()
    write(user, "7.8")  # still in its box
    with user.page.expect_download() as download:
        user.press("Save")
    assert download.value.suggested_filename == "data.lsq"
    download.value.save_as(tmp_path / "data.lsq")
    assert not asks_before_closing(user)
    with Server([*LAPTOP, tmp_path / "data.lsq"]) as server:
        while not (address := re.search(r"http\S+#open=\S+", server.log)):
            time.sleep(0.05)
        other = visit(address[0])
        expect(cell(other, 3, 1).locator(".changed")).to_have_attribute("title", "Changed from 78.")
        assert "left_out=0" in other.page.url
        assert not asks_before_closing(other)
        forgive_network_errors(other)


def test_a_long_table_is_paged(visit):
    user = opened(visit, "x,y\n" + "".join(f"{row},{2 * row + row % 3}\n" for row in range(200_000)))
    cell(user, 0, 0).click()
    user.page.keyboard.press("Control+End")
    expect(cell(user, 199_999, 1)).to_have_text("399999")
    write(user, "5\n")
    expect(cell(user, 199_999, 1).locator(".changed")).to_have_attribute("title", "Changed from 399999.")
    assert user("#table-grid .ag-cell").count() < 300


def test_a_guest_changes_only_a_copy_of_a_shared_table(visit):
    owner = blank(visit)
    write(owner, LINE)
    has_slope(owner, "1.94")
    owner.press("Share")
    expect(owner("#share-open")).to_be_hidden()
    owner.press("Yes, share my file")
    owner.reads("#shared=", "#share-link")
    guest = visit(owner("#share-link").inner_text())
    cell(guest, 3, 1).click()
    guest.page.keyboard.press("Delete")
    has_slope(guest, "2.05")
    assert "shared=" not in guest.page.url
    has_slope(visit(owner("#share-link").inner_text()), "1.94")


def test_the_table_and_its_tools_are_accessible(visit):
    user = opened(visit)
    cell(user, 0, 0).click()
    write(user, "no\n")
    user.reads("Not a number", "#table-notes")
    user.page.keyboard.press("Alt+Enter")
    expect(user("#column-tools").get_by_label("Name")).to_be_focused()
    assert Axe().run(user.page, "#table-panel").violations_count == 0
    user.page.keyboard.press("Escape")
    expect(user("#table-cell")).to_be_focused()
    assert Axe().run(user.page, "#table-panel").violations_count == 0


def test_typing_by_touch(visit):
    user = blank(visit, width=390, height=800, has_touch=True, is_mobile=True)
    for row, line in enumerate(LINE.splitlines()):
        for column, text in enumerate(line.split("\t")):
            if row or column:
                cell(user, row, column).tap()
            expect(user("#table-cell")).to_be_focused()
            user.page.keyboard.insert_text(text)  # as a phone's keyboard does, with no key events
    user.page.keyboard.press("Enter")
    has_slope(user, "1.94")
    cell(user, 3, "numbers").tap()
    has_slope(user, "2.05")
    assert user.page.evaluate("document.documentElement.scrollWidth") <= 390
