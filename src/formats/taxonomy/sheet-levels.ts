// Finds the columns that stand for levels: numbered, as "Level 1 ID" is, or named, as "Segment" and "Family Title" are.
import { groupBy, unique } from "../../common/collections.js";
import type { Row } from "../delimited.js";
import { cellAt, headerKey } from "../sheet.js";
import type { Role } from "./column-roles.js";
import { LANGUAGE_AFTER, localised } from "./header-languages.js";
import type { Hierarchy } from "./options.js";
import { CODE, MOST, share, type SheetCells } from "./sheet-cells.js";
import type { Proposal } from "./sheet-choice.js";
import type { SheetColumns } from "./sheet-columns.js";
import { DEFINITION, DESCRIPTION, HEADERS, ID, LEVEL_NAME, NAME, NUMBER, NUMBERED_LEVEL } from "./sheet-headers.js";

/** The share of a level's values that must have one parent. Some, such as "Other", have several. */
const MOSTLY_NESTED = 0.7;
const SUBCATEGORY = /^(sub)*category$/;
const CHINESE_DIGITS = "一二三四五六七八九";
/** As in 二级, which is "level two". */
const CHINESE_LEVEL_NUMBER = new RegExp(`^[${CHINESE_DIGITS}](?=级)`);
const ONLY_NUMBER = /^\D*(\d{1,3})\D*$/;

/** Each pattern finds the stem before or after the part's word: "familytitle" or "nomdefamille". */
const PARTS = Object.entries({
  id: `(?:${ID}|${NUMBER})`,
  name: `(?:pref|preferred)?(?:${NAME}|term)`,
  definition: DEFINITION,
  description: DESCRIPTION,
}).map(([part, words]) => ({ part, pattern: new RegExp(`^(.+?)${words}$|^${words}(?:de|du|dela)??(.+)$`, "u") }));

/** "Family Title" has the stem "family" and the part "name". "Family" alone has no part. */
interface LevelColumn {
  place: number;
  stem: string;
  number?: number;
  part?: string;
  language?: string;
}

/** The columns of one level. */
interface Level {
  stem: string;
  id?: LevelColumn;
  names: LevelColumn[];
  definitions: LevelColumn[];
}

function parseKey(key: string): Omit<LevelColumn, "place"> {
  const spelled = key.replace(CHINESE_LEVEL_NUMBER, (digit) => String(CHINESE_DIGITS.indexOf(digit) + 1));
  const digits = ONLY_NUMBER.exec(spelled)?.[1];
  const words = digits ? spelled.replace(digits, "") : spelled;
  const number = digits ? Number(digits) : undefined;
  if (NUMBERED_LEVEL.test(words) || LEVEL_NAME.test(words)) return { stem: words, number };
  for (const { part, pattern } of PARTS) {
    const found = pattern.exec(words);
    if (found) return { stem: found.at(1) ?? found[2], number, part };
  }
  return { stem: words, number };
}

const isNumbered = ({ stem, number }: Omit<LevelColumn, "place">): boolean =>
  number !== undefined && NUMBERED_LEVEL.test(stem);

function parseHeader(header: string, place: number): LevelColumn {
  const plain = parseKey(headerKey(header));
  const isLevel = (parsed: typeof plain): boolean => isNumbered(parsed) || LEVEL_NAME.test(parsed.stem);
  const parts = isLevel(plain) ? undefined : localised(header, LANGUAGE_AFTER, (key) => isLevel(parseKey(key)));
  return parts ? { ...parseKey(parts.key), language: parts.language, place } : { ...plain, place };
}

function holdsCodes(rows: Row[], { place }: LevelColumn): boolean {
  const values = rows.map((row) => cellAt(row, place)).filter(Boolean);
  return values.length > 0 && values.every((value) => CODE.test(value));
}

/** A bare "Family" holds ids beside "Family Title", and names beside "Family Code". */
function levelOf(columns: LevelColumn[], rows: Row[]): Level {
  const having = (part: string | undefined): LevelColumn[] => columns.filter((column) => column.part === part);
  const bare = having(undefined);
  const named = having("name");
  const described = having("description");
  const isBareId = bare.length === 1 && (named.length > 0 || (described.length > 0 && holdsCodes(rows, bare[0])));
  const id = having("id").at(0) ?? (isBareId ? bare[0] : undefined);
  const names = [named, id === bare.at(0) ? [] : bare, id ? described : []].find(({ length }) => length > 0) ?? [];
  const definitions = [...having("definition"), ...(names === described ? [] : described)];
  const oneForEachLanguage = (all: LevelColumn[]): LevelColumn[] =>
    all.filter((column) => column === all.find(({ language }) => language === column.language));
  return { stem: columns[0].stem, id, names: oneForEachLanguage(names), definitions: oneForEachLanguage(definitions) };
}

function giveLevels(columns: SheetColumns, levels: Level[]): void {
  for (const [index, { id, names, definitions }] of levels.entries()) {
    const give = (role: Role, { place, language }: LevelColumn): void =>
      columns.give(place, { role, level: index + 1, ...(language && { language }) });
    if (id) give("levelId", id);
    for (const column of names) give("level", column);
    for (const column of definitions) give("definition", column);
  }
}

/**
 * Gives their roles to the columns whose headers name levels. `rows` are some of the data, or none while the header is sought.
 * Levels without numbers are taken only for want of another hierarchy, and beside labels only if their values nest.
 */
export function addLevels(columns: SheetColumns, hierarchy: Hierarchy | undefined, rows: Row[]): void {
  const free = columns.free.map(([place, header]) => parseHeader(header, place));
  const levelsBy = (chosen: LevelColumn[], keyOf: (column: LevelColumn) => unknown): Level[] =>
    [...groupBy(chosen, keyOf).values()].map((group) => levelOf(group, rows)).filter(({ names }) => names.length > 0);
  const inOrder = free.filter(isNumbered).sort((a, b) => (a.number ?? 0) - (b.number ?? 0));
  const numbered = levelsBy(inOrder, ({ number }) => number);
  if (numbered.length > 0) return giveLevels(columns, numbered);

  const candidates = levelsBy(free, ({ stem, number }) => `${stem} ${number}`).filter(
    ({ stem, id }) => LEVEL_NAME.test(stem) || (id && stem),
  );
  const subcategories = candidates
    .filter(({ stem }) => SUBCATEGORY.test(stem))
    .sort((a, b) => a.stem.length - b.stem.length);
  const known = candidates.filter(({ stem }) => LEVEL_NAME.test(stem));
  const labelPlace = columns.placesOf("label").at(0) ?? columns.find(["name", "title"]);
  const hasLabels = (labelPlace ?? columns.find(["description"])) !== undefined;
  const mayHave = (role: keyof typeof HEADERS): boolean =>
    columns.has(role) || columns.find(HEADERS[role]) !== undefined;
  const mayBeNamed = hierarchy ? hierarchy === "levels" : !(["parent", "parentLabel", "path"] as const).some(mayHave);
  const nested = (mayBeNamed ? [candidates, known] : [])
    .map((levels) => levels.length > Math.max(1, subcategories.length) && inNestedOrder(levels, rows, hasLabels))
    .find(Boolean);
  if (nested) {
    const places = nested.map(({ names }) => names[0].place);
    // Columns such as "Group" and "Class" that follow the label are more often attributes of the row.
    const areRead = hierarchy !== undefined || places.some((place) => place < (labelPlace ?? Infinity));
    columns[areRead ? "doubtfulLevels" : "possibleLevels"] = places.map((place) => columns.headers[place]);
    if (areRead) return giveLevels(columns, withoutLoneId(nested));
  }
  if (subcategories.length > 1) giveLevels(columns, withoutLoneId(subcategories));
}

/** Beside "Category" and "Subcategory", a lone "Category ID" is that of the row. */
function withoutLoneId(levels: Level[]): Level[] {
  const ids = levels.filter(({ id }) => id);
  return ids.length === 1 && ids[0].stem === "category" ? levels.map((level) => ({ ...level, id: undefined })) : levels;
}

/** The share of the names at `lower` that stand beside only one name at `upper`. */
function nesting(upper: number, lower: number, rows: Row[]): number {
  const linked = rows.filter((row) => cellAt(row, upper) && cellAt(row, lower));
  const families = [...groupBy(linked, (row) => cellAt(row, lower)).values()];
  return 1 - share(families, (own) => own.some((row) => cellAt(row, upper) !== cellAt(own[0], upper)));
}

/** Whatever their headers, columns of names are levels if each divides the one before it further. */
export function levelProposals(cells: SheetCells, free: number[]): Proposal[] {
  const { sample, breadth } = cells;
  const places = free.filter((place) => cells.likeNames(place) > 0.5).sort(breadth);
  // In an outline, each row has one name, and each level first comes below the one above it.
  const isOutline = sample.every((row) => places.filter((place) => cellAt(row, place)).length === 1);
  const start = (place: number): number => cells.rows.findIndex((row) => cellAt(row, place));
  if (isOutline) places.sort((a, b) => start(a) - start(b));
  const fits = places.slice(1).map((lower, index) => {
    const upper = places[index];
    if (isOutline) return Number(start(lower) > 0 && cellAt(cells.rows[start(lower) - 1], upper) !== "");
    // Names that come in both columns are parents and children.
    const isPair = share(sample, (row) => ![row, undefined].includes(cells.rowWith(lower, cellAt(row, upper)))) > 0.2;
    const hasGaps = sample.some((row) => cellAt(row, lower) && !cellAt(row, upper));
    return isPair || hasGaps || breadth(upper, lower) === 0 ? 0 : nesting(upper, lower, sample);
  });
  if (fits.length === 0) return [];
  const roles = places.flatMap((place, index): Proposal["roles"] => {
    const isId = (other: number): boolean =>
      cells.holdsCodes(other) && breadth(place, other) === 0 && nesting(place, other, sample) === 1;
    const named: Proposal["roles"] = [[place, { role: "level", level: index + 1 }]];
    const id = free.find(isId);
    return id === undefined ? named : [...named, [id, { role: "levelId", level: index + 1 }]];
  });
  const least = Math.min(...fits);
  return [
    { hierarchy: "levels", score: least < MOSTLY_NESTED ? least : MOST + 0.05, says: areLevels(cells, places), roles },
  ];
}

/** Columns of ids or labels that list the rows above each row, from the top down. They may end with the row itself. */
export function lineageProposals(cells: SheetCells, open: number[]): Proposal[] {
  const keys = cells.places.filter((place) => cells.tellsApart(place, MOST));
  return [...keys, undefined].flatMap((key): Proposal | [] => {
    const isStep = (place: number): boolean =>
      key === undefined
        ? cells.holdsCodes(place)
        : cells.holdsCodes(place) === cells.holdsCodes(key) &&
          share(cells.values(place), (text) => !!cells.rowWith(key, text)) >= MOST;
    const places = open.filter((place) => place !== key && isStep(place)).sort(cells.breadth);
    if (places.length < 2 || cells.values(places[0]).length === cells.values(places[places.length - 1]).length)
      return [];
    const lineageOf = (row: Row): string[] =>
      unique([...places, key].map((place) => cellAt(row, place)).filter(Boolean));
    const lineages = new Set(cells.rows.map((row) => lineageOf(row).join()));
    const deep = cells.sample.map(lineageOf).filter(({ length }) => length > (key === undefined ? 1 : 2));
    if (
      lineages.size < MOST * cells.rows.length ||
      share(deep, (steps) => lineages.has(steps.slice(0, -1).join())) < 0.95
    )
      return [];
    const areCodes = cells.holdsCodes(places[0]);
    // Ids that do not lead to one column of labels have their names beside them.
    if (!cells.places.some((place) => cells.likeNames(place) > 0.5 && cells.tellsApart(place, MOST))) return [];
    const roles: Proposal["roles"] = places.map((place, index) => [
      place,
      { role: areCodes ? "levelId" : "level", level: index + 1 },
    ]);
    if (key !== undefined) roles.push([key, { role: areCodes ? "id" : "label" }]);
    return { hierarchy: "levels", score: 1, says: areLevels(cells, places), roles, areCodes };
  });
}

const areLevels = (cells: SheetCells, places: number[]): string =>
  `${places.map((place) => cells.columns.name(place)).join(", ")} are levels, from the top down`;

/** From the top down. Undefined when the values speak against their being levels. */
function inNestedOrder(levels: Level[], rows: Row[], hasLabels: boolean): Level[] | undefined {
  if (rows.length === 0) return levels;
  const areKnown = levels.every(({ stem }) => LEVEL_NAME.test(stem));
  if (hasLabels && levels.some(({ names }) => holdsCodes(rows, names[0]))) return undefined;
  const nests = (order: Level[]): boolean =>
    order
      .slice(1)
      .every((lower, index) => nesting(order[index].names[0].place, lower.names[0].place, rows) >= MOSTLY_NESTED);
  const distinct = ({ names }: Level): number => new Set(rows.map((row) => cellAt(row, names[0].place))).size;
  if (!areKnown) return nests(levels) && distinct(levels[0]) < distinct(levels[levels.length - 1]) ? levels : undefined;
  return [levels, levels.toReversed()].find(nests) ?? (hasLabels ? undefined : levels);
}
