// Which column of a taxonomy's sheet holds what.
import { TEXT_KINDS, type TextKind } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { type Columns, headerKey, matchColumns, type SheetLayout } from "../sheet.js";
import type { ReadingOptions } from "./options.js";
import { SKOS_TERMS } from "./vocabulary.js";

const THING = "(category|concept|term|node|class|item|topic|taxonomy)";
const PARENT = "(parent|broader)";

const HEADERS = {
  parent: [
    new RegExp(`^${PARENT}${THING}?(unique|hs)?(id|code|key|uri|iri)s?$`),
    new RegExp(`^${PARENT}s?${THING}?$`),
    "上级",
    "父级",
  ],
  parentLabel: [new RegExp(`^${PARENT}${THING}?(name|label|title)$`)],
  id: [
    "id",
    "uniqueid",
    "key",
    "identifier",
    new RegExp(`^(${THING}|child)(id|code|key)$`),
    "code",
    "uri",
    "iri",
    /^(?!parent|level|tier|lang).*code$/,
    "编码",
  ],
  path: [new RegExp(`^(full)?${THING}?(path|breadcrumbs?|hierarchy)$`), "fullname", "路径"],
  PREFERRED_LABEL: [
    "label",
    "name",
    "preflabel",
    "preferredlabel",
    new RegExp(`^${THING}(name|label|title)$`),
    "title",
    "名称",
  ],
  child: [/^(child|narrower)(name|label)?$/],
  DEFINITION: ["definition", "定义"],
  synonyms: ["synonyms", "synonym", "altlabels", "alternativelabels", "aliases"],
  deprecated: ["deprecated", "obsolete"],
  replacedBy: ["replacedby"],
};

const LEVEL = /^(?:tier|level|lvl|l|category|cat|categorylevel)(\d{1,3})(?:name|label|title)?$/;

/** The header under which a kind of text is exported. */
export function textHeader(kind: TextKind, language: string | undefined): string {
  return (kind === "PREFERRED_LABEL" ? "label" : SKOS_TERMS[kind]) + (language ? `@${language}` : "");
}

const KIND_OF_HEADER = new Map(
  TEXT_KINDS.flatMap((kind) =>
    [textHeader(kind, undefined), SKOS_TERMS[kind]].map((header) => [headerKey(header), kind] as const),
  ),
);

/** Columns of text go by their kind, with `@` and a language if they have one. Levels go by `level` and their depth. */
export function taxonomyLayout(options: ReadingOptions): SheetLayout {
  const named: [string, string | undefined][] = [
    ["id", options.idColumn],
    ["parent", options.parentColumn],
    ["PREFERRED_LABEL", options.labelColumn],
    ["DEFINITION", options.definitionColumn],
    ["path", options.pathColumn],
    ...(options.levelColumns?.split(",") ?? []).map((header, depth): [string, string] => [`level${depth}`, header]),
  ];
  const chosen = named.flatMap(([column, header]) => (header ? [{ column, header }] : []));

  function findColumns(cells: string[]): Columns {
    const columns = matchColumns(
      cells,
      Object.fromEntries(chosen.map(({ column, header }) => [column, [headerKey(header)]])),
    );
    if (columns.size < chosen.length) return new Map();
    const free = (): [number, string][] =>
      [...cells.entries()].filter(([place]) => ![...columns.values()].includes(place));
    for (const [place, cell] of free()) {
      const [header, language] = cell.trim().split("@") as [string, string?];
      const kind = KIND_OF_HEADER.get(headerKey(header));
      const column = language ? `${kind}@${language}` : kind;
      if (kind && column && !columns.has(column)) columns.set(column, place);
    }
    matchColumns(cells, HEADERS, columns);
    if (!options.levelColumns) addLevels(columns, free());

    const has = (start: string): boolean => [...columns.keys()].some((column) => column.startsWith(start));
    const isLabelled = (): boolean => ["PREFERRED_LABEL", "child", "level", "path"].some(has);
    if (!isLabelled())
      matchColumns(
        cells,
        { PREFERRED_LABEL: [new RegExp(`^${THING}$`), /(name|label|title)$/, /description$/] },
        columns,
      );
    matchColumns(cells, { DEFINITION: ["description", "desc"] }, columns);
    return isLabelled() || (has("id") && has("parent")) ? columns : new Map<string, number>();
  }

  const needs =
    chosen.length > 0
      ? `the columns ${chosen.map(({ header }) => quoted(header)).join(", ")}, and one for labels`
      : 'a column such as "label", "name", "path" or "Level 1". Name yours with labelColumn';
  return { findColumns, needs, sheetName: options.sheet };
}

function addLevels(columns: Columns, cells: [number, string][]): void {
  const numbered = cells.flatMap(([place, cell]) => {
    const number = LEVEL.exec(headerKey(cell))?.[1];
    return number ? { place, depth: Number(number) } : [];
  });
  const nested = cells.flatMap(([place, cell]) => {
    const prefix = /^((?:sub)*)category$/.exec(headerKey(cell))?.[1];
    return prefix === undefined ? [] : { place, depth: prefix.length };
  });
  const levels = numbered.length > 0 || nested.length < 2 ? numbered : nested;
  levels.sort((a, b) => a.depth - b.depth).forEach(({ place }, depth) => columns.set(`level${depth}`, place));
}
