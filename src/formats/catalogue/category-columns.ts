// The columns of categories are those whose cells name the graph's concepts.
import { mean, unique } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { isStorable, MAX_LENGTH } from "../../common/text.js";
import type { Warnings } from "../records.js";
import { optionName, setting } from "../wording.js";
import { categoriesAt } from "./category-cells.js";
import { type Column, hintedAt, isProse, sampleOf, shareOf } from "./column-profiles.js";
import type { FeedRow } from "./feed.js";
import type { GraphQuestions, Naming } from "./graph-questions.js";

/** Without a header that says so, a column must name concepts in this share of its cells. */
const LEAST_SHARE = 0.5;
/** A column that names concepts in this much of the best one's rows is as good. */
const CLOSE = 0.8;
/** What Magento and WooCommerce mean by a product's type. */
const KIND_OF_PRODUCT = /^(simple|configurable|variable|variation|virtual|bundle|grouped|downloadable|external)$/;
const PATH = /\S (>|&gt;|›|»|\/) \S/;
/** The first step of a path with its separator, that step alone, and the second. */
const TWO_STEPS = /^(([^>/]+?)\s*[>/]\s*)([^>/]*)/;

const idOf = (items: readonly string[]): string => items.join("\n");
const isAskable = (items: readonly string[]): boolean =>
  items.every((item) => isStorable(item) && item.length <= MAX_LENGTH.label);
const hasPaths = ({ texts }: Column): boolean => shareOf(texts, (text) => PATH.test(text)) > 0.5;

interface Trial {
  column: Column;
  /** Of the sampled rows that name a concept. */
  namings: Naming[];
  /** Their share of the filled ones. */
  share: number;
}

export class CategoryColumns {
  readonly #namings = new Map<string, Naming | null>();
  /** By place: how the paths of a column start, where that is above the graph's roots. */
  readonly #shopRoots = new Map<number, string>();
  readonly #sample: FeedRow[];
  #trials: Trial[] = [];

  constructor(
    private readonly rows: readonly FeedRow[],
    private readonly graph: GraphQuestions,
  ) {
    this.#sample = sampleOf(rows);
  }

  /** Tries the columns, and returns those that name concepts. */
  async naming(columns: readonly Column[]): Promise<Column[]> {
    const tried = columns.filter(
      (column) => column.hint?.field === "concepts" || (!column.hint && column.shares.other < 0.5 && !isProse(column)),
    );
    for (const column of tried) await this.#findShopRoot(column);
    await this.#ask(tried.flatMap((column) => this.#cells(column, this.#sample)));
    const doubtful: Trial[] = [];
    for (const column of tried) {
      let trial = this.#trial(column, this.#sample);
      // Before a file is refused, every row has had its chance.
      if (trial.namings.length === 0 && looksLikeCategories(column)) {
        await this.#ask(this.#cells(column, this.rows));
        trial = this.#trial(column, this.rows);
        trial.namings = trial.namings.slice(0, 1);
      }
      const isNaming = looksLikeCategories(column) ? trial.share > 0 : trial.share >= LEAST_SHARE;
      if (isNaming) ((await this.#isChance(trial)) ? doubtful : this.#trials).push(trial);
    }
    this.#trials.push(...doubtful.filter((one) => this.#trials.some(({ column }) => this.#agree(one.column, column))));
    return this.#trials.map(({ column }) => column);
  }

  async namesConcept(text: string): Promise<boolean> {
    await this.#ask([[text]]);
    return this.#of([text]) !== undefined;
  }

  /** Of the free columns, the best first: it names concepts in the most rows, and of equals the most specific ones. */
  choose(free: readonly Column[], warnings: Warnings): Column[] {
    const trials = this.#trials.filter(({ column }) => free.includes(column));
    const most = Math.max(...trials.map(({ namings }) => namings.length));
    const isClose = ({ namings }: Trial): number => Number(namings.length >= most * CLOSE);
    const isHinted = ({ column }: Trial): number => Number(column.hint !== undefined);
    const depthOf = ({ namings }: Trial): number => mean(namings.map(({ depth }) => depth));
    this.#trials = trials.sort(
      (a, b) =>
        isClose(b) - isClose(a) ||
        isHinted(b) - isHinted(a) ||
        depthOf(b) - depthOf(a) ||
        (a.column.hint?.rank ?? 0) - (b.column.hint?.rank ?? 0),
    );
    const chosen = this.#trials.map(({ column }) => column);
    for (const { place, header } of chosen) {
      const root = this.#shopRoots.get(place);
      if (root)
        warnings.note(
          undefined,
          `The paths in ${quoted(header)} are read without ${quoted(root.trim())}, which is no concept.`,
        );
    }
    if (chosen.length > 1)
      warnings.note(
        undefined,
        `Several columns name concepts: ${chosen.map(({ header }) => quoted(header)).join(", ")}. The first is read, ` +
          `and another where it is more specific or the first names none. To read only one, name it with ${optionName("conceptColumn")}.`,
      );
    return chosen;
  }

  /** Returns what each row says in the columns that were chosen. */
  async reader(): Promise<(row: FeedRow) => string[] | undefined> {
    const columns = this.#trials.map(({ column }) => column);
    if (columns.length < 2) return (row) => this.#at(row, columns.at(0)?.place);
    const inOrder = columns.toSorted((a, b) => a.place - b.place);
    const candidatesOf = (row: FeedRow): string[][] => {
      // The columns may be levels, whose labels are ambiguous on their own.
      const levels = inOrder.flatMap(({ place }) => this.#at(row, place)?.join("; ") ?? []);
      const cells = columns.flatMap(({ place }) => [this.#at(row, place)].filter((cell) => cell !== undefined));
      return levels.length > 1 && !levels.some((level) => /[;,>]/.test(level))
        ? [...cells, [levels.join(" > ")]]
        : cells;
    };
    await this.#ask(this.rows.flatMap(candidatesOf));
    const isBetter = (cell: string[], best: string[]): boolean => {
      // Of a category that is new, its name says more than its number.
      if (!this.#of(cell) && !this.#of(best)) return !/\p{L}{3}/u.test(idOf(best));
      const [{ ids = [], lineage = [] } = {}, former = []] = [this.#of(cell), this.#of(best)?.ids];
      return (
        ids.some((id) => !former.includes(id) && !this.#of(best)?.lineage.includes(id)) &&
        former.every((id) => lineage.includes(id))
      );
    };
    return (row) =>
      candidatesOf(row).reduce<string[] | undefined>(
        (best, cell) => (!best || isBetter(cell, best) ? cell : best),
        undefined,
      );
  }

  async nothingLinks(tried: readonly Column[]): Promise<Refusal> {
    const examples = tried.map(({ header, texts }) => `${quoted(header)} (such as ${quoted(texts[0])})`);
    const cells = tried.flatMap((column) => this.#cells(column, this.#sample)).filter(isAskable);
    const nearMiss = await this.graph.nearMiss(unique(cells.flat()));
    return new Refusal(
      "INVALID",
      `No product would be linked, so nothing was imported. No concept of the graph is named in ${examples.join(", ")}, ` +
        `nor in another column. ${nearMiss ? `${nearMiss} ` : ""}Import the taxonomy first, or name the column with ${optionName("conceptColumn")}, ` +
        `which makes concepts of its plain labels. To leave the products unfiled, import with ${setting("conceptColumn", "")} instead.`,
    );
  }

  /** Stock counts and weights are numbers too. If their neighbours are keys as well, being one shows nothing. */
  async #isChance({ column, share }: Trial): Promise<boolean> {
    if (column.hint || column.shares.integer < 0.5) return false;
    const neighbours = unique(column.texts).map((text) => [String(Number(text) + 1)]);
    await this.#ask(neighbours);
    return column.distinct < 3 || share < 0.9 || shareOf(neighbours, (cell) => this.#of(cell)) > 0.5;
  }

  /** Numbers that name the same concepts as a column of labels are no chance, and tell two "Accessories" apart. */
  #agree(...columns: [Column, Column]): boolean {
    const pairs = this.#sample
      .map((row) => columns.map(({ place }) => this.#of(this.#at(row, place) ?? [])?.ids ?? []))
      .filter((pair) => pair.every(({ length }) => length > 0));
    const agreeing = pairs.filter(([ids, others]) => others.some((id) => ids.includes(id)));
    return unique(agreeing.flat(2)).length > 1 && agreeing.length >= pairs.length * CLOSE;
  }

  /** Shops put "Home", "All" or the like above their categories: it starts every path, and the graph's roots follow it. */
  async #findShopRoot(column: Column): Promise<void> {
    const paths = unique(this.#cells(column, this.#sample).flat()).flatMap((text) =>
      [TWO_STEPS.exec(text) ?? []].filter(({ length }) => length > 0),
    );
    if (paths.length < 2 || paths.some(([, start]) => start !== paths[0][1])) return;
    const [[, start, root]] = paths;
    const seconds = paths.map(([, , , second]) => [second.trim()]);
    await this.#ask([[root], ...seconds]);
    if (!this.#of([root]) && shareOf(seconds, (cell) => this.#of(cell)?.depth === 1) >= CLOSE)
      this.#shopRoots.set(column.place, start);
  }

  #at(row: FeedRow, place: number | undefined): string[] | undefined {
    const [items, root] = [categoriesAt(row, place), this.#shopRoots.get(place ?? -1)];
    return root
      ? items?.map((item) => `,${item}`.replaceAll(`,${root}`, ",").replaceAll(`, ${root}`, ",").slice(1))
      : items;
  }

  #cells({ place }: Column, rows: readonly FeedRow[]): string[][] {
    return rows.map((row) => this.#at(row, place) ?? []).filter(({ length }) => length > 0);
  }

  #trial(column: Column, rows: readonly FeedRow[]): Trial {
    const cells = this.#cells(column, rows);
    const namings = cells.flatMap((cell) => this.#of(cell) ?? []);
    return { column, namings, share: namings.length / Math.max(1, cells.length) };
  }

  #of(cell: readonly string[]): Naming | undefined {
    return this.#namings.get(idOf(cell)) ?? undefined;
  }

  async #ask(cells: readonly string[][]): Promise<void> {
    const fresh = [...new Map(cells.map((cell) => [idOf(cell), cell]))].filter(
      ([id, cell]) => !this.#namings.has(id) && isAskable(cell),
    );
    if (fresh.length === 0) return;
    const answers = await this.graph.namings(fresh.map(([, cell]) => cell));
    fresh.forEach(([id], index) => this.#namings.set(id, answers[index]));
  }
}

export function looksLikeCategories(column: Column): boolean {
  if (!column.hint) return hasPaths(column) && !isProse(column);
  return column.hint.field === "concepts" && column.texts.some((text) => text !== "[]" && !KIND_OF_PRODUCT.test(text));
}

/** The column to read where none names a concept: one that is blank, or that only says `[]`. */
export function blankCategories(columns: readonly Column[]): Column[] {
  return hintedAt("concepts", columns)
    .filter(({ texts }) => texts.every((text) => text === "[]"))
    .slice(0, 1);
}
