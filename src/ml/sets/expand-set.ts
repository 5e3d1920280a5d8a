// Answers one query: loads the index, resolves the names, and hands them to find-members.ts.
import { isDeepStrictEqual } from "node:util";
import { unique } from "../../common/collections.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { giveWay } from "../../processes/turns.js";
import { storedPooling } from "../encoder/pooling.js";
import type { TaskContext } from "../task.js";
import type { TrainedModel } from "../trained-model.js";
import { ClassNamer } from "./class-names.js";
import type { CorpusDocument } from "./corpus-survey.js";
import { Encoders, type ExpanderModels } from "./encoders.js";
import { findMembers, type FoundMember } from "./find-members.js";
import { GraphCandidates } from "./graph-candidates.js";
import type { StoredIndexSettings } from "./index-corpus.js";
import { hasBags, readNames } from "./indexed-names.js";
import { type Index, NameResolver } from "./look-up.js";
import type { CandidateEntity } from "./portraits.js";
import { DEFAULT_EXPANSION, DEFAULT_MENTIONS_PER_NAME, type ExpansionSettings } from "./settings.js";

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
  documentsNaming(name: string): Promise<CorpusDocument[]>;
}

interface Member {
  name: string;
  entityId?: number;
  confidence: number;
}

interface Expansion {
  className?: string;
  negativeClassNames: string[];
  members: Member[];
  seeds: Member[];
  warnings: string[];
  /** Whether the query is of the kind that the confidences were measured on. */
  calibrated: boolean;
}

/** One index, serving one graph as it changes. */
interface Expander extends Index {
  namer: ClassNamer;
  isOutdated: boolean;
  /** `source` is the entities that the candidates were made from, as JSON. */
  current?: { revision: number; source: string; candidates: GraphCandidates };
}

const KEPT_EXPANDERS = 2;
const expanders = new RecentlyUsed<string, Expander>(KEPT_EXPANDERS);

export async function expandSet(request: ExpansionRequest, context: TaskContext<ExpansionCalls>): Promise<Expansion> {
  const { caller } = context;
  const checkpoint = async (): Promise<void> => {
    await giveWay(); // which also lets in the message that aborts a task
    context.signal.throwIfAborted();
  };
  const expander = await expanders.obtain(request.cacheKey, () => loadExpander(request, context));
  const ofGraph = await candidatesAt(request.revision, expander, caller);
  const candidates = await ofGraph.forQuery(request.seeds, [...request.exclude, ...request.rejected], checkpoint);

  const resolver = new NameResolver(candidates, expander, (name) => caller.documentsNaming(name), checkpoint);
  const seeds = unique(await resolver.require(request.seeds, "seeds")).sort((a, b) => a - b);
  const excluded = await resolver.require(request.exclude, "exclude");
  // Without an index the candidates have no mentions to compare with.
  if (expander.names.length > 0) await resolver.findMentions(seeds);
  const { pool } = resolver;
  const excludedSeed = excluded.find((place) => seeds.includes(place));
  if (excludedSeed !== undefined) {
    const message = `${quoted(pool.candidates[excludedSeed].name)} is both in the set and excluded from it.`;
    throw new Refusal("INVALID", message, ["exclude"]);
  }
  const findAll = (names: string[]): number[] => names.flatMap((name) => candidates.lookup.find(name) ?? []);
  const { names, members } = await findMembers(pool, expander.namer, {
    ...request,
    seeds,
    otherMembers: findAll(request.otherMembers),
    excluded: unique([...excluded, ...findAll(request.rejected)]).filter((place) => !seeds.includes(place)),
    checkpoint,
  });
  const memberOf = ({ place, confidence }: FoundMember): Member => {
    const { name, entityId } = pool.candidates[place];
    return { name, entityId, confidence };
  };
  const warnings = warningsOf(expander, candidates.passedOver);
  return {
    className: names?.positive ?? request.className,
    negativeClassNames: names?.negatives ?? [],
    members: members.map(memberOf),
    seeds: seeds.map((place) => memberOf({ place, confidence: 1 })),
    warnings,
    calibrated:
      warnings.length === 0 &&
      request.language === "en" &&
      isDeepStrictEqual(request.settings, DEFAULT_EXPANSION) &&
      pool.candidates.every(({ entityId }) => entityId !== undefined) &&
      seeds.every((place) => pool.candidates[place].mentions),
  };
}

function warningsOf({ isOutdated }: Expander, passedOver: number): string[] {
  const warnings: string[] = [];
  if (isOutdated)
    warnings.push("The index is from an older release, and lacks the words around mentions. Train it again.");
  if (passedOver > 0) {
    warnings.push(
      `${counted(passedOver, "entity", "entities")} with few words in common with the seeds went unread. ` +
        "To compare them all, train the graph's expansion model, which needs no documents.",
    );
  }
  return warnings;
}

async function loadExpander(models: ExpanderModels, context: TaskContext<ExpansionCalls>): Promise<Expander> {
  const model = await context.caller.loadModel();
  const encoders = await Encoders.load(
    model?.manifest.settings ?? models,
    context,
    model?.parts,
    storedPooling(model?.parts),
  );
  return {
    encoders,
    namer: new ClassNamer(encoders),
    names: model ? readNames(model) : [],
    mentionsPerName: model?.manifest.settings.mentionsPerName ?? DEFAULT_MENTIONS_PER_NAME,
    isOutdated: model !== null && !hasBags(model),
  };
}

/** Most changes to a graph leave its entities as they were. */
async function candidatesAt(revision: number, expander: Expander, caller: ExpansionCalls): Promise<GraphCandidates> {
  const { current, names, encoders } = expander;
  if (current?.revision === revision) return current.candidates;
  const entities = await caller.loadEntities();
  const source = JSON.stringify(entities);
  const candidates = source === current?.source ? current.candidates : new GraphCandidates(entities, names, encoders);
  expander.current = { revision, source, candidates };
  return candidates;
}
