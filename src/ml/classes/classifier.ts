import { isPath, stepsOfCategory } from "../../common/category-text.js";
import { append, reachable, unique } from "../../common/collections.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import { type Encoder, remembering } from "../encoder/encoder.js";
import { storedPooling } from "../encoder/pooling.js";
import type { EncoderContext } from "../encoder/vector-store.js";
import type { TrainedModel } from "../trained-model.js";
import { type Category, givenCategory, readCategory } from "./category.js";
import { profileConcepts } from "./concept-profiles.js";
import { FollowedTaxonomy } from "./followed-taxonomy.js";
import { encodeItems, type Item, loadEncoder } from "./items.js";
import { allowingForNew, type Examiner, examinerOf, featuresOf, shortlistOf, UNTRAINED_WEIGHTS } from "./scoring.js";
import { roughScores } from "./signals.js";
import { readClassifier, type TrainedClassifier } from "./stored-classifier.js";
import { SHIPPED_WEIGHTS, type ShippedWeights, type WeightsName } from "./untrained/shipped-weights.js";
import { TitleReader } from "./untrained/title-reader.js";

/** An item whose name is a concept's own path is that concept. The little that is left orders the others. */
const NAMED_BY_PATH = 0.99;
/** A feed has many items in each category. What is kept of one grows with the taxonomy. */
const CATEGORIES_IN_MEMORY = 32;

export interface Query extends Item {
  /** What its feed files it under, in the feed's own words. */
  category?: string | null;
  /** Concepts that people have turned down for it. */
  rejectedIds?: number[];
}

export interface RankedConcept {
  conceptId: number;
  confidence: number;
}

interface Prepared {
  reader: TitleReader;
  categories: RecentlyUsed<string, Category | undefined>;
  examine: Examiner;
  slotOfId: Map<number, number>;
}

/** Ranks a graph's concepts for items. */
export class Classifier {
  private constructor(
    private readonly prepared: Prepared,
    private readonly encoder: Encoder,
    private readonly shipped: ShippedWeights,
    private readonly trained?: TrainedClassifier,
  ) {}

  /** With no model, it goes by the taxonomy alone. After an edit, only the texts that are new are encoded. */
  static async load(
    model: TrainedModel | null,
    names: { encoder: string; shipped: WeightsName },
    context: EncoderContext,
  ): Promise<FollowedTaxonomy<Classifier>> {
    const encoder = remembering(await loadEncoder(names.encoder, context, storedPooling(model?.parts)));
    const shipped = SHIPPED_WEIGHTS[names.shipped];
    const trained = model ? readClassifier(model.parts) : undefined;
    return new FollowedTaxonomy(async (concepts) => {
      const reader = await TitleReader.of(await profileConcepts(concepts, encoder), encoder, shipped);
      const prepared: Prepared = {
        reader,
        slotOfId: new Map(concepts.map(({ id }, slot) => [id, slot])),
        examine: await examinerOf(reader, trained?.lessons),
        categories: new RecentlyUsed(CATEGORIES_IN_MEMORY),
      };
      return new Classifier(prepared, encoder, shipped, trained);
    });
  }

  /** A subtree only narrows what is shown: the concepts outside it still compete, so it makes no answer surer. */
  async rank(queries: readonly Query[], limit: number, subtreeId?: number): Promise<RankedConcept[][]> {
    const { reader, categories, examine, slotOfId } = this.prepared;
    const { concepts } = reader.taxonomy;
    const subtree = subtreeId === undefined ? undefined : this.#idsBelow(subtreeId);
    const isShown = (slot: number): boolean => subtree?.has(concepts[slot].id) ?? true;
    const rankings: RankedConcept[][] = [];
    const items = queries.map(withPathAsCategory);
    for await (const signals of examine(await encodeItems(items, this.encoder))) {
      const { category: text, rejectedIds = [] } = items[rankings.length];
      const { name } = queries[rankings.length];
      const category = text ? await categories.obtain(text, () => readCategory(text, reader)) : undefined;
      const rejected = rejectedIds.flatMap((id) => slotOfId.get(id) ?? []);
      const isOpen = (slot: number): boolean => !rejected.includes(slot);
      const named = isPath(name) ? reader.words.namedBy(stepsOfCategory(name).reverse()).filter(isOpen) : [];

      const scores = roughScores(signals, concepts.length);
      for (const slot of rejected) scores[slot] = -Infinity;
      const inSubtree = subtree && shortlistOf(scores.map((score, slot) => (isShown(slot) ? score : -Infinity)));
      const slots = unique([shortlistOf(scores), inSubtree ?? [], category?.slots ?? [], named].flat()).filter(isOpen);
      const options = slots.map((slot) => featuresOf(signals, slot));
      const isNew = slots.map((slot) => this.trained?.conceptKeys.has(concepts[slot].key) === false);

      let confidences = allowingForNew(options, this.trained?.weights ?? UNTRAINED_WEIGHTS, isNew);
      if (category) confidences = givenCategory(category, slots, confidences, this.shipped.category);
      if (named.length > 0)
        confidences = confidences.map(
          (rest, place) =>
            (1 - NAMED_BY_PATH) * rest + (named.includes(slots[place]) ? NAMED_BY_PATH / named.length : 0),
        );
      const ranking = slots
        .flatMap((slot, place) =>
          isShown(slot) ? { conceptId: concepts[slot].id, confidence: confidences[place] } : [],
        )
        .sort((a, b) => b.confidence - a.confidence);
      rankings.push(ranking.slice(0, limit));
    }
    return rankings;
  }

  #idsBelow(topId: number): Set<number> {
    const children = new Map<number, number[]>();
    for (const { id, parentIds } of this.prepared.reader.taxonomy.concepts)
      for (const parentId of parentIds) append(children, parentId, id);
    return reachable([topId], (id) => children.get(id) ?? []);
  }
}

/** People paste a category where there is room for it. */
function withPathAsCategory(query: Query): Query {
  const { name, description, category } = query;
  if (category) return query;
  if (description && isPath(description)) return { ...query, description: null, category: description };
  return isPath(name) ? { ...query, category: name } : query;
}
