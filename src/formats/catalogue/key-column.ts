// The column of keys is filled and unique, apart from the rows that repeat a product.
import { isStorable, MAX_LENGTH, onOneLine } from "../../common/text.js";
import { withoutEntities } from "../../common/html.js";
import { isExponent, MOST_CONTRADICTIONS } from "../entity-keys.js";
import { type Column, hintedAt, sampleOf, shareOf } from "./column-profiles.js";
import { type FeedRow, textAt } from "./feed.js";
import type { GraphQuestions } from "./graph-questions.js";

/** Prices and counts repeat before there are so many rows, and have fewer digits. */
const TELLING = { rows: 100, digits: 8, risingRows: 5 };
const VIEW_HEADER = /store|view|shop|website|lang|locale|sprache/i;
const VIEW_CODE = /^[a-z][\w-]{1,31}$/i;
const LANGUAGE_TAG = /^[a-z]{2}([-_][a-zA-Z]{2})?$/;

export interface KeyTrial {
  column: Column;
  /** The share of the rows that have a key, and a name under it. */
  coverage: number;
  /** Different products share its values. */
  isShared: boolean;
  /** The column that tells a product's translations apart, such as Magento's `store_view_code`. */
  view?: Column;
  /** How many of the sampled keys the graph has, and how many of those under their row's name. */
  stored: number;
  agreeing: number;
}

export interface KeySetting {
  rows: readonly FeedRow[];
  /** Those that have no role yet. */
  free: readonly Column[];
  name?: Column;
  graph: GraphQuestions;
}

export async function tryKey(column: Column, { rows, free, name, graph }: KeySetting): Promise<KeyTrial> {
  const nameOf = (row: FeedRow): string => textAt(row, name?.place);
  const firstNamed = new Map<string, FeedRow>();
  const clashes: [FeedRow, FeedRow][] = [];
  for (const row of rows) {
    const key = textAt(row, column.place);
    if (!key || (name && !nameOf(row))) continue;
    const first = firstNamed.get(key);
    if (!first) firstNamed.set(key, row);
    else if (nameOf(first) !== nameOf(row) && !isExponent(key)) clashes.push([first, row]);
  }
  const view = clashes.length > 0 ? free.find((other) => other !== column && isView(other, clashes)) : undefined;
  const keyed = rows.filter((row) => textAt(row, column.place));
  const products = rows.filter((row) => nameOf(row) || textAt(row, column.place));

  const sample = sampleOf(keyed).filter((row) => isAskable(textAt(row, column.place)));
  const names = await graph.entityNames(sample.map((row) => textAt(row, column.place)));
  return {
    column,
    coverage: shareOf(products, (row) => firstNamed.has(textAt(row, column.place))),
    isShared: !view && clashes.length > keyed.length * MOST_CONTRADICTIONS,
    view,
    stored: names.filter(Boolean).length,
    agreeing: sample.filter((row, at) => names[at] && (!name || names[at] === onOneLine(withoutEntities(nameOf(row)))))
      .length,
  };
}

const isAskable = (key: string): boolean => key.length <= MAX_LENGTH.key && isStorable(key);

function isView({ header, place }: Column, clashes: readonly [FeedRow, FeedRow][]): boolean {
  const tellsApart = (pair: FeedRow[]): boolean => {
    const codes = pair.map((row) => textAt(row, place));
    const filled = codes.filter(Boolean);
    if (codes[0] === codes[1] || !filled.every((code) => VIEW_CODE.test(code))) return false;
    if (VIEW_HEADER.test(header) || filled.every((code) => LANGUAGE_TAG.test(code))) return true;
    return !codes[0] && codes[1] === codes[1].toLowerCase();
  };
  return shareOf(clashes, tellsApart) >= 1 - MOST_CONTRADICTIONS;
}

/** Whether the cells alone suggest keys. */
function looksLikeKeys({ place, texts, shares, distinct, meanLength }: Column, rows: readonly FeedRow[]): boolean {
  if (distinct < 2 || rows.some(({ cells }) => Array.isArray(cells[place]))) return false;
  if (shares.integer < 1) return shares.code >= 0.5 && texts.every((text) => !/\s/.test(text));
  const isRising = texts.every((text, index) => index === 0 || Number(text) >= Number(texts[index - 1]));
  if (isRising && (place === 0 || distinct >= TELLING.risingRows)) return true;
  return meanLength >= TELLING.digits || distinct >= TELLING.rows;
}

/**
 * The usable columns, best first. The one that the graph's entities have their keys from stays the key, or a
 * blank SKU in the next export would copy every product. `shared` is one that only its header recommends.
 */
export async function likelyKeys(setting: KeySetting): Promise<{ usable: KeyTrial[]; shared?: KeyTrial }> {
  const { free, rows } = setting;
  const hinted = hintedAt("key", free).filter(({ texts }) => texts.length > 0);
  const others = free.filter((column) => !column.hint && looksLikeKeys(column, rows));
  const trials: KeyTrial[] = [];
  for (const column of [...hinted, ...others]) trials.push(await tryKey(column, setting));
  // One odd row, such as a total, does not cost a short file its keys.
  const leastCoverage = Math.max(2 / 3, Math.min(0.9, 1 - 1.5 / rows.length));
  const usable = trials.filter(
    ({ column, isShared, coverage }) => !isShared && (column.hint ?? coverage >= leastCoverage),
  );
  const merit = ({ column, coverage }: KeyTrial): number => coverage + (column.hint ? 0.1 : 0);
  const isKnown = ({ agreeing }: KeyTrial): number =>
    Number(agreeing * 2 > Math.max(...usable.map((trial) => trial.agreeing)));
  return {
    usable: usable.toSorted((a, b) => isKnown(b) - isKnown(a) || merit(b) - merit(a)),
    shared: trials.find(({ column, isShared }) => column.hint && isShared),
  };
}
