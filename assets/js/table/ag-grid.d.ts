// What the table uses of dash-ag-grid. Only the type checker reads this file.

export type CellParams = { value?: string; node: { rowIndex: number } };
export type RowsParams = {
  startRow: number;
  endRow: number;
  successCallback(rows: object[], count: number): void;
};

export interface Api {
  setGridOption(name: string, value: unknown): void;
  setRowCount(count: number, isFinal: boolean): void;
  refreshCells(): void;
  refreshHeader(): void;
  ensureIndexVisible(row: number): void;
  ensureColumnVisible(id: string): void;
  getFirstDisplayedRowIndex(): number;
  getLastDisplayedRowIndex(): number;
  addEventListener(type: string, listener: () => void): void;
}

declare global {
  interface Window {
    dash_ag_grid: { AgGrid: () => object; getApiAsync(id: string): Promise<Api> };
  }
}
