import { canonicalLanguage } from "../common/languages.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedRange, cleanDefinition, cleanLabel } from "../common/text.js";
import { cycleClosers } from "../graph/acyclic.js";
import { TASKS } from "../ml/host/tasks.js";
import { verdictOn } from "../ml/parents/matcher/answers.js";
import { USUAL_SHARES } from "../ml/parents/matcher/causes.js";
import type { RankingCalls } from "../ml/parents/serving/tasks.js";
import type { ConceptData } from "../ml/parents/taxonomy/taxonomy.js";
import { sentenceEncoderFor, termEncodingFor } from "../models/pretrained.js";
import { cacheKeyOf, runTask } from "./in-process.js";

const DEFAULT_LIMIT = 5;
const MAX_PARENTS = 1000;

export interface TaxonomyConcept {
  key: string;
  label: string;
  definition?: string;
  parentKeys?: readonly string[];
}

export interface ParentsQuery {
  taxonomy: readonly TaxonomyConcept[];
  /** Of the new concept. */
  label: string;
  definition?: string;
  /** BCP 47. Default: `en`. */
  language?: string;
  /** Default: 5. */
  limit?: number;
}

export interface FoundParent {
  key: string;
  confidence: number;
  /** The keys of its children that belong under the new concept, surest first. */
  adopts: string[];
}

/** Where a new concept belongs in a taxonomy, surest first. */
export async function suggestParents(query: ParentsQuery): Promise<FoundParent[]> {
  const term = { label: cleanLabel(query.label), definition: cleanDefinition(query.definition) };
  const limit = checkedRange(query.limit ?? DEFAULT_LIMIT, "limit", 1, MAX_PARENTS);
  const language = canonicalLanguage(query.language ?? "en");
  const concepts = numbered(query.taxonomy);
  if (concepts.length === 0) return [];
  const keys = query.taxonomy.map(({ key }) => key);
  const calls: RankingCalls = {
    loadModel: () => Promise.resolve(null),
    loadEdits: () => Promise.resolve({ revision: 0, concepts, removedIds: [] }),
  };
  const [match] = await runTask(calls, async (context, pretrained) => {
    const encoding = termEncodingFor(language, { encoder: sentenceEncoderFor(language, pretrained) }, pretrained);
    const request = { cacheKey: cacheKeyOf(encoding, concepts), revision: 0, encoding, terms: [term], limit };
    const matchTerms = await TASKS.matchTerms();
    return matchTerms(request, context);
  });
  return verdictOn(match, USUAL_SHARES)
    .parents.slice(0, limit)
    .map(({ conceptId, confidence, adoptIds = [] }) => ({
      key: keys[conceptId],
      confidence,
      adopts: adoptIds.map((id) => keys[id]),
    }));
}

/** A concept's id is its place in the list. */
function numbered(taxonomy: readonly TaxonomyConcept[]): ConceptData[] {
  const refuse = (fault: string): never => {
    throw new Refusal("INVALID", `The taxonomy ${fault}.`, ["taxonomy"]);
  };
  const ids = new Map(taxonomy.map(({ key }, id) => [key, id]));
  const concepts = taxonomy.map(({ key, label, definition, parentKeys }, id) => {
    if (ids.get(key) !== id) refuse(`has the key ${quoted(key)} twice`);
    const parentIds = [...new Set(parentKeys)].map(
      (parentKey) => ids.get(parentKey) ?? refuse(`lacks ${quoted(parentKey)}, a parent of ${quoted(key)}`),
    );
    if (parentIds.includes(id)) refuse(`has a cycle through ${quoted(key)}`);
    return { id, label: cleanLabel(label), definition: cleanDefinition(definition), parentIds };
  });
  const links = concepts.flatMap(({ id, parentIds }) => parentIds.map((parentId) => ({ parentId, childId: id })));
  for (const { childId } of cycleClosers([], links)) refuse(`has a cycle through ${quoted(taxonomy[childId].key)}`);
  return concepts;
}
