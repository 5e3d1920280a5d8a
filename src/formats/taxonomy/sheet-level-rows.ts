// A taxonomy from a sheet with columns for each level.
import { groupBy } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import type { ConceptRecord, Warnings } from "../records.js";
import { cellAt } from "../sheet.js";
import { addPaths, type PathEntry } from "./path-tree.js";
import type { SheetColumns } from "./sheet-columns.js";
import type { SheetConcepts } from "./sheet-concepts.js";

/** What a row says about the concept at one level. */
interface Step {
  level: number;
  name: string;
  id: string;
  row: Row;
}

/** Gives the steps of each row in turn. As in an outline, blank cells to the left repeat the row above. */
export function levelReader(
  columns: SheetColumns,
  labelOfId?: ReadonlyMap<string | undefined, string>,
): (row: Row) => Step[] {
  const roles = [...columns.roles].filter(([, { role }]) => role === "level" || role === "levelId");
  const levels = [...groupBy(roles, ([, { level }]) => level ?? 0)]
    .sort(([a], [b]) => a - b)
    .map(([level, own]) => ({
      level,
      names: own.flatMap(([place, { role }]) => (role === "level" ? place : [])),
      id: own.find(([, { role }]) => role === "levelId")?.[0],
    }));
  const nameOfId = new Map<string, string>();
  let currentSteps: (Step | undefined)[] = [];
  return (row) => {
    const steps = levels.map(({ level, names, id: idPlace }) => {
      const id = cellAt(row, idPlace);
      let name = names.map((place) => cellAt(row, place)).find(Boolean);
      // A name may be given only on the first row of its id.
      if (id && name) nameOfId.set(`${level} ${id}`, name);
      else if (id) name = nameOfId.get(`${level} ${id}`) ?? labelOfId?.get(id) ?? id;
      return name ? { level, name, id, row } : undefined;
    });
    const first = Math.max(0, steps.findIndex(Boolean));
    currentSteps = [...currentSteps.slice(0, first), ...steps.slice(first)];
    // A short branch may be filled up with copies of its last level.
    const isCopy = (step: Step, above?: Step): boolean =>
      step.id !== "" && step.id === above?.id && step.name === above.name;
    return currentSteps
      .filter((step) => step !== undefined)
      .filter((step, index, all) => !isCopy(step, all[index - 1]));
  };
}

export function readByLevels(concepts: SheetConcepts): void {
  const { rows, columns, records, options } = concepts;
  // Levels that have only ids get their names from the rows of those ids.
  const idPlaces = [...columns.placesOf("levelId"), ...columns.placesOf("id")];
  const ownId = (row: Row): string | undefined => idPlaces.map((place) => cellAt(row, place)).findLast(Boolean);
  const labelled = columns.has("level") ? [] : rows.filter((row) => concepts.label(row));
  const stepsOfRows = rows.map(levelReader(columns, new Map(labelled.map((row) => [ownId(row), concepts.label(row)]))));
  const namesOf = (steps: Step[]): string[] => steps.map(({ name }) => name);
  const entries = rows.map((row, index) => concepts.entry(row, namesOf(stepsOfRows[index])));
  const hasOnlyNames = [...columns.roles.values()].every(
    ({ role, level, language }) => !level || (role === "level" && !language),
  );
  if (hasOnlyNames) return concepts.addAtPaths(entries);

  // Each step gets an entry too, for its id and its texts. An id column wins over the id of a level.
  const keyOf = levelKeys(stepsOfRows, records.warnings);
  const rowIds = new Map(entries.map(({ path, id }) => [path.join("\n"), id]));
  const planned: (PathEntry & { step?: Step; row?: Row })[] = [];
  for (const [index, { line, id, path: whole }] of entries.entries()) {
    const steps = stepsOfRows[index];
    for (let depth = 1; depth <= whole.length; depth++) {
      const path = whole.slice(0, depth);
      const step = steps.at(depth - 1);
      const isLast = depth === whole.length;
      const key = (isLast ? id : rowIds.get(path.join("\n"))) ?? (step && keyOf(steps.slice(0, depth)));
      planned.push({ line, path, id: key, step, row: isLast ? rows[index] : undefined });
    }
  }
  const added = addPaths(records, planned, options);
  for (const [index, { step, row }] of planned.entries()) {
    if (step) describeStep(added[index], step, concepts);
    if (row) concepts.describe(added[index], row);
  }
  const areAllTagged = columns.placesOf("level").every((place) => columns.roles.get(place)?.language);
  if (areAllTagged) new Set(added).forEach(dropUntaggedCopy);
}

function describeStep(record: ConceptRecord, { level, row }: Step, { columns, records }: SheetConcepts): void {
  for (const [place, { role, language, level: own }] of columns.roles) {
    const kind = role === "definition" ? "DEFINITION" : role === "level" && language && "PREFERRED_LABEL";
    if (kind && own === level) records.addText(record, { kind, language, value: cellAt(row, place) }, row.line);
  }
}

/** A path gives its labels no language. Where every level column has one, that label is there twice. */
function dropUntaggedCopy(record: ConceptRecord): void {
  const tagged = record.texts.filter(({ kind, language }) => kind === "PREFERRED_LABEL" && language);
  record.texts = record.texts.filter(
    ({ kind, language, value }) =>
      kind !== "PREFERRED_LABEL" || language || !tagged.some((text) => text.value === value),
  );
}

/** The key of the last of some steps. Where each level or branch counts from 1 again, it takes in the ids above it. */
function levelKeys(stepsOfRows: Step[][], warnings: Warnings): (steps: Step[]) => string | undefined {
  const clash = firstClash(stepsOfRows);
  if (clash)
    warnings.note(
      clash.row.line,
      `The id ${quoted(clash.id)} stands for different concepts, so each key is the ids of its path, joined by dots.`,
    );
  return (steps) => {
    const { id } = steps[steps.length - 1];
    if (!id) return undefined;
    return clash ? joinedIds(steps) : id;
  };
}

function joinedIds(steps: Step[]): string {
  return steps.map(({ id, name }) => id || name).join(".");
}

/** The first step whose id has come before with another name, on another path. */
function firstClash(stepsOfRows: Step[][]): Step | undefined {
  const firstUses = new Map<string, { name: string; path: string }>();
  for (const steps of stepsOfRows) {
    for (const [depth, step] of steps.entries()) {
      if (!step.id) continue;
      const path = joinedIds(steps.slice(0, depth + 1));
      const first = firstUses.get(step.id);
      if (!first) firstUses.set(step.id, { name: step.name, path });
      else if (first.name !== step.name && first.path !== path) return step;
    }
  }
  return undefined;
}
