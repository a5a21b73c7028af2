// Keeps the sidebar's Dash components in step with the scene, and turns their changes into edits.

import { byId, on, whenFound } from "./dom.js";
import { fileEdit, lastScene } from "./keyring.js";
import { commit, preview } from "./session.js";

const shapes = new Map(); // by section
const controls = new Map(); // by name
const shown = new Map(); // each input's value as last set or seen, by id
const problems = new Map(); // by name
let typingIn; // a box with an unfinished entry, which no reply may overwrite
let unreleased = null; // a slider in mid-drag

/** Sliders that a gesture module follows by itself, with no request until release. */
export const localSliders = {};

const keyOf = (id) => JSON.stringify({ index: id.index, setting: id.setting });
const setProps = (id, props) => window.dash_clientside.set_props(id, props);
const valuesOf = (name) => controls.get(name).inputs.map(([id]) => shown.get(keyOf(id)) ?? "");

export function showControls(sections) {
  controls.clear();
  for (const [section, list] of Object.entries(sections)) {
    const shape = list.map((control) => control.shape).join();
    for (const control of list) controls.set(control.name, control);
    if (shapes.get(section) === shape) list.filter(({ name }) => !isKeptAsTyped(name)).forEach(updateValues);
    else rebuild(`${section}-controls`, list);
    shapes.set(section, shape);
    if (section.endsWith("-more")) byId(section).hidden = !list.length;
  }
  showProblems();
}

/** A refused entry stays in its box, to be corrected. */
const isKeptAsTyped = (name) => problems.has(name) && controls.get(name).inputs.length;

function updateValues(control) {
  for (const [id, value] of control.inputs) {
    const box = byId(keyOf(id));
    if (box === typingIn) continue;
    if (box && !unreleased) box.value = value; // a drag may have written in it
    if (shown.get(keyOf(id)) === value) continue;
    shown.set(keyOf(id), value);
    setProps(id, { value });
  }
  finish(control);
}

/** Menus and sliders are set directly. A slider that steps through a list would speak its place in it. */
function finish(control) {
  if (control.chosen !== null && byId(`${control.name}-menu`)) byId(`${control.name}-menu`).value = control.chosen;
  control.sliders.forEach(([id, value], index) => {
    if (byId(id) && byId(id) !== unreleased) Object.assign(byId(id), { value, ariaValueText: control.inputs[index][1] });
  });
}

async function rebuild(id, list) {
  const section = byId(id);
  const focused = section.contains(document.activeElement) && document.activeElement.id;
  const unfinished = section.contains(typingIn ?? null) ? typingIn.value : null;
  for (const control of list) for (const [input, value] of control.inputs) shown.set(keyOf(input), value);
  setProps(id, { children: structuredClone(list.map((control) => control.component)) });
  const names = list.map(({ name }) => name).join();
  await whenFound(() => [...section.children].map((child) => child.dataset.control).join() === names, section);
  await new Promise(requestAnimationFrame);
  list.forEach(({ name }) => controls.has(name) && finish(controls.get(name)));
  showProblems();
  if (focused && document.activeElement === document.body) byId(focused)?.focus();
  if (unfinished !== null && byId(focused) && byId(focused) !== typingIn) (typingIn = byId(focused)).value = unfinished;
}

/** Notes what became of these edits. Returns the problems that have no control to stand beside. */
export function noteProblems(edits, found) {
  // Another change that went through supersedes an entry that never did.
  if (edits.length && !Object.keys(found).length) problems.clear();
  for (const [name] of edits) problems.delete(name);
  for (const [name, text] of Object.entries(found)) problems.set(name, text);
  showProblems();
  return Object.keys(found).filter((name) => !controls.has(name)).map((name) => found[name]);
}

export const forgetProblems = () => problems.clear();

function showProblems() {
  for (const control of document.querySelectorAll("[data-control]")) {
    const text = problems.get(control.dataset.control) ?? "";
    if (control.lastChild.textContent === text) continue;
    control.lastChild.textContent = text;
    for (const box of control.querySelectorAll("input[type=text]")) box.ariaInvalid = String(Boolean(text));
  }
}

/** Moves a control without telling Dash, which is too slow for every frame. Release puts that right. */
export function mirror(name, values) {
  controls.get(name)?.inputs.forEach(([id], index) => {
    const [box, slider] = [byId(keyOf(id)), byId(controls.get(name).sliders[index]?.[0])];
    if (box) box.value = values[index];
    if (slider && !controls.get(name).stops.length) slider.value = values[index];
  });
}

function slid(slider) {
  const name = slider.closest("[data-control]").dataset.control;
  if (!controls.has(name)) return [];
  const { sliders, stops, inputs } = controls.get(name);
  const values = inputs.map(([id]) => byId(keyOf(id)).value);
  values[sliders.findIndex(([id]) => id === slider.id)] = stops.length ? stops[slider.value] : slider.value;
  mirror(name, values);
  return [[name, values]];
}

on("input", "[data-control] input[type=text]", (box) => (typingIn = box));
on("focusout", "[data-control] input[type=text]", () => (typingIn = undefined));
on("keydown", "[data-control] input[type=text]", (box, { key }) => key === "Enter" && (typingIn = undefined));

// Sliders are gestures. Their events stop here, which spares Dash a render in every frame.
document.addEventListener(
  "input",
  (event) => {
    if (!event.target.matches("[data-control] input[type=range]")) return;
    event.stopPropagation();
    unreleased = event.target;
    for (const [name, values] of slid(unreleased)) {
      if (localSliders[name]) localSliders[name](values.map(Number));
      else preview([[name, values]]);
    }
  },
  { capture: true },
);

function release() {
  if (unreleased?.isConnected) commit(slid(unreleased));
  unreleased = null;
}

// A drag that ends where it began fires no change event.
for (const type of ["change", "pointerup", "pointercancel"]) document.addEventListener(type, release, { capture: true });

on("change", "[data-control] select", (menu) => {
  const name = menu.closest("[data-control]").dataset.control;
  commit([name === "data" && menu.value === "upload" ? fileEdit("", lastScene()) : [name, menu.value]]);
});

function controlsChanged(values, ids) {
  const changed = new Set();
  ids.forEach((id, index) => {
    if (!controls.has(id.setting) || shown.get(keyOf(id)) === values[index]) return;
    shown.set(keyOf(id), values[index]);
    changed.add(id.setting);
  });
  if (changed.size) commit([...changed].map((name) => [name, valuesOf(name)]));
}

window.dash_clientside = Object.assign(window.dash_clientside ?? {}, { lsq: { controlsChanged } });
