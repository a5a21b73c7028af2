// What the scripts use of the globals that Dash and Plotly define. Only the type checker reads this file.

export type Props = Record<string, unknown>;
export type Rendered = object | string | false | null | undefined | Rendered[];
export type PlotlyFigure = { data: Props[]; layout: Props };

export interface PlotlyElement extends HTMLElement {
  layout?: { meta?: unknown };
  on(event: "plotly_relayout", handle: (change: Record<string, number>) => void): void;
}

export interface Plotly {
  Fx: { unhover(graph: PlotlyElement): void };
  toImage(figure: PlotlyFigure, options: Props): Promise<string>;
}

export interface RendererHooks {
  callback_resolved(callback: { output: string }, result: { error?: { status?: number } }): void;
}

declare global {
  interface Window {
    Plotly: Plotly;
    DashRenderer: new (hooks: RendererHooks) => unknown;
    dash_clientside: { set_props(id: string, props: Props): void };
    React: {
      createElement(tag: string | (() => object), props: Props | null, ...children: Rendered[]): object;
      useState<T>(first: T): [T, (next: T) => void];
      useRef<T>(first: T): { current: T };
      useLayoutEffect(effect: () => void, dependencies?: unknown[]): void;
      useSyncExternalStore<T>(subscribe: (changed: () => void) => () => void, read: () => T): T;
    };
    ReactDOM: {
      createPortal(children: Rendered, container: Element): object;
      createRoot(container: Element): { render(content: Rendered): void };
      flushSync(update: () => void): void;
    };
  }
}
