/**
 * A table as CSV that a spreadsheet shows as it is, and that `load` reads back exactly.
 *
 * A column is one attribute in one type. Its title is the bare name wherever the values speak
 * for themselves, and `zip (S)` where they do not.
 */

import Papa from "papaparse";
import { collectionType, guard, inferType, NULL_CELL, spellsNull, TYPED_HEADER } from "../cells.js";
import { itemOf, linesOf, type TableDump, typeOf, type WireValue } from "../contents.js";
import { keyNames, keyTypesOf } from "../definition.js";
import { isFormatted } from "../read/numbers.js";

/** Text that a reader would take for an absent value or a null, or whose end it would cut. */
const UNSPELLABLE = /^\s*$|^\\N$|\r$|\0/;

export function writeCsv(table: TableDump): string {
  const lines = linesOf(table);
  const keys = keyNames(table.definition.KeySchema);
  /** Cells by attribute, then by type. */
  const attributes = new Map<string, Map<string, string[]>>(keys.map((name) => [name, new Map()]));
  lines.forEach((line, row) => {
    for (const [name, value] of Object.entries(itemOf(line))) {
      const [type, cell] = cellOf(value);
      const columns = attributes.get(name) ?? new Map<string, string[]>();
      const cells = columns.get(type) ?? [];
      cells[row] = cell;
      attributes.set(name, columns.set(type, cells));
    }
  });

  const keyTypes = keyTypesOf(table.definition);
  const others = [...attributes.keys()].slice(keys.length).sort();
  const columns = [...keys, ...others].flatMap((name) => {
    const byType = attributes.get(name) as Map<string, string[]>;
    if (byType.size === 0) byType.set(keyTypes.get(name) ?? "S", []);
    foldNulls(byType);
    return [...byType].map(([type, cells]) => {
      const plain =
        byType.size === 1 && name === name.trim() && !TYPED_HEADER.test(name) && readsAs(type, cells.filter(Boolean));
      return { title: guard(plain ? name : `${name} (${type})`), cells };
    });
  });
  const rows = lines.map((_, row) => columns.map(({ cells }) => cells[row] ?? ""));
  // A spreadsheet may split at semicolons or tabs, which would let a formula start a cell.
  const quotes = (cell: string) => /[;\t|]/.test(cell);
  return `${Papa.unparse([columns.map(({ title }) => title), ...rows], { quotes })}\r\n`;
}

function cellOf(value: WireValue): [type: string, cell: string] {
  const type = typeOf(value) as string;
  const inner = value[type];
  if (type === "NULL") return [type, NULL_CELL];
  if (type === "N" || type === "BOOL") return [type, String(inner)];
  if (typeof inner === "string")
    return UNSPELLABLE.test(inner) ? ["JSON", JSON.stringify(value)] : [type, guard(inner)];
  if (type === "L" || type === "M") return [type, JSON.stringify(inner)];
  const members = type === "NS" ? (inner as string[]) : (inner as string[]).map((it) => JSON.stringify(it));
  return [type, `{${members.join(",")}}`];
}

/** `\N` is null in a column of any type, so nulls need no column of their own. */
function foldNulls(byType: Map<string, string[]>): void {
  const [, host] = [...byType].find(([type]) => type !== "NULL") ?? [];
  if (!host) return;
  Object.assign(host, byType.get("NULL"));
  byType.delete("NULL");
}

/** Whether a reader that is told nothing gives every cell this type. */
function readsAs(type: string, cells: string[]): boolean {
  const inferred = inferType(cells);
  if (inferred !== "S") return inferred === type;
  if (cells.length === 0) return type === "S";
  if (cells.some(isFormatted) && cells.every((cell) => isFormatted(cell) || spellsNull(cell))) return false;
  return cells.every((cell) => cell === NULL_CELL || (collectionType(cell) ?? "S") === type);
}
