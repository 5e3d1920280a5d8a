// A list's shares, estimated again with what people have decided about its terms.
import { type Queryable, queryRows, sql } from "../../db/database.js";
import { type Cause, CAUSES, likelihoodsAfter, sharesOfList } from "../../ml/parents/matcher/causes.js";
import type { ByCause } from "../../ml/probability/shares.js";
import type { Proposal } from "../proposal.js";
import { byCause, oddsOf, type StoredOdds } from "./confidences.js";
import { DECIDED_BY_HAND } from "./verdicts.js";

/** Of a longer list, this many are weighed, so that a decision stays quick. Subjects are hashes, so the first are a random sample. */
const MAX_TERMS = 2000;
/** So most decisions on a long list move no confidence, and leave another reviewer's `expectedCount` good. */
const SIGNIFICANT_DIGITS = 2;

interface Approval {
  proposal: Proposal;
  /** Null where the reviewer gave an answer of their own. */
  cause: number | null;
  conceptId: number | null;
}

interface Term {
  likelihoods: number[];
  rejected: StoredOdds[] | null;
  approved: Approval[] | null;
}

/** Undefined for a job without odds, and until a person has decided on one of its rows. */
export async function correctedShares(
  db: Queryable,
  graphId: number,
  jobId: number,
): Promise<ByCause<Cause> | undefined> {
  const terms = await termsOf(db, graphId, jobId);
  if (terms.length === 0) return undefined;
  const hasDecisions = terms.some(({ rejected, approved }) => rejected ?? approved);
  if (!hasDecisions && !(await hasAnyDecision(db, graphId, jobId))) return undefined;

  const approvals = terms.flatMap(({ approved }) => approved ?? []);
  const branches = await parentsThatHadChildren(db, approvals);
  const shares = sharesOfList(
    terms.map(({ likelihoods, rejected, approved }) =>
      likelihoodsAfter(byCause(likelihoods), {
        rejected: (rejected ?? []).map(oddsOf),
        causes: (approved ?? []).flatMap((approval) => causesOf(approval, branches)),
      }),
    ),
  );
  return byCause(CAUSES.map((cause) => Number(shares[cause].toPrecision(SIGNIFICANT_DIGITS))));
}

/** Decided and undecided alike: people decide the surest first, so the decided alone would mislead. */
function termsOf(db: Queryable, graphId: number, jobId: number): Promise<Term[]> {
  return queryRows(
    db,
    sql`
      SELECT term.likelihoods, decided.* FROM (
        SELECT DISTINCT ON (subject) subject, likelihoods FROM suggestions
        WHERE graph_id = ${graphId} AND job_id = ${jobId} ORDER BY subject LIMIT ${MAX_TERMS}
      ) AS term, LATERAL (
        SELECT
          jsonb_agg(jsonb_build_object('cause', cause, 'givenCause', given_cause, 'likelihoods', likelihoods))
            FILTER (WHERE status = 'REJECTED' AND job_id = ${jobId} AND cause IS NOT NULL) AS rejected,
          jsonb_agg(jsonb_build_object('proposal', proposal, 'cause', cause, 'conceptId', outcome -> 'conceptId'))
            FILTER (WHERE status = 'APPROVED' AND ${DECIDED_BY_HAND}) AS approved
        FROM suggestions AS item WHERE graph_id = ${graphId} AND subject = term.subject
      ) AS decided
      WHERE term.likelihoods IS NOT NULL`,
  );
}

async function hasAnyDecision(db: Queryable, graphId: number, jobId: number): Promise<boolean> {
  const rows = await db.$queryRaw<unknown[]>`
    SELECT 1 AS found FROM suggestions AS item
    WHERE graph_id = ${graphId} AND job_id = ${jobId} AND status IN ('APPROVED', 'REJECTED', 'SUPERSEDED') AND ${DECIDED_BY_HAND}
    LIMIT 1`;
  return rows.length > 0;
}

/** Of the parents that reviewers chose, those with a child that is older than the concepts that the list has added. */
async function parentsThatHadChildren(db: Queryable, approvals: readonly Approval[]): Promise<Set<number | undefined>> {
  const placed = approvals.flatMap(({ proposal, ...rest }) =>
    proposal.kind === "PARENT" ? { proposal, ...rest } : [],
  );
  const chosenIds = placed.flatMap(({ proposal, cause }) => (cause ? [] : (proposal.parentId ?? [])));
  if (chosenIds.length === 0) return new Set();
  const firstAddedId = Math.min(...placed.flatMap(({ conceptId }) => conceptId ?? []));
  const rows = await db.$queryRaw<{ id: number; oldestChildId: number }[]>`
    SELECT parent_id AS id, min(child_id) AS "oldestChildId" FROM edges WHERE parent_id = ANY(${chosenIds}::int[]) GROUP BY parent_id`;
  return new Set(rows.filter(({ oldestChildId }) => oldestChildId < firstAddedId).map(({ id }) => id));
}

function causesOf({ proposal, cause }: Approval, branches: ReadonlySet<number | undefined>): Cause[] {
  if (cause) return [CAUSES[cause - 1]];
  if (proposal.kind === "PARENT") return [branches.has(proposal.parentId) ? "wider" : "deeper"];
  return proposal.kind === "SYNONYM" ? ["respelt", "renamed"] : ["foreign"];
}
