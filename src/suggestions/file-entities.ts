// The job that suggests concepts for the entities that have none.
import { chunks } from "../common/collections.js";
import type { Graph } from "../db/database.js";
import { entitiesById } from "../graph/entities/entities.js";
import { filedAmong } from "../graph/entities/memberships.js";
import { type BulkPlan, TERMS_PER_STEP } from "./bulk-plan.js";
import type { BulkInput } from "./bulk-requests.js";
import { type Examined, examineItems, filingsFor } from "./classify.js";
import { MAX_MISFITS, type Misfit, suggestMissingConcepts } from "./missing-concepts.js";
import type { Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

/** An item fits no concept well when even its best one is less likely than this. */
const POOR_FIT = 0.35;
/** After an item's best concept, one that is less likely than this is not worth a reviewer's glance. */
const LEAST_ALTERNATIVE = 0.02;

export async function filingPlan(
  caller: Caller,
  graph: Graph,
  { entityIds, subtreeId, alternatives, newConcepts }: BulkInput & { method: "CLASSIFY" },
): Promise<BulkPlan<Suggestion>> {
  const scope = { limit: alternatives, subtreeId };
  const examined: Examined<Misfit>[] = [];
  const filedIds = new Set<number>();
  const misfits: Misfit[] = [];
  const warnings: string[] = [];

  /** These steps only gather. A later one answers, so that the job can say how much it has to ask the language model. */
  async function examine(ids: readonly number[]): Promise<Suggestion[]> {
    const entities = [...(await entitiesById(caller.db, ids)).values()];
    const items = entities.map(({ id, name, description, category }) => ({
      entityId: id,
      name,
      description,
      category,
    }));
    // One that the job found unfiled counts as such, even if somebody has filed it since.
    for (const id of await filedAmong(caller.db, entityIds ? ids : [])) filedIds.add(id);
    examined.push(...(await examineItems(caller, graph, items, scope)));
    return [];
  }

  async function answer(): Promise<Suggestion[]> {
    return (await filingsFor(caller, graph, examined, { ...scope, warnings })).flatMap((suggestions, index) => {
      const { item } = examined[index];
      const wasUnfiled = !filedIds.has(item.entityId);
      const best = suggestions.at(0)?.confidence ?? 0;
      if (best < POOR_FIT && misfits.length < MAX_MISFITS) misfits.push(item);
      return suggestions
        .filter(({ confidence }, rank) => rank === 0 || confidence >= LEAST_ALTERNATIVE)
        .map((suggestion) => ({ ...suggestion, proposal: { ...suggestion.proposal, wasUnfiled } }));
    });
  }

  const ids = entityIds ?? (await unfiledIds(caller, graph));
  const steps = [...[...chunks(ids, TERMS_PER_STEP)].map((some) => () => examine(some)), answer];
  if (newConcepts) steps.push(() => suggestMissingConcepts(caller, graph, misfits, subtreeId));
  return { steps, warnings, conclude: (suggestions) => suggestions };
}

async function unfiledIds({ db }: Caller, graph: Graph): Promise<number[]> {
  const where = { graphId: graph.id, memberships: { none: {} } };
  return (await db.entity.findMany({ where, select: { id: true }, orderBy: { id: "asc" } })).map(({ id }) => id);
}
