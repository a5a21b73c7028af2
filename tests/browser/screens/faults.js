// What a reader would find cut, hidden or cramped. This runs before the page's own scripts.

(() => {
  const SLACK = 1.5; // pixels
  const MENU_ARROW = 16; // pixels
  const LONG_TABLE = 8; // rows, past which a table may scroll
  const LEAST_PLOT = { wide: 4.5, tall: 2.5 }; // ems, inside the axes
  const FRAMES = "button, th, td, .area, .plot, .control, #result, header, footer";
  // Lists and documents of any length. They may scroll down, if they show that they do.
  const COLUMNS = "html:not(.presenting) aside, #side-panel, [data-step=fit] #side-area";
  const SPREADSHEET = ".ag-root-wrapper"; // scrolls both ways, as any does

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const nameOf = (element) => {
    const named = element.closest("[id], [data-control]");
    return named.dataset.control ?? named.id;
  };
  const spills = (inner, outer) => ({
    across: inner.left < outer.left - SLACK || inner.right > outer.right + SLACK,
    down: inner.top < outer.top - SLACK || inner.bottom > outer.bottom + SLACK,
  });
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;

  /** By canvas, the labels written since it was last wiped. */
  const written = new WeakMap();
  const pens = CanvasRenderingContext2D.prototype;
  const { fillRect, fillText } = pens;
  pens.fillRect = function (x, y, ...size) {
    if (x === 0 && y === 0) written.delete(this.canvas);
    fillRect.call(this, x, y, ...size);
  };
  pens.fillText = function (text, x, y) {
    const ink = this.measureText(text);
    const [from, to] = [
      { x: x - ink.actualBoundingBoxLeft, y: y - ink.actualBoundingBoxAscent },
      { x: x + ink.actualBoundingBoxRight, y: y + ink.actualBoundingBoxDescent },
    ].map((corner) => this.getTransform().transformPoint(corner));
    const box = new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y);
    if (text) written.set(this.canvas, [...(written.get(this.canvas) ?? []), { text, box }]);
    fillText.call(this, text, x, y);
  };

  function* pageFaults(isProjector) {
    const { scrollWidth, scrollHeight } = document.documentElement;
    if (scrollWidth > innerWidth) yield "the page scrolls sideways";
    if (isProjector && scrollHeight > innerHeight) yield "the page scrolls down";
  }

  function mayScroll(element) {
    const isLong = element.matches(COLUMNS) || all("tr", element).filter(isShown).length > LONG_TABLE;
    return isLong && getComputedStyle(element).backgroundAttachment.includes("local");
  }

  /** A line's own box, without the room above and below that some fonts ask for. */
  function inkOf(node) {
    const range = document.createRange();
    range.selectNodeContents(node);
    const { x, y, width, height } = range.getBoundingClientRect();
    const spare = 0.25 * parseFloat(getComputedStyle(node.parentElement).fontSize);
    return new DOMRect(x, y + spare, width, height - 2 * spare);
  }

  /** The boxes that an element must stay in, innermost first. `known` keeps them for one look at the page. */
  function framesAround(element, known) {
    if (element.id === "page") return [];
    if (!known.has(element)) {
      const { overflowX, overflowY, position } = getComputedStyle(element);
      const outer = position === "fixed" ? [] : framesAround(element.parentElement, known);
      const isFrame = overflowX !== "visible" || element.matches(FRAMES);
      const own = isFrame && {
        name: nameOf(element),
        box: element.getBoundingClientRect(),
        scrolls: overflowY === "auto" && mayScroll(element),
      };
      known.set(element, own ? [own, ...outer] : outer);
    }
    return known.get(element);
  }

  function* faultsOfText(node, known) {
    let box = inkOf(node);
    const text = node.data.trim().slice(0, 30);
    for (const frame of framesAround(node.parentElement, known)) {
      const { across, down } = spills(box, frame.box);
      if (across) yield `${frame.name} is too narrow for “${text}”`;
      if (down && !frame.scrolls) yield `${frame.name} hides a row: “${text}”`;
      if (across || down) box = frame.box;
    }
  }

  function* textFaults() {
    const walker = document.createTreeWalker(
      document.getElementById("page"),
      NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
      (node) => {
        if (node instanceof Text) {
          const isRead = node.data.trim() && !node.parentElement.matches("details:not([open])");
          return isRead ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_REJECT;
        }
        const { display, clipPath } = getComputedStyle(node);
        const isLeftOut = display === "none" || clipPath !== "none" || node.matches(`.stage, select, ${SPREADSHEET}`);
        return isLeftOut ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
      },
    );
    const known = new Map();
    while (walker.nextNode())
      if (isShown(walker.currentNode.parentElement)) yield* faultsOfText(walker.currentNode, known);
  }

  const ruler = new OffscreenCanvas(1, 1).getContext("2d");

  function* entryFaults() {
    for (const entry of all("#page :is(input[type=text], input:not([type]), select)").filter(isShown)) {
      const style = getComputedStyle(entry);
      const isMenu = entry.matches("select");
      const text = isMenu ? (entry.selectedOptions[0]?.text ?? "") : entry.value;
      const [fontSize, left, right] = [style.fontSize, style.paddingLeft, style.paddingRight].map(parseFloat);
      const room = entry.clientWidth - left - right - (isMenu && style.appearance !== "none" ? MENU_ARROW : 0);
      const lines = isMenu ? Math.max(Math.floor(entry.clientHeight / (1.15 * fontSize)), 1) : 1;
      ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
      if (ruler.measureText(text).width > lines * room + SLACK) yield `${nameOf(entry)} cuts its value “${text}”`;
      const frame = entry.closest(`${FRAMES}, aside`).getBoundingClientRect();
      if (spills(entry.getBoundingClientRect(), frame).across) yield `${nameOf(entry)} is too narrow for a box`;
    }
  }

  function* labelFaults(name, labels, frame) {
    for (const [place, { text, box }] of labels.entries()) {
      const { across, down } = spills(box, frame);
      if (across || down || text.includes("…")) yield `${name} cuts the label “${text}”`;
      const other = labels.slice(0, place).find((earlier) => overlap(box, earlier.box));
      if (other) yield `${name} writes labels over each other: “${text}”, “${other.text}”`;
    }
  }

  function* plotFaults(plots) {
    for (const [name, { element, canvas, stage, geometry, figure }] of plots) {
      if (!isShown(element)) continue;
      const em = parseFloat(getComputedStyle(element).getPropertyValue("--plot-type"));
      for (const [side, least] of Object.entries(LEAST_PLOT))
        if (geometry[side] < least * em) yield `${name} is not ${side} enough: “${geometry[side]} px”`;
      const { across, down } = spills(element.getBoundingClientRect(), element.parentElement.getBoundingClientRect());
      if (across || down) yield `${name} is out of view`;
      if (!figure.extras.solid) yield* labelFaults(name, written.get(canvas) ?? [], new DOMRect(0, 0, canvas.width, canvas.height));
      if (!element.matches(".settled")) continue;
      for (const label of all("svg text", stage).filter((each) => each.textContent)) {
        const { x, y, width, height } = label.getBoundingClientRect();
        const spare = 0.25 * em;
        const box = new DOMRect(x + spare, y + spare, width - 2 * spare, height - 2 * spare);
        yield* labelFaults(`Plotly's ${name}`, [{ text: label.textContent, box }], stage.getBoundingClientRect());
      }
    }
  }

  /** One sentence for each kind of fault in each place. */
  window.screenFaults = (plots, isProjector) => {
    const found = [...pageFaults(isProjector), ...textFaults(), ...entryFaults(), ...plotFaults(plots)];
    return [...new Map(found.map((fault) => [fault.split("“")[0], fault])).values()];
  };
})();
