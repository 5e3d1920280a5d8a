// Running the jobs that fill the review queue.
import { creditOf } from "../common/credit.js";
import { orRefusal, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { type Graph, MANY_ROWS, refreshStatistics } from "../db/database.js";
import { entitiesById } from "../graph/entities/entities.js";
import { untilMarked } from "../graph/mentions/pending.js";
import { conceptsMeant } from "../graph/phrases.js";
import { writeGraph } from "../graph/write.js";
import type { JobRun } from "../jobs/worker.js";
import { Consultation, type Usage, whyUnavailable } from "../llm/consultation.js";
import { auditPlan } from "./audit.js";
import type { BulkPlan } from "./bulk-plan.js";
import type { BulkInput } from "./bulk-requests.js";
import { discoveryPlan } from "./discover-terms.js";
import { gapPlan } from "./mapping/gaps.js";
import { mappingPlan } from "./mapping/mapping-job.js";
import { draftingPlan } from "./drafting/draft-job.js";
import { expandSet } from "./expand-set.js";
import { describedEntity, extractFrom } from "./extract-concepts.js";
import { filingPlan } from "./file-entities.js";
import { groupingPlan } from "./missing-groups.js";
import { entityPlan } from "./names/entity-job.js";
import { placementPlan } from "./place-terms.js";
import type { Suggestion } from "./proposal.js";
import { queueSuggestions } from "./queue.js";
import { relationPlan } from "./relations/relation-job.js";
import type { Caller, Services } from "./services.js";
import { taggingPlan } from "./tagging-job.js";

const MAX_WARNINGS = 100;
const REQUESTS_PER_REPORT = 20;

export type BulkOutput = { suggestionCount?: number; warnings?: string[]; languageModel?: Usage };

type Step = () => Promise<Suggestion[]>;

/** Stores all of its suggestions at the end, as one change, so a cancelled job leaves none. */
export async function runBulk(services: Services, run: JobRun): Promise<void> {
  const { id, graphId, input } = run.job;
  const graph = await services.db.graph.findUniqueOrThrow({ where: { id: graphId } });
  const llm = await consultationFor(services, graph, run);
  const caller = { ...services, ...creditOf(run.job), models: services.models.neverBusy(), signal: run.signal, llm };
  const plan = await planOf(caller, graph, input as BulkInput, id);
  const { steps } = plan;
  const found: unknown[][] = [];
  const refusals: string[] = [];
  for (const [index, step] of steps.entries()) {
    const report = (done: number): Promise<void> =>
      run.report({ stage: "suggesting", progress: (index + done) / steps.length });
    await report(0);
    const result = await orRefusal(() => step(report));
    // A refused step is only a warning, unless the model is unavailable, which would refuse the other steps too.
    if (!(result instanceof Refusal)) found.push(result);
    else if (result.code === "MODEL_UNAVAILABLE") throw result;
    else if (refusals.length < MAX_WARNINGS) refusals.push(result.message);
  }
  const languageModel = llm?.usage.expectedRequests ? llm.usage : undefined;
  await writeGraph(caller, graphId, "SUGGEST", async (writer) => {
    const suggestionCount = await queueSuggestions(writer, id, await plan.conclude(found.flat(), writer));
    const warnings = [...(plan.warnings ?? []), ...(llm?.warnings ?? []), ...refusals];
    if (suggestionCount >= MANY_ROWS) await refreshStatistics(writer.tx, ["suggestions"]);
    writer.summarise(`Queued ${counted(suggestionCount, "suggestion")}`);
    await run.succeed(writer.tx, { suggestionCount, warnings, languageModel } satisfies BulkOutput);
    return {};
  });
}

async function consultationFor(services: Services, graph: Graph, run: JobRun): Promise<Consultation | undefined> {
  const { maxRequests } = run.job.input as BulkInput;
  if (maxRequests === 0 || whyUnavailable(services, graph)) return undefined;
  return consultationOf(services, graph, run, maxRequests ?? undefined);
}

/** One that reports its usage in the job's output. */
export function consultationOf(
  services: Services,
  graph: Graph,
  run: JobRun,
  maxRequests?: number,
): Promise<Consultation> {
  let reported = { expectedRequests: 0, requests: 0 };
  return Consultation.open(services, graph, {
    signal: run.signal,
    jobId: run.job.id,
    maxRequests,
    onProgress(languageModel, progress) {
      // A report with output is never skipped, so it goes with an announcement, and then only now and again.
      const { expectedRequests, requests } = languageModel;
      const isNews =
        expectedRequests !== reported.expectedRequests || requests >= reported.requests + REQUESTS_PER_REPORT;
      if (isNews) reported = { expectedRequests, requests };
      const output = isNews ? ({ languageModel } satisfies BulkOutput) : undefined;
      return run.report({ stage: "asking the language model", progress, output });
    },
  });
}

async function planOf(caller: Caller, graph: Graph, input: BulkInput, jobId: number): Promise<BulkPlan<unknown>> {
  switch (input.method) {
    case "PLACE":
      return placementPlan(caller, graph, input);
    case "DISCOVER":
      return discoveryPlan(caller, graph, input.limit);
    case "AUDIT":
      return auditPlan(caller, graph, input.subtreeId);
    case "GROUP":
      return groupingPlan(caller, graph, input.subtreeId);
    case "CLASSIFY":
      return filingPlan(caller, graph, input);
    case "TAG":
      return taggingPlan(caller, graph, input.documentIds);
    case "DRAFT":
      return draftingPlan(caller, graph, input);
    case "RELATIONS":
      return relationPlan(caller, graph, input.documentIds);
    case "MAP":
      return mappingPlan(caller, graph, input, jobId);
    case "GAPS":
      return gapPlan(caller, graph, input);
    case "NAMES":
      return entityPlan(caller, graph, input.documentIds);
    case "EXTRACT":
      return stepByStep(await extractionSteps(caller, graph, input.entityIds));
    case "EXPAND":
      return stepByStep(
        input.conceptIds.map(
          (conceptId) => async () =>
            (await expandSet(caller, { graph: graph.key, conceptId, limit: input.limit })).suggestions,
        ),
      );
  }
}

/** For steps whose suggestions do not depend on each other. */
function stepByStep(steps: Step[]): BulkPlan<Suggestion> {
  return { steps, conclude: (suggestions) => suggestions };
}

/** Leaves out the concepts that an entity has already. */
async function extractionSteps(caller: Caller, graph: Graph, chosenIds: number[] | undefined): Promise<Step[]> {
  const { db } = caller;
  await untilMarked(caller, graph.id);
  const readable = (): Promise<{ id: number }[]> => db.$queryRaw`
    SELECT id FROM entities WHERE graph_id = ${graph.id}
      AND (description IS NOT NULL OR EXISTS (SELECT FROM marks WHERE entity_id = entities.id)) ORDER BY id`;
  const ids = chosenIds ?? (await readable()).map(({ id }) => id);
  return ids.map((entityId) => async () => {
    const entity = (await entitiesById(db, [entityId])).get(entityId);
    const described = entity && (await describedEntity(db, graph, entity));
    if (!described) return [];
    const { suggestions, warnings } = await extractFrom(caller, graph, described, { selector: true, pruner: true });
    if (warnings.length > 0) throw new Refusal("INVALID", warnings.join(" "));
    const own = new Set((await db.membership.findMany({ where: { entityId } })).map(({ conceptId }) => conceptId));
    const phrases = suggestions.map(({ proposal }) => proposal.span.text);
    const meaningsOf = await conceptsMeant(db, graph.id, phrases);
    return suggestions.flatMap(({ proposal, ...suggestion }) => {
      const meantIds = meaningsOf(proposal.span.text).map(({ id }) => id);
      if (meantIds.some((id) => own.has(id))) return [];
      return { ...suggestion, proposal: { ...proposal, meantId: meantIds.at(0) } };
    });
  });
}
