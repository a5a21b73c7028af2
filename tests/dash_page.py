"""Sends the page's callbacks the requests that Dash's renderer would, for the tests and the benchmarks."""

import json

from dash import stringify_id

PATH = "/_dash-update-component"


def components(tree):
    if isinstance(tree, list):
        for child in tree:
            yield from components(child)
    elif isinstance(tree, dict) and "props" in tree:
        yield tree
        yield from components(tree["props"].get("children"))


def _with_ids(tree):
    return [each["props"] for each in components(tree) if "id" in each["props"]]


class DashPage:
    """`get(path)` and `post(path, body)` return the server's JSON."""

    def __init__(self, get, post):
        self._post = post
        self.callback = next(
            (each for each in get("/_dash-dependencies") if "canvases.answer" in each["output"]), None
        )
        self._fixed = _with_ids(get("/_dash-layout"))
        self._children = {}  # by the id of the component that they were given to
        self.outputs = {}

    def matching(self, pattern):
        """The props of the components with this id, or with the type that this wildcard id names."""
        everything = self._fixed + [props for children in self._children.values() for props in children]
        if not pattern.startswith("{"):
            return [props for props in everything if props["id"] == pattern]
        kind = json.loads(pattern)["type"]
        return [each for each in everything if isinstance(each["id"], dict) and each["id"]["type"] == kind]

    def request(self, fired_id, prop, value, question=None):
        def value_of(props, name):
            if (props["id"], name) == (fired_id, prop):
                return value
            return question if props["id"] == "question" else props.get(name)

        def slots(dependency):
            name, matches = dependency["property"], self.matching(dependency["id"])
            found = [{"id": each["id"], "property": name, "value": value_of(each, name)} for each in matches]
            return found if dependency["id"].startswith("{") else found[0]

        outputs = [each.split(".") for each in self.callback["output"].strip(".").split("...")]
        return {
            "output": self.callback["output"],
            "outputs": [{"id": name, "property": prop} for name, prop in outputs],
            "inputs": [*map(slots, self.callback["inputs"])],
            "state": [*map(slots, self.callback["state"])],
            "changedPropIds": [f"{stringify_id(fired_id)}.{prop}"],
        }

    def fire(self, fired_id, prop, value, question=None):
        """Returns the reply, or None if the question needs patience."""
        self.outputs = self._post(PATH, self.request(fired_id, prop, value, question))["response"]
        self.matching("canvases")[0]["checksums"] = self.outputs["canvases"].get("checksums")
        for name, props in self.outputs.items():
            children = props.get("children")
            if isinstance(children, dict):  # a Patch, which only ever extends
                self._children[name] += _with_ids(children["operations"][0]["params"]["value"])
            elif children is not None:
                self._children[name] = _with_ids(children)
        return self.outputs["canvases"]["answer"]["reply"]
