// What people write to mean a concept: its key, its path, or one of its labels.
import { append, reachable, unique } from "../../common/collections.js";
import type { ConceptText } from "../../common/concept-texts.js";
import { foldName } from "../../common/names.js";
import { closeness, closestBy, isSameName } from "../../common/same-name.js";
import { type Queryable, queryRows, readAll, ROW_BY_ROW, sql } from "../../db/database.js";
import { pathSplitter } from "../../formats/taxonomy/path-tree.js";
import { mapInTurns } from "../../processes/turns.js";
import { namesOf } from "../concepts.js";

/** A concept that a reference could mean. */
export interface Referent {
  id: number;
  key: string;
  label: string;
  texts: ConceptText[];
  deprecated: boolean;
  replacedById: number | null;
  parentIds: number[];
}

export interface Meaning {
  /** What the text was taken for. With no concepts, what it looks like. */
  form: "key" | "path" | "label";
  /** Several if the text is ambiguous. They are deprecated only if none in use fits. */
  concepts: Referent[];
}

const REFERENT_COLUMNS = sql`
  id, key, label, texts, deprecated, replaced_by_id, ARRAY(SELECT parent_id FROM edges WHERE child_id = concepts.id) AS parent_ids`;
/** How many of the graph's keys are read, to learn what its keys look like. */
const SAMPLED_KEYS = 20_000;
const IRI = /^([a-z][a-z\d+.-]*:\/\/|urn:)\S+$/i;
const NUMERIC_CODE = /^\d[\d._-]*$/;
const WORD_WITH_DIGIT = /^(?=.*\d)\S+$/;
/** Ten or more hexadecimal digits and hyphens, with both a letter and a digit. */
const HASH = /(?=[a-z-]*\d)(?=[\d-]*[a-z])[a-z]?[\da-f][\da-f-]{9,}/gi;
const RUN_OF_NUMBERS = /\d+([-._]\d+)*/g;
const LETTERS_BEFORE_SEPARATOR = /\p{L}+(?=[-._:])/gu;

/** A reference, and its readings as a label and as paths. */
interface Readings {
  text: string;
  /** Split at a separator such as ">". Like the next, it is empty if the text is no such path. */
  separatorPath: string[];
  slashPath: string[];
}

function readingsOf(text: string): Readings {
  const asPath = (labels: string[]): string[] => (labels.length > 1 ? labels.map((label) => label.trim()) : []);
  return {
    text,
    separatorPath: asPath(pathSplitter([text])(text)),
    slashPath: asPath(text.split("/").filter((label) => label.trim())),
  };
}

/** The same for keys of one family: `hg-1-12` and `aa-7`, or two hashes. */
function shapeOf(key: string): string {
  return key
    .replaceAll(HASH, "#")
    .replaceAll(RUN_OF_NUMBERS, "0")
    .replaceAll(LETTERS_BEFORE_SEPARATOR, (letters) => "a".repeat(letters.length));
}

/** Reads only the concepts that the references could mean, in a few statements however many there are. */
export class ConceptReferences {
  readonly #readings: Map<string, Readings>;
  readonly #byId = new Map<number, Referent>();
  readonly #byKey = new Map<string, Referent>();
  readonly #byName = new Map<string, { concept: Referent; name: string }[]>();
  #keyShapes = new Set<string>();
  #branchIds = new Set<number>();

  private constructor(readings: Readings[]) {
    this.#readings = new Map(readings.map((reading) => [reading.text, reading]));
  }

  static async load(tx: Queryable, graphId: number, texts: Iterable<string>): Promise<ConceptReferences> {
    const references = new ConceptReferences(await mapInTurns(unique(texts), readingsOf));
    if (references.#readings.size > 0) await references.#load(tx, graphId);
    return references;
  }

  /** Of one of the texts that were loaded. A key comes before a path, and a path before a label. */
  meaningOf(text: string): Meaning {
    const keyed = this.#byKey.get(text);
    if (keyed) return { form: "key", concepts: [keyed] };
    const { separatorPath, slashPath } = this.#readings.get(text) as Readings;
    const found: Meaning[] = [
      { form: "path", concepts: this.#atPath(separatorPath) },
      { form: "label", concepts: this.#atPath([text]) },
      { form: "path", concepts: this.#atPath(slashPath) },
    ];
    const meaning = found.find(({ concepts }) => concepts.length > 0);
    if (meaning) return meaning;
    if (this.#looksLikeKey(text)) return { form: "key", concepts: [] };
    // "AC/DC" is a label, unless there is a branch called "AC".
    const startsAtBranch = this.#named(slashPath.at(0)).some(({ id }) => this.#branchIds.has(id));
    return { form: separatorPath.length > 0 || startsAtBranch ? "path" : "label", concepts: [] };
  }

  /** Of a text that names no concept: one that it would name, if accents made no other word. */
  nearMissOf(text: string): Referent | undefined {
    const { separatorPath, slashPath } = readingsOf(text);
    return [separatorPath, [text], slashPath].flatMap((path) => this.#atPath(path, () => 1)).at(0);
  }

  /** The concept itself if it is in use, and otherwise the one in use that has replaced it, if any has. */
  successorOf(concept: Referent): Referent | undefined {
    const chain = reachable([concept], ({ replacedById }) => this.#known(replacedById ? [replacedById] : []));
    return [...chain].find(({ deprecated }) => !deprecated);
  }

  async #load(tx: Queryable, graphId: number): Promise<void> {
    const readings = [...this.#readings.values()];
    const names = unique(
      readings.flatMap(({ text, separatorPath, slashPath }) => [text, ...separatorPath, ...slashPath]),
    );
    const folded = unique(await mapInTurns(names, foldName));
    let concepts = await readAll<Referent>(
      tx,
      sql`
        SELECT ${REFERENT_COLUMNS} FROM concepts WHERE id IN (
          SELECT id FROM concepts WHERE graph_id = ${graphId} AND key = ANY(${[...this.#readings.keys()]}::text[])
          UNION SELECT id FROM unnest(${folded}::text[]) AS name
          CROSS JOIN LATERAL (SELECT id, graph_id FROM concepts WHERE names @> ARRAY[name] ${ROW_BY_ROW}) AS named
          WHERE graph_id = ${graphId}
        ) ORDER BY id`,
    );
    for (const concept of concepts) {
      for (const name of namesOf(concept)) append(this.#byName, foldName(name), { concept, name });
    }
    // Then their successors, and the successors of those.
    while (concepts.length > 0) {
      for (const concept of concepts) {
        this.#byId.set(concept.id, concept);
        this.#byKey.set(concept.key, concept);
      }
      const successorIds = concepts.flatMap(({ replacedById: id }) => (id && !this.#byId.has(id) ? id : []));
      concepts = await queryRows(
        tx,
        sql`SELECT ${REFERENT_COLUMNS} FROM concepts WHERE id = ANY(${successorIds}::int[])`,
      );
    }

    const startIds = unique(readings.flatMap(({ slashPath }) => this.#named(slashPath.at(0)).map(({ id }) => id)));
    const branches = await tx.$queryRaw<{ id: number }[]>`
      SELECT DISTINCT parent_id AS id FROM edges WHERE parent_id = ANY(${startIds}::int[])`;
    this.#branchIds = new Set(branches.map(({ id }) => id));
    const codes = await tx.$queryRaw<{ key: string }[]>`
      SELECT key FROM concepts WHERE graph_id = ${graphId} AND key ~ '^\\S*\\d\\S*$' AND key <> label LIMIT ${SAMPLED_KEYS}`;
    this.#keyShapes = new Set(codes.map(({ key }) => shapeOf(key)));
  }

  #known(ids: readonly number[]): Referent[] {
    return ids.flatMap((id) => this.#byId.get(id) ?? []);
  }

  #named(name: string | undefined): Referent[] {
    return name === undefined ? [] : [...this.#spelt(name).keys()];
  }

  /** The concepts that the name may mean, and how closely it spells each. */
  #spelt(name: string, scoreOf = closeness): Map<Referent, number> {
    const scores = new Map<Referent, number>();
    for (const { concept, name: own } of this.#byName.get(foldName(name)) ?? []) {
      const score = scoreOf(name, own);
      if (score > (scores.get(concept) ?? 0)) scores.set(concept, score);
    }
    return scores;
  }

  /**
   * A path may leave out its top levels. Of several concepts, those in use come first, then those whose whole path it is,
   * then those spelt most like it, then those with that very label.
   */
  #atPath(path: readonly string[], scoreOf = closeness): Referent[] {
    if (path.length === 0) return [];
    const [starts, ...levels] = path.map((name) => [...this.#spelt(name, scoreOf)]);
    const below = (first: typeof starts): Map<Referent, number> =>
      new Map(
        levels.reduce((parents, level) => {
          const scores = new Map(parents.map(([{ id }, score]) => [id, score]));
          return level.flatMap(([child, score]): typeof starts => {
            const above = Math.max(0, ...child.parentIds.map((id) => scores.get(id) ?? 0));
            return above > 0 ? [[child, above + score]] : [];
          });
        }, first),
      );
    const found = below(starts);
    const fromTop = below(path.length > 1 ? starts.filter(([{ parentIds }]) => parentIds.length === 0) : []);
    const inUse = preferring([...found.keys()], ({ deprecated }) => !deprecated);
    const whole = preferring(inUse, (concept) => fromTop.has(concept));
    const closest = closestBy(whole, (concept) => found.get(concept) ?? 0);
    return preferring(closest, ({ label }) => isSameName(label, path[path.length - 1]));
  }

  #looksLikeKey(text: string): boolean {
    if (IRI.test(text) || NUMERIC_CODE.test(text)) return true;
    return WORD_WITH_DIGIT.test(text) && this.#keyShapes.has(shapeOf(text));
  }
}

/** Those that pass the test, or all if none does. */
function preferring<T>(items: T[], test: (item: T) => boolean): T[] {
  return items.some(test) ? items.filter(test) : items;
}
