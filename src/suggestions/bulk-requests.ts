// Asking for the jobs that fill the review queue.
import { unique } from "../common/collections.js";
import { type Credit, creditOf } from "../common/credit.js";
import { Refusal } from "../common/refusal.js";
import { checkedRange, cleanDefinition, cleanLabel, cleanPath } from "../common/text.js";
import type { Graph, Job, Queryable } from "../db/database.js";
import { requireConcept } from "../graph/concepts.js";
import { requireGraph } from "../graph/graphs.js";
import type { Writer } from "../graph/write.js";
import type { Jobs } from "../jobs/jobs.js";
import { MAX_MEMBERS } from "../ml/sets/settings.js";
import { nameModelFor, supportedLanguage } from "../models/pretrained.js";
import { MAX_REQUESTS } from "./bulk-plan.js";
import type { Approved } from "./decisions.js";
import { checkDiscovery } from "./discover-terms.js";
import type { DraftTask } from "./drafting/draft-request.js";
import type { Caller } from "./services.js";

const DEFAULT_ALTERNATIVES = 3;
const MAX_ALTERNATIVES = 10;
export const MAX_TERMS = 50_000;
/** Nesting compares every two terms. */
const MAX_NESTED = 20_000;

type NewTerm = { label: string; definition?: string; path?: string };

export type BulkInput = Task & {
  /** The most requests that it may send to the language model. With 0 it does not use one. */
  maxRequests?: number | null;
};

type Task =
  | DraftTask
  | { method: "RELATIONS"; documentIds?: number[] }
  | { method: "PLACE"; terms: NewTerm[]; conceptIds: number[]; alternatives: number; nest?: boolean }
  | { method: "EXTRACT"; entityIds?: number[] }
  | { method: "TAG"; documentIds?: number[] }
  | { method: "EXPAND"; conceptIds: number[]; limit: number }
  | { method: "DISCOVER"; limit: number }
  | { method: "NAMES"; documentIds?: number[] }
  | { method: "MAP"; target: string; release?: string; onlyBroken?: boolean }
  | { method: "GAPS"; source: string; conceptKeys?: string[] }
  | { method: "AUDIT" | "GROUP"; subtreeId?: number }
  | { method: "CLASSIFY"; entityIds?: number[]; subtreeId?: number; alternatives: number; newConcepts: boolean };

export function refuseEmpty(items: readonly unknown[], field: string): void {
  if (items.length === 0)
    throw new Refusal("INVALID", `${field} is empty, so the job would have nothing to do.`, [field]);
}

export function checkedBudget(maxRequests: number | null | undefined): void {
  checkedRange(maxRequests ?? 0, "maxRequests", 0, MAX_REQUESTS);
}

interface PlacementOptions {
  conceptIds?: number[];
  alternatives?: number;
  nest?: boolean;
  maxRequests?: number | null;
}

export function placementInput(
  terms: readonly { label: string; definition?: string | null; path?: string | null }[],
  { conceptIds = [], alternatives = DEFAULT_ALTERNATIVES, nest = false, maxRequests }: PlacementOptions = {},
): BulkInput {
  const count = terms.length + conceptIds.length;
  if (count < 1 || count > MAX_TERMS)
    throw new Refusal("INVALID", `A job takes from 1 to ${MAX_TERMS} terms, not ${count}.`, ["terms"]);
  if (nest && terms.length > MAX_NESTED)
    throw new Refusal("INVALID", `A job nests at most ${MAX_NESTED} terms, not ${terms.length}.`, ["terms"]);
  const cleaned = terms.map(({ label, definition, path }, index): NewTerm => {
    try {
      return { label: cleanLabel(label), definition: cleanDefinition(definition), path: cleanPath(path) };
    } catch (error) {
      throw error instanceof Refusal ? error.at("terms", index, ...(error.field ?? [])) : error;
    }
  });
  return {
    method: "PLACE",
    terms: cleaned,
    conceptIds,
    alternatives: checkedRange(alternatives, "alternatives", 1, MAX_ALTERNATIVES),
    nest,
    maxRequests,
  };
}

export function enqueueBulk(
  { jobs }: { jobs: Jobs },
  { tx, graph, actor, apiKey }: Pick<Writer, "tx" | "graph"> & Credit,
  input: BulkInput,
): Promise<Job> {
  return jobs.enqueue(tx, { graphId: graph.id, kind: "SUGGESTION", input, actor, apiKey });
}

export async function requestBulk(caller: Caller, graphKey: string, input: BulkInput): Promise<{ job: Job }> {
  const graph = await requireGraph(caller.db, graphKey);
  await checkInput(caller.db, graph, input);
  if (input.method === "NAMES") nameModelFor(graph.language, caller.models.pretrained);
  return { job: await caller.db.$transaction((tx) => enqueueBulk(caller, { tx, graph, ...creditOf(caller) }, input)) };
}

async function checkInput(db: Queryable, graph: Graph, input: BulkInput): Promise<void> {
  const requireAll = (ids: number[], found: { id: number }[], field: string): void => {
    const known = new Set(found.map(({ id }) => id));
    const missing = ids.findIndex((id) => !known.has(id));
    if (missing >= 0) throw new Refusal("NOT_FOUND", "The graph has nothing with this id.").at(field, missing);
  };
  const among = (ids: number[]) =>
    ({ where: { graphId: graph.id, id: { in: unique(ids) } }, select: { id: true } }) as const;
  checkedBudget(input.maxRequests);
  if (input.method === "EXTRACT") supportedLanguage(graph.language, "extraction");
  if (input.method === "EXPAND") {
    supportedLanguage(graph.language, "expansion");
    refuseEmpty(input.conceptIds, "conceptIds");
    checkedRange(input.limit, "limit", 1, MAX_MEMBERS);
  }
  if (input.method === "DISCOVER") await checkDiscovery(db, graph, input.limit);
  if (input.method === "CLASSIFY") checkedRange(input.alternatives, "alternatives", 1, MAX_ALTERNATIVES);
  if ("entityIds" in input && input.entityIds) {
    refuseEmpty(input.entityIds, "entityIds");
    requireAll(input.entityIds, await db.entity.findMany(among(input.entityIds)), "entityIds");
  }
  if ("documentIds" in input && input.documentIds) {
    refuseEmpty(input.documentIds, "documentIds");
    requireAll(input.documentIds, await db.document.findMany(among(input.documentIds)), "documentIds");
  }
  if ("conceptIds" in input && input.conceptIds)
    requireAll(input.conceptIds, await db.concept.findMany(among(input.conceptIds)), "conceptIds");
  if ("subtreeId" in input && input.subtreeId) await requireConcept(db, input.subtreeId, ["subtreeId"], graph.id);
}

/** An extracted concept or a new class has no place yet, so one is suggested: if there is a taxonomy to place it in. */
export async function queuePlacementOfNewConcepts(
  caller: Caller,
  writer: Writer,
  approved: readonly Approved[],
): Promise<void> {
  if (writer.graph.edgeCount === 0) return;
  const created = await writer.tx.$queryRaw<{ id: number }[]>`
    SELECT created.id FROM change_effects, unnest(row_ids) AS created(id)
    WHERE change_id = ${writer.changeId} AND table_name = 'concepts' AND before IS NULL
      AND NOT EXISTS (SELECT FROM edges WHERE child_id = created.id)`;
  // A term that was approved at the top has its place.
  const placed = new Set(
    approved.flatMap(({ proposal, outcome }) => (proposal.kind === "PARENT" ? outcome.conceptId : [])),
  );
  const conceptIds = created.flatMap(({ id }) => (placed.has(id) ? [] : id)).slice(0, MAX_TERMS);
  if (conceptIds.length > 0) await enqueueBulk(caller, writer, placementInput([], { conceptIds }));
}
