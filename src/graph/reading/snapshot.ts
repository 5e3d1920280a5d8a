import { append } from "../../common/collections.js";
import { SortedList } from "../../common/paging.js";
import type { Concept } from "../concepts.js";
import type { Declarations, ManualOrder } from "../properties/declarations.js";
import { NameIndex } from "../search/name-index.js";
import type { Lineage } from "./lineage.js";
import { siblingOrdering } from "./ordering.js";

/** Stands for a parent where the roots are meant. No row has this id. */
export const TOP = 0;
/** Sorting more siblings would hold the event loop up, so the database sorts them. */
const MAX_SORTED = 5000;
/** How many sorted lists are kept of one concept's children: there is one for each choice of languages. */
const SORTED_LISTS_KEPT = 4;
/** Measured on V8, with the share of the indexes and of the sorted lists, and rounded up. */
export const BYTES = { concept: 900, value: 120, label: 260, labelCharacter: 24, character: 2, parent: 80 };

export interface PlacedRow {
  concept: Concept;
  parentIds: number[];
}

export type Settings = Declarations & { orders: ManualOrder[] };

/** The children of one concept, or the roots. */
interface Family {
  ids: Set<number>;
  /** By the options that they were asked for with. */
  sorted?: Map<string, SortedList<Concept>>;
}

/** A whole taxonomy at one revision, in memory. A draft's is brought forward in place, and a release's never changes. */
export class Snapshot implements Lineage {
  readonly names: NameIndex;
  /** An estimate of the memory that it holds. */
  bytes = 0;
  declarations: Declarations = { attributes: [], relationTypes: [] };

  readonly #rows = new Map<number, PlacedRow>();
  readonly #byKey = new Map<string, Concept>();
  readonly #bySlug = new Map<string, Concept[]>();
  readonly #families = new Map<number, Family>();
  #orders = new Map<number, string[]>();

  constructor(
    readonly language: string,
    public revision: number,
  ) {
    this.names = new NameIndex(language);
  }

  concept(id: number): Concept | undefined {
    return this.#rows.get(id)?.concept;
  }

  conceptByKey(key: string): Concept | undefined {
    return this.#byKey.get(key);
  }

  /** Those that have the slug, or once had it. */
  conceptsWithSlug(slug: string): readonly Concept[] {
    return this.#bySlug.get(slug) ?? [];
  }

  parentsOf(id: number): Concept[] {
    return this.#concepts(this.#rows.get(id)?.parentIds ?? []);
  }

  childIdsOf(id: number): Iterable<number> {
    return this.#families.get(id)?.ids ?? [];
  }

  /** Undefined if they are too many to sort here. */
  children(
    parentId: number,
    includeDeprecated: boolean,
    languages: readonly string[],
  ): SortedList<Concept> | undefined {
    const family = this.#families.get(parentId);
    if (!family) return NO_CHILDREN;
    if (family.ids.size > MAX_SORTED) return undefined;
    const isUsual = !includeDeprecated && languages.length === 0;
    const optionsKey = isUsual ? "" : `${includeDeprecated} ${languages.join()}`;
    let list = family.sorted?.get(optionsKey);
    if (!list) {
      const children = this.#concepts(family.ids).filter(({ deprecated }) => includeDeprecated || !deprecated);
      list = new SortedList(
        children,
        siblingOrdering(children, this.#orders.get(parentId) ?? [], languages, this.language),
      );
      if (!family.sorted || family.sorted.size === SORTED_LISTS_KEPT) family.sorted = new Map();
      family.sorted.set(optionsKey, list);
    }
    return list;
  }

  configure({ orders, ...declarations }: Settings): void {
    this.declarations = declarations;
    const formerIds = [...this.#orders.keys()];
    this.#orders = new Map(orders.map(({ parentId, keys }) => [parentId ?? TOP, keys]));
    for (const id of [...formerIds, ...this.#orders.keys()]) delete this.#families.get(id)?.sorted;
  }

  /** Replaces the concepts with the ids by the rows, which lack those that are gone. */
  update(ids: readonly number[], rows: readonly PlacedRow[]): void {
    const wasInUse = new Set(ids.filter((id) => this.concept(id)?.deprecated === false));
    for (const id of ids) this.#remove(id);
    for (const row of rows) this.add(row);
    for (const { concept } of rows) {
      this.refreshRoot(concept.id);
      const isInUse = !concept.deprecated;
      if (isInUse === wasInUse.has(concept.id)) continue;
      for (const id of this.childIdsOf(concept.id)) this.refreshRoot(id);
    }
  }

  /** Call `refreshRoot` once the concept's parents are in too. */
  add(row: PlacedRow): void {
    const { concept, parentIds } = row;
    this.#rows.set(concept.id, row);
    this.#byKey.set(concept.key, concept);
    for (const slug of slugsOf(concept)) append(this.#bySlug, slug, concept);
    for (const parentId of parentIds) this.#join(parentId, concept.id);
    this.names.add(concept);
    this.bytes += bytesOf(row);
  }

  /** One whose parents are all deprecated is a root, or it would be hidden too. */
  refreshRoot(id: number): void {
    if (this.parentsOf(id).every(({ deprecated }) => deprecated)) this.#join(TOP, id);
    else this.#leave(TOP, id);
  }

  #remove(id: number): void {
    const row = this.#rows.get(id);
    if (!row) return;
    const { concept, parentIds } = row;
    this.#rows.delete(id);
    this.#byKey.delete(concept.key);
    for (const slug of slugsOf(concept)) {
      const others = this.conceptsWithSlug(slug).filter((other) => other !== concept);
      if (others.length > 0) this.#bySlug.set(slug, others);
      else this.#bySlug.delete(slug);
    }
    for (const parentId of [...parentIds, TOP]) this.#leave(parentId, id);
    this.names.remove(concept);
    this.bytes -= bytesOf(row);
  }

  /** Like `#leave`, it stores a new `Family`, which drops the sorted lists. */
  #join(parentId: number, id: number): void {
    const ids = this.#families.get(parentId)?.ids ?? new Set();
    if (ids.has(id)) return;
    ids.add(id);
    this.#families.set(parentId, { ids });
  }

  #leave(parentId: number, id: number): void {
    const ids = this.#families.get(parentId)?.ids;
    if (!ids?.delete(id)) return;
    if (ids.size > 0) this.#families.set(parentId, { ids });
    else this.#families.delete(parentId);
  }

  #concepts(ids: Iterable<number>): Concept[] {
    return [...ids].map((id) => this.concept(id)).filter((concept) => concept !== undefined);
  }
}

const NO_CHILDREN = new SortedList<Concept>([], siblingOrdering([], [], [], "en"));

function slugsOf({ slug, formerSlugs }: Concept): Set<string> {
  return new Set([slug ?? "", ...(formerSlugs ?? [])]);
}

export function bytesOf({ concept, parentIds }: PlacedRow): number {
  const { key, texts, attributes, relations, mappings } = concept;
  let bytes = BYTES.concept + BYTES.character * key.length + BYTES.parent * parentIds.length;
  for (const { kind, value } of texts) {
    // A label is held again in the index of names, whole and word by word.
    bytes += kind.endsWith("_LABEL")
      ? BYTES.label + BYTES.labelCharacter * value.length
      : BYTES.value + BYTES.character * value.length;
  }
  for (const { value } of attributes ?? []) bytes += BYTES.value + BYTES.character * value.length;
  for (const relation of relations ?? []) bytes += BYTES.value + BYTES.character * relation.key.length;
  for (const mapping of mappings ?? []) bytes += BYTES.value + BYTES.character * JSON.stringify(mapping).length;
  return bytes;
}
