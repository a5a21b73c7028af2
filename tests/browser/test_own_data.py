import html
import io
import re
import sys
from functools import cache

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import forgive_network_errors
from tests.harness import Server, nginx_before

GERMAN = "Versuch 3\nNr;Länge;Masse\n1;0,5;1,25\n2;1,5;2,75\n3;2,5;5,25\n4;3,5;6,75\n"
LINE = "slope 1.90 ± 0.14"
SEND = """([kind, text]) => {
    const data = new DataTransfer();
    if (kind === 'drop') data.items.add(new File([text], 'dropped.csv'));
    else data.setData('text/plain', text);
    const event = kind === 'drop'
        ? new DragEvent(kind, { dataTransfer: data, bubbles: true, cancelable: true })
        : new ClipboardEvent(kind, { clipboardData: data, bubbles: true });
    document.querySelector('#scatter').dispatchEvent(event);
}"""
KINDS = "dose,other,effect,kind\n" + "".join(
    f"{dose},{dose % 3},{1 + 2 * dose},wt\n{dose},1,{10 - dose},ko\n" for dose in (0.5, 2, 3.5, 7)
)
KNOCKED_OUT = "intercept 10 ± 0 slope −1 ± 0"
SCRIPT = (
    "# Least squares\nimport numpy as np\nx = np.array([\n    1, 2,\n    3, 5,\n    4, 9,\n])\nprint(x)\n"
)
CANCEL_ONCE_SENT = """() => {
    const status = document.querySelector('#status');
    const cancel = () => status.textContent.includes('Reading') && status.querySelector('button').click();
    new MutationObserver(cancel).observe(status, { childList: true, subtree: true, characterData: true });
}"""


@cache  # a workbook holds the time at which it was saved
def workbook():
    """Three sheets of the same columns: y = 1 + 2x, then 5x with other kinds, then 3x."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, intercept, slope, kinds in ("A", 1, 2, "pq"), ("B", 0, 5, "rs"), ("C ", 0, 3, "pq"):
        sheet = book.create_sheet(name)
        sheet.append(["x", "y", "kind"])
        for index, x in enumerate((0.5, 2, 3.5, 7, 8, 11)):
            sheet.append([x, intercept + slope * x, kinds[index % 2]])
    book.save(content)
    return content.getvalue()


def open_workbook(user):
    file = {"name": "a.xlsx", "mimeType": "application/zip", "buffer": workbook()}
    user("#upload input").set_input_files(file)


def unfold(user, selector):
    if user(selector).get_attribute("open") is None:
        user(f"{selector} > summary").click()


def option(user, name):
    unfold(user, "#how-read")
    return user(f"#how-read [data-option={name}]")


def keep_by(user, column):
    expect(user("#how-read")).to_be_visible()
    unfold(user, "#data-more")
    user.choose("group", column)


def choose_sheet(user, name):
    option(user, "sheet").select_option(value=name)


def at_work(user):
    user.upload(KINDS, "lab.csv")
    user.reads("8 rows used")
    user.choose("y", "effect")
    keep_by(user, "kind")
    user.reads(KNOCKED_OUT)
    return user


def test_a_file_is_fitted_at_once_survives_a_reload_and_can_be_removed(visit):
    user = visit()
    user.upload(GERMAN)
    user.reads(LINE)
    expect(user("#reading-notes")).to_be_hidden()
    user.reads("Left out line 1", "#reading-notes")
    expect(user("#residuals")).to_be_visible()
    user.open(user.page.url.replace("step=fit", "step=solve&tab=file")).reads(
        "Left out line 1", "#file-notes"
    )
    user.press("Fit my data")
    user.reads(LINE)
    user.page.reload()
    user.reads(LINE)
    key, address = user.page.evaluate("JSON.parse(sessionStorage.files)[0].key"), user.page.url
    assert not any(key in url for url in [address, *user.requests])
    visit(address).reads("belongs to another tab")
    user.press("Remove")
    user.reads("30 rows used")
    user.page.go_back()
    user.reads("was removed")


def test_a_file_cancelled_while_it_is_read_is_removed(visit):
    user = visit()
    user.page.evaluate(CANCEL_ONCE_SENT)
    with user.page.expect_response("**/upload/remove") as removal:
        user.upload("a,b\n" + "1,3\n2,5\n4,9\n" * 50_000)
    assert removal.value.ok
    user.reads("30 rows used")
    expect(user("#status")).not_to_contain_text("Reading")


def test_dropping_and_pasting(visit):
    user = visit()
    user.page.evaluate(SEND, ["drop", GERMAN])
    user.reads(LINE)
    user.page.evaluate(SEND, ["paste", "t\tv\n1\t3\n2\t5\n4\t9\n"])
    user.reads("slope 2 ± 0")


def test_an_ambiguous_file_asks_and_a_refused_one_loses_nothing(visit):
    user = visit()
    user.upload("day,count\n01/02/2024,1\n02/03/2024,4\n04/04/2024,5\n05/07/2024,9\n")
    user("#file-trouble [data-option=date_order][value=day-first]").click()
    user.reads("4 rows used")
    assert "days since 2024-02-01" in user("#scatter .stage").get_attribute("aria-label")
    option(user, "date_order").select_option("month-first")
    expect(user("#scatter .stage")).to_have_accessible_name(re.compile("days since 2024-01-02"))
    user.upload("name,town\nAda,Rome\nBo,Oslo\n")
    expect(user("#file-dialog")).to_be_visible()
    user.press("Close")
    user.page.reload()
    user.reads("4 rows used")


def test_names_stay_text(visit):
    name = "<img src=x onerror=alert(1)> %{y} <b>"
    user = visit()
    user.upload(f'"{name}",[a](b)\n1,2\n2,5\n3.5,5\n4,9\n', name="<img src=y>.csv")
    user.reads(name, "#table-grid")
    user.settle().reads(name, "#residuals .xtitle")
    user.press("Learn")
    user.press("Guess")
    user.reads("Your guess")
    assert user("#page img, #page a").count() == 0


def test_a_file_is_shared_only_after_a_yes_and_until_it_is_revoked(visit):
    owner = visit()
    owner.upload(GERMAN)
    owner.reads(LINE)
    owner.press("Share")
    expect(owner("#share-open")).to_be_hidden()
    owner.press("Yes, share my file")
    owner.reads("#shared=", "#share-link")
    owner.reads("until", "#share-expiry")
    guest = visit(owner("#share-link").inner_text())
    guest.reads(LINE)
    guest.press("Learn")
    guest.reads("Best cell")
    owner.press("Stop sharing")
    expect(owner("#share-consent")).to_be_visible()
    guest.page.reload()
    guest.reads("stopped sharing")


def test_the_commands_file_goes_to_one_browser_even_behind_nginx(visit, tmp_path):
    (tmp_path / "lab.csv").write_text(GERMAN)
    with Server([sys.executable, "app.py", tmp_path / "lab.csv"]) as server, nginx_before(server) as proxy:
        stranger = visit(url=proxy.url)
        stranger.reads("30 rows used")
        assert stranger.page.request.post(f"{proxy.url}upload/opening", data={"key": ""}).status == 422
        fragment = re.search(r"#open=\S+", server.log)[0]
        owner = visit(fragment, url=proxy.url)
        owner.reads(LINE)
        assert "open=" not in owner.page.url
        owner.page.reload()
        owner.reads(LINE)
        stranger.open(fragment).reads("only once", "#status")
        stranger.reads("30 rows used")
        owner.page.close()
    forgive_network_errors(stranger)


def test_a_file_past_the_limit_is_refused_unsent(visit):
    with Server(LSQ_MAX_UPLOAD_MB=0.001) as server:
        user = visit(url=server.url).settle()
        user.upload("a,b\n" + "1,2\n" * 500)
        user.reads("larger than the limit of 0.001 MB", "#status")
        user.reads("9.511")
        assert not [url for url in user.requests if "upload/" in url]
        user.page.close()


@pytest.mark.parametrize(
    ("way", "text"),
    [("paste", "1 2\n3 5"), ("drop", "a,b\n1,2\n3,5\n"), ("drop", SCRIPT)],
    ids=["stray lines", "two rows", "script"],
)
def test_a_file_opened_by_accident_can_be_undone(visit, way, text):
    user = at_work(visit())
    user.page.evaluate(SEND, [way, text])
    way_back = user("#file-dialog[open] [data-command=close], #status button:text('Go back to it')")
    way_back.click()
    user.reads(KNOCKED_OUT)
    expect(user("#status")).to_be_empty()
    user.page.reload()
    user.reads(KNOCKED_OUT)


def test_a_duplicated_tab_leaves_the_first_its_file(visit):
    first = at_work(visit())
    with first.page.expect_popup() as opened:  # which copies sessionStorage, as Duplicate does
        first.page.evaluate("void window.open(location.href)")
    copy = opened.value
    expect(copy.locator("#result")).to_contain_text(KNOCKED_OUT)
    copy.evaluate(SEND, ["drop", GERMAN])
    expect(copy.locator("#result")).to_contain_text(LINE)
    first.page.reload()
    first.reads(KNOCKED_OUT)
    copy.go_back()
    copy.get_by_role("button", name="Remove").click()
    expect(copy.locator("#result")).to_contain_text("30 rows used")
    first.page.reload()
    first.reads("This file was removed.")


def test_back_undoes_a_change_of_sheet_or_header_line(visit):
    user = visit()
    open_workbook(user)
    user.reads("slope 2 ± 0")
    for name, slope in ("B", "slope 5 ± 0"), ("C ", "slope 3 ± 0"):
        choose_sheet(user, name)
        user.reads(slope)
    option(user, "header_row").fill("2")
    option(user, "header_row").press("Enter")
    user.reads("5 rows used")
    for text in ("slope 3 ± 0", "slope 5 ± 0", "slope 2 ± 0"):
        user.page.go_back()
        user.reads(text)
    user.page.go_forward()
    user.reads("slope 5 ± 0")


def test_choices_outlast_a_look_at_an_example(visit):
    user = at_work(visit())
    user("#data-menu").select_option("lesson")
    user.reads("30 rows used")
    user.page.reload()
    user.choose("data", "Your file")
    user.reads(KNOCKED_OUT)


def test_a_reports_link_is_restored_by_opening_its_file_again(visit):
    author = visit()
    open_workbook(author)
    choose_sheet(author, "B")
    author.reads("slope 5 ± 0")
    author.press("Learn")
    author.press("Swap x and y")
    author.press("Fit my data")
    keep_by(author, "kind")
    author.reads("3 rows used")
    author.press("Export")
    with author.page.expect_download() as saved:
        author("[data-export=report]").click()
    link = re.search(r'href="(http://127[^"]+)"', saved.value.path().read_text())[1]
    marker = visit(html.unescape(link))
    marker.reads("Open the file again")
    open_workbook(marker)
    for text in ("slope 0.2 ± 0", "3 rows used"):
        marker.reads(text)
    expect(marker("#status")).to_be_empty()


def test_a_filter_is_kept_on_another_sheet_only_if_it_has_the_category(visit):
    user = visit()
    open_workbook(user)
    keep_by(user, "kind")
    user.reads("3 rows used")
    choose_sheet(user, "C ")
    for text in ("slope 3 ± 0", "3 rows used"):
        user.reads(text)
    choose_sheet(user, "B")
    for text in ("slope 5 ± 0", "6 rows used"):
        user.reads(text)
    expect(user("#group-menu")).to_have_value("")


def test_sharing_outlasts_a_correction_and_another_file(visit):
    owner = visit()
    open_workbook(owner)
    owner.reads("slope 2 ± 0")
    owner.press("Share")
    owner.press("Yes, share my file")
    owner.reads("#shared=", "#share-link")
    first_link = owner("#share-link").inner_text()
    owner.press("Close")
    choose_sheet(owner, "B")
    owner.reads("slope 5 ± 0")
    owner.press("Share")
    owner.reads("sheet", "#share-link")
    guest = visit(owner("#share-link").inner_text())
    guest.reads("slope 5 ± 0")
    guest.open(first_link).reads("slope 2 ± 0")
    owner.press("Close")
    owner.upload(GERMAN)
    owner.reads("a.xlsx is kept, and is still shared.", "#status")
    owner.press("Go back to it")
    owner.reads("slope 5 ± 0")
    owner.press("Share")
    owner.press("Stop sharing")
    expect(owner("#share-consent")).to_be_visible()
    guest.open(first_link).reads("stopped sharing")


def test_remove_takes_every_reading_and_copy_and_its_failure_clears(visit):
    with Server() as server:
        user = at_work(visit(url=server.url))
        option(user, "encoding").select_option("cp1252")
        user.page.wait_for_url(re.compile("reading="))
        address = user.page.url
        user.upload(KINDS, "copy.csv")
        user.reads("copy.csv", "#table-title")
        user.reads(KNOCKED_OUT)
        user.page.route("**/upload/remove", lambda route: route.abort(), times=1)
        user.press("Remove")
        user.reads("The file was not removed", "#status")
        user.press("Remove")
        user.reads("30 rows used")
        expect(user("#status")).to_be_empty()
        assert {path.read_bytes() for path in (server.scratch / "uploads").iterdir()} == {b'"removed"'}
        assert "effect" not in user.page.evaluate("JSON.stringify(sessionStorage)")
        user.open(address).reads("was removed")
        forgive_network_errors(user)


def test_a_queued_file_says_so_and_opens_in_its_turn(visit):
    user = visit()

    def make_wait(route):
        key = route.fetch(post_data=GERMAN.encode()).json()["key"]
        route.fulfill(json={"key": key, "waiting": "The server is reading 2 other large files first."})

    user.page.route("**/upload/new", make_wait)
    user.upload(GERMAN)
    user.reads("in the queue. The server is reading 2 other large files first.", "#status")
    user.reads(LINE)
    expect(user("#status")).to_be_empty()
