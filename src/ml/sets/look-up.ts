// Finds the names of a query among the candidates. One that the index lacks is looked up in the documents.
import { groupBy } from "../../common/collections.js";
import { Refusal } from "../../common/refusal.js";
import type { CandidatePool } from "./candidates.js";
import { type CorpusDocument, CorpusSurvey, SAMPLED_WINDOWS } from "./corpus-survey.js";
import type { Encoders } from "./encoders.js";
import type { Candidates } from "./graph-candidates.js";
import type { IndexedName } from "./indexed-names.js";
import { MentionFinder } from "./mentions.js";

/** Each look-up can read the whole corpus. */
const MAX_LOOKUPS = 20;

export interface Index {
  names: IndexedName[];
  encoders: Encoders;
  mentionsPerName: number;
}

export class NameResolver {
  /** The candidates, with the names that have been looked up. */
  pool: CandidatePool;
  #lookups = 0;

  constructor(
    private readonly candidates: Candidates,
    private readonly index: Index,
    private readonly documentsNaming: (name: string) => Promise<CorpusDocument[]>,
    private readonly checkpoint: () => Promise<void>,
  ) {
    this.pool = candidates.pool;
  }

  /** The names' places in `pool`. */
  async require(names: readonly string[], field: string): Promise<number[]> {
    const { lookup } = this.candidates;
    const places = names.map((name) => lookup.find(name));
    for (const [index, name] of names.entries()) {
      if (places[index] !== undefined) continue;
      if (this.#lookups >= MAX_LOOKUPS) {
        const message = `A query can have ${MAX_LOOKUPS} names that are neither entities nor mined. Add them as entities.`;
        throw new Refusal("INVALID", message, [field]);
      }
      places[index] = await this.#add(name);
      if (places[index] === undefined) throw lookup.refusal(name).at(field, index);
    }
    return places as number[];
  }

  /** Gives mentions to the first entities that are newer than the index. The others go by their names. */
  async findMentions(places: readonly number[]): Promise<void> {
    for (const place of places) {
      const { entityId, name, description, findings: indexed } = this.pool.candidates[place];
      if (indexed || this.#lookups >= MAX_LOOKUPS) continue;
      const findings = await this.#survey(name, await this.#documents(name));
      if (findings.windows.length === 0) continue;
      this.pool = await this.pool.with(place, { entityId, name, description, findings }, this.checkpoint);
    }
  }

  /** Adds a name of the documents to the pool, and gives its place. */
  async #add(typed: string): Promise<number | undefined> {
    const documents = await this.#documents(typed);
    const name = spellingIn(documents, typed);
    if (name === undefined) return undefined;
    const { candidates } = this.pool;
    const earlier = candidates.findIndex((candidate) => candidate.name === name);
    if (earlier >= 0) return earlier;
    const findings = await this.#survey(name, documents);
    this.pool = await this.pool.with(candidates.length, { name, findings }, this.checkpoint);
    return candidates.length;
  }

  #documents(name: string): Promise<CorpusDocument[]> {
    this.#lookups++;
    return this.documentsNaming(name);
  }

  /** What the index would have kept of the name. The indexed names are looked for too, since it may be listed with them. */
  async #survey(name: string, documents: readonly CorpusDocument[]): Promise<IndexedName> {
    const { encoders, mentionsPerName } = this.index;
    const others = documents.length > 0 ? this.index.names.map((other) => other.name) : [];
    const survey = new CorpusSurvey(
      [...others, name],
      { sampled: SAMPLED_WINDOWS, encoded: mentionsPerName },
      encoders.language,
    );
    for (const document of documents) {
      survey.read(document);
      await this.checkpoint();
    }
    const place = others.length;
    await encoders.masks.learn(survey.clozesOf(place));
    return { ...survey.findingsOf(place), mined: true };
  }
}

/** As the documents most often spell it. "Beef" is taken for "beef" only where it never has its capital. */
function spellingIn(documents: readonly CorpusDocument[], name: string): string | undefined {
  for (const wanted of [name, name.toLowerCase()]) {
    const finder = new MentionFinder([wanted]);
    const written = documents.flatMap(({ text }) =>
      finder.mentions(text).map(({ start, end }) => text.slice(start, end)),
    );
    const spellings = groupBy(written, (spelling) => spelling.normalize().replaceAll(/\s+/g, " "));
    if (spellings.size === 0) continue;
    const [commonest] = [...spellings].sort(([, a], [, b]) => b.length - a.length)[0];
    return commonest;
  }
  return undefined;
}
