// The job that maps one graph to another. It queues only what is new, changed or broken.
import { groupBy } from "../../common/collections.js";
import type { Credit } from "../../common/credit.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { type Database, type Graph, type Job, type Queryable, queryRows, readAll, sql } from "../../db/database.js";
import { crosswalkOf, type ResolvedMapping } from "../../graph/mappings/crosswalk.js";
import type { Writer } from "../../graph/write.js";
import type { Jobs } from "../../jobs/jobs.js";
import { isMapperMeasured, nothingToMapTo, type Pair } from "../../models/mapper.js";
import { noSuchRelease } from "../../publishing/releases.js";
import type { BulkPlan } from "../bulk-plan.js";
import { type BulkInput, checkedBudget, enqueueBulk } from "../bulk-requests.js";
import { judgedMappings, MAPPING_OPTIONS } from "../judging/judged-mappings.js";
import { keyOf, type MappingQuestion } from "../kinds/mapping.js";
import { IS_LIVE } from "../live-suggestions.js";
import { identityOf, type MappingProposal, type Suggestion } from "../proposal.js";
import type { Caller } from "../services.js";
import {
  type Answered,
  answersTo,
  isAbout,
  isWorthQueueing,
  type MappingSuggestion,
  suggestionsOf,
} from "./answers.js";
import { findTarget } from "./targets.js";

const ANSWERS_WITHOUT_JUDGE = 4;
/** A concept that waits is queued again if the confidence of its best answer has moved by more than this. */
const NOTICEABLE = 0.1;
/** A mapping that stands is questioned only by an answer that is likelier than not. */
const LEAST_TO_REPLACE = 0.5;

export interface MappingOrder {
  /** The key of the graph to map to. Whoever calls has checked the right to read it. */
  target: string;
  release?: string | null;
  maxRequests?: number | null;
}

/** Starts the job, if and when the transaction commits. */
export async function queueMappings(
  services: { jobs: Jobs },
  writer: Pick<Writer, "tx" | "graph"> & Credit,
  { target: key, release, maxRequests }: MappingOrder,
): Promise<Job> {
  checkedBudget(maxRequests);
  const { target } = await requirePair(writer.tx, writer.graph, key, release ?? undefined);
  // "published" may mean another release by the time that the job runs.
  return enqueueBulk(services, writer, { method: "MAP", target: key, release: target.release?.name, maxRequests });
}

async function requirePair(db: Queryable, source: Graph, key: string, release?: string): Promise<Pair> {
  if (key === source.key)
    throw new Refusal("INVALID", "A graph is mapped to another graph, not to itself.", ["target"]);
  const target = await findTarget(db, key, release);
  if (target?.conceptCount === 0) throw nothingToMapTo(target);
  if (target) return { source, target };
  if (release !== undefined && (await findTarget(db, key))) throw noSuchRelease(key, release);
  throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(key)}.`, ["target"]);
}

/** Starts a job about the broken mappings alone. Nobody has asked for it, so it spends nothing on the language model. */
export async function returnToReview(services: { db: Database; jobs: Jobs }, pair: Pair): Promise<void> {
  const { source, target } = pair;
  const mappings = [...(await crosswalkOf(services.db, source, target)).values()].flat();
  if (target.conceptCount === 0 || !mappings.some(({ isBroken }) => isBroken)) return;
  const input = { method: "MAP", target: target.key, onlyBroken: true, maxRequests: 0 } as const;
  await services.db.$transaction((tx) =>
    enqueueBulk(services, { tx, graph: source, actor: null, apiKey: null }, input),
  );
}

/** The last job that mapped this pair, with one of these statuses. With `whole`, the last that asked about every concept. */
export async function lastJobOf(
  db: Queryable,
  { source, target }: Pair,
  statuses: Job["status"][],
  { whole = false } = {},
): Promise<Pick<Job, "id" | "createdAt"> | undefined> {
  const jobs = await queryRows<Pick<Job, "id" | "createdAt">>(
    db,
    sql`
      SELECT id, created_at FROM jobs WHERE graph_id = ${source.id} AND status::text = ANY(${statuses}::text[])
        AND input ->> 'method' = 'MAP' AND input ->> 'target' = ${target.key} AND NOT (${whole} AND input ? 'onlyBroken')
      ORDER BY id DESC LIMIT 1`,
  );
  return jobs.at(0);
}

export async function mappingPlan(
  caller: Caller,
  graph: Graph,
  input: BulkInput & { method: "MAP" },
  jobId: number,
): Promise<BulkPlan<Answered>> {
  const { db, llm } = caller;
  const pair = await requirePair(db, graph, input.target, input.release);
  const crosswalk = await crosswalkOf(db, graph, pair.target);
  const open = await db.$transaction((tx) => questionsAbout(tx, pair, crosswalk));
  const questions = input.onlyBroken ? open.filter(({ brokenKeys }) => brokenKeys) : open;
  const warnings: string[] = [];

  /** One call answers for all, since each concept's answer bears on its neighbours'. */
  async function answer(onProgress: (done: number) => Promise<void>): Promise<Answered[]> {
    const limit = llm ? MAPPING_OPTIONS : ANSWERS_WITHOUT_JUDGE;
    const local = await answersTo(caller, pair, questions, { crosswalk, jobId, limit, onProgress });
    const judged = llm ? await judgedMappings({ ...caller, llm }, pair, local, warnings) : local;
    return judged.flatMap((one) => worthAsking(one, crosswalk.get(one.question.conceptId) ?? []));
  }

  async function conclude(answered: Answered[], { tx }: Writer): Promise<Suggestion[]> {
    const isNews = await newsIn(tx, pair);
    const byConcept = (await suggestionsOf(tx, pair, answered)).filter(({ length }) => length > 0);
    const news = byConcept.filter(([best]) => isNews(best));
    const unchanged = byConcept.filter(([best]) => !best.proposal.replaces && !isNews(best)).length;
    if (unchanged > 0)
      warnings.push(`Left as it was: ${counted(unchanged, "concept")} that the queue holds with the same answer.`);
    await reopen(
      tx,
      graph,
      news.flatMap(([best]) => (best.proposal.replaces ? best.proposal : [])),
    );
    const isMeasured = isMapperMeasured(caller.models, pair);
    // The mapper does not know how likely a mapping that people made is to be right still.
    return news.flat().map((one) => ({ ...one, calibrated: isMeasured && !one.proposal.replaces }));
  }
  return { steps: [answer], warnings, conclude };
}

async function questionsAbout(
  tx: Queryable,
  pair: Pair,
  crosswalk: Map<number, ResolvedMapping[]>,
): Promise<MappingQuestion[]> {
  const { source, target } = pair;
  const since = (await lastJobOf(tx, pair, ["SUCCEEDED"], { whole: true }))?.createdAt;
  const changed = new Set(since && (await renamedOrMoved(tx, target.release ? [source] : [source, target], since)));
  const concepts = await readAll<{ id: number; label: string }>(
    tx,
    sql`SELECT id, label FROM concepts WHERE graph_id = ${source.id} AND NOT deprecated ORDER BY id`,
  );
  return concepts.flatMap(({ id, label }): MappingQuestion | [] => {
    const question = {
      kind: "MAPPING",
      conceptId: id,
      label,
      targetGraph: target.key,
      release: target.release?.name,
    } as const;
    const mappings = crosswalk.get(id) ?? [];
    if (mappings.length === 0) return question;
    const knownKeys = mappings.map(keyOf);
    const brokenKeys = mappings.filter(({ isBroken }) => isBroken).map(keyOf);
    if (brokenKeys.length > 0) return { ...question, knownKeys, brokenKeys };
    const hasChanged = changed.has(id) || mappings.some((own) => own.target && changed.has(own.target.id));
    return hasChanged ? { ...question, knownKeys, replaces: true } : [];
  });
}

async function renamedOrMoved(db: Queryable, graphs: readonly Graph[], since: Date): Promise<number[]> {
  const rows = await queryRows<{ id: number }>(
    db,
    sql`
      WITH images AS (
        SELECT table_name, image FROM changes JOIN change_effects ON change_id = changes.id, jsonb_array_elements(before) AS image
        WHERE graph_id = ANY(${graphs.map(({ id }) => id)}::int[]) AND created_at > ${since} AND table_name IN ('concepts', 'edges')
      )
      SELECT id FROM images JOIN concepts ON id = (image ->> 'id')::int WHERE table_name = 'concepts' AND label <> image ->> 'label'
      UNION
      SELECT (image ->> 'child_id')::int FROM images WHERE table_name = 'edges' AND NOT EXISTS (
        SELECT FROM edges WHERE (parent_id, child_id) = ((image ->> 'parent_id')::int, (image ->> 'child_id')::int)
      )`,
  );
  return rows.map(({ id }) => id);
}

/** With the answers that are to be queued, if any are. */
function worthAsking({ question, answers, rejected }: Answered, mappings: readonly ResolvedMapping[]): Answered[] {
  const standing = mappings.filter(({ isBroken }) => !isBroken);
  const [best] = answers;
  if (answers.length === 0) return [];
  if (question.replaces) {
    const agrees = standing.some(({ target }) => target?.id === best.targetId);
    if (agrees || best.confidence < LEAST_TO_REPLACE) return [];
  }
  // "None" would also remove the mappings that are not in question.
  const open =
    standing.length > 0 && !question.replaces ? answers.filter(({ relation }) => relation !== "NONE") : answers;
  return [{ question, answers: open.filter(isWorthQueueing), rejected }];
}

/** Tells whether a concept's best answer is other than what waits in the queue, or than what a reviewer has overruled. */
async function newsIn(tx: Queryable, pair: Pair): Promise<(best: MappingSuggestion) => boolean> {
  const rows = await readAll<{ fingerprint: string; status: string; proposal: MappingProposal; confidence: number }>(
    tx,
    sql`
      SELECT fingerprint, status::text, proposal, coalesce(rescored, confidence) AS confidence FROM suggestions AS item
      WHERE ${isAbout(pair)} AND status IN ('PENDING', 'SUPERSEDED') AND ${IS_LIVE}`,
  );
  const byFingerprint = groupBy(rows, ({ fingerprint }) => fingerprint);
  return ({ proposal, confidence }) => {
    const row = byFingerprint.get(identityOf(proposal).fingerprint)?.at(0);
    if (!row) return true;
    if (row.status === "SUPERSEDED") return !proposal.replaces;
    const isSameQuestion = row.proposal.label === proposal.label && row.proposal.release === proposal.release;
    return !isSameQuestion || Math.abs(row.confidence - confidence) > NOTICEABLE;
  };
}

/** An approval would keep its concept out of the queue. Its mapping stands until another answer is approved. */
async function reopen(tx: Queryable, graph: Graph, proposals: readonly MappingProposal[]): Promise<void> {
  const subjects = proposals.map((proposal) => identityOf(proposal).subject);
  await tx.$executeRaw`
    DELETE FROM suggestions WHERE graph_id = ${graph.id} AND status = 'APPROVED' AND subject = ANY(${subjects}::text[])`;
}
