// What the server describes, once `unpack` has made its arrays, and what the scripts hand each other.
// Only the type checker reads this file.

export type Numbers = number[] | Float64Array | Float32Array | Uint32Array | Uint8Array;
export type Range = [low: number, high: number];
export type Ranges = { x: Range; y: Range };

/** One or two coordinates on the surface. */
export type Point = number[];

/** A setting or an action, and its value. */
export type Edit = [name: string, value: string | number | (string | number)[]];

// Figures: lsq_ui/views/figures/description.py

export type MarkerSymbol =
  | "circle"
  | "square"
  | "diamond"
  | "cross"
  | "x"
  | "triangle-up"
  | "triangle-down"
  | "triangle-left"
  | "triangle-right";

export interface Look {
  /** A named trace appears in the key. */
  name?: string;
  symbol?: MarkerSymbol;
  dash?: "dot" | "dash" | "longdash" | "dashdot";
  width?: number;
  size?: number;
  opacity?: number;
  halo?: boolean;
  hollow?: boolean;
  /** A line made of error bars along this axis, with caps of this many pixels. */
  bars?: "x" | "y";
  cap?: number;
  /** A line that answers to the pointer, as markers do. */
  hover?: boolean;
  /** A line whose key shows its symbol too. */
  keyed_symbol?: boolean;
  /** Dark, except where a guess has been. */
  veiled?: boolean;
}

/** NaN breaks a line or an area. */
export interface PointsTrace extends Look {
  kind: "line" | "markers" | "area";
  /** Names a colour in the stylesheet. */
  role: string;
  x: Numbers;
  y: Numbers;
  /** Each marker's row in the user's table. */
  table_rows?: Numbers | null;
}

export interface RasterTrace extends Look {
  kind: "raster";
  role: string;
  /** Row by row, going up. 0 is blank. */
  shades: Uint8Array;
  columns: number;
  rows: number;
  /** The centres of the first and last cells. */
  across: Range;
  up: Range;
}

export type Trace = PointsTrace | RasterTrace;

export interface Axis {
  title: string;
  range: Range;
  /** "log" and "powers" are for log₁₀ of a value, "counts" for log₁₀ of 1 + a count, "names" for categories. */
  ticks: "plain" | "whole" | "log" | "powers" | "counts" | "names";
  /** Of the categories, which stand at 0, 1, 2, … */
  names?: string[];
  /** Where a log axis puts points that have no logarithm, and the break above which its scale holds. */
  shelf?: { place: number; edge: number; label: string } | null;
}

export interface Colorbar {
  title: string;
  /** A place runs from 0 at the bottom to 1. */
  ticks: [place: number, label: string][];
}

export type NormalPrior = [mean: number, sd: number];

export interface Figure {
  id: string;
  title: string;
  alt: string;
  x: Axis;
  y: Axis;
  traces: Trace[];
  colorbar: Colorbar | null;
  square: boolean;
  gesture: string;
  extras: {
    /** The surface is shown in three dimensions. */
    solid?: boolean;
    /** The grid's axis that a cloud profile runs along, and the height at which it draws the floor. */
    axis?: number;
    base?: number;
    /** It shares its x axis with another plot, and is saved in one picture with it. */
    stack?: "above" | "below";
    /** Lines of the key that stand for no trace, such as the equation. */
    notes?: string[];
    /** By axis, where null is flat. If all are flat, these are the priors that a drag would begin with. */
    prior?: { axes: (NormalPrior | null)[]; is_flat: boolean };
  };
}

// Prepared data: lsq_ui/views/figures/prepared.py

/** In postfix. "par" and "x" give a parameter's or a column's place. */
export type Program = ([kind: "num" | "par" | "x", value: number] | [kind: "op", name: string])[];

export interface PreparedData {
  /** Of the grid's axes. */
  names: string[];
  /** What the surface's height is called. */
  height: string;
  /** The one or two axes that are shown. */
  axes: Float64Array[];
  /** The height that rises are measured from. */
  floor: number;
  /** The lowest cell. */
  best: number;
  is_thinned: boolean;
  /** The model, of its working parameters. */
  program: Program;
  /** Where to draw the model's curve, if it has one x. */
  along: Float64Array | null;
  /** Null where the data plot's own markers hold the one x. */
  predictors: Float64Array[] | null;

  /** Heights come from a bowl's factor, where the rise is ‖bowl·(point − centre)‖²… */
  bowl?: number[][];
  /** …or else from each cell's rise above the lowest cell's. */
  rises?: Float32Array;
  lowest?: number;
  /** One row's cost, of its weighted residual as column 0. With it, heights between cells are known. */
  cost?: Program | null;
  root_weights?: Float64Array | null;

  /** Parameters are `anchor + follow·(point − centre)`… */
  plane?: { anchor: number[]; follow: number[][] };
  centre?: Point;
  /** …or else `anchor` plus each cell's offsets. */
  table?: { anchor: number[]; offsets: Float32Array };
  /** Each cell's value on the axes that are not shown. */
  further?: Float64Array[];
}

// Replays: lsq_ui/views/steps/

/** An optimizer's history, at those iterations that were sent. */
export interface Run {
  method: string;
  label: string;
  look: Look;
  iterations: Float64Array;
  /** Its place in the surface's plot. */
  x: Float64Array;
  y: Float64Array;
  ssq: Float64Array;
  /** Its place in the convergence plot. */
  gaps: Float64Array;
  /** All the working parameters, iteration by iteration. */
  working: Float64Array;
  /** The corners of each iteration's simplex or bracket. */
  shapes?: { corners: number; x: Float64Array; y: Float64Array };
}

/** The server's account of the Guess step. A height is null where the model is undefined. */
export interface Guess {
  tried: Point[];
  ssq: number | null;
  lowest: number | null;
  /** The height that fills a score's bar. */
  full_bar: number;
  residuals: "squares" | "sticks" | "no";
  /** Whether the model is a line, with handles to drag. */
  handles: boolean;
  /** What a press does to the data points. Null outside that mode. */
  tool: "move" | "add" | "remove" | null;
  /** The row that a new point will have. Null where points cannot be edited. */
  next_row: number | null;
  /** The sliders' steps. */
  steps: number[];
  /** The readout's text around the guess's numbers. */
  wording: string[];
  /** How many digits those numbers get, if not the usual four. */
  digits?: number;
}

/** The posterior once some of the rows have arrived. */
export interface Arrival {
  rows: number;
  /** How many of the data plot's markers those rows are. */
  points: number;
  text: string;
  fan: Trace[];
  surface: Trace[];
}

/** A Metropolis walker's start, and then each of its proposals. */
export interface Walk {
  /** Their places in the surface's plot. */
  x: Float64Array;
  y: Float64Array;
  accepted: Uint8Array;
  chances: Float32Array;
  /** With all the working parameters, proposal by proposal. */
  curves: { program: Program; along: Float64Array; working: Float64Array } | null;
}

/** The `replay` of a reply. */
export interface ReplayData {
  prepared?: PreparedData;
  guess?: Guess;
  player?: "grid" | "runs";
  runs?: Run[];
  arrivals?: Arrival[];
  walk?: Walk;
}

/** What the player plays. A moment is a cell or an iteration, and may fall between two. */
export interface Replay {
  last: number;
  seconds: number;
  /** Between a moment and the scrubber's share, from 0 to 1. */
  at(share: number): number;
  share(moment: number): number;
  describe(moment: number): string;
  decorate(plot: DrawnPlot, traces: Trace[], moment: number): Trace[];
}

// Plots and gestures

export interface Ticks {
  values: number[];
  labels: string[];
  minor?: number[];
  /** The labels are written upwards. */
  isTurned?: boolean;
}

/** What a plot takes from the one that shares its x axis. */
export interface Stacking {
  leastLeft?: number;
  /** The other plot labels the axis. */
  isAbove?: boolean;
}

/** A figure, as far as it is zoomed. */
export interface Framed {
  figure: Figure;
  readonly ranges: Ranges;
}

/** Lengths are in CSS pixels. `left`, `top`, `wide` and `tall` give the area inside the axes. */
export interface Geometry {
  width: number;
  height: number;
  left: number;
  /** The margin that it would have if it stood alone. */
  ownLeft: number;
  top: number;
  wide: number;
  tall: number;
  ranges: Ranges;
  xTicks: Ticks;
  yTicks: Ticks;
  xLabelHeight: number;
  yLabelWidth: number;
  xTitle: string;
  /** Line by line. */
  yTitle: string[];
  /** Outwards, to stand in line with that of the plot that shares its x axis. */
  yTitleShift: number;
  px(x: number): number;
  py(y: number): number;
  xAt(px: number): number;
  yAt(py: number): number;
  xPerPixel: number;
  yPerPixel: number;
  /** It is drawn finer than a pixel, and need not be quick. */
  isForPaper?: boolean;
}

/** What a gesture or the player makes of a figure's traces. */
export type Decoration = (traces: Trace[], geometry: Geometry) => Trace[];

/** What gestures and replays need of a plot. */
export interface DrawnPlot {
  figure: Figure;
  geometry: Geometry;
  readonly ranges: Ranges;
  readonly gesture: Gesture;
  readonly isFilling: boolean;
  stage: HTMLElement;
  decorate: Decoration | null;
  draw(moving?: boolean): void;
}

/** Where the pointer is, in pixels and in the plot's own coordinates. */
export interface Pointer {
  px: number;
  py: number;
  x: number;
  y: number;
  isInside: boolean;
  /** How many pixels it may miss by. */
  reach: number;
  isTouch: boolean;
}

export interface Drag {
  move?(at: Pointer): void;
  release(at: Pointer): void;
  /** In place of `release`, when the browser has taken the pointer away. */
  cancel?(): void;
}

/** The pixels across and up that an arrow key stands for. */
export type Arrow = number[];

export interface Gesture {
  /** A drag is the gesture's own, and not Plotly's box zoom. */
  drags?: boolean;
  /** Tells a screen reader about the keys. */
  hint?: string;
  /** The figure's traces, with the gesture's own handles. */
  traces?(figure: Figure, geometry: Geometry): Trace[];
  /** Whether a handle is within reach. A finger drags only those; elsewhere a tap is a press and a release. */
  grabs?(plot: DrawnPlot, at: Pointer): boolean;
  press?(plot: DrawnPlot, at: Pointer): Drag | null;
  hover?(plot: DrawnPlot, at: Pointer): void;
  leave?(): void;
  /** Returns whether the key was used. */
  key?(plot: DrawnPlot, key: string, arrow: Arrow | undefined): boolean;
  box?(plot: DrawnPlot, box: Ranges): void;
}
