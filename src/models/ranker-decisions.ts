// What people decided about placements, as the ranker's next training learns from it.
import type { Database } from "../db/database.js";
import type { IntakeDecisions } from "../ml/parents/intake/examples.js";

/** Of each sort of decision about terms, the latest. */
const MAX_DECISIONS = 1000;

/** The parents that people turned down for concepts of the graph, also while those were still terms. */
export function rejectedParents(db: Database, graphId: number): Promise<{ childId: number; parentId: number }[]> {
  return db.$queryRaw`
    SELECT "childId", "parentId" FROM (
      SELECT id, status, CASE WHEN NOT proposal ? 'above' THEN (proposal ->> 'parentId')::int END AS "parentId",
        coalesce((proposal ->> 'conceptId')::int, max((outcome ->> 'conceptId')::int) OVER (PARTITION BY subject)) AS "childId"
      FROM suggestions WHERE graph_id = ${graphId} AND kind = 'PARENT'
    ) AS placements
    WHERE status = 'REJECTED' AND "childId" IS NOT NULL AND "parentId" IS NOT NULL ORDER BY id`;
}

export async function intakeDecisions(db: Database, graphId: number): Promise<IntakeDecisions> {
  const decided = async <Proposal>(
    kind: "SYNONYM" | "DISMISSAL",
    status: "APPROVED" | "REJECTED",
  ): Promise<Proposal[]> => {
    const rows = await db.suggestion.findMany({
      where: { graphId, kind, status },
      select: { proposal: true },
      orderBy: { id: "desc" },
      take: MAX_DECISIONS,
    });
    return rows.map(({ proposal }) => proposal as Proposal);
  };
  const dismissals = async (status: "APPROVED" | "REJECTED"): Promise<string[]> =>
    (await decided<{ label: string }>("DISMISSAL", status)).map(({ label }) => label);
  return {
    dismissed: await dismissals("APPROVED"),
    kept: await dismissals("REJECTED"),
    rejectedSynonyms: await decided("SYNONYM", "REJECTED"),
  };
}
