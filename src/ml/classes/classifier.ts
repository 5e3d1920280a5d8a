import { append, reachable, unique } from "../../common/collections.js";
import { type Encoder, remembering } from "../encoder/encoder.js";
import { storedPooling } from "../encoder/pooling.js";
import type { EncoderContext } from "../encoder/vector-store.js";
import type { TrainedModel } from "../trained-model.js";
import { type Concept, type ConceptProfiles, profileConcepts } from "./concept-profiles.js";
import { encodeItems, type Item, loadEncoder } from "./items.js";
import {
  allowingForNew,
  type Examiner,
  examinerOf,
  featuresOf,
  roughScores,
  shortlistOf,
  USUAL_WEIGHTS,
} from "./scoring.js";
import { readClassifier, type TrainedClassifier } from "./stored-classifier.js";

export interface Query extends Item {
  /** Concepts that people have turned down for it. */
  rejectedIds?: number[];
}

export interface RankedConcept {
  conceptId: number;
  confidence: number;
}

export interface ConceptEdits {
  revision: number;
  concepts: Concept[];
  removedIds: number[];
}

interface Prepared {
  taxonomy: ConceptProfiles;
  examine: Examiner;
  slotOfId: Map<number, number>;
}

/** Ranks a graph's concepts for items, and follows the edits to the graph. */
export class Classifier {
  /** Null until it has seen the graph. */
  revision: number | null = null;
  readonly #concepts = new Map<number, Concept>();
  #prepared: Prepared | undefined;

  private constructor(
    private readonly encoder: Encoder,
    private readonly trained?: TrainedClassifier,
  ) {}

  /** With no model, it goes by the taxonomy alone. */
  static async load(model: TrainedModel | null, encoderName: string, context: EncoderContext): Promise<Classifier> {
    const encoder = await loadEncoder(encoderName, context, storedPooling(model?.parts));
    return new Classifier(remembering(encoder), model ? readClassifier(model.parts) : undefined);
  }

  follow({ revision, concepts, removedIds }: ConceptEdits): void {
    for (const id of removedIds) this.#concepts.delete(id);
    for (const concept of concepts) this.#concepts.set(concept.id, concept);
    if (concepts.length + removedIds.length > 0) this.#prepared = undefined;
    this.revision = revision;
  }

  /** A subtree only narrows what is shown: the concepts outside it still compete, so it makes no answer surer. */
  async rank(queries: readonly Query[], limit: number, subtreeId?: number): Promise<RankedConcept[][]> {
    const { taxonomy, examine, slotOfId } = await this.#prepare();
    const { concepts } = taxonomy;
    const subtree = subtreeId === undefined ? undefined : this.#idsBelow(subtreeId);
    const isShown = (slot: number): boolean => subtree?.has(concepts[slot].id) ?? true;
    const rankings: RankedConcept[][] = [];
    for await (const signals of examine(await encodeItems(queries, this.encoder))) {
      const scores = roughScores(signals, concepts.length);
      const { rejectedIds = [] } = queries[rankings.length];
      for (const slot of rejectedIds.flatMap((id) => slotOfId.get(id) ?? [])) scores[slot] = -Infinity;
      const inSubtree = subtree && shortlistOf(scores.map((score, slot) => (isShown(slot) ? score : -Infinity)));
      const slots = unique([...shortlistOf(scores), ...(inSubtree ?? [])]);
      const options = slots.map((slot) => featuresOf(signals, slot));
      const isNew = slots.map((slot) => this.trained?.conceptKeys.has(concepts[slot].key) === false);
      const ranking = allowingForNew(options, this.trained?.weights ?? USUAL_WEIGHTS, isNew)
        .flatMap((confidence, place) =>
          isShown(slots[place]) ? { conceptId: concepts[slots[place]].id, confidence } : [],
        )
        .sort((a, b) => b.confidence - a.confidence);
      rankings.push(ranking.slice(0, limit));
    }
    return rankings;
  }

  /** Only the texts that are new are encoded. */
  async #prepare(): Promise<Prepared> {
    if (this.#prepared) return this.#prepared;
    const concepts = [...this.#concepts.values()].sort((a, b) => a.id - b.id);
    const taxonomy = await profileConcepts(concepts, this.encoder);
    const slotOfId = new Map(concepts.map(({ id }, slot) => [id, slot]));
    const examine = await examinerOf(taxonomy, this.trained?.lessons);
    this.#prepared = { taxonomy, slotOfId, examine };
    return this.#prepared;
  }

  #idsBelow(topId: number): Set<number> {
    const children = new Map<number, number[]>();
    for (const { id, parentIds } of this.#concepts.values())
      for (const parentId of parentIds) append(children, parentId, id);
    return reachable([topId], (id) => children.get(id) ?? []);
  }
}
