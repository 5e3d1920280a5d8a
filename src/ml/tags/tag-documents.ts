// The task that a serving tagger answers. It follows the edits to its graph.
import { spanOf, type TextSpan } from "../../common/names.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import { FollowedTaxonomy, type ServingCalls } from "../classes/followed-taxonomy.js";
import { loadEncoder } from "../classes/items.js";
import { readTrained, type TrainedClassifier } from "../classes/stored-classifier.js";
import type { WeightsName } from "../classes/untrained/shipped-weights.js";
import { remembering } from "../encoder/encoder.js";
import type { TaskContext } from "../task.js";
import { topIndices } from "../vectors.js";
import { examinerOf } from "./examiner.js";
import { readDocuments, type Text } from "./reading.js";
import { probabilitiesUnder, shortlistUnder, type TagSignals, type TagWeights } from "./scoring.js";
import { shippedTagWeights, type ShippedTagWeights } from "./shipped-weights.js";
import { Subjects } from "./subjects.js";

export interface TextToTag extends Text {
  /** Concepts that are not to be offered for it. */
  excludedIds: number[];
}

export interface RankedTag {
  conceptId: number;
  confidence: number;
  spans: TextSpan[];
}

interface Request {
  /** Requests with the same key have the same graph and model. */
  cacheKey: string;
  revision: number;
  language: string;
  encoder: string;
  shipped: WeightsName;
  documents: TextToTag[];
  /** Whether they are the graph's own, whose vectors are kept. */
  areStored: boolean;
  limit: number;
}

/** Undefined for a graph with no concepts. */
type Tagger = ((request: Request) => Promise<RankedTag[][]>) | undefined;

const TAGGERS_IN_MEMORY = 4;
const taggers = new RecentlyUsed<string, FollowedTaxonomy<Tagger>>(TAGGERS_IN_MEMORY);

export async function tagDocuments(request: Request, context: TaskContext<ServingCalls>): Promise<RankedTag[][]> {
  const followed = await taggers.obtain(request.cacheKey, () => loadTagger(request, context));
  const tag = await followed.at(request.revision, context.caller);
  return tag ? tag(request) : request.documents.map(() => []);
}

async function loadTagger(request: Request, context: TaskContext<ServingCalls>): Promise<FollowedTaxonomy<Tagger>> {
  const model = await context.caller.loadModel();
  const trained = model ? readTrained<TagWeights>(model.parts) : undefined;
  const shipped = shippedTagWeights(request.shipped);
  const encoder = await loadEncoder(request.encoder, context);
  // Only the concepts' vectors stay in memory.
  const ofConcepts = remembering(encoder);
  return new FollowedTaxonomy<Tagger>(async (concepts) => {
    if (concepts.length === 0) return undefined;
    const subjects = await Subjects.of(concepts, ofConcepts, request.language);
    const examine = await examinerOf(subjects, trained?.lessons);
    const isNew = (slot: number): boolean => trained?.conceptKeys.has(concepts[slot].key) === false;

    return async ({ documents, areStored, limit }) => {
      const readings = await readDocuments(documents, { encoder, findNames: subjects.findNames }, { keep: areStored });
      const rankings: RankedTag[][] = [];
      for await (const signals of examine(readings)) {
        const { text, excludedIds } = documents[rankings.length];
        const { namings } = readings[rankings.length];
        const tags = [...probabilitiesBySlot(signals, shipped, trained, isNew)].map(([slot, confidence]) => ({
          conceptId: concepts[slot].id,
          confidence,
          spans: namings.get(slot)?.spans.map((span) => spanOf(text, span)) ?? [],
        }));
        // An excluded concept still competes, so that turning down a document's best tag makes no other seem sure.
        const isOffered = (place: number): boolean => !excludedIds.includes(tags[place].conceptId);
        const confidences = tags.map(({ confidence }) => confidence);
        rankings.push(topIndices(confidences, limit, isOffered).map((place) => tags[place]));
      }
      return rankings;
    };
  });
}

/**
 * Training learns that a concept with no examples is seldom right, which says nothing of one that was added since. Such
 * a concept gets at least the probability that it would have with no training.
 */
function probabilitiesBySlot(
  signals: TagSignals,
  { untrained, usual }: ShippedTagWeights,
  trained: TrainedClassifier<TagWeights> | undefined,
  isNew: (slot: number) => boolean,
): Map<number, number> {
  const under = (shortlisting: TagWeights, weights: TagWeights): Map<number, number> => {
    const shortlist = shortlistUnder(shortlisting, signals);
    return new Map(probabilitiesUnder(shortlist, weights).map((value, place) => [shortlist.slots[place], value]));
  };
  const before = under(untrained, untrained);
  if (!trained) return before;
  const after = under(usual, trained.weights);
  for (const [slot, value] of before) if (isNew(slot)) after.set(slot, Math.max(value, after.get(slot) ?? 0));
  return after;
}
