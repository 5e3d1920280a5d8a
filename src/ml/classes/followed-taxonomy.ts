// A serving model's copy of a graph's concepts, and what it has prepared from them.
import type { TrainedModel } from "../trained-model.js";
import type { Concept } from "./concept-profiles.js";

export interface ConceptEdits {
  revision: number;
  concepts: Concept[];
  removedIds: number[];
}

export interface ServingCalls {
  /** Null before the first training. */
  loadModel(): Promise<TrainedModel | null>;
  /** What changed after a revision; everything, for null. */
  loadEdits(since: number | null): Promise<ConceptEdits>;
}

export class FollowedTaxonomy<Prepared> {
  /** Null until it has seen the graph. */
  #revision: number | null = null;
  readonly #concepts = new Map<number, Concept>();
  #prepared: Prepared | undefined;

  /** `prepare` gets the concepts in the order of their ids, and is called again after each edit to them. */
  constructor(private readonly prepare: (concepts: Concept[]) => Promise<Prepared>) {}

  async at(revision: number, caller: Pick<ServingCalls, "loadEdits">): Promise<Prepared> {
    if (this.#revision === null || this.#revision < revision) this.#follow(await caller.loadEdits(this.#revision));
    return (this.#prepared ??= await this.prepare([...this.#concepts.values()].sort((a, b) => a.id - b.id)));
  }

  #follow({ revision, concepts, removedIds }: ConceptEdits): void {
    for (const id of removedIds) this.#concepts.delete(id);
    for (const concept of concepts) this.#concepts.set(concept.id, concept);
    if (concepts.length + removedIds.length > 0) this.#prepared = undefined;
    this.#revision = revision;
  }
}
