// The React halves of Markup, Canvases and GraphSlot. lsq_ui/page/components.py describes their properties.

import { byId, setHtml } from "../dom.js";
import { holderOf, slots } from "../plots/graphs.js";
import { receive } from "../session.js";

const { createElement, useLayoutEffect, useState } = window.React;
const { createPortal, flushSync } = window.ReactDOM;

/**
 * React is not told of the content, so that a drag's frames can replace it without a render.
 * @param {{ id: string, className?: string, html?: string }} props
 */
export function Markup({ id, className, html = "" }) {
  useLayoutEffect(() => setHtml(byId(id), html));
  return createElement("div", { id, className });
}

/** @param {{ answer?: import("../reply.js").Answer }} props */
export function Canvases({ answer }) {
  // Once React has finished with the rest of the answer, and before the browser paints any of it.
  useLayoutEffect(() => answer && queueMicrotask(() => receive(answer)), [answer]);
  return null;
}

/**
 * dcc.Graph would fetch Plotly as soon as it was rendered, and delay the first picture.
 * @param {{ name: string, children: import("../dash").Rendered, setProps(props: { revision: number }): void }} props
 */
export function GraphSlot({ name, children, setProps }) {
  const [isWanted, setWanted] = useState(false);
  useLayoutEffect(() => {
    slots.set(name, (revision) => {
      flushSync(() => setWanted(true));
      setProps({ revision });
    });
    return () => slots.delete(name);
  });
  return isWanted && createPortal(children, holderOf(name));
}
