import { chunks } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import type { CheckpointSource } from "../../hub/hub.js";
import { Random } from "../../random.js";
import type { TrainedModel } from "../../trained-model.js";
import { dot, topIndices } from "../../vectors.js";
import { candidatesFor, type CandidateSource } from "../candidates.js";
import { intakeExamples, NO_DECISIONS } from "../intake/examples.js";
import { evidenceOf, type IntakeModel } from "../intake/intake-model.js";
import { NameIndex } from "../intake/name-index.js";
import { encodeNames } from "../intake/names.js";
import { trainIntake } from "../intake/train-intake.js";
import type { Evidence } from "../intake/verdicts.js";
import type { Parameters } from "../../tensor/parameters.js";
import { adopted, adoptionExamples, type AdoptionWeights, fitAdoption } from "../adoption/adoption-model.js";
import { describerOf, type Totals, totalsOf } from "../adoption/features.js";
import { Signals } from "../reranker/signals.js";
import { type Member, type RankedAnchor, scoreParents } from "../scoring.js";
import type { RankerSettings } from "../settings.js";
import { readRanker, type StoredRanker } from "../stored-ranker.js";
import { AnchorIndex } from "../taxoexpan/anchor-index.js";
import type { Query } from "../taxonomy/query.js";
import { type ConceptData, selfAndDescendants, Taxonomy, type TaxonomyNode } from "../taxonomy/taxonomy.js";
import { type Term, TermEncoder } from "../taxonomy/terms.js";
import { untrainedMembers, usualReranker, whileSimilar } from "./self-fit.js";

/** How many concepts are indexed before other tasks get a turn. */
const CONCEPTS_PER_TURN = 128;
/** Only a term's likeliest parents are asked which children it would take over. */
const ADOPTING_PARENTS = 10;

export interface TaxonomyEdits {
  revision: number;
  concepts: ConceptData[];
  removedIds: number[];
}

export type TermOrConcept = Term & { conceptId?: number };
export type TermToPlace = TermOrConcept & { rejectedIds: number[] };

export interface RankedPosition extends RankedAnchor {
  /** The anchor's children that belong under the term, surest first. */
  adopts?: TaxonomyNode[];
}

/** One model, serving one graph as it changes. With no model, the weights that ship answer. */
export class ParentRanker {
  revision: number | null = null;
  readonly taxonomy = new Taxonomy();
  readonly #source: CandidateSource;
  readonly #names: NameIndex;
  /** Edits that wait for the name index, a removal as undefined. Only intake needs the synonyms encoded. */
  readonly #editsForNames = new Map<number, ConceptData | undefined>();
  readonly #members: () => Promise<Member[]>;
  readonly #parameters: Parameters[];
  readonly #adoption: () => Promise<{ weights: AdoptionWeights; totals: Totals }>;
  readonly #intake: () => Promise<IntakeModel>;

  private constructor(
    private readonly terms: TermEncoder,
    stored: StoredRanker | null,
  ) {
    const { taxonomy } = this;
    if (stored) {
      const { network, members, reranking } = stored;
      this.#source = {
        index: new AnchorIndex(taxonomy, network),
        reranking: reranking && { ...reranking, signals: new Signals(taxonomy, reranking.regression) },
      };
      this.#members = () => Promise.resolve(members);
      this.#parameters = [network.parameters, ...members.flatMap(({ reranker }) => reranker?.parameters ?? [])];
    } else {
      const { reranker, featureNames } = usualReranker();
      this.#source = { reranking: { featureNames, signals: new Signals(taxonomy) } };
      this.#members = whileSimilar(taxonomy, () => untrainedMembers(reranker, taxonomy, this.#source));
      this.#parameters = [reranker.parameters];
    }
    this.#adoption = whileSimilar(taxonomy, async () => ({
      totals: totalsOf(taxonomy),
      weights: stored?.adoption ?? (await fitAdoption(await adoptionExamples(taxonomy, new Random(1)))),
    }));
    this.#names = new NameIndex(taxonomy, terms.quick);
    this.#intake = whileSimilar(
      taxonomy,
      async () => stored?.intake ?? trainIntake(await intakeExamples(this.#names, NO_DECISIONS, new Random(1)), []),
    );
  }

  static async load(
    model: TrainedModel<RankerSettings> | null,
    encoder: string,
    source: CheckpointSource,
  ): Promise<ParentRanker> {
    const encoders = model ? { encoder: model.manifest.encoder, ...model.manifest.settings } : { encoder };
    const terms = await TermEncoder.load(encoders, source, model?.parts);
    return new ParentRanker(terms, model && readRanker(model, terms.quick.width));
  }

  async follow({ revision, concepts, removedIds }: TaxonomyEdits): Promise<void> {
    const encoded = await this.terms.encode(concepts, "remember");
    for (const id of removedIds) this.#editsForNames.set(id, undefined);
    for (const concept of concepts) this.#editsForNames.set(concept.id, concept);
    const removed = this.#nodes(removedIds);
    const touched = this.taxonomy.update(encoded, removedIds);
    const { index, reranking } = this.#source;
    const edited = [...removed, ...this.#nodes(concepts.map(({ id }) => id))].sort((a, b) => a.slot - b.slot);
    await mapInTurns(chunks([...touched], CONCEPTS_PER_TURN), (nodes) => index?.refresh(nodes));
    await mapInTurns(chunks(edited, CONCEPTS_PER_TURN), (nodes) => reranking?.signals.refresh(nodes));
    this.revision = revision;
  }

  /** Each term's parents, if it is new and belongs in the graph. A subtree only chooses among them. */
  async rank(terms: readonly TermToPlace[], subtreeId?: number, limit = Infinity): Promise<RankedPosition[][]> {
    const top = subtreeId === undefined ? undefined : this.taxonomy.node(subtreeId);
    if (subtreeId !== undefined && !top) return terms.map(() => []);
    const within = top && selfAndDescendants(top);
    const queries = (await this.terms.encode(terms, "once")).map((term): Query => ({
      ...term,
      within,
      node: term.conceptId === undefined ? undefined : this.taxonomy.node(term.conceptId),
      barred: this.#nodes(term.rejectedIds),
    }));
    const rankings = await this.score(queries);
    const { weights, totals } = await this.#adoption();
    const describe = describerOf(this.taxonomy, totals);
    return mapInTurns(queries, (query, index) =>
      rankings[index]
        .filter(({ anchor }) => within?.has(anchor) ?? true)
        .slice(0, limit)
        .map((ranked, rank) => {
          const mayAdopt = !query.node && rank < ADOPTING_PARENTS;
          return mayAdopt ? { ...ranked, adopts: adopted(describe(query, ranked.anchor), weights) } : ranked;
        }),
    );
  }

  async score(queries: readonly Query[]): Promise<RankedAnchor[][]> {
    const members = await this.#members();
    return mapInTurns(candidatesFor(queries, this.#source), (candidates) => scoreParents(members, candidates));
  }

  /** Whether each term is in the graph already, or foreign to it. A concept is compared with the others only. */
  async weigh(terms: readonly TermOrConcept[]): Promise<Evidence[]> {
    const edited = [...this.#editsForNames.values()].filter((concept) => concept !== undefined);
    await this.#names.update(edited, [...this.#editsForNames.keys()]);
    this.#editsForNames.clear();
    const model = await this.#intake();
    const dismissed = await encodeNames(model.dismissed, this.terms.quick, "remember");
    const names = await encodeNames(
      terms.map(({ label }) => label),
      this.terms.quick,
      "once",
    );
    return mapInTurns(terms, ({ conceptId }, index) => {
      const search = this.#names.without(conceptId === undefined ? [] : this.#names.namesOf(conceptId));
      return evidenceOf(search(names[index]), model, dismissed);
    });
  }

  /** For each search, the concepts closest in meaning to a term: among one concept's children, or among all. */
  async closest(searches: readonly (TermOrConcept & { parentId?: number })[], limit: number): Promise<number[][]> {
    const vectors = await this.terms.quick.encode(
      searches.map(({ label, definition }) => (definition ? `${label}: ${definition}` : label)),
    );
    return mapInTurns(searches, ({ conceptId, parentId }, index) => {
      const nodes = parentId === undefined ? this.taxonomy.nodes : (this.taxonomy.node(parentId)?.children ?? []);
      const cosines = nodes.map((node) =>
        this.taxonomy.removed.has(node) || node.id === conceptId ? -Infinity : dot(node.vector, vectors[index]),
      );
      return topIndices(cosines, limit).map((place) => nodes[place].id);
    });
  }

  dispose(): void {
    this.#source.index?.dispose();
    this.#source.reranking?.signals.dispose();
    for (const parameters of this.#parameters) parameters.dispose();
  }

  #nodes(ids: readonly number[]): TaxonomyNode[] {
    return ids.flatMap((id) => this.taxonomy.node(id) ?? []);
  }
}
