// A taxonomy from a sheet whose rows spell out their ancestors: in a column for each level, or in one column of paths.
import { groupBy } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { type ConceptRecord, refusalAt, type Warnings } from "../records.js";
import { cellAt } from "../sheet.js";
import type { ReadingOptions } from "./options.js";
import { addPaths, type PathEntry, pathSplitter } from "./path-tree.js";
import type { SheetColumns } from "./sheet-columns.js";
import { oneLine, type SheetConcepts } from "./sheet-concepts.js";
import { slashSplitter } from "./slash-paths.js";

/** What a row says about the concept at one level. */
interface Step {
  level: number;
  name: string;
  id: string;
  row: Row;
}

/** Gives the steps of each row in turn. As in an outline, blank cells to the left repeat the row above. */
export function levelReader(columns: SheetColumns): (row: Row) => Step[] {
  const roles = [...columns.roles].filter(([, { role }]) => role === "level" || role === "levelId");
  const levels = [...groupBy(roles, ([, { level }]) => level ?? 0)]
    .sort(([a], [b]) => a - b)
    .map(([level, own]) => ({
      level,
      names: own.flatMap(([place, { role }]) => (role === "level" ? place : [])),
      id: own.find(([, { role }]) => role === "levelId")?.[0],
    }));
  const nameOfId = new Map<string, string>();
  let last: (Step | undefined)[] = [];
  return (row) => {
    const steps = levels.map(({ level, names, id: idPlace }) => {
      const id = cellAt(row, idPlace);
      let name = names.map((place) => cellAt(row, place)).find(Boolean);
      // A name may be given only on the first row of its id.
      if (id && name) nameOfId.set(`${level} ${id}`, name);
      else if (id) name = nameOfId.get(`${level} ${id}`) ?? id;
      return name ? { level, name, id, row } : undefined;
    });
    const first = Math.max(0, steps.findIndex(Boolean));
    last = [...last.slice(0, first), ...steps.slice(first)];
    // A short branch may be filled up with copies of its last level.
    const isCopy = (step: Step, above?: Step): boolean =>
      step.id !== "" && step.id === above?.id && step.name === above.name;
    return last.filter((step) => step !== undefined).filter((step, index, all) => !isCopy(step, all[index - 1]));
  };
}

/** The path may be that of the row's concept, or only of its parent. */
function entryOf(row: Row, labels: string[], concepts: SheetConcepts): PathEntry {
  const label = concepts.label(row);
  const path = label && oneLine(label) !== oneLine(labels.at(-1) ?? "") ? [...labels, label] : labels;
  if (path.length === 0) throw refusalAt(row.line, "The row has no label and no path.");
  return { line: row.line, id: concepts.cell(row, "id") || undefined, path };
}

export function readByLevels(rows: Row[], concepts: SheetConcepts, options: ReadingOptions): void {
  const { columns, records } = concepts;
  const read = levelReader(columns);
  const isPlain = [...columns.roles.values()].every(
    ({ role, level, language }) => !level || (role === "level" && !language),
  );
  if (isPlain)
    return addRows(
      rows,
      rows.map((row) =>
        entryOf(
          row,
          read(row).map(({ name }) => name),
          concepts,
        ),
      ),
      concepts,
      options,
    );

  const stepsOfRows = rows.map(read);
  const keyOf = levelKeys(stepsOfRows, records.warnings);
  const ownEntries = rows.map((row, index) =>
    entryOf(
      row,
      stepsOfRows[index].map(({ name }) => name),
      concepts,
    ),
  );
  const rowIds = new Map(ownEntries.map(({ path, id }) => [path.join("\n"), id]));
  // Each step is an entry too, so that it gets its id and its texts.
  const planned = stepsOfRows.flatMap((steps, index) => {
    const own = ownEntries[index];
    const above = steps.map((step, depth) => {
      const path = own.path.slice(0, depth + 1);
      const id =
        (depth === own.path.length - 1 ? own.id : rowIds.get(path.join("\n"))) ?? keyOf(steps.slice(0, depth + 1));
      return { step, entry: { line: own.line, path, id } };
    });
    return [
      ...above,
      { row: rows[index], entry: own.path.length > steps.length ? own : above[steps.length - 1].entry },
    ];
  });
  const added = addPaths(
    records,
    planned.map(({ entry }) => entry),
    options,
  );
  planned.forEach((item, index) => {
    if ("row" in item) concepts.describe(added[index], item.row);
    else describeStep(added[index], item.step, concepts);
  });
  for (const record of new Set(added)) dropUntaggedCopy(record, columns);
}

function addRows(rows: Row[], entries: PathEntry[], concepts: SheetConcepts, options: ReadingOptions): void {
  addPaths(concepts.records, entries, options).forEach((record, index) => concepts.describe(record, rows[index]));
}

function describeStep(record: ConceptRecord, { level, row }: Step, { columns, records }: SheetConcepts): void {
  for (const [place, { role, language, level: own }] of columns.roles) {
    const kind = role === "definition" ? "DEFINITION" : role === "level" && language && "PREFERRED_LABEL";
    if (kind && own === level) records.addText(record, { kind, language, value: cellAt(row, place) }, row.line);
  }
}

/** A path gives its labels no language. Where every level column has one, that label is there twice. */
function dropUntaggedCopy(record: ConceptRecord, columns: SheetColumns): void {
  if (columns.placesOf("level").some((place) => !columns.roles.get(place)?.language)) return;
  const tagged = record.texts.filter(({ kind, language }) => kind === "PREFERRED_LABEL" && language);
  record.texts = record.texts.filter(
    ({ kind, language, value }) =>
      kind !== "PREFERRED_LABEL" || language || !tagged.some((text) => text.value === value),
  );
}

/** The key of the last of some steps. Where each level or branch counts from 1 again, it takes in the ids above it. */
function levelKeys(stepsOfRows: Step[][], warnings: Warnings): (steps: Step[]) => string | undefined {
  const joined = (steps: Step[]): string => steps.map(({ id, name }) => id || name).join(".");
  const seen = new Map<string, { name: string; place: string }>();
  const clash = stepsOfRows
    .flatMap((steps) =>
      steps.filter(({ id, name }, depth) => {
        if (!id) return false;
        const place = joined(steps.slice(0, depth + 1));
        const first = seen.get(id) ?? { name, place };
        seen.set(id, first);
        return first.name !== name && first.place !== place;
      }),
    )
    .at(0);
  if (clash)
    warnings.note(
      clash.row.line,
      `The id ${quoted(clash.id)} stands for different concepts, so each key is the ids of its path, joined by dots.`,
    );
  return (steps) => {
    const { id } = steps[steps.length - 1];
    return id ? (clash ? joined(steps) : id) : undefined;
  };
}

export function readByPaths(rows: Row[], concepts: SheetConcepts, options: ReadingOptions): void {
  const { warnings } = concepts.records;
  const texts = rows.map((row) => concepts.cell(row, "path"));
  if (!options.pathSeparator && readByAddresses(rows, texts, concepts)) return;
  const atSlashes = slashSplitter(texts, options.pathSeparator ?? slashesByLabels(rows, texts, concepts), warnings);
  const split = atSlashes ?? pathSplitter(texts);
  // The label column shows which slashes are inside labels, as that of "AC/DC adapters" is.
  const slashed = new Map(
    atSlashes
      ? rows
          .map((row, index) => [texts[index], concepts.label(row)] as const)
          .filter(([text, label]) => label.includes("/") && text.endsWith(label))
      : [],
  );
  const labelsIn = (text: string): string[] => {
    for (let end = text.length; end > 0 && slashed.size > 0; end = text.lastIndexOf("/", end - 1)) {
      const start = text.slice(0, end).trimEnd();
      const label = slashed.get(start);
      if (label)
        return [
          ...labelsIn(start.slice(0, -label.length).replace(/\s*\/\s*$/, "")),
          label,
          ...split(text.slice(end).replace(/^\/\s*/, "")),
        ];
    }
    return split(text);
  };
  addRows(
    rows,
    rows.map((row, index) => entryOf(row, labelsIn(texts[index]), concepts)),
    concepts,
    options,
  );
}

/** Slashes are surely separators where the labels are what follows them. */
function slashesByLabels(rows: Row[], texts: string[], concepts: SheetConcepts): "/" | undefined {
  if (texts.some((text) => /[>›»]|\s\/\s/.test(text))) return undefined;
  const ending = rows.filter((row, index) => concepts.label(row) && texts[index].endsWith(`/${concepts.label(row)}`));
  return ending.length * 2 >= rows.length ? "/" : undefined;
}

/** Paths of ids or slugs, such as 1/4/9 or /garden/hoses, give each row an address and no labels. False if they are none. */
function readByAddresses(rows: Row[], texts: string[], concepts: SheetConcepts): boolean {
  const { records } = concepts;
  if (texts.some((text) => /[\s>›»]/.test(text))) return false;
  const paths = texts.map((text) => text.split(/[/.,|\\]/).filter(Boolean));
  const addresses = new Map(paths.map((path, index) => [path.join("/"), index]));
  const parentOf = (path: string[]): number | undefined => addresses.get(path.slice(0, -1).join("/"));
  const nested = paths.filter(({ length }) => length > 1);
  const unlabelled = rows.filter((row, index) => !texts[index].endsWith(concepts.label(row)));
  if (addresses.size < rows.length || addresses.has("") || unlabelled.length * 2 <= rows.length) return false;
  if (nested.filter((path) => parentOf(path) !== undefined).length * 2 <= nested.length) return false;

  const added = rows.map((row, index) => records.obtain(concepts.cell(row, "id") || texts[index], row.line));
  rows.forEach((row, index) => {
    concepts.describe(added[index], row);
    const parent = parentOf(paths[index]);
    if (parent !== undefined) records.addParent(added[index], added[parent].key, row.line);
    else if (paths[index].length > 1)
      records.warnings.flaw(row.line, `No row has the path above ${quoted(texts[index])}.`, "It goes at the top.");
  });
  records.warnings.note(
    undefined,
    `Paths such as ${quoted(nested[0].join("/"))} are read as ids, which only place the rows. If they are labels, import with pathSeparator=/.`,
  );
  return true;
}
