// A spot check keeps the answers that it is drawn from, in the order that they had then, and which of them were drawn.
import { randomInt } from "node:crypto";
import { unique } from "../../common/collections.js";
import { Refusal } from "../../common/refusal.js";
import { checkedRange } from "../../common/text.js";
import { type Queryable, queryRows, type SpotCheck, sql } from "../../db/database.js";
import { requireGraph } from "../../graph/graphs.js";
import { withGraphLock } from "../../graph/lock.js";
import type { Verdicts } from "../../ml/probability/precision-bound.js";
import { Random } from "../../ml/random.js";
import type { StoredSuggestion } from "../decisions.js";
import { digest } from "../identity.js";
import { IS_LIVE } from "../live-suggestions.js";
import { type Candidate, candidatesOf, type QueueFilter, suggestionsWithIds } from "../queue.js";
import type { Caller } from "../services.js";
import { correctJob } from "./corrections.js";
import { DECIDED_BY_HAND, WAS_RIGHT } from "./verdicts.js";

const MAX_SIZE = 500;
/** A check goes on while it was drawn from at least this share of what its filter selects now. */
const LEAST_COVERAGE = 0.75;
const SEEDS = 2 ** 32;

/** Draws from the best answers that the filter selects, and returns those drawn. The same filter adds to its last check. */
export async function startSpotCheck(
  { db }: Caller,
  input: { graph: string; filter: QueueFilter; size: number },
  random = new Random(randomInt(SEEDS)),
): Promise<{ suggestions: StoredSuggestion[] }> {
  const size = checkedRange(input.size, "size", 1, MAX_SIZE);
  const { id: graphId } = await requireGraph(db, input.graph);
  return withGraphLock(db, graphId, async (tx) => {
    const candidates = await candidatesOf(tx, graphId, input.filter);
    if (candidates.length === 0)
      throw new Refusal("INVALID", "The filter selects no pending suggestion to check.", ["filter"]);
    const check = await checkToDrawFrom(tx, graphId, input.filter, candidates);
    const earlier = new Set(check.drawn);
    // An answer that has been decided in the meantime can be drawn too, or the sample would not be random.
    const undrawn = check.ranked.filter((id) => !earlier.has(id));
    const drawn = random.sample(undrawn, size);
    if (drawn.length === 0)
      throw new Refusal("INVALID", "All of these have been drawn already. Decide the sample.", ["filter"]);
    await tx.spotCheck.update({
      where: { id: check.id },
      data: { drawn: { push: drawn }, draws: { increment: 1 } },
      select: { id: true },
    });
    for (const jobId of check.jobIds) await correctJob(tx, graphId, jobId);
    return { suggestions: (await suggestionsWithIds(tx, drawn)).filter(({ status }) => status === "PENDING") };
  });
}

async function checkToDrawFrom(
  tx: Queryable,
  graphId: number,
  { kind, jobId, minConfidence, maxConfidence, subtreeId, target, inSpotCheck }: QueueFilter,
  candidates: readonly Candidate[],
): Promise<SpotCheck> {
  if (inSpotCheck) throw new Refusal("INVALID", "A sample cannot be drawn from a sample.", ["filter", "inSpotCheck"]);
  const filter = digest(kind, jobId, minConfidence ?? 0, maxConfidence ?? 1, subtreeId, ...(target ? [target] : []));
  const last = await tx.spotCheck.findFirst({ where: { graphId, filter }, orderBy: { id: "desc" } });
  if (last && (await canGoOn(tx, last, candidates))) return last;
  const ranked = candidates.map(({ id }) => id);
  const jobIds = unique(candidates.map((candidate) => candidate.jobId));
  const [created] = await queryRows<SpotCheck>(
    tx,
    sql`
      INSERT INTO spot_checks (graph_id, filter, job_ids, ranked, drawn, draws)
      VALUES (${graphId}, ${filter}, ${jobIds}::int[], ${ranked}::int[], '{}', 0) RETURNING *`,
  );
  return created;
}

/** An answer that has been replaced, overtaken or approved in bulk can get no verdict, so drawing it would only lower the bound. */
async function canGoOn(db: Queryable, { ranked }: SpotCheck, candidates: readonly Candidate[]): Promise<boolean> {
  const known = new Set(ranked);
  if (candidates.filter(({ id }) => known.has(id)).length < LEAST_COVERAGE * candidates.length) return false;
  const [{ count }] = await db.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int AS count FROM suggestions AS item
    WHERE id = ANY(${ranked}::int[]) AND (status = 'PENDING' OR ${DECIDED_BY_HAND}) AND ${IS_LIVE}`;
  return count === ranked.length;
}

/** The checks that may speak for some answers, oldest first. */
export function spotChecksOn(db: Queryable, graphId: number, candidates: readonly Candidate[]): Promise<SpotCheck[]> {
  const jobIds = unique(candidates.map(({ jobId }) => jobId));
  return db.spotCheck.findMany({ where: { graphId, jobIds: { hasSome: jobIds } }, orderBy: { id: "asc" } });
}

/** On all that the checks were drawn from, whether it was drawn or not. */
export async function verdictsWithin(db: Queryable, checks: readonly SpotCheck[]): Promise<Verdicts> {
  if (checks.length === 0) return new Map();
  const rows = await db.$queryRaw<{ id: number; isRight: boolean }[]>`
    SELECT id, ${WAS_RIGHT} AS "isRight" FROM suggestions AS item
    WHERE id = ANY(ARRAY(SELECT unnest(ranked) FROM spot_checks WHERE id = ANY(${checks.map(({ id }) => id)}::int[])))
      AND ${DECIDED_BY_HAND}`;
  return new Map(rows.map(({ id, isRight }) => [id, isRight]));
}
