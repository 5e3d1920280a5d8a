// What people decided about placements, as the ranker's next training learns from it.
import type { Database } from "../db/database.js";

/** Only the latest are learnt from. */
const MAX_DISMISSALS = 1000;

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

/** The terms whose dismissal people approved. */
export async function dismissedTerms(db: Database, graphId: number): Promise<string[]> {
  const rows = await db.suggestion.findMany({
    where: { graphId, kind: "DISMISSAL", status: "APPROVED" },
    select: { proposal: true },
    orderBy: { id: "desc" },
    take: MAX_DISMISSALS,
  });
  return rows.map(({ proposal }) => (proposal as { label: string }).label);
}
