// Two taxonomies, and the answers for mapping the one to the other, as people decide more and more of it.
import { groupBy, memoised } from "../../common/collections.js";
import type { TaxonomyNode } from "../parents/taxonomy/taxonomy.js";
import type { TermEncoder } from "../parents/taxonomy/terms.js";
import { withWeights } from "../probability/shortlist-network.js";
import { answersOf, type MappingAnswer, without } from "./answers.js";
import { type Belief, Consensus, NO_BELIEF } from "./consensus.js";
import ENGLISH from "./english-weights.json" with { type: "json" };
import MULTILINGUAL from "./multilingual-weights.json" with { type: "json" };
import { type Pairing, pairingOf, type Sides } from "./pairing.js";
import { type Counterpart, isEquivalence } from "./relations.js";
import { beliefOf, playRound, RoundNetwork } from "./rounds.js";

/** These rounds know of no decision, so they are played once. The others are played for each question. */
const OPENING_ROUNDS = 2;

export type Decided = Counterpart & { conceptId: number };

export interface Question {
  conceptIds: readonly number[];
  /** The mappings that stand, and the answers that people have turned down. */
  approved: readonly Decided[];
  rejected: readonly Decided[];
  /** Of answers for each concept. */
  limit: number;
}

/** scripts/learn-mapper.js learns these weights. */
const roundsFor = memoised((isEnglish: boolean) =>
  (isEnglish ? ENGLISH : MULTILINGUAL).map(({ scaling, weights }) =>
    withWeights(new RoundNetwork(scaling, weights.bias.length), weights),
  ),
);

export class Crosswalk {
  private constructor(
    private readonly pairing: Pairing,
    private readonly rounds: RoundNetwork[],
    /** By slot of the source. */
    private readonly opening: Belief[],
  ) {}

  /** The target must have a concept. */
  static async of(
    sides: Sides,
    { encoder, isEnglish }: { encoder: TermEncoder; isEnglish: boolean },
    onProgress?: (fraction: number) => Promise<void>,
  ): Promise<Crosswalk> {
    const pairing = await pairingOf(sides, encoder, onProgress);
    const { source, target } = pairing;
    const rounds = roundsFor(isEnglish);
    let beliefs = source.taxonomy.nodes.map(() => NO_BELIEF);
    for (const network of rounds.slice(0, OPENING_ROUNDS)) {
      const consensus = await Consensus.of(beliefs, source, target);
      beliefs = await playRound(network, { pairing, consensus }, source.taxonomy.nodes, beliefOf);
    }
    return new Crosswalk(pairing, rounds.slice(OPENING_ROUNDS), beliefs);
  }

  /** For each concept, surest first. One that the source lacks gets none. */
  async answer({ conceptIds, approved, rejected, limit }: Question): Promise<MappingAnswer[][]> {
    const { pairing } = this;
    const { source, target } = pairing;
    const asked = conceptIds.flatMap((id) => source.taxonomy.node(id) ?? []);
    const rejectedOf = groupBy(rejected, ({ conceptId }) => conceptId);
    const beliefs = this.opening.slice();
    const settled = this.#settled(approved);
    const answers = new Map<number, MappingAnswer[]>();

    for (const network of this.rounds) {
      for (const [{ slot }, belief] of settled) beliefs[slot] = belief;
      const consensus = await Consensus.of(beliefs.slice(), source, target);
      await playRound(network, { pairing, consensus }, asked, (verdict, { id, slot }) => {
        const turnedDown = rejectedOf.get(id) ?? [];
        if (network === this.rounds.at(-1)) answers.set(id, answersOf(verdict, turnedDown).slice(0, limit));
        else beliefs[slot] = beliefOf(without(verdict, turnedDown));
      });
    }
    return conceptIds.map((id) => answers.get(id) ?? []);
  }

  #settled(approved: readonly Decided[]): Map<TaxonomyNode, Belief> {
    const { source, target } = this.pairing;
    const evenlyOver = (some: Decided[]): Map<TaxonomyNode, number> => {
      const nodes = some.flatMap(({ targetId }) =>
        targetId === undefined ? [] : (target.taxonomy.node(targetId) ?? []),
      );
      return new Map(nodes.map((node) => [node, 1 / nodes.length]));
    };
    const settled = new Map<TaxonomyNode, Belief>();
    for (const [conceptId, all] of groupBy(approved, (decided) => decided.conceptId)) {
      const node = source.taxonomy.node(conceptId);
      const same = all.filter(({ relation }) => isEquivalence(relation));
      if (node) settled.set(node, { any: evenlyOver(same.length > 0 ? same : all), same: evenlyOver(same) });
    }
    return settled;
  }
}
