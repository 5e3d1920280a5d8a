// Which column of a taxonomy's sheet holds what, by its header.
import { quoted } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { headerKey, type SheetLayout } from "../sheet.js";
import { optionName, setting } from "../wording.js";
import { type ColumnRole, KIND_OF_ROLE, parseRole, type Role, spelledOutRole, spellRole } from "./column-roles.js";
import { bareLanguage, LANGUAGE_AFTER, LANGUAGE_BEFORE, localised } from "./header-languages.js";
import type { ReadingOptions } from "./options.js";
import {
  BARE_DESCRIPTION,
  CHILD,
  DESCRIPTION,
  DESCRIPTIONS,
  FOREIGN_LABEL,
  HEADERS,
  LAST_RESORT_LABELS,
  NUMBER,
  TEXT_ROLE_OF_HEADER,
} from "./sheet-headers.js";
import { addLevels } from "./sheet-levels.js";

/** No header is longer, and data is matched against the same patterns while the header is sought. */
const MAX_HEADER_LENGTH = 200;
const MAX_COLUMNS = 2000;
const PROPERTY_ROLES: Role[] = ["attribute", "relation", "slug", "position"];
const IS_DESCRIPTION = new RegExp(`^(category|concept|class|item)?${DESCRIPTION}$`, "u");
const IS_NUMBER = new RegExp(`^${NUMBER}$`);
const HAS_NUMBER = new RegExp(`^${NUMBER}|${NUMBER}$`);

type Names = readonly (string | RegExp)[];
const matches = (key: string, name: string | RegExp): boolean =>
  typeof name === "string" ? key === name : name.test(key);

/** The roles of a sheet's columns. Where several hold labels, the first that was given its role names the concept. */
export class SheetColumns {
  readonly roles = new Map<number, ColumnRole>();
  /** The columns whose roles the user gave in a list, now or for the source's earlier files. */
  readonly chosen = new Set<number>();
  /** The columns that options name by their headers. */
  readonly named = new Set<number>();
  /** The header of a description that stands in for labels. */
  fallbackLabelHeader?: string;
  /** The headers of named levels, which could be something else. */
  doubtfulLevels?: string[];
  /** The headers of columns that could be levels, but are not read so. */
  possibleLevels?: string[];
  /** The rows are children and parents, so a root has no row of its own. */
  holdsPairs = false;
  readonly keys: string[];

  constructor(readonly headers: string[]) {
    this.keys = headers.slice(0, MAX_COLUMNS).map((cell) => (cell.length > MAX_HEADER_LENGTH ? "" : headerKey(cell)));
  }

  roleAt(place: number): Role | undefined {
    return this.roles.get(place)?.role;
  }

  /** Those of the first role come first. */
  placesOf(...roles: Role[]): number[] {
    return roles.flatMap((role) => [...this.roles.keys()].filter((place) => this.roleAt(place) === role));
  }

  has(...roles: Role[]): boolean {
    return [...this.roles.values()].some(({ role }) => roles.includes(role));
  }

  get isLabelled(): boolean {
    return this.has("label", "level", "levelId", "path");
  }

  /** Whether the columns suffice: a sheet either names its concepts, or says something about ids. */
  get isEnough(): boolean {
    const facts: Role[] = ["parent", "synonyms", "deprecated", "replacedBy", ...PROPERTY_ROLES, ...KIND_OF_ROLE.keys()];
    return this.isLabelled || (this.has("id") && this.has(...facts));
  }

  /** The headers with no role yet, by place. */
  get free(): [number, string][] {
    return this.keys.flatMap((key, place) => (key && !this.roles.has(place) ? [[place, this.headers[place]]] : []));
  }

  /** For messages. */
  name(place: number): string {
    const header = this.headers.at(place)?.trim();
    return `column ${header ? quoted(header) : place + 1}`;
  }

  /** The first free column that has one of the names. The best name comes first. */
  find(names: Names): number | undefined {
    const places = names.map((name) =>
      this.keys.findIndex((key, place) => key && !this.roles.has(place) && matches(key, name)),
    );
    return places.find((place) => place >= 0);
  }

  /** Gives a column its role, unless it has one, or another has this one. */
  give(place: number | undefined, column: ColumnRole): void {
    const isTaken = [...this.roles.values()].some((other) => spellRole(other) === spellRole(column));
    if (place !== undefined && !this.roles.has(place) && !isTaken) this.roles.set(place, column);
  }
}

/** The columns that options name by their headers. */
function namedColumns(options: ReadingOptions): { header: string; column: ColumnRole }[] {
  const named: [string | undefined, ColumnRole][] = [
    [options.idColumn, { role: "id" }],
    [options.parentColumn, { role: "parent" }],
    [options.labelColumn, { role: "label" }],
    [options.definitionColumn, { role: "definition" }],
    [options.pathColumn, { role: "path" }],
  ];
  options.levelColumns
    ?.split(",")
    .forEach((header, index) => named.push([header, { role: "level", level: index + 1 }]));
  return named.flatMap(([header, column]) => (header ? { header, column } : []));
}

/** With only the roles that the user gave. Undefined when an option names a header that is not there. */
function chosenColumns(headers: string[], options: ReadingOptions): SheetColumns | undefined {
  const columns = new SheetColumns(headers);
  for (const { header, column } of namedColumns(options)) {
    const place = columns.find([headerKey(header)]);
    if (place === undefined) return undefined;
    columns.give(place, column);
    columns.named.add(place);
  }
  const choose = (place: number | undefined, column: ColumnRole | undefined): void => {
    if (place === undefined || !column) return;
    if (!columns.roles.has(place)) columns.roles.set(place, column);
    columns.chosen.add(place);
  };
  options.columns?.split(",").forEach((role, place) => choose(place, parseRole(role)));
  const taken = [...columns.roles.values()].filter(({ role }) => role !== "ignored").map(spellRole);
  for (const { header, role } of options.headedRoles ?? [])
    if (!taken.includes(role)) choose(columns.find([header]), parseRole(role));
  return columns;
}

export function taxonomyLayout(options: ReadingOptions): SheetLayout {
  const named = namedColumns(options).map(({ header }) => quoted(header));
  return {
    sheet: options.sheet,
    headerRow: options.headerRow,
    losesBadRows: true,
    keepsIndents: options.hierarchy === "indentation",
    needs:
      named.length > 0
        ? `the columns ${named.join(", ")}, and one for labels`
        : `a column such as "label", "name", "path" or "Level 1". Name yours with ${optionName("labelRole")}, ` +
          `or give each column a role, as with ${setting("columns", "id", "label", "parent")}. ` +
          `If there is no header, import with ${setting("headerRow", "0")}`,
    findColumns(cells) {
      const columns = recogniseColumns(cells, { ...options, columns: undefined });
      return new Map(columns?.isEnough ? [...columns.roles.keys()].map((place) => [String(place), place]) : []);
    },
  };
}

/** Undefined as for `chosenColumns`. `rows` are some of the data. */
export function recogniseColumns(
  headers: string[],
  options: ReadingOptions,
  rows: Row[] = [],
  ignored: number[] = [],
): SheetColumns | undefined {
  const columns = chosenColumns(headers, options);
  if (!columns) return undefined;
  for (const place of ignored) columns.roles.set(place, { role: "ignored" });
  for (const [place, header] of columns.free) {
    const spelledOut = spelledOutRole(header);
    if (spelledOut) columns.give(place, spelledOut);
    const [name, language] = header.trim().split("@") as [string, string?];
    const role = TEXT_ROLE_OF_HEADER.get(headerKey(name));
    if (role) columns.give(place, language ? { role, language } : { role });
  }
  if (!columns.has("level", "levelId")) addLevels(columns, options.hierarchy, rows);
  for (const [role, names] of Object.entries(HEADERS) as [Role, Names][]) columns.give(columns.find(names), { role });
  // "No." mostly counts the rows. Beside "Parent No." it is the id.
  if (columns.placesOf("parent").some((place) => HAS_NUMBER.test(columns.keys[place])))
    columns.give(columns.find([IS_NUMBER]), { role: "id" });
  const child = columns.find([CHILD]);
  if (child !== undefined) columns.roles.set(child, { role: "label" });
  columns.holdsPairs = child !== undefined;
  addLabelsAndDefinitions(columns);
  return columns;
}

/** The role of a header that may have a language beside it. */
function localisableRole(key: string): Role | "description" | undefined {
  const isAmong = (names: Names): boolean => names.some((name) => matches(key, name));
  if (isAmong([...HEADERS.label, FOREIGN_LABEL, "term", "category"])) return "label";
  if (isAmong(HEADERS.definition)) return "definition";
  if (isAmong(HEADERS.synonyms)) return "synonyms";
  return IS_DESCRIPTION.test(key) ? "description" : TEXT_ROLE_OF_HEADER.get(key);
}

function addLabelsAndDefinitions(columns: SheetColumns): void {
  const localisedBy = (patterns: RegExp[]): { place: number; key: string; language: string }[] =>
    columns.free.flatMap(([place, header]) => {
      const parts = localised(header, patterns, (key) => localisableRole(key) !== undefined);
      return parts ? { ...parts, place } : [];
    });
  // One "IT name" may be about computers. Several such headers are about languages.
  const before = localisedBy(LANGUAGE_BEFORE);
  const all = [...localisedBy(LANGUAGE_AFTER), ...(before.length > 1 ? before : [])];
  const descriptions = all.filter(({ key }) => localisableRole(key) === "description");
  for (const { place, key, language } of all) {
    const role = localisableRole(key);
    if (role && role !== "description") columns.give(place, { role, language });
  }

  if (!columns.isLabelled) columns.give(columns.find(LAST_RESORT_LABELS), { role: "label" });
  if (!columns.isLabelled && columns.has("id")) {
    for (const [place, header] of columns.free) {
      const language = bareLanguage(header);
      if (language) columns.give(place, { role: "label", language });
    }
  }
  if (!columns.isLabelled) {
    columns.give(columns.find(DESCRIPTIONS), { role: "label" });
    for (const { place, language } of descriptions) columns.give(place, { role: "label", language });
    const labelPlace = columns.placesOf("label").at(0);
    columns.fallbackLabelHeader = labelPlace === undefined ? undefined : columns.headers[labelPlace].trim();
  }
  columns.give(columns.find(["description", "desc", BARE_DESCRIPTION]), { role: "definition" });
  for (const { place, language } of descriptions) columns.give(place, { role: "definition", language });
}
