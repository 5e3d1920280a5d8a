import { unique } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { giveWay } from "../../processes/turns.js";
import type { TaskContext } from "../task.js";
import { readJsonPart, type TrainedModel } from "../trained-model.js";
import { type CandidateEntity, CandidatePool, type IndexedName } from "./candidates.js";
import { SetGrower } from "./cgexpan.js";
import { ClassNamer } from "./class-names.js";
import { Encoders, type ExpanderModels } from "./encoders.js";
import type { StoredIndexSettings } from "./index-corpus.js";
import { NameLookup } from "./name-lookup.js";
import type { ExpansionSettings } from "./settings.js";

/** Entities that the index lacks are encoded while a query waits. */
const MAX_UNINDEXED = 2000;

export interface ExpansionRequest extends ExpanderModels {
  /** Requests with the same key have the same graph and index. */
  cacheKey: string;
  revision: number;
  seeds: string[];
  /** In the set already, beyond the seeds. */
  otherMembers: string[];
  exclude: string[];
  /** Like `exclude`, but a name that is no longer known is no error. */
  rejected: string[];
  className?: string;
  limit: number;
  settings: ExpansionSettings;
}

export interface ExpansionCalls {
  loadModel(): Promise<TrainedModel<StoredIndexSettings> | null>;
  loadEntities(): Promise<CandidateEntity[]>;
}

interface Member {
  name: string;
  entityId?: number;
  confidence: number;
}

/** One index, serving one graph as it changes. */
interface Expander {
  encoders: Encoders;
  namer: ClassNamer;
  indexed: IndexedName[];
  current?: Candidates;
}

interface Candidates {
  revision: number;
  /** The entities that they were made from, as JSON. */
  source: string;
  pool: CandidatePool;
  lookup: NameLookup;
}

const expanders = new RecentlyUsed<string, Expander>(2);

export async function expandSet(
  request: ExpansionRequest,
  context: TaskContext<ExpansionCalls>,
): Promise<{ className?: string; negativeClassNames: string[]; members: Member[]; seeds: Member[] }> {
  const checkpoint = async (): Promise<void> => {
    await giveWay(); // which also lets in the message that aborts a task
    context.signal.throwIfAborted();
  };
  const expander = await expanders.obtain(request.cacheKey, () => loadExpander(request, context));
  if (expander.current?.revision !== request.revision) {
    const candidates = await candidatesOf(expander, await context.caller.loadEntities(), checkpoint);
    expander.current = { ...candidates, revision: request.revision };
  }

  const { pool, lookup } = expander.current;
  const { candidates } = pool;
  const findAll = (names: string[]): number[] => names.flatMap((name) => lookup.find(name) ?? []);
  const seeds = unique(request.seeds.map((name, index) => lookup.require(name, "seeds", index))).sort((a, b) => a - b);
  const excluded = request.exclude.map((name, index) => lookup.require(name, "exclude", index));
  const both = excluded.find((place) => seeds.includes(place));
  if (both !== undefined) {
    throw new Refusal("INVALID", `${quoted(candidates[both].name)} is both in the set and excluded from it.`, [
      "exclude",
    ]);
  }
  const { names, members } = await new SetGrower(pool, expander.namer, {
    ...request,
    seeds,
    otherMembers: findAll(request.otherMembers),
    excluded: unique([...excluded, ...findAll(request.rejected)]).filter((place) => !seeds.includes(place)),
    checkpoint,
  }).grow();
  const memberOf = (place: number, confidence: number): Member => ({
    name: candidates[place].name,
    entityId: candidates[place].entityId,
    confidence,
  });
  return {
    className: names?.positive ?? request.className,
    negativeClassNames: names?.negatives ?? [],
    members: members.map(({ place, confidence }) => memberOf(place, confidence)),
    seeds: seeds.map((place) => memberOf(place, 1)),
  };
}

async function loadExpander(models: ExpanderModels, context: TaskContext<ExpansionCalls>): Promise<Expander> {
  const model = await context.caller.loadModel();
  const encoders = await Encoders.load(model?.manifest.settings ?? models, context, model?.parts);
  return {
    encoders,
    namer: new ClassNamer(encoders.masks.model, encoders.language),
    indexed: model ? (readJsonPart(model.parts.names) as IndexedName[]) : [],
  };
}

/** The candidates are the entities as they are now, and the mined names that none of them has taken. */
async function candidatesOf(
  expander: Expander,
  entities: CandidateEntity[],
  checkpoint: () => Promise<void>,
): Promise<Omit<Candidates, "revision">> {
  const source = JSON.stringify(entities);
  if (source === expander.current?.source) return expander.current;
  const indexed = new Set(expander.indexed.map(({ name }) => name));
  const unindexed = entities.filter(({ name }) => !indexed.has(name));
  if (indexed.size === 0 && unindexed.length > MAX_UNINDEXED) {
    throw new Refusal(
      "INVALID",
      `A graph of more than ${MAX_UNINDEXED} entities needs an index: train its SET_EXPANDER.`,
      ["graph"],
    );
  }
  const waiting = new Set(unindexed.slice(MAX_UNINDEXED));
  const taken = new Set(entities.map(({ name }) => foldName(name)));
  const named: CandidateEntity[] = [
    ...entities.filter((entity) => !waiting.has(entity)),
    ...expander.indexed.filter(({ name, mined }) => mined && !taken.has(foldName(name))).map(({ name }) => ({ name })),
  ];
  const pool = await CandidatePool.build(named, expander.indexed, expander.encoders, checkpoint);
  return { source, pool, lookup: new NameLookup(named.map(({ name }) => name)) };
}
