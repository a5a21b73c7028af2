import re
import sys

from playwright.sync_api import expect

from tests.harness import Server

GERMAN = "Versuch 3\nNr;Länge;Masse\n1;0,5;1,25\n2;1,5;2,75\n3;2,5;5,25\n4;3,5;6,75\n"
LINE = "Masse = 0.2000 + 1.900 Länge"
SEND = """([kind, text]) => {
    const data = new DataTransfer();
    if (kind === 'drop') data.items.add(new File([text], 'dropped.csv'));
    else data.setData('text/plain', text);
    const event = kind === 'drop'
        ? new DragEvent(kind, { dataTransfer: data, bubbles: true, cancelable: true })
        : new ClipboardEvent(kind, { clipboardData: data, bubbles: true });
    document.querySelector('#scatter').dispatchEvent(event);
}"""
CANCEL_ONCE_SENT = """() => {
    const status = document.querySelector('#status');
    const cancel = () => status.textContent.includes('Reading') && status.querySelector('button').click();
    new MutationObserver(cancel).observe(status, { childList: true, subtree: true, characterData: true });
}"""


def test_a_file_is_fitted_at_once_survives_a_reload_and_can_be_removed(visit):
    user = visit()
    user.upload(GERMAN)
    for text in (LINE, "1.900 ± 0.141", "0.9890"):
        user.reads(text)
    user.reads("Left out line 1", "#file-notes")
    expect(user("#residuals")).to_be_visible()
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
    user.reads("v = 1.000 + 2.000 t")


def test_an_ambiguous_file_asks_and_a_refused_one_loses_nothing(visit):
    user = visit()
    user.upload("day,count\n01/02/2024,1\n02/03/2024,4\n04/04/2024,5\n05/07/2024,9\n")
    user("#file-trouble [data-option=date_order][value=day-first]").click()
    user.reads("4 rows used")
    assert "days since 2024-02-01" in user("#scatter .stage").get_attribute("aria-label")
    user("#side-area [data-option=date_order]").select_option("month-first")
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
    user.reads(name)
    user.settle().reads(name, "#scatter .xtitle")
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
    guest.press("Grid")
    guest.reads("Best cell")
    owner.press("Stop sharing")
    expect(owner("#share-consent")).to_be_visible()
    guest.page.reload()
    guest.reads("stopped sharing")


def test_the_command_opens_a_file(visit, tmp_path):
    (tmp_path / "lab.csv").write_text(GERMAN)
    with Server([sys.executable, "app.py", tmp_path / "lab.csv"]) as server:
        user = visit(url=server.url)
        user.reads("30 rows used")
        user.open(re.search(r"once: (\S+)", server.log)[1]).reads(LINE)
        user.page.close()


def test_a_file_past_the_limit_is_refused_unsent(visit):
    with Server(LSQ_MAX_UPLOAD_MB=0.001) as server:
        user = visit(url=server.url).settle()
        user.upload("a,b\n" + "1,2\n" * 500)
        user.reads("larger than the limit of 0.001 MB", "#status")
        user.reads("y = 32.10 + 9.511 x")
        assert not [url for url in user.requests if "upload/" in url]
        user.page.close()
