// The job that proposes a move for each concept that is probably misplaced.
import { chunks, unique } from "../common/collections.js";
import { type Graph, type Queryable, queryRows, type Sql, sql } from "../db/database.js";
import { conceptsById } from "../graph/concepts.js";
import { Ancestry, idsBelow } from "../graph/edges.js";
import type { Writer } from "../graph/write.js";
import type { ConceptEvidence } from "../ml/parents/audit/edge-evidence.js";
import { servingRanker } from "../models/parent-ranker.js";
import { type BulkPlan, TERMS_PER_STEP } from "./bulk-plan.js";
import { storedAbout } from "./decisions.js";
import { type JudgedMove, judgedMoves } from "./judging/judged-moves.js";
import { identityOf, type ParentProposal } from "./proposal.js";
import { withdrawMoves } from "./queue.js";
import type { Caller } from "./services.js";

/** An audit learns from the edges that it sees, so the audit of a subtree also looks at this many concepts from all over. */
const CONCEPTS_FOR_COMPARISON = 500;

type ProposedMove = JudgedMove & { proposal: ParentProposal };

export async function auditPlan(caller: Caller, graph: Graph, subtreeId?: number): Promise<BulkPlan<JudgedMove>> {
  const idsWhere = async (rest: Sql): Promise<number[]> => {
    const query = sql`SELECT id FROM concepts WHERE graph_id = ${graph.id} AND NOT deprecated ${rest}`;
    return (await queryRows<{ id: number }>(caller.db, query)).map(({ id }) => id);
  };
  const audited = new Set(
    await idsWhere(subtreeId ? sql`AND id IN (${idsBelow(sql`${subtreeId}::int`)}) ORDER BY id` : sql`ORDER BY id`),
  );
  const others = subtreeId ? await idsWhere(sql`ORDER BY md5(key) LIMIT ${CONCEPTS_FOR_COMPARISON}`) : [];
  const { model, calibrated, ask } = await servingRanker(caller, graph);
  const evidence: ConceptEvidence[] = [];
  // These steps only gather evidence. The last step finds the moves, from all of it.
  const weighing = [...chunks(unique([...audited, ...others]), TERMS_PER_STEP)].map((conceptIds) => async () => {
    evidence.push(...(await ask("weighEdges", { conceptIds })));
    return [];
  });
  const warnings: string[] = [];
  async function judging(): Promise<JudgedMove[]> {
    const { db, models, signal, llm } = caller;
    const possible = await models.serving("PARENT_RANKER", graph.id).run("possibleMoves", evidence, {}, signal);
    const wanted = possible.filter(({ childId }) => audited.has(childId));
    if (!llm) return wanted;
    // What people have settled is not worth a question.
    return judgedMoves({ ...caller, llm }, graph, await withoutRejected(db, graph, wanted), warnings);
  }
  return {
    steps: [...weighing, judging],
    warnings,
    async conclude(wanted, writer) {
      await withdrawMoves(writer, [...audited]);
      const moves = await compatibleMoves(writer, await withoutRejected(writer.tx, graph, wanted));
      return moves.map(({ proposal, confidence, opinion }) => ({
        graphId: graph.id,
        modelId: model?.id ?? null,
        proposal,
        confidence,
        calibrated,
        opinion,
      }));
    },
  };
}

/** A person who turned down a move has looked at that edge, so it is left alone. */
async function withoutRejected(db: Queryable, graph: Graph, moves: readonly JudgedMove[]): Promise<ProposedMove[]> {
  const concepts = await conceptsById(
    db,
    moves.map(({ childId }) => childId),
  );
  const proposed = moves.flatMap((move): ProposedMove[] => {
    const { childId: conceptId, toId: parentId, fromId: replacesParentId } = move;
    const label = concepts.get(conceptId)?.label;
    return label ? [{ ...move, proposal: { kind: "PARENT", label, conceptId, parentId, replacesParentId } }] : [];
  });
  const stored = await storedAbout(
    db,
    graph.id,
    proposed.map(({ proposal }) => identityOf(proposal)),
  );
  const upheldEdges = new Set(
    [...stored.values()].flatMap(({ status, proposal }) =>
      status === "REJECTED" && proposal.kind === "PARENT" ? `${proposal.conceptId} ${proposal.replacesParentId}` : [],
    ),
  );
  return proposed.filter(
    ({ childId, fromId, proposal }) =>
      !upheldEdges.has(`${childId} ${fromId}`) && stored.get(identityOf(proposal).fingerprint)?.status !== "REJECTED",
  );
}

/**
 * Each concept's surest move that closes no cycle with the present edges, the moves that wait in the queue, and the
 * surer moves. No edge counts as gone, so any of the moves can be approved, in any order.
 */
async function compatibleMoves({ tx, graph }: Writer, surestFirst: readonly ProposedMove[]): Promise<ProposedMove[]> {
  const waiting = await tx.$queryRaw<{ childId: number; parentId: number }[]>`
    SELECT (proposal ->> 'conceptId')::int AS "childId", (proposal ->> 'parentId')::int AS "parentId"
    FROM suggestions WHERE graph_id = ${graph.id} AND status = 'PENDING' AND proposal ? 'replacesParentId'`;
  const ancestry = await Ancestry.above(tx, [
    ...surestFirst.flatMap(({ childId, toId }) => [childId, toId]),
    ...waiting.map(({ parentId }) => parentId),
  ]);
  for (const link of waiting) ancestry.add(link);
  const chosen = new Map<number, ProposedMove>();
  for (const move of surestFirst) {
    const link = { parentId: move.toId, childId: move.childId };
    const isCurrent = ancestry.parentsOf(move.childId).includes(move.fromId);
    if (chosen.has(move.childId) || !isCurrent || ancestry.closesCycle(link)) continue;
    ancestry.add(link);
    chosen.set(move.childId, move);
  }
  return [...chosen.values()];
}
