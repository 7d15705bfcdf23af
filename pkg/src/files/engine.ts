/**
 * The engine's side of loading and exporting.
 *
 * Items are staged a chunk at a time, where they are checked but touch no table. One call then
 * creates the tables and writes every item as a single commit, or does nothing.
 */

import type { Backend } from "../backend/backend.js";
import { encoder } from "../wire/text.js";
import type { TableDump } from "./contents.js";
import { keyTypesOf, readTable, type TableSpec } from "./definition.js";
import { LoadError, locate, quote, quoteAll, within } from "./error.js";
import { firstAttributes, type Source } from "./keys.js";
import type { Target } from "./plan.js";
import type { Tree } from "./tree.js";
import type { LoadOptions } from "./types.js";

/** Small enough that the pieces of its lines are garbage before the collector has to move them. */
const CHUNK_CHARACTERS = 1 << 16;

let loadCount = 0;

/** Why the engine refused. `item` and `earlier` count through the whole load. */
interface Refusal {
  message: string;
  table?: number;
  item?: number;
  earlier?: number;
}

type Outcome<T> = { Ok: T } | { Err: Refusal };

interface Dumped {
  /** The answers of the operations that describe a table. */
  answers: string[];
  items: number;
  lines: string;
}

/** Every table, or the one named, as of one instant. Unmetered. */
export async function dump(
  backend: Backend,
  what: { table?: string | undefined; withItems: boolean },
): Promise<TableDump[]> {
  const tables = await backend.call<Dumped[]>("dump", what);
  return tables.map(({ answers, items, lines }) => {
    const described = Object.assign({}, ...answers.map((answer) => JSON.parse(answer)));
    return { ...readDescription(described), items, lines };
  });
}

/** Reads the merged answers of DescribeTable, DescribeTimeToLive, DescribeContinuousBackups and ListTagsOfResource. */
export function readDescription(answers: Record<string, Tree | undefined>): TableSpec {
  const { Table, TimeToLiveDescription: expiry, ContinuousBackupsDescription: backups, Tags } = answers;
  const recovery = backups?.PointInTimeRecoveryDescription as Tree | undefined;
  const table = {
    ...Table,
    Tags,
    TimeToLiveSpecification: {
      AttributeName: expiry?.AttributeName,
      Enabled: String(expiry?.TimeToLiveStatus).startsWith("ENABL"),
    },
    PointInTimeRecoverySpecification: {
      PointInTimeRecoveryEnabled: recovery?.PointInTimeRecoveryStatus === "ENABLED",
      RecoveryPeriodInDays: recovery?.RecoveryPeriodInDays,
    },
  };
  return readTable(table, "Table");
}

/** The requests that make a table, in order. */
function requestsFor({ definition, timeToLive, pointInTimeRecovery }: TableSpec): [string, object][] {
  const { TableName } = definition;
  const requests: [string, object][] = [["CreateTable", definition]];
  if (timeToLive) requests.push(["UpdateTimeToLive", { TableName, TimeToLiveSpecification: timeToLive }]);
  if (pointInTimeRecovery) {
    requests.push(["UpdateContinuousBackups", { TableName, PointInTimeRecoverySpecification: pointInTimeRecovery }]);
  }
  return requests;
}

/** Writes the targets, and returns the number of distinct items that each got. */
export async function write(
  backend: Backend,
  targets: Target[],
  { onProgress, duplicates }: LoadOptions,
): Promise<number[]> {
  const countOf = (sources: Source[]) => sources.reduce((sum, { rows }) => sum + rows.count, 0);
  const total = countOf(targets.flatMap((target) => target.sources));
  const accept = <T>(outcome: Outcome<T>): T => {
    if ("Err" in outcome) throw explain(outcome.Err, targets);
    return outcome.Ok;
  };

  const load = `${Math.random()}-${loadCount++}`;
  try {
    let done = 0;
    for (const { spec, sources } of targets) {
      for (const source of sources) {
        for (const chunk of chunksOf(source, spec)) {
          accept(
            await backend.call<Outcome<unknown>>("stage", {
              load,
              first: done,
              lines: encoder.encode(chunk.join("\n")),
            }),
          );
          done += chunk.length;
          onProgress?.({ phase: "checking", done, total, fileName: source.options.fileName });
        }
      }
    }
    onProgress?.({ phase: "writing", done: 0, total });
    const tables = targets.map(({ spec, created, sources }) => ({
      name: spec.definition.TableName,
      requests: created ? requestsFor(spec).map(([operation, input]) => [operation, JSON.stringify(input)]) : [],
      items: countOf(sources),
    }));
    const counts = accept(
      await backend.call<Outcome<number[]>>("load", { load, tables, keepLast: duplicates === "last" }),
    );
    onProgress?.({ phase: "writing", done: total, total });
    return counts;
  } catch (error) {
    // The first failure is the one to report.
    await backend.call("unstage", load).catch(() => {});
    throw error;
  }
}

function* chunksOf({ rows, options: { fileName } }: Source, spec: TableSpec): Generator<string[]> {
  const lineAt = within({ fileName }, () => rows.lines(keyTypesOf(spec.definition)));
  let chunk: string[] = [];
  let length = 0;
  for (let row = 0; row < rows.count; row++) {
    try {
      const line = lineAt(row);
      chunk.push(line);
      length += line.length;
    } catch (error) {
      throw locate(error, { fileName, place: rows.place(row) });
    }
    if (length >= CHUNK_CHARACTERS || row === rows.count - 1) {
      yield chunk;
      chunk = [];
      length = 0;
    }
  }
}

function explain({ message, table, item, earlier }: Refusal, targets: Target[]): LoadError {
  const target = table === undefined ? undefined : targets[table];
  if (item === undefined) {
    const about = target ? `table ${quote(target.spec.definition.TableName)}: ` : "";
    return new LoadError(about + message, { fileName: target?.fileName, place: target?.spec.place });
  }
  const { source, ...facts } = find(item, targets);
  if (earlier !== undefined) {
    const other = find(earlier, targets);
    const where = other.fileName === facts.fileName ? other.place : `${other.fileName}, ${other.place}`;
    return new LoadError(
      `this item has the same key as a different one at ${where}. Set duplicates to "last" to keep the later`,
      { ...facts, option: "duplicates" },
    );
  }
  // A key that is missing from the first item on is usually one that is spelled otherwise.
  const attributes = facts.place === source.rows.place(0) && target ? firstAttributes(source) : undefined;
  const lacksKey = target?.spec.definition.KeySchema.some((key) => attributes?.includes(key.AttributeName) === false);
  return new LoadError(lacksKey ? `${message} (the item has ${quoteAll(attributes ?? [])})` : message, facts);
}

function find(item: number, targets: Target[]): { source: Source; fileName: string | undefined; place: string } {
  let row = item;
  for (const source of targets.flatMap((target) => target.sources)) {
    if (row < source.rows.count) return { source, fileName: source.options.fileName, place: source.rows.place(row) };
    row -= source.rows.count;
  }
  throw new RangeError(`the load has no item ${item}`);
}
