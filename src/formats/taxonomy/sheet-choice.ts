// Chooses how to read a sheet. Readings are proposed from the cells and scored by what resolves; headers break ties.
import { Refusal } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import type { Warnings } from "../records.js";
import { noHeader } from "../sheet.js";
import { optionName, setting } from "../wording.js";
import { type ColumnRole, spellRole } from "./column-roles.js";
import type { Hierarchy, ReadingOptions } from "./options.js";
import { nestedSetProposals, parentProposals } from "./parent-proposals.js";
import type { Splitter } from "./path-separators.js";
import { MOST, share, type SheetCells } from "./sheet-cells.js";
import { type SheetColumns, taxonomyLayout } from "./sheet-columns.js";
import { codeProposals, depthProposals } from "./sheet-hierarchy.js";
import { levelProposals, lineageProposals } from "./sheet-levels.js";
import { pathProposals } from "./sheet-paths.js";

/** A rival within this of the best score is named too. */
const CLOSE = 0.1;
/** Within this, only the headers can decide. */
const TIE = 0.005;

export interface Proposal {
  hierarchy: Hierarchy;
  /** From 0 to 1: how much of the sample resolves. A reading that chance could fit stays below 1. */
  score: number;
  /** How much the headers speak for it. */
  hints?: number;
  /** The cells would look the same if they meant something else. */
  isDoubtful?: boolean;
  says: string;
  roles: [number, ColumnRole][];
  /** The column whose values the parents, or the steps of the paths, are. */
  key?: number;
  split?: Splitter;
  /** What it puts a row under, to compare it with a rival. */
  parentOf?: (row: Row) => Row | undefined;
  /** The steps of the paths, or the levels, are no labels. */
  areCodes?: boolean;
  /** The rows in the order of a tree. */
  outline?: { rows: Row[]; depths: number[] };
}

function proposals(cells: SheetCells, options: ReadingOptions): Proposal[] {
  const { columns } = cells;
  const { chosen, named } = columns;
  const settled = new Set([...named].map((place) => columns.roleAt(place)));
  const open = cells.places.filter((place) => {
    const role = columns.roleAt(place);
    return !chosen.has(place) && (!role || (["id", "label", "notation"].includes(role) && !settled.has(role)));
  });
  const free = open.filter((place) => !columns.roles.has(place));
  const paths = (places: number[]): Proposal[] => pathProposals(cells, places, options.pathSeparator);
  if (columns.has("parent", "parentLabel")) {
    const direct = parentProposals(cells, open);
    if (direct.some(({ score }) => score >= MOST) || columns.has("level")) return direct;
    const places = columns.placesOf("path", "parent", "parentLabel").slice(0, 1);
    return [...direct, ...paths(places).filter(({ key }) => key !== undefined)];
  }
  const levels = columns.placesOf("level", "levelId");
  if (levels.some((place) => chosen.has(place))) return [];
  if (levels.some((place) => !cells.holdsCodes(place))) {
    // Beside "Famille" and "Sous-famille", a level may have a header that is not known.
    const unknown = free.filter(
      (place) => place < Math.max(...levels) && cells.distinct(place) > 1 && cells.likeNames(place) > 0.5,
    );
    const isOpen = columns.doubtfulLevels && !columns.has("levelId") && unknown.length > 0;
    return isOpen ? levelProposals(cells, [...levels, ...unknown]) : [];
  }
  if (levels.length === 0 && columns.has("path")) return paths(columns.placesOf("path"));
  const lineages = lineageProposals(cells, levels.length > 0 ? levels : free);
  if (levels.length + lineages.length > 0) return lineages.slice(0, 1);
  // Beside labels, columns that nest could as well be a type and a subtype of something else.
  const label = columns.placesOf("label").at(0);
  const areAbove = ({ roles }: Proposal): boolean =>
    label === undefined || (!columns.has("id") && roles.every(([place]) => place < label && cells.distinct(place) > 1));
  return [
    ...parentProposals(cells, open),
    ...paths(open.filter((place) => !cells.holdsCodes(place) || !columns.roles.has(place))),
    ...nestedSetProposals(cells, free),
    ...codeProposals(cells, open),
    ...levelProposals(cells, free).filter(areAbove),
    ...(columns.has("label") ? [] : depthProposals(cells, free)),
  ];
}

/** Gives the columns the roles of the best reading, and returns it. Undefined when the headers' reading stands. */
export function chooseReading(cells: SheetCells, options: ReadingOptions, warnings: Warnings): Proposal | undefined {
  const { columns } = cells;
  const { hierarchy } = options;
  const [wasEnough, hadParents, before] = [columns.isEnough, columns.has("parent", "parentLabel"), spelled(columns)];
  const all = hierarchy === "none" ? [] : proposals(cells, options);
  const weight = ({ score, isDoubtful }: Proposal): number => (isDoubtful ? MOST : score);
  const tried = all
    .filter((proposal) => !hierarchy || proposal.hierarchy === hierarchy)
    .sort((a, b) => weight(b) - weight(a) || (b.hints ?? 0) - (a.hints ?? 0));
  const good = tried.filter(({ score }) => score >= MOST);
  let best = good.at(0);
  const rival = good.slice(1).find((other) => {
    const gap = weight(good[0]) - weight(other);
    if (!good[0].parentOf || !other.parentOf) return gap < TIE;
    return gap < CLOSE && share(cells.sample, (row) => good[0].parentOf?.(row) !== other.parentOf?.(row)) > 2 * gap;
  });
  if (best?.isDoubtful && wasEnough) {
    warnings.note(
      undefined,
      `It could be that ${best.says}. To read it so, give that column its role in ${optionName("columns")}.`,
    );
    best = undefined;
  } else if (best && rival) {
    const both = `Either ${best.says}, or ${rival.says}.`;
    const remedy = `Give the columns their roles with ${optionName("columns")}.`;
    if (weight(best) - weight(rival) < TIE && best.hints === rival.hints && !best.split)
      throw new Refusal("INVALID", `The sheet can be read in two ways. ${both} ${remedy}`);
    warnings.note(undefined, `${both} The first is taken. If that is wrong: ${remedy}`);
  }

  for (const [place, role] of best?.roles ?? [])
    if (columns.roleAt(place) !== "parentLabel" || best?.split) columns.roles.set(place, role);
  if (best) columns.doubtfulLevels = undefined;
  columns.holdsPairs ||= best?.hierarchy === "parents" && !hadParents && cells.places.length === 2;
  // A notation that tells the rows apart is their key, in an outline that has no other.
  const notation = columns
    .placesOf("notation")
    .find((place) => cells.tellsApart(place, 1) && !columns.chosen.has(place));
  if (notation !== undefined && !best && columns.has("depth") && !columns.has("id"))
    columns.roles.set(notation, { role: "id" });
  if (best || columns.has("level")) addLabelAndKey(cells, best, wasEnough);
  if (!columns.isEnough) {
    const poor = tried.slice(0, 2).filter(({ score }) => score > 0);
    const attempts = poor.map(({ says, score }) => ` That ${says} fits only ${Math.round(100 * score)}% of the rows.`);
    const lack = noHeader(taxonomyLayout(options)).message;
    throw new Refusal(
      "INVALID",
      `${lack} The cells show no parents, paths, levels or codes either.${attempts.join("")}`,
    );
  }
  if (spelled(columns) !== before)
    warnings.note(
      undefined,
      `${best ? `The cells show that ${best.says}. ` : ""}The sheet is read as with ${setting("columns", ...spelled(columns).split(","))}.`,
    );
  return best;
}

const spelled = ({ headers, roles }: SheetColumns): string =>
  headers.map((_, place) => spellRole(roles.get(place) ?? { role: "ignored" })).join();

/** Where no header names them, the labels are the values that are most like names, and the keys are codes that differ. */
function addLabelAndKey(cells: SheetCells, best: Proposal | undefined, wasEnough: boolean): void {
  const { columns } = cells;
  const free = (): number[] => cells.places.filter((place) => !columns.roles.has(place));
  const { key, hierarchy = "levels" } = best ?? {};
  const isUnlabelled = !["path", "levels"].includes(hierarchy) || key !== undefined || best?.areCodes;
  const names = free().filter((place) => cells.likeNames(place) > 0.5 && cells.tellsApart(place));
  const label = names
    .sort((a, b) => cells.likeNames(b) - cells.likeNames(a) || Number(b === key) - Number(a === key))
    .at(0);
  if (!columns.has("label") && (isUnlabelled || (!best && cells.repeatsAt(columns.placesOf("level"))))) {
    columns.give(label, { role: "label" });
    // The sheet may only be there to move concepts, whose labels must then stay.
    if (wasEnough && hierarchy === "parents" && label !== undefined)
      columns.fallbackLabelHeader = columns.headers[label];
  }
  if (columns.has("id") || !best) return;
  const isKeyFree = key !== undefined && (columns.roleAt(key) ?? "notation") === "notation";
  const isCode = (place: number): boolean => cells.holdsCodes(place) && cells.tellsApart(place, 1);
  if (isKeyFree) columns.roles.set(key, { role: "id" });
  else if (!wasEnough && !columns.has("levelId")) columns.give(free().find(isCode), { role: "id" });
}
