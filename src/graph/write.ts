import type { Credit } from "../common/credit.js";
import { Refusal } from "../common/refusal.js";
import { type Change, type Database, type Graph, type Queryable, queryRows, sql } from "../db/database.js";
import { withGraphLock } from "./lock.js";
import { mayBreakMappings } from "./mappings/lost-targets.js";
import { requestMarking } from "./mentions/pending.js";
import { mirrorRelations } from "./properties/mirror-relations.js";
import { conceptsTouched, refreshRoots, separateSlugs } from "./history/touched-concepts.js";

export type ChangeKind =
  "IMPORT" | "EDIT" | "APPROVE" | "REJECT" | "REOPEN" | "SUGGEST" | "UNDO" | "RELEASE" | "PUBLISH" | "WITHDRAW";

/** The database, and who is using it. */
export interface Author extends Credit {
  db: Database;
  /** With it, the mappings that a write breaks in other graphs go back to review. */
  jobs?: { enqueueFollowUp(tx: Queryable, change: { graphId: number; revision: number }): Promise<void> };
}

/** A transaction that holds one graph's write lock. Triggers record all that it writes as effects of its change. */
export interface Writer extends Credit {
  tx: Queryable;
  graph: Graph;
  changeId: number;
  /** Says what was done, for the history. */
  summarise(summary: string): void;
}

export type Written<T> = T & { change: Change | null };

/** The one way to write to a graph. If `work` writes nothing, there is no change and the revision stays. */
export function writeGraph<T extends object>(
  author: Author,
  graphId: number,
  kind: ChangeKind,
  work: (writer: Writer) => Promise<T>,
): Promise<Written<T>> {
  // Each writer reads what the last one committed, so racing edges make no cycle.
  return withGraphLock(author.db, graphId, (tx) => makeChange(tx, author, graphId, kind, work));
}

/** A change to a second graph, which stands or falls with the writer's own. That graph stays locked until then, so call it late. */
export async function writeOtherGraph<T extends object>(
  writer: Writer,
  graphId: number,
  kind: ChangeKind,
  work: (writer: Writer) => Promise<T>,
): Promise<Written<T>> {
  const { tx, changeId } = writer;
  const locked = await tx.$queryRaw<object[]>`SELECT id FROM graphs WHERE id = ${graphId} FOR NO KEY UPDATE`;
  if (locked.length === 0) throw new Refusal("NOT_FOUND", "The other graph has been deleted.");
  const written = await makeChange(tx, writer, graphId, kind, work);
  await tx.$executeRaw`SELECT set_config('taxograft.change_id', ${String(changeId)}, true)`;
  return written;
}

async function makeChange<T extends object>(
  tx: Queryable,
  { actor, apiKey, jobs }: Omit<Author, "db">,
  graphId: number,
  kind: ChangeKind,
  work: (writer: Writer) => Promise<T>,
): Promise<Written<T>> {
  const [graph] = await queryRows<Graph & { changeId: string }>(
    tx,
    sql`
      WITH graph AS (UPDATE graphs SET revision = revision + 1 WHERE id = ${graphId} RETURNING *),
      change AS (
        INSERT INTO changes (graph_id, revision, kind, summary, actor, api_key, created_at)
        SELECT id, revision, ${kind}, '', ${actor}, ${apiKey}, clock_timestamp() FROM graph RETURNING id
      )
      SELECT graph.*, set_config('taxograft.change_id', change.id::text, true) AS change_id FROM graph, change`,
  );
  const changeId = Number(graph.changeId);

  let summary = "";
  const writer: Writer = { tx, graph, actor, apiKey, changeId, summarise: (text) => (summary = text) };
  const result = await work(writer);

  const kept = await tx.change.updateManyAndReturn({
    where: { id: changeId, OR: [{ effects: { some: {} } }, { formerLanguage: { not: null } }] },
    data: { summary },
  });
  if (kept.length === 0) {
    await tx.change.delete({ where: { id: changeId } });
    await tx.graph.update({ where: { id: graphId }, data: { revision: { decrement: 1 } } });
  } else {
    await restoreInvariants(writer, kind, jobs);
    await requestMarking(tx, graphId, changeId);
  }
  return { ...result, change: kept.at(0) ?? null };
}

/** What holds after every change, so that no kind of edit has to see to it. */
async function restoreInvariants(writer: Writer, kind: ChangeKind, jobs: Author["jobs"]): Promise<void> {
  const { tx, graph, changeId } = writer;
  const effectOnHierarchy = await tx.changeEffect.findFirst({
    where: { changeId, tableName: { in: ["concepts", "edges"] } },
    select: { id: true },
  });
  if (!effectOnHierarchy) return;
  await mirrorRelations(writer, { isUndoing: kind === "UNDO" });
  const touched = conceptsTouched(graph.id, graph.revision - 1);
  await refreshRoots(tx, graph.id, touched);
  await separateSlugs(tx, graph.id, touched);
  if (jobs && (await mayBreakMappings(tx, graph)))
    await jobs.enqueueFollowUp(tx, { graphId: graph.id, revision: graph.revision });
}
