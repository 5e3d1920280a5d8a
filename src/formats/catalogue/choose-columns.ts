// What each column of a catalogue holds: what the user says, or else what its cells show. Headers break ties.
import { quoted, Refusal } from "../../common/refusal.js";
import { MAPPED_HEADER, refusalAt, type Warnings } from "../records.js";
import { headerKey, type SheetChoices } from "../sheet.js";
import { ReadingRefusal, type ShownReading } from "../taxonomy/reading.js";
import { optionName, setting } from "../wording.js";
import { categoriesAt } from "./category-cells.js";
import { blankCategories, CategoryColumns, looksLikeCategories } from "./category-columns.js";
import { holdsOwnCategories } from "./category-evidence.js";
import { type Column, hintedAt, profilesOf, shapeOf } from "./column-profiles.js";
import type { Feed, FeedRow } from "./feed.js";
import type { GraphQuestions } from "./graph-questions.js";
import type { Field } from "./header-hints.js";
import { type KeyTrial, likelyKeys, tryKey } from "./key-column.js";
import { listRoleOf } from "./list-columns.js";
import { levelColumns, likelyOwnCategories, pathAcross } from "./own-categories.js";
import { byHeader, likelyDescription, likelyNames } from "./text-columns.js";
import { withVariants } from "./variants.js";

/** The headers that the user names. An empty one names no column. */
export interface ColumnChoices extends SheetChoices {
  idColumn?: string;
  labelColumn?: string;
  definitionColumn?: string;
  conceptColumn?: string;
  /** Given if the categories are a supplier's own, and so may be new. */
  through?: string;
  categoryColumn?: string;
}

export interface ChosenColumns {
  /** Several columns may hold concepts. */
  roles: Map<Column, Field | "relation">;
  columns: Partial<Record<Field, Column>>;
  /** The fields whose columns the user has named, or has given our own headers. */
  stated: Set<Field>;
  view?: Column;
  /** Those with the feed's own categories. They may hold the concepts too. */
  categories: Column[];
  /** Those with aliases, external ids or relations. */
  lists: Column[];
  conceptsOf: (row: FeedRow) => string[] | undefined;
}

function namedBy({ labelColumn, idColumn, definitionColumn, conceptColumn }: ColumnChoices): [Field, string][] {
  const given = { name: labelColumn, key: idColumn, description: definitionColumn, concepts: conceptColumn };
  return Object.entries(given).flatMap(([field, header]) =>
    header === undefined ? [] : [[field as Field, header.trim()]],
  );
}

export function namedHeaders(choices: ColumnChoices): string[] {
  return namedBy(choices).flatMap(([, header]) => header || []);
}

export function readingOf(
  { format, sheet, sheets, headerRow, headers }: Feed,
  roles: ChosenColumns["roles"],
): ShownReading {
  const byPlace = new Map([...roles].map(([{ place }, field]) => [place, field]));
  const columns = headers.map((header, index) => ({ index, header, role: byPlace.get(index) ?? "ignored" }));
  return { format, sheet, sheets, headerRow, columns };
}

/** Refuses a poor reading, with the columns that it had chosen by then. */
export async function chooseColumns(
  feed: Feed,
  choices: ColumnChoices,
  graph: GraphQuestions,
  warnings: Warnings,
): Promise<ChosenColumns> {
  if (feed.headers.length + feed.rows.length === 0) throw new Refusal("INVALID", "The file is empty.");
  const chooser = new Chooser({ ...feed, rows: feed.rows.filter(({ fault }) => !fault) }, graph, warnings);
  try {
    return await chooser.choose(choices);
  } catch (error) {
    throw error instanceof Refusal ? new ReadingRefusal(error, readingOf(feed, chooser.roles)) : error;
  }
}

class Chooser {
  readonly roles: ChosenColumns["roles"] = new Map();
  readonly #columns: ChosenColumns["columns"] = {};
  readonly #stated = new Set<Field>();
  readonly #all: Column[];
  readonly #categories: CategoryColumns;
  /** The user has said that it holds the feed's own categories. */
  #reserved: Column | undefined;

  constructor(
    private readonly feed: Feed,
    private readonly graph: GraphQuestions,
    private readonly warnings: Warnings,
  ) {
    this.#all = profilesOf(feed).filter(({ header }) => !MAPPED_HEADER.test(header));
    this.#categories = new CategoryColumns(feed.rows, graph);
  }

  async choose(choices: ColumnChoices): Promise<ChosenColumns> {
    this.#takeStated(choices);
    const lists = this.#free.filter(listRoleOf);
    for (const column of lists) this.roles.set(column, listRoleOf(column) ?? "relation");
    const { categoryColumn } = choices;
    this.#reserved = categoryColumn?.trim() ? this.#named(categoryColumn.trim()) : undefined;
    for (const field of ["name", "description"] as const)
      if (!this.#stated.has(field)) this.#take(field, byHeader(field, this.#free));

    const levels = choices.through && !this.#stated.has("concepts") ? this.#takeLevels() : [];
    const seeksConcepts = !this.#stated.has("concepts") && levels.length === 0;
    const hasConcepts = seeksConcepts && (await this.graph.hasConcepts());
    const naming = hasConcepts ? await this.#categories.naming(this.#free) : [];
    const names = this.#isOpen("name") ? this.#likelyNames(naming) : [];
    this.#take("name", names.at(0));
    const key = await this.#chooseKey(naming);
    // In a sheet that only updates products, a column of brands must not rename them.
    if (names.length > 0 && key && key.stored * 2 > key.column.distinct && key.agreeing === 0) this.#drop("name");
    else this.#sayBoth("names", names, optionName("nameColumn"));

    if (seeksConcepts) await this.#chooseCategories(hasConcepts, choices.through);
    if (this.#isOpen("description")) this.#take("description", likelyDescription(this.#free, this.#columns.name));
    await this.#checkHeader();
    this.#checkNames(key);
    this.#sayGuesses();

    const { concepts, conceptLabels } = this.#columns;
    const ownConceptsOf =
      concepts && naming.includes(concepts)
        ? await this.#categories.reader()
        : (row: FeedRow) =>
            levels.length > 0
              ? pathAcross(levels, row)
              : categoriesAt(row, concepts?.place, conceptLabels !== undefined);
    const conceptsOf = withVariants(ownConceptsOf, this.feed.rows, this.#columns.key, this.#free);
    const categories =
      categoryColumn === undefined
        ? this.#all.filter(
            (column) => (this.roles.get(column) ?? "concepts") === "concepts" && holdsOwnCategories(column),
          )
        : this.#all.filter((column) => column === this.#reserved);
    return {
      roles: this.roles,
      columns: this.#columns,
      stated: this.#stated,
      view: key?.view,
      categories,
      lists,
      conceptsOf,
    };
  }

  get #free(): Column[] {
    return this.#all.filter((column) => !this.roles.has(column) && column !== this.#reserved);
  }

  #isOpen(field: Field): boolean {
    return !this.#stated.has(field) && !this.#columns[field];
  }

  #take(field: Field, column: Column | undefined): void {
    if (!column) return;
    if (!this.roles.has(column)) this.roles.set(column, field);
    this.#columns[field] ??= column;
  }

  #drop(field: Field): void {
    this.roles.delete(this.#columns[field] as Column);
    this.#columns[field] = undefined;
  }

  #named(header: string): Column | undefined {
    const column =
      this.#all.find((candidate) => candidate.header === header) ??
      this.#all.find((candidate) => headerKey(candidate.header) === headerKey(header));
    if (!column && this.feed.rows.length > 0) throw new Refusal("INVALID", `The file has no column ${quoted(header)}.`);
    return column;
  }

  #takeStated(choices: ColumnChoices): void {
    for (const [field, header] of namedBy(choices)) {
      this.#stated.add(field);
      if (header) this.#take(field, this.#named(header));
    }
    for (const field of ["key", "concepts", "rejectedConcepts", "conceptLabels"] as const) {
      const column = hintedAt(field, this.#free).at(0);
      if (this.#stated.has(field) || !column || (["key", "concepts"].includes(field) && !column.hint?.isOwn)) continue;
      this.#stated.add(field);
      this.#take(field, column);
    }
  }

  /** Products may be called just as concepts are, but then another column must be left for the categories. */
  #likelyNames(naming: readonly Column[]): Column[] {
    const free = this.#free.filter((column) => !looksLikeCategories(column));
    const names = likelyNames(free.filter((column) => !naming.includes(column)));
    return names.length === 0 && naming.length > 1 ? likelyNames(free) : names;
  }

  async #chooseKey(naming: readonly Column[]): Promise<KeyTrial | undefined> {
    const { key, name } = this.#columns;
    const free = this.#free.filter((column) => !naming.includes(column));
    const trying = { rows: this.feed.rows, free, name, graph: this.graph };
    if (this.#stated.has("key")) return key && tryKey(key, trying);
    const { usable, shared } = await likelyKeys(trying);
    // One whose values are shared is given up when its rows are joined, with an example of why.
    const best = usable.at(0) ?? shared;
    this.#take("key", best?.column);
    const equals = usable.filter(
      ({ column, coverage, agreeing }) => !column.hint && coverage === best?.coverage && agreeing === best.agreeing,
    );
    if (equals[0] === best)
      this.#sayBoth(
        "keys",
        equals.map(({ column }) => column),
        optionName("keyColumn"),
      );
    return best;
  }

  async #chooseCategories(hasConcepts: boolean, through: string | undefined): Promise<void> {
    const chosen = this.#categories.choose(this.#free, this.warnings);
    const tried = this.#free.filter(looksLikeCategories);
    if (through && chosen.length === 0) return this.#takeOwnCategories();
    if (chosen.length === 0 && tried.length > 0) {
      if (hasConcepts) throw await this.#categories.nothingLinks(tried);
      const advice = `To make concepts of its labels, name it with ${optionName("conceptColumn")}.`;
      this.warnings.note(
        undefined,
        `The graph has no concepts yet, so ${quoted(tried[0].header)} links nothing. ${advice}`,
      );
    }
    for (const column of chosen.length > 0 ? chosen : blankCategories(this.#free)) this.#take("concepts", column);
  }

  #takeLevels(): Column[] {
    const levels = levelColumns(this.#free);
    for (const column of levels) this.#take("concepts", column);
    return levels;
  }

  #takeOwnCategories(): void {
    const likely = likelyOwnCategories(this.#free);
    const column = likely.at(0) ?? blankCategories(this.#free).at(0);
    if (!column)
      throw new Refusal(
        "INVALID",
        `No column seems to hold the supplier's categories. Name it with ${optionName("conceptColumn")}.`,
      );
    this.#take("concepts", column);
    this.#sayBoth("categories", likely, optionName("conceptColumn"));
  }

  /** A first product must not be lost by being taken for the header. */
  async #checkHeader(): Promise<void> {
    const { isHeaderGuessed, headerRow = 1 } = this.feed;
    if (!isHeaderGuessed) return;
    const isLikeItsCells = ({ header, shares }: Column): boolean => {
      const shape = shapeOf(header);
      return header !== "" && (shape === "integer" || shape === "other") && shares[shape] > 0.5;
    };
    const { concepts } = this.#columns;
    const isProduct =
      this.#all.length === 1 ||
      this.#all.some(isLikeItsCells) ||
      (concepts && (await this.#categories.namesConcept(concepts.header)));
    if (isProduct)
      throw refusalAt(
        headerRow,
        `The file seems to have no header row. If this row is a product, import with ${setting("headerRow", "0")}, ` +
          `and otherwise with ${setting("headerRow", String(headerRow))}.`,
      );
  }

  /** Only a sheet that updates entities by their keys can do without names. */
  #checkNames(key: KeyTrial | undefined): void {
    const updates = key && this.#all.length > 1 && (this.#stated.has("key") || key.column.hint || key.stored > 0);
    if (this.#columns.name || updates || (this.feed.rows.length === 0 && !this.feed.isHeaderGuessed)) return;
    const tried = this.#all.slice(0, 20).map(({ header }) => quoted(header));
    throw new Refusal(
      "INVALID",
      `The file has no header row with the column "name", and the cells of ${tried.join(", ")} do not look like names. ` +
        `Name the column with ${optionName("nameColumn")}.`,
    );
  }

  #sayBoth(what: string, [best, ...rivals]: readonly Column[], option: string): void {
    if (rivals.length === 0) return;
    const others = rivals.map(({ header }) => quoted(header)).join(" or ");
    this.warnings.note(
      undefined,
      `The ${what} are read from ${quoted(best.header)}, but could be in ${others}. If so, name that column with ${option}.`,
    );
  }

  #sayGuesses(): void {
    const guesses = [...this.roles]
      .filter(([{ hint }, field]) => !hint && field !== "relation" && !this.#stated.has(field))
      .map(([{ header }, field]) => `${quoted(header)} as the ${field}`);
    if (guesses.length > 0)
      this.warnings.note(undefined, `Going by their cells, these columns are read: ${guesses.join(", ")}.`);
  }
}
