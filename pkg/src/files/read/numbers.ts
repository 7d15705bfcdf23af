/**
 * Numbers as spreadsheets format them: `1.234,5` and `1,234.5`.
 *
 * Sheets that separate cells by semicolons usually have decimal commas. Elsewhere `1,5` is as
 * likely a list, so it is a number only if the caller names the decimal mark, and `1,500` only
 * if the file has decimal points too.
 */

import { numberText, spellsNull } from "../cells.js";
import { LoadError, quote } from "../error.js";
import type { Grid } from "./grid.js";

type Mark = "." | ",";

const FORMS: Record<Mark, RegExp> = {
  ",": /^-?(0|[1-9]\d*|[1-9]\d{0,2}([.\s]\d{3})+)(,\d+)?$/,
  ".": /^-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/,
};

/** Whether a cell is a number under one mark or the other. */
export function isFormatted(cell: string): boolean {
  const text = numberText(cell);
  return FORMS["."].test(text) || FORMS[","].test(text);
}

/** Gives a column's function from a cell to a plain number, if the column holds formatted numbers. */
export function numberFormats(grid: Grid, named: Mark | undefined) {
  const pointsOnly = !named && grid.delimiter !== ";";
  if (
    pointsOnly &&
    !grid.rows.some((row) => row.some((cell) => cell.includes(",") && FORMS["."].test(numberText(cell))))
  ) {
    return () => undefined;
  }
  const possible: Mark[] = pointsOnly ? ["."] : [",", "."];
  const columns = grid.header.map((_, position) => {
    const cells = grid.rows.map((row) => numberText(row[position] ?? ""));
    const marks = possible.filter((mark) =>
      cells.every((cell) => cell === "" || spellsNull(cell) || FORMS[mark].test(cell)),
    );
    // A decimal mark that cannot be read as a separator of thousands settles it for the whole file.
    const shows = marks.length === 1 && cells.some((cell) => cell.includes(marks[0] as Mark)) ? marks[0] : undefined;
    const formatted = marks.length > 0 && cells.some((cell) => /[.,\s]/.test(cell));
    return { marks, shows, marked: cells.findIndex((cell) => /[.,]/.test(cell)), formatted };
  });
  const shown = new Set(columns.flatMap(({ shows }) => shows ?? []));
  const usual = named ?? (shown.size === 1 ? [...shown][0] : undefined);

  return (position: number): ((cell: string) => string) | undefined => {
    const { marks, shows, marked, formatted } = columns[position] as (typeof columns)[number];
    const mark = named ?? shows ?? usual;
    if (!mark && marks.length > 1 && marked >= 0) {
      const cell = quote(grid.rows[marked]?.[position] ?? "");
      throw new LoadError(
        `${cell} in column ${quote(grid.header[position] ?? "")} has either decimals or thousands. Set decimal to "," or "."`,
        { place: `line ${grid.lines[marked]}`, option: "decimal" },
      );
    }
    if (!mark || !marks.includes(mark) || !formatted) return undefined;
    const separators = mark === "," ? /[.\s]/g : /,/g;
    return (cell) => cell.replace(separators, "").replace(",", ".");
  };
}
