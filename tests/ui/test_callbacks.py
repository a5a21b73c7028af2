"""The page's callback, fired by its own inputs and with no script's help."""

import pytest

from lsq_ui.page.reply_types import Reply
from lsq_ui.page.widgets import boxes_id, button_id, menu_id
from tests import typedefs
from tests.dash_page import PATH, DashPage, components


@pytest.fixture
def page(server):
    client = server.test_client()
    opened = DashPage(
        lambda path: client.get(path).json, lambda path, body: client.post(path, json=body).json
    )
    opened.fire("address", "href", "http://example.org/")
    return opened


def control(page, name):
    sections = [props.get("children") for props in page.outputs.values()]
    return next(each["props"] for each in components(sections) if each["props"].get("name") == name)


def test_the_address_opens_its_scene(page):
    reply = page.fire("address", "href", "http://example.org/lsq/?step=solve&slope=12#reading=sheet%3DB")
    assert (reply["link"], reply["ignored"]) == ("?step=solve&slope=12", [])
    assert "11.511" in page.outputs["result"]["html"]
    assert control(page, "slope")["shown"] == ["12"]


@pytest.mark.parametrize(
    ("fired", "link"),
    [
        ((boxes_id("slope"), "value", ["12"]), "?step=grid&slope=12"),
        ((menu_id("data"), "value", ["yeast"]), "?step=grid&data=yeast"),
        ((button_id("steps", "check"), "n_clicks", 1), "?step=check"),
        ((button_id("seed", 0), "n_clicks", 1), "?step=grid&seed=5"),
        (("gesture", "data", [["points", ["20"]]]), "?step=grid&points=20"),
        ((button_id("seed", 0), "n_clicks", None), "?step=grid"),
    ],
)
def test_each_kind_of_input_changes_the_scene(page, fired, link):
    assert page.fire(*fired)["link"] == link


def test_a_finished_upload_is_an_input(page, tab):
    key = tab.send("a,b\n1,3\n2,5\n4,9\n").json["key"]
    page.fire("uploaded", "data", [["data", ["upload"]]], {"upload": key})
    assert "2 ± 0" in page.outputs["result"]["html"]


def test_unanswered_edits_apply_in_order_and_once(page):
    question = {"link": "?step=grid", "edits": [["seed", ["7"]], ["new_sample", [""]]], "number": 2}
    assert page.fire(button_id("seed", 0), "n_clicks", 1, question)["link"] == "?step=grid&seed=8"
    assert page.outputs["canvases"]["answer"]["number"] == 2


def test_a_refused_entry_stays_in_its_box(page):
    assert page.fire(boxes_id("noise"), "value", ["lots"])["link"] == "?step=grid"
    noise = control(page, "noise")
    assert (noise["shown"], noise["refused"], noise["problem"]) == (["20"], ["lots"], "Type a number.")


def test_only_the_parts_that_change_are_sent(page):
    page.fire(boxes_id("slope"), "value", ["12"])
    assert {"result", "data-controls"} <= page.outputs.keys()
    assert not {"credit", "model-controls", "graphs"} & page.outputs.keys()


def test_each_plot_gets_one_graph(page):
    def graphs():
        return [props["id"]["name"] for props in page.matching('{"type": "graph"}')]

    assert graphs() == ["scatter", "surface", "profile-0", "profile-1"]
    page.fire(button_id("steps", "optimize"), "n_clicks", 1)
    assert graphs()[4:] == ["progress"]


def test_both_lanes_give_the_same_reply(page, new_tab):
    through_dash = page.fire(boxes_id("slope"), "value", ["12"])
    assert through_dash.items() <= new_tab().ask([("slope", 12)]).items()


@pytest.mark.parametrize(
    "fired",
    [
        (boxes_id("slope"), "value", 5),
        (boxes_id("slope"), "value", ["9" * 6_000]),
        ("gesture", "data", "slope"),
        ("again", "data", 1, {"link": 5}),
        ("again", "data", 1, [1]),
    ],
)
def test_an_odd_value_is_refused(page, server, fired):
    assert server.test_client().post(PATH, json=page.request(*fired)).status_code == 400


def test_replies_have_the_fields_of_their_type(tab):
    assert tab.edit(step="fit").reply.keys() == Reply.__annotations__.keys()
    assert tab.ask([("slope", 12)], moving=True).keys() == Reply.__required_keys__


def test_the_scripts_types_are_those_of_the_reply():
    assert typedefs.FILE.read_text(encoding="utf-8") == typedefs.typedefs(), "Run python -m tests.typedefs"
