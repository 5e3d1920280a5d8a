import { canonicalLanguage } from "../common/languages.js";
import { checkedRange, cleanLabel } from "../common/text.js";
import { TASKS } from "../ml/host/tasks.js";
import type { ExpansionCalls } from "../ml/sets/expand-set.js";
import {
  DEFAULT_EXPANSION,
  DEFAULT_MENTIONS_PER_NAME,
  MAX_CANDIDATES,
  MAX_MEMBERS,
  MAX_SEEDS,
} from "../ml/sets/settings.js";
import { expanderModels, supportedLanguage } from "../models/pretrained.js";
import { cacheKeyOf, runTask } from "./in-process.js";

const DEFAULT_LIMIT = 20;

export interface SetQuery {
  /** The names of a few members of the class. */
  seeds: readonly string[];
  /** The names among which to find more. */
  candidates: readonly string[];
  /** Texts that mention them, if there are any. */
  documents?: readonly string[];
  /** English or Chinese, as a BCP 47 tag. Default: `en`. */
  language?: string;
  /** Default: 20. */
  limit?: number;
}

export interface FoundMember {
  name: string;
  confidence: number;
}

/** More members of the seeds' class, surest first. */
export async function expandSet(query: SetQuery): Promise<FoundMember[]> {
  checkedRange(query.seeds.length, "the number of seeds", 1, MAX_SEEDS);
  checkedRange(query.candidates.length, "the number of candidates", 1, MAX_CANDIDATES);
  const limit = checkedRange(query.limit ?? DEFAULT_LIMIT, "limit", 1, MAX_MEMBERS);
  const language = supportedLanguage(canonicalLanguage(query.language ?? "en"), "expansion");
  const seeds = query.seeds.map((seed) => cleanLabel(seed, "seed"));
  const names = new Set([...query.candidates.map((name) => cleanLabel(name, "candidate")), ...seeds]);
  const entities = [...names].map((name, entityId) => ({ name, entityId }));
  const documents = (query.documents ?? []).map((text, index) => ({ id: index + 1, text }));

  const { members } = await runTask({}, async (context, pretrained) => {
    const models = expanderModels(language, pretrained);
    const calls: ExpansionCalls = {
      loadEntities: () => Promise.resolve(entities),
      // Every seed is in the index, with whatever mentions it has.
      documentsNaming: () => Promise.resolve([]),
      async loadModel() {
        const settings = { mining: false, mentionsPerName: DEFAULT_MENTIONS_PER_NAME };
        const caller = {
          documentsAfter: (id: number) => Promise.resolve(documents.slice(id)),
          loadPrevious: () => Promise.resolve(null),
          report: () => Promise.resolve(),
        };
        const indexing = { ...models, entities, documentCount: documents.length, settings };
        const indexCorpus = await TASKS.indexCorpus();
        const { model } = await indexCorpus(indexing, { ...context, caller });
        return model;
      },
    };
    const cacheKey = cacheKeyOf(models, entities, documents);
    const set = { seeds, otherMembers: [], exclude: [], rejected: [] };
    const request = { ...models, ...set, cacheKey, revision: 0, limit, settings: DEFAULT_EXPANSION };
    const expand = await TASKS.expandSet();
    return expand(request, { ...context, caller: calls });
  });
  return members.map(({ name, confidence }) => ({ name, confidence }));
}
