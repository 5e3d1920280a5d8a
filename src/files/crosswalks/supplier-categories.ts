// What a feed's categories are in its supplier's graph: concepts that it has, or paths that are new today.
import { append, groupBy, memoised, range, unique } from "../../common/collections.js";
import { untaggedTexts } from "../../common/concept-texts.js";
import { withoutEntities } from "../../common/html.js";
import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { isSameName } from "../../common/same-name.js";
import { onOneLine } from "../../common/text.js";
import { type Queryable, readAll, sql } from "../../db/database.js";
import type { Warnings } from "../../formats/records.js";
import type { ReadingOptions } from "../../formats/taxonomy/options.js";
import { splitterOf } from "../../formats/taxonomy/path-separators.js";
import { escapedLabel, keyOfText, MAX_PATH_DEPTH } from "../../formats/taxonomy/path-tree.js";
import { optionName } from "../../formats/wording.js";
import { insertConcepts } from "../../graph/concepts.js";
import { insertEdges } from "../../graph/edges.js";
import type { Referent } from "../../graph/entities/concept-references.js";
import type { Writer } from "../../graph/write.js";
import { mapInTurns } from "../../processes/turns.js";
import { CategoryTexts } from "../category-texts.js";
import { problemOf } from "../link-entities.js";

/** More than any supplier adds in a day, so the column is not one of categories. */
const MAX_NEW_CATEGORIES = 20_000;

/** `path` is whole, and its first `known` steps lead to `parent`. */
export interface NewCategory {
  path: string[];
  known: number;
  parent?: Referent;
}

export type Category = { text: string } & ({ concept: Referent } | { fresh: NewCategory } | { problem: string });

const textOf = (path: readonly string[]): string => path.map(escapedLabel).join(" > ");

/** By each text of a feed's cells: the categories that it names. */
export async function readCategories(
  tx: Queryable,
  supplierId: number,
  given: readonly string[],
  { pathSeparator }: Pick<ReadingOptions, "pathSeparator">,
  warnings: Warnings,
): Promise<Map<string, Category[]>> {
  const texts = await CategoryTexts.load(tx, supplierId, given);
  const listed = await listedCategories(tx, supplierId, given, texts);
  const parts = unique([...listed.values()].flat());
  const named = await CategoryTexts.load(tx, supplierId, parts);
  const unknown = parts.filter((part) => !named.isKnown(part) && named.meaningOf(part).form !== "key");
  if (unknown.length > MAX_NEW_CATEGORIES)
    throw new Refusal(
      "TOO_LARGE",
      `The file has ${unknown.length} new categories, such as ${quoted(unknown[0])}, and the limit is ${MAX_NEW_CATEGORIES}. ` +
        `Import the supplier's taxonomy first, or name another column with ${optionName("conceptColumn")}.`,
    );
  const split = splitterOf(unknown.length > 0 ? parts : [], pathSeparator, warnings);
  const paths = new Map(unknown.map((part) => [part, split(part).map(onOneLine)]));
  const startsOf = (path: string[]): string[] => range(path.length).map((last) => textOf(path.slice(0, last + 1)));
  const usable = [...paths.values()].filter(({ length }) => length <= MAX_PATH_DEPTH);
  const starts = await CategoryTexts.load(tx, supplierId, usable.flatMap(startsOf));
  // A path may leave out its top levels, but a new "Accessories" at the top is not the one below "Phones".
  const usualStarts = new Set(
    parts.filter((part) => named.isKnown(part)).map((part) => split(part).slice(0, -1).at(0)),
  );

  function categoryOf(text: string): Category {
    const path = paths.get(text);
    if (!path) {
      const concept = named.soleSuccessor(named.meaningOf(text).concepts);
      return concept ? { text, concept } : { text, problem: problemOf(text, named) };
    }
    if (path.length === 0 || path.length > MAX_PATH_DEPTH)
      return { text, problem: `${quoted(text)} is no path of 1 to ${MAX_PATH_DEPTH} levels.` };
    const above = startsOf(path).map((start, level) => {
      const isPlausible = ({ parentIds }: Referent): boolean =>
        level > 0 || parentIds.length === 0 || usualStarts.has(path[0]);
      return starts.soleSuccessor(starts.meaningOf(start).concepts.filter(isPlausible));
    });
    const known = above.findLastIndex(Boolean) + 1;
    const parent = known > 0 ? above[known - 1] : undefined;
    return parent && known === path.length ? { text, concept: parent } : { text, fresh: { path, known, parent } };
  }
  const once = memoised(categoryOf);
  return new Map(await mapInTurns([...listed], ([text, own]) => [text, own.map(once)] as const));
}

/** A comma is as often in a label as between categories. What follows one is new only if it starts at a top category. */
async function listedCategories(
  tx: Queryable,
  supplierId: number,
  given: readonly string[],
  texts: CategoryTexts,
): Promise<Map<string, string[]>> {
  const roots = await readAll<{ label: string }>(
    tx,
    sql`SELECT label FROM roots JOIN concepts ON id = concept_id WHERE roots.graph_id = ${supplierId}`,
  );
  const topOf = (text: string): string => foldName(text.split(">")[0].trim());
  const tops = new Set([...roots.map(({ label }) => label), ...given.map((text) => texts.inShop(text))].map(topOf));
  function partsOf(text: string): string[] {
    const parts = texts.partsOf(text);
    if (parts.every((part) => texts.isKnown(part))) return parts;
    const lists: string[][] = [];
    for (const piece of withoutEntities(text).split(/(?<!\\),/)) {
      const isNext = lists.length === 0 || (parts.includes(piece.trim()) && texts.isKnown(piece.trim()));
      if (isNext || (piece.includes(">") && tops.has(topOf(piece)))) lists.push([piece]);
      else lists[lists.length - 1].push(piece);
    }
    return lists.map((pieces) => texts.inShop(pieces.join().trim())).filter(Boolean);
  }
  return new Map(await mapInTurns(given, (text) => [text, partsOf(text)] as const));
}

interface Addition {
  label: string;
  path: string;
  parent?: Addition | Referent;
  id?: number;
}

/** Creates the categories and the levels above them, with their paths as their keys. Returns their labels. */
export async function addCategories(writer: Writer, categories: readonly NewCategory[]): Promise<string[]> {
  const additions: Addition[] = [];
  /** By parent, and then by folded label. */
  const below = memoised((_parent: Addition | number | undefined) => new Map<string, Addition[]>());
  for (const { path, known, parent: top } of categories) {
    let parent: Addition | undefined;
    for (const [level, label] of [...path.entries()].slice(known)) {
      const siblings = below(parent ?? top?.id);
      let own = siblings.get(foldName(label))?.find((sibling) => isSameName(sibling.label, label));
      if (!own) {
        own = { label, path: keyOfText(path.slice(0, level + 1).join(" > ")), parent: parent ?? top };
        append(siblings, foldName(label), own);
        additions.push(own);
      }
      parent = own;
    }
  }
  const byPath = groupBy(additions, ({ path }) => path);
  const stored = await readAll<{ key: string }>(
    writer.tx,
    sql`SELECT key FROM concepts WHERE graph_id = ${writer.graph.id} AND key = ANY(${[...byPath.keys()]}::text[])`,
  );
  for (const { key } of stored) byPath.delete(key);
  const ids = await insertConcepts(
    writer,
    additions.map((own) => ({
      key: byPath.get(own.path)?.[0] === own ? own.path : undefined,
      texts: untaggedTexts(own.label),
    })),
  );
  additions.forEach((own, index) => (own.id = ids[index]));
  await insertEdges(
    writer,
    additions.flatMap(({ parent }, index) =>
      parent?.id ? { parentId: parent.id, childId: ids[index], origin: "IMPORTED" as const } : [],
    ),
  );
  return additions.map(({ label }) => label);
}
