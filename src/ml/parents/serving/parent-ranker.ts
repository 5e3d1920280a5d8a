import { chunks, groupBy, range, sum, unique } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import type { EncoderContext } from "../../encoder/vector-store.js";
import type { ByCause } from "../../probability/shares.js";
import { Random } from "../../random.js";
import type { TrainedModel } from "../../trained-model.js";
import { topIndices } from "../../vectors.js";
import { adopted, adoptionExamples, type AdoptionWeights, fitAdoption } from "../adoption/adoption-model.js";
import { describerOf } from "../adoption/features.js";
import type { Answer, Listed, Match } from "../matcher/answers.js";
import { type Candidates, candidatesFor, type RankedAnchor, rankedParents } from "../matcher/candidates.js";
import { type Cause, CAUSES, NEW_TERM_SHARES, USUAL_SHARES } from "../matcher/causes.js";
import { ConceptIndex } from "../matcher/concept-index.js";
import { leaningsOf } from "../matcher/graph-fit.js";
import { hiddenConcepts, solve } from "../matcher/hidden-concepts.js";
import { causesOf, type GraphFit, logLikelihoods, probabilitiesOf } from "../matcher/matcher.js";
import { type UsualMatcher, usualMatcherFor } from "../matcher/usual-matcher.js";
import type { RankerSettings } from "../settings.js";
import { readRanker, type StoredRanker } from "../stored-ranker.js";
import { AnchorIndex } from "../taxoexpan/anchor-index.js";
import { type Query, viewFor } from "../taxonomy/query.js";
import { type ConceptData, selfAndDescendants, Taxonomy, type TaxonomyNode } from "../taxonomy/taxonomy.js";
import { type Term, TermEncoder, type TermEncoding } from "../taxonomy/terms.js";
import { whileSimilar } from "./while-similar.js";

/** How many concepts are indexed, and how many terms matched, before other tasks get a turn. */
const CONCEPTS_PER_TURN = 128;
const TERMS_PER_TURN = 16;
/** An untrained graph looks at this many of its leaves, to see how the usual network leans on it. */
const LEANING_LEAVES = 200;
/** A list may reorder a term's parents, so it gets some more than it will show. */
const SPARE_ANSWERS = 4;
/** Only a term's likeliest parents are asked which children it would take over. */
const ADOPTING_PARENTS = 10;
/** Keeps a term's parents in order when it is all but surely not new. */
const LEAST_LOG_LIKELIHOOD = -200;

export interface TaxonomyEdits {
  revision: number;
  concepts: ConceptData[];
  removedIds: number[];
}

export type TermOrConcept = Term & { conceptId?: number };

export interface TermToMatch extends TermOrConcept {
  /** What is hidden with a concept. */
  hiding?: Query["hiding"];
  /** The answers that people have turned down. */
  rejected?: { parentIds: number[]; sameIds: number[]; dismissal: boolean };
}

export interface MatchOptions {
  /** Each term gets at least this many parents, where there are so many. */
  limit: number;
  /** It only chooses among the parents, and makes none surer. */
  subtreeId?: number;
}

/** One model, serving one graph as it changes. With no model, the weights that ship answer. */
export class ParentRanker {
  revision: number | null = null;
  readonly taxonomy = new Taxonomy();
  readonly #index = new ConceptIndex(this.taxonomy);
  readonly #anchors: AnchorIndex | undefined;
  readonly #fit: () => Promise<GraphFit>;
  readonly #adoption: () => Promise<AdoptionWeights>;
  #dismissed: Float32Array[] | undefined;

  private constructor(
    readonly terms: TermEncoder,
    private readonly usual: UsualMatcher,
    private readonly stored: StoredRanker | null,
  ) {
    const { taxonomy } = this;
    this.#anchors = stored?.taxoExpan && new AnchorIndex(taxonomy, stored.taxoExpan);
    this.#fit = whileSimilar(taxonomy, async () => {
      if (stored) return stored.fit;
      return {
        leanings: leaningsOf(
          usual,
          await solve(hiddenConcepts(taxonomy.nodes, LEANING_LEAVES, new Random(1)), this.#index),
        ),
      };
    });
    this.#adoption = whileSimilar(
      taxonomy,
      async () => stored?.adoption ?? fitAdoption(await adoptionExamples(taxonomy, new Random(1))),
    );
  }

  static async load(
    model: TrainedModel<RankerSettings> | null,
    encoding: TermEncoding,
    context: EncoderContext,
  ): Promise<ParentRanker> {
    const terms = await TermEncoder.load(encoding, context);
    const usual = usualMatcherFor(encoding);
    return new ParentRanker(terms, usual, model && readRanker(model, usual, terms.quick.width));
  }

  async follow({ revision, concepts, removedIds }: TaxonomyEdits): Promise<void> {
    const encoded = await this.terms.concepts(concepts);
    this.#dismissed ??= await this.terms.labels(this.stored?.dismissed ?? [], { keep: true });
    const removed = this.#nodes(removedIds);
    const touched = this.taxonomy.update(encoded, removedIds);
    const edited = [...removed, ...this.#nodes(concepts.map(({ id }) => id))].sort((a, b) => a.slot - b.slot);
    await mapInTurns(chunks([...touched], CONCEPTS_PER_TURN), (nodes) => this.#anchors?.refresh(nodes));
    await mapInTurns(chunks(edited, CONCEPTS_PER_TURN), (nodes) => this.#index.refresh(nodes));
    this.revision = revision;
  }

  /** What each term is. A concept is compared with the others only. */
  async match(terms: readonly TermToMatch[], { limit, subtreeId }: MatchOptions): Promise<Match[]> {
    const queries = await this.#queries(terms, subtreeId);
    const adoption = limit > 0 ? await this.#adoption() : undefined;
    const describe = describerOf(this.taxonomy, this.#index.typicality);
    return this.#score(queries, (query, candidates, logits) => {
      const { likelihoods, answers } = this.#matchOf(query, candidates, logits);
      const likeliest = [...groupBy(answers, ({ cause }) => cause)].flatMap(([cause, ofCause]) =>
        ofCause.slice(0, limit + SPARE_ANSWERS).map((answer, rank) => {
          if (!adoption || cause !== "wider" || query.node || rank >= Math.min(limit, ADOPTING_PARENTS)) return answer;
          const adopts = adopted(describe(query, this.taxonomy.node(answer.conceptId) as TaxonomyNode), adoption);
          return adopts.length > 0 ? { ...answer, adoptIds: adopts.map(({ id }) => id) } : answer;
        }),
      );
      return { likelihoods, answers: [...likeliest, ...this.#fillersFor(query, candidates, limit)] };
    });
  }

  /** Each term's shortlist, by how likely it is to be the term or its parent. */
  async shortlists(terms: readonly TermToMatch[], subtreeId?: number): Promise<Listed[][]> {
    return this.#score(await this.#queries(terms, subtreeId), ({ within }, candidates, logits) => {
      const { anchors } = candidates;
      const causes = causesOf(candidates);
      const probabilities = probabilitiesOf(logits, causes, USUAL_SHARES);
      const either = anchors.map((_, row) => probabilities[row] + probabilities[anchors.length + row]);
      return topIndices(either, anchors.length).map((row) => ({
        conceptId: anchors[row].id,
        isLeaf: causes[anchors.length + row] === "deeper",
        isOutside: within?.has(anchors[row]) === false,
      }));
    });
  }

  /** Each query's shortlist as its parents, surest first, given that it is new. */
  rank(queries: readonly Query[], shares = NEW_TERM_SHARES): Promise<RankedAnchor[][]> {
    return this.#score(queries, (_, candidates, logits) => rankedParents(candidates, logits, shares));
  }

  /** For each search, the concepts closest in meaning to a term: among one concept's children, in its branch, or among all. */
  async closest(
    searches: readonly (TermOrConcept & { parentId?: number; subtreeIds?: number[] })[],
    limit: number,
  ): Promise<number[][]> {
    const vectors = await this.terms.labels(
      searches.map(({ label, definition }) => (definition ? `${label}: ${definition}` : label)),
    );
    return mapInTurns(searches, ({ conceptId, parentId, subtreeIds }, place) => {
      const branch =
        subtreeIds === undefined
          ? undefined
          : new Set(this.#nodes(subtreeIds).flatMap((top) => [...selfAndDescendants(top)]));
      const allows = (node: TaxonomyNode): boolean =>
        node.id !== conceptId &&
        (branch?.has(node) ?? true) &&
        (parentId === undefined || node.parents.some(({ id }) => id === parentId));
      return this.#index.nearest(vectors[place], limit, allows).map(({ id }) => id);
    });
  }

  dispose(): void {
    this.#anchors?.dispose();
    this.stored?.taxoExpan?.parameters.dispose();
    this.stored?.fit.own?.parameters.dispose();
  }

  async #queries(terms: readonly TermToMatch[], subtreeId?: number): Promise<(Query & TermToMatch)[]> {
    const top = subtreeId === undefined ? undefined : this.taxonomy.node(subtreeId);
    const within = subtreeId === undefined ? undefined : top ? selfAndDescendants(top) : new Set<TaxonomyNode>();
    return (await this.terms.queries(terms)).map((term) => ({
      ...term,
      within,
      node: term.conceptId === undefined ? undefined : this.taxonomy.node(term.conceptId),
    }));
  }

  async #score<Q extends Query, Result>(
    queries: readonly Q[],
    read: (query: Q, candidates: Candidates, logits: Float32Array) => Result,
  ): Promise<Result[]> {
    const fit = await this.#fit();
    const turns = await mapInTurns(chunks(queries, TERMS_PER_TURN), (some) => {
      const asked = this.#anchors && fit.taxoExpan?.isAlone ? this.#anchors.withLikeliest(some) : some;
      const shortlists = asked.map((query) => {
        const candidates = candidatesFor(query, this.#index, this.#dismissed);
        return { ...candidates, taxoExpanScores: this.#anchors?.scoresOf(query, candidates.anchors) };
      });
      return logLikelihoods(shortlists, this.usual.network, fit).map((logits, place) =>
        read(some[place], shortlists[place], logits),
      );
    });
    return turns.flat();
  }

  /** With all of its answers, the likeliest first. */
  #matchOf({ rejected, within }: Query & TermToMatch, candidates: Candidates, logits: Float32Array): Match {
    const { anchors } = candidates;
    const causes = causesOf(candidates);
    const highest = Math.max(...logits);
    const likelihoods = Object.fromEntries(CAUSES.map((cause) => [cause, 0])) as ByCause<Cause>;
    const answers: Answer[] = [];
    for (const option of range(causes.length)) {
      const cause = causes[option];
      const isParent = cause === "deeper" || cause === "wider";
      const anchor = option < 2 * anchors.length ? anchors[option % anchors.length] : undefined;
      const isRejected = anchor
        ? rejected?.[isParent ? "parentIds" : "sameIds"].includes(anchor.id)
        : cause === "foreign" && rejected?.dismissal;
      if (isRejected) continue;
      const likelihood = Math.exp(Math.max(LEAST_LOG_LIKELIHOOD, logits[option] - highest));
      likelihoods[cause] += likelihood;
      if (anchor && (!isParent || (within?.has(anchor) ?? true)))
        answers.push({
          conceptId: anchor.id,
          cause,
          likelihood,
          familyShare: anchor.children.length / this.taxonomy.size,
        });
    }
    // A few concepts cannot show that anything else is foreign.
    likelihoods.foreign = Math.min(
      likelihoods.foreign,
      (this.taxonomy.size / 4) * sum([likelihoods.deeper, likelihoods.wider]),
    );
    return { likelihoods, answers: answers.sort((a, b) => b.likelihood - a.likelihood) };
  }

  /** Past the shortlist, the nearest concepts follow as parents with no probability. */
  #fillersFor(query: Query & TermToMatch, { anchors }: Candidates, limit: number): Answer[] {
    const barredIds = query.rejected?.parentIds ?? [];
    const isWanted = (node: TaxonomyNode): boolean => (query.within?.has(node) ?? true) && !barredIds.includes(node.id);
    const lacking = limit - anchors.filter(isWanted).length;
    if (lacking <= 0) return [];
    const view = viewFor(query, this.taxonomy);
    return this.#index
      .nearest(query.strong.label, lacking, (node) => view.has(node) && isWanted(node) && !anchors.includes(node))
      .map(({ id }) => ({ conceptId: id, cause: "wider", likelihood: 0 }));
  }

  #nodes(ids: readonly number[]): TaxonomyNode[] {
    return unique(ids).flatMap((id) => this.taxonomy.node(id) ?? []);
  }
}
