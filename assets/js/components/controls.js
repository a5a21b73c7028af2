// The React halves of Boxes and Menu. lsq_ui/page/components.py describes their properties.

import { aheadOfServer, slide, watchControls } from "../controls.js";
import { fileEdit, lastScene } from "../keyring.js";
import { commit, note } from "../session.js";
import { refusals } from "./refusals.js";

const { createElement, useLayoutEffect, useState, useSyncExternalStore } = window.React;

/** @typedef {import("../dash").Rendered} Rendered */
/** @typedef {{ target: { value: string } }} Change */
/** @typedef {{ index: number, text: string } | null} Draft what is being typed */

/**
 * @typedef {object} ControlProps
 * @property {string} name
 * @property {string} className
 * @property {string} problem
 * @property {string[]} [value]
 * @property {(props: { value: string[] }) => void} setProps
 */

/**
 * @typedef {object} BoxesProps
 * @property {string[]} labels
 * @property {{ id: string, min: number, max: number, step: number }[]} sliders
 * @property {(number | string)[]} stops
 * @property {string[]} shown
 * @property {string[] | null} refused
 * @property {Rendered} children
 */

/** @param {string} name */
const useAheadOfServer = (name) => useSyncExternalStore(watchControls, () => aheadOfServer(name));

/**
 * @param {ControlProps} control
 * @param {string[]} texts
 */
function enter({ name, value, setProps }, texts) {
  // Dash fires nothing for a value that a component has had before, though that edit may have been undone.
  if (JSON.stringify(value) === JSON.stringify(texts)) return commit([[name, texts]]);
  note([[name, texts]]);
  setProps({ value: texts });
}

/**
 * @param {ControlProps} control
 * @param {Rendered[]} rows
 */
function framed({ name, className, problem }, ...rows) {
  const message = createElement("p", { className: "problem", role: "alert" }, problem);
  return createElement("div", { className, "data-control": name }, ...rows, message);
}

/**
 * @param {(number | string)[]} stops numbers, and perhaps a word
 * @param {string} text
 */
function nearestStop(stops, text) {
  if (stops.includes(text)) return stops.indexOf(text);
  const distances = stops.map((stop) =>
    typeof stop === "number" ? Math.abs(stop - Number(text)) : Infinity,
  );
  return distances.indexOf(Math.min(...distances));
}

/** @param {ControlProps & BoxesProps} control */
function useRefusal({ name, refused, problem, shown }) {
  useLayoutEffect(
    () => void (refused && refusals.set(name, { texts: refused, problem })),
    [refused, problem],
  );
  const kept = useSyncExternalStore(watchControls, () => refusals.get(name));
  if (refused) return { texts: refused, problem };
  return kept?.texts.length === shown.length ? kept : undefined;
}

/** @param {ControlProps & BoxesProps} control */
export function Boxes(control) {
  const { name, labels, sliders, stops, shown, children } = control;
  const { texts: refused, problem = control.problem } = useRefusal(control) ?? {};
  const [draft, setDraft] = useState(/** @type {Draft} */ (null));
  const ahead = useAheadOfServer(name);
  const texts = ahead?.length === shown.length ? ahead : (refused ?? shown);
  const ends = shown.length === labels.length ? [""] : [", from", ", to"];
  const canSlideTo = (/** @type {string} */ text) =>
    Number.isFinite(Number(text || NaN)) || stops.includes(text);
  const numbers = texts.map((text, index) => (canSlideTo(text) ? text : shown[index]));

  function enterDraft() {
    setDraft(null);
    if (draft && draft.text !== texts[draft.index]) enter(control, texts.with(draft.index, draft.text));
  }

  /**
   * @param {string} label
   * @param {number} index
   */
  function box(label, index) {
    const input = createElement("input", {
      type: "text",
      value: draft?.index === index ? draft.text : texts[index],
      autoComplete: "off",
      spellCheck: false,
      "aria-invalid": Boolean(problem),
      onChange: (/** @type {Change} */ { target }) => setDraft({ index, text: target.value }),
      onKeyDown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && enterDraft(),
      onBlur: enterDraft,
    });
    return createElement(
      "label",
      // The settled value's length, so that a slider keeps its size while it is dragged.
      { className: "box", style: { "--letters": shown[index]?.length } },
      createElement("span", { className: "unseen" }, label),
      input,
    );
  }

  /** @param {number} row */
  function slider(row) {
    /** @param {Change} change */
    function onChange({ target }) {
      const slid = numbers.with(row, stops.length ? String(stops[Number(target.value)]) : target.value);
      slide(name, slid, () => enter(control, slid));
    }
    const value = stops.length ? nearestStop(stops, numbers[row]) : numbers[row];
    return createElement("input", {
      type: "range",
      ...sliders[row],
      value,
      "aria-valuetext": numbers[row],
      onChange,
    });
  }

  const rows = labels.map((label, row) => {
    const naming = { className: "label", title: label, htmlFor: sliders[row]?.id };
    const boxes = ends.map((end, place) => box(label + end, row * ends.length + place));
    const title = createElement(sliders[row] ? "label" : "span", naming, label);
    return createElement("div", { className: "row" }, title, sliders[row] && slider(row), ...boxes, children);
  });
  return framed({ ...control, problem }, ...rows);
}

/** @param {ControlProps & { label: string, options: [string, string][], shown: string }} control */
export function Menu(control) {
  const { name, label, options, shown } = control;
  const id = `${name}-menu`;
  const value = useAheadOfServer(name)?.[0] ?? shown;

  /** @param {Change} change */
  function onChange({ target }) {
    const isOwnFile = name === "data" && target.value === "upload";
    enter(control, isOwnFile ? fileEdit("", lastScene())[1] : [target.value]);
  }

  const choices = options.map(([value, text]) => createElement("option", { value }, text));
  const title = createElement("label", { htmlFor: id, className: "label" }, label);
  const select = createElement("select", { id, value, onChange }, ...choices);
  return framed(control, createElement("div", { className: "row" }, title, select));
}
