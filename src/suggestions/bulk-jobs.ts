// Running the jobs that fill the review queue.
import { chunks } from "../common/collections.js";
import { creditOf } from "../common/credit.js";
import { orRefusal, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { type Graph, queryRows, MANY_ROWS, refreshStatistics, sql } from "../db/database.js";
import { type Concept, conceptsById } from "../graph/concepts.js";
import { idsBelow } from "../graph/edges.js";
import { entitiesById } from "../graph/entities.js";
import { writeGraph } from "../graph/write.js";
import type { JobRun } from "../jobs/worker.js";
import type { BulkInput } from "./bulk-requests.js";
import { expandSet } from "./expand-set.js";
import { extractFrom } from "./extract-concepts.js";
import { identityOf, type Suggestion } from "./proposal.js";
import { queueSuggestions } from "./queue.js";
import type { Caller, Services } from "./services.js";
import { rankTerms, type Term, termOfConcept } from "./suggest-parents.js";

/** Queries share the model's process, and wait for one step at most. */
const TERMS_PER_STEP = 256;
const MAX_WARNINGS = 100;
const AUDIT = { ranked: 20, leastConfidence: 0.3, leastOdds: 4 };

export type BulkOutput = { suggestionCount?: number; warnings?: string[] };

type Step = () => Promise<Suggestion[]>;

/** Stores all of its suggestions at the end, as one change, so a cancelled job leaves none. */
export async function runBulk(services: Services, run: JobRun): Promise<void> {
  const { id, graphId, input } = run.job;
  const caller = { ...services, ...creditOf(run.job), models: services.models.neverBusy(), signal: run.signal };
  const steps = await stepsOf(
    caller,
    await services.db.graph.findUniqueOrThrow({ where: { id: graphId } }),
    input as BulkInput,
  );
  const [found, warnings]: [Suggestion[][], string[]] = [[], []];
  for (const [index, step] of steps.entries()) {
    await run.report({ stage: "suggesting", progress: index / steps.length });
    const result = await orRefusal(step);
    if (!(result instanceof Refusal)) found.push(result);
    else if (result.code === "MODEL_UNAVAILABLE") throw result;
    else if (warnings.length < MAX_WARNINGS) warnings.push(result.message);
  }
  await writeGraph(caller, graphId, "SUGGEST", async (writer) => {
    const suggestionCount = await queueSuggestions(writer, id, found.flat());
    if (suggestionCount >= MANY_ROWS) await refreshStatistics(writer.tx, ["suggestions"]);
    writer.summarise(`Queued ${counted(suggestionCount, "suggestion")}`);
    await run.succeed(writer.tx, { suggestionCount, warnings } satisfies BulkOutput);
    return {};
  });
}

function stepsOf(caller: Caller, graph: Graph, input: BulkInput): Promise<Step[]> | Step[] {
  switch (input.method) {
    case "PLACE":
      return placementSteps(caller, graph, input);
    case "EXTRACT":
      return extractionSteps(caller, graph, input.entityIds);
    case "AUDIT":
      return auditSteps(caller, graph, input.subtreeId);
    case "EXPAND":
      return input.conceptIds.map(
        (conceptId) => async () =>
          (await expandSet(caller, { graph: graph.key, conceptId, limit: input.limit })).suggestions,
      );
  }
}

async function placementSteps(caller: Caller, graph: Graph, input: BulkInput & { method: "PLACE" }): Promise<Step[]> {
  const concepts = [...(await conceptsById(caller.db, input.conceptIds)).values()];
  const terms: Term[] = [...input.terms, ...concepts.map((concept) => termOfConcept(concept, graph))];
  return [...chunks(terms, TERMS_PER_STEP)].map(
    (step) => async () =>
      (await rankTerms(caller, graph, step, input.alternatives)).flatMap(({ suggestions }) => suggestions),
  );
}

/** Leaves out the concepts that an entity has already. */
async function extractionSteps(caller: Caller, graph: Graph, chosenIds: number[] | undefined): Promise<Step[]> {
  const { db } = caller;
  const where = { graphId: graph.id, description: { not: null } };
  const ids =
    chosenIds ??
    (await db.entity.findMany({ where, select: { id: true }, orderBy: { id: "asc" } })).map(({ id }) => id);
  return ids.map((entityId) => async () => {
    const entity = (await entitiesById(db, [entityId])).get(entityId);
    if (!entity?.description) return [];
    const described = { entityId, name: entity.name, description: entity.description };
    const { suggestions } = await extractFrom(caller, graph, described, { selector: true, pruner: true });
    const own = await db.concept.findMany({ where: { memberships: { some: { entityId } } } });
    const known = new Set(own.flatMap(({ names }) => names));
    return suggestions.filter(({ proposal }) => !known.has(identityOf(proposal).folded));
  });
}

/** Places each concept again as if it were new, and proposes a move where another parent is far likelier than its own. */
async function auditSteps(caller: Caller, graph: Graph, subtreeId: number | undefined): Promise<Step[]> {
  const concepts = await queryRows<Concept & { parentIds: number[] }>(
    caller.db,
    sql`
      SELECT concepts.id, label, texts, array_agg(parent_id ORDER BY edges.id) AS parent_ids
      FROM concepts JOIN edges ON child_id = concepts.id
      WHERE concepts.graph_id = ${graph.id} AND NOT deprecated
        AND ${subtreeId ? sql`concepts.id IN (${idsBelow(sql`${subtreeId}::int`)})` : sql`true`}
      GROUP BY concepts.id ORDER BY concepts.id`,
  );
  return [...chunks(concepts, TERMS_PER_STEP)].map((step) => async () => {
    const rankings = await rankTerms(
      caller,
      graph,
      step.map((concept) => termOfConcept(concept, graph)),
      AUDIT.ranked,
    );
    return rankings.flatMap(({ suggestions }, index) => {
      const confidenceIn = (id: number): number =>
        suggestions.find(({ proposal }) => proposal.parentId === id)?.confidence ?? 0;
      const parentIds = step[index].parentIds.toSorted((a, b) => confidenceIn(b) - confidenceIn(a));
      const best = suggestions.at(0);
      if (!best || best.confidence < Math.max(AUDIT.leastConfidence, AUDIT.leastOdds * confidenceIn(parentIds[0])))
        return [];
      return { ...best, proposal: { ...best.proposal, replacesParentId: parentIds.at(-1) } };
    });
  });
}
