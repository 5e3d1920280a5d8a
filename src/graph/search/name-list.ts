// A graph's labels and synonyms in memory, for what Postgres has no index for. Trigrams miss a short word with two
// letters swapped, and under the C locale they miss every letter outside ASCII.
import type { ConceptText } from "../../common/concept-texts.js";
import { spacedName } from "../../common/names.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import { type Graph, type Sql, sql } from "../../db/database.js";
import type { Reader } from "../../db/reader.js";
import { conceptsTouched } from "../touched-concepts.js";
import { editsBetween, lettersOf, MAX_EDITS, type Typed } from "./spelling.js";

const GRAPHS_KEPT = 16;
const CONCEPTS_PER_READ = 2000;

export interface ListedName {
  conceptId: number;
  spaced: string;
  language?: string;
  isSynonym: boolean;
  /** A bit for each letter that it has. An edit flips two at most, which rules most names out at once. */
  letterBits: number;
}

export class NameList {
  #revision: number | undefined;
  #following: Promise<unknown> = Promise.resolve();
  readonly #byConcept = new Map<number, ListedName[]>();
  /** By the number of letters. */
  readonly #byLength = new Map<number, Set<ListedName>>();

  constructor(
    private readonly reader: Reader,
    private readonly graphId: number,
  ) {}

  *all(): Generator<ListedName> {
    for (const names of this.#byConcept.values()) yield* names;
  }

  /** The names within `MAX_EDITS` of the text, in no order. */
  *near({ letters }: Typed): Generator<ListedName & { edits: number }> {
    const bits = letterBitsOf(letters);
    for (let length = letters.length - MAX_EDITS; length <= letters.length + MAX_EDITS; length++) {
      for (const name of this.#byLength.get(length) ?? []) {
        if (!hasAtMostBits(name.letterBits ^ bits, 2 * MAX_EDITS)) continue;
        const edits = editsBetween(letters, lettersOf(name.spaced));
        if (edits <= MAX_EDITS) yield { ...name, edits };
      }
    }
  }

  /** Brings the list up to a revision. Callers take turns, so that the work is done once. */
  follow(revision: number): Promise<void> {
    const followed = this.#following.then(() => this.#catchUp(revision));
    this.#following = followed.catch(() => undefined);
    return followed;
  }

  async #catchUp(revision: number): Promise<void> {
    if (this.#revision !== undefined && this.#revision >= revision) return;
    const stale =
      this.#revision === undefined
        ? sql`SELECT id FROM concepts WHERE graph_id = ${this.graphId}`
        : conceptsTouched(this.graphId, this.#revision);
    const ids = await this.#ids(stale);
    for (let start = 0; start < ids.length; start += CONCEPTS_PER_READ) {
      const batch = ids.slice(start, start + CONCEPTS_PER_READ);
      const concepts = await this.reader.rows<{ id: number; label: string; labels: ConceptText[] }>(sql`
        SELECT id, label, jsonb_path_query_array(texts, '$[*] ? (@.kind like_regex "_LABEL$")') AS labels
        FROM concepts WHERE id = ANY(${batch}::int[])`);
      for (const id of batch) this.#remove(id);
      for (const { id, label, labels } of concepts)
        this.#add(id, labels.length > 0 ? labels : [{ kind: "PREFERRED_LABEL", value: label }]);
    }
    this.#revision = revision;
  }

  async #ids(query: Sql): Promise<number[]> {
    const [{ ids }] = await this.reader.rows<{ ids: number[] }>(sql`SELECT to_json(ARRAY(${query})) AS ids`);
    return ids;
  }

  #add(conceptId: number, labels: readonly ConceptText[]): void {
    const names = labels.map(({ kind, value, language }) => {
      const spaced = spacedName(value);
      const letters = lettersOf(spaced);
      const isSynonym = kind !== "PREFERRED_LABEL";
      const name = { conceptId, spaced, language, isSynonym, letterBits: letterBitsOf(letters) };
      this.#byLength.set(letters.length, (this.#byLength.get(letters.length) ?? new Set()).add(name));
      return name;
    });
    this.#byConcept.set(conceptId, names);
  }

  #remove(conceptId: number): void {
    for (const name of this.#byConcept.get(conceptId) ?? [])
      this.#byLength.get(lettersOf(name.spaced).length)?.delete(name);
    this.#byConcept.delete(conceptId);
  }
}

/** The lists of the graphs that were searched last. */
export class NameLists {
  readonly #lists = new RecentlyUsed<number, NameList>(GRAPHS_KEPT);

  constructor(private readonly reader: Reader) {}

  async of({ id, revision }: Graph): Promise<NameList> {
    const list = this.#lists.get(id) ?? this.#lists.set(id, new NameList(this.reader, id));
    await list.follow(revision);
    return list;
  }
}

function letterBitsOf(letters: string): number {
  let bits = 0;
  for (let index = 0; index < letters.length; index++) bits |= 1 << (letters.charCodeAt(index) % 32);
  return bits;
}

function hasAtMostBits(bits: number, most: number): boolean {
  for (let cleared = 0; cleared < most; cleared++) bits &= bits - 1;
  return bits === 0;
}
