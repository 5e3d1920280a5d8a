// A graph's candidates: its entities as they are now, and the mined names that none of them has taken.
import { foldName } from "../../common/names.js";
import { CandidatePool } from "./candidates.js";
import type { Encoders } from "./encoders.js";
import type { IndexedName } from "./indexed-names.js";
import { NameLookup } from "./name-lookup.js";
import type { CandidateEntity, Subject } from "./portraits.js";
import { MAX_UNINDEXED, WordSearch } from "./unindexed.js";

export interface Candidates {
  pool: CandidatePool;
  /** Gives places in the pool. */
  lookup: NameLookup;
  /** How many entities were left out, for want of an index. */
  passedOver: number;
}

export class GraphCandidates {
  readonly #subjects: Subject[];
  readonly #unindexed: Subject[];
  readonly #lookup: NameLookup;
  /** Kept between queries, when every subject is a candidate. */
  #whole: Candidates | undefined;
  #search: WordSearch | undefined;

  constructor(
    entities: readonly CandidateEntity[],
    private readonly index: readonly IndexedName[],
    private readonly encoders: Encoders,
  ) {
    const byName = new Map(index.map((findings) => [findings.name, findings]));
    const mined = new Map(
      index.filter((findings) => findings.mined).map((findings) => [foldName(findings.name), findings]),
    );
    const taken = new Set(entities.map(({ name }) => foldName(name)));
    const ofEntities = entities.map((entity) => ({
      ...entity,
      findings: byName.get(entity.name) ?? mined.get(foldName(entity.name)),
    }));
    const ofMinedNames = [...mined]
      .filter(([folded]) => !taken.has(folded))
      .map(([, findings]) => ({ name: findings.name, findings }));
    this.#subjects = [...ofEntities, ...ofMinedNames];
    this.#unindexed = this.#subjects.filter(({ findings }) => !findings);
    this.#lookup = new NameLookup(this.#subjects.map(({ name }) => name));
  }

  /** They are the same for every query, unless too many entities lack an index. The seeds and `others` are among them. */
  async forQuery(
    seeds: readonly string[],
    others: readonly string[],
    checkpoint: () => Promise<void>,
  ): Promise<Candidates> {
    const build = async (subjects: Subject[], lookup: NameLookup): Promise<Candidates> => ({
      pool: await CandidatePool.build(subjects, this.index, this.encoders, checkpoint),
      lookup,
      passedOver: this.#subjects.length - subjects.length,
    });
    if (this.#unindexed.length <= MAX_UNINDEXED) {
      this.#whole ??= await build(this.#subjects, this.#lookup);
      return this.#whole;
    }

    this.#search ??= await WordSearch.over(this.#unindexed);
    const describedSeeds = seeds.map((name) => {
      const place = this.#lookup.find(name);
      return place === undefined ? { name } : this.#subjects[place];
    });
    const chosen = this.#search.choose(describedSeeds, [...seeds, ...others]);
    const subjects = this.#subjects.filter((subject) => subject.findings !== undefined || chosen.has(subject));
    return build(subjects, new NameLookup(subjects.map(({ name }) => name)));
  }
}
