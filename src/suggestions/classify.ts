import { groupBy } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import { checkedDescription, checkedRange, cleanLabel } from "../common/text.js";
import type { Graph, Queryable } from "../db/database.js";
import { requireConcept } from "../graph/concepts.js";
import { entitiesNamed, requireEntity } from "../graph/entities/entities.js";
import { requireGraph } from "../graph/graphs.js";
import { Consultation } from "../llm/consultation.js";
import { servingClassifier } from "../models/classifier.js";
import type { Model } from "../models/store.js";
import { rejectedAbout } from "./decisions.js";
import { FILING_OPTIONS, judgedFilings, type RankedItem } from "./judging/judged-filings.js";
import { withoutNone } from "./judging/judged-rankings.js";
import { digest, type FilingProposal, formsOf, identityOf, type Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

export const MAX_CONCEPTS = 100;
/** For a proposal that is made only to find its subject, which does not depend on the concept. */
const ANY_CONCEPT = 0;

export interface ClassifyQuery {
  graph: string;
  name?: string | null;
  description?: string | null;
  category?: string | null;
  entityId?: number;
  subtreeId?: number;
  limit: number;
  /** Whether to ask the language model, if the answer is doubtful. */
  judge?: boolean;
}

/** Something to be filed. With `entityId`, it is an entity of the graph. */
export interface ItemToFile {
  name: string;
  description: string | null;
  category?: string | null;
  entityId?: number;
}

export interface Classification {
  model: Model | null;
  suggestions: Suggestion<FilingProposal>[];
  warnings: string[];
}

/** An item, with the local model's answer. */
export type Examined<Item = ItemToFile> = RankedItem & { item: Item; model: Model | null; calibrated: boolean };

interface Scope {
  limit: number;
  subtreeId?: number;
}

export async function classify(caller: Caller, query: ClassifyQuery): Promise<Classification> {
  const { subtreeId } = query;
  const limit = checkedRange(query.limit, "limit", 1, MAX_CONCEPTS);
  const graph = await requireGraph(caller.db, query.graph);
  if (subtreeId) await requireConcept(caller.db, subtreeId, ["subtreeId"], graph.id);
  const item = await itemAskedFor(caller.db, graph, query);
  const llm = query.judge ? await Consultation.open(caller, graph, { signal: caller.signal }) : undefined;
  const asking = { ...caller, llm };
  const warnings: string[] = [];
  const examined = await examineItems(asking, graph, [item], { limit, subtreeId });
  const [suggestions] = await filingsFor(asking, graph, examined, { limit, subtreeId, warnings });
  return { model: examined[0].model, suggestions, warnings: [...warnings, ...(llm?.warnings ?? [])] };
}

/** Leaves out the concepts that people have rejected for an item. */
export async function examineItems<Item extends ItemToFile>(
  caller: Caller,
  graph: Graph,
  items: readonly Item[],
  { limit, subtreeId }: Scope,
): Promise<Examined<Item>[]> {
  const formsByItem = items.map((item) => formsOf(filingProposal(item, ANY_CONCEPT)));
  const rejections = groupBy(await rejectedAbout(caller.db, graph.id, formsByItem.flat()), ({ subject }) => subject);
  const queries = items.map(({ name, description, category }, index) => ({
    name,
    description,
    category,
    rejectedIds: formsByItem[index]
      .flatMap((form) => rejections.get(identityOf(form).subject) ?? [])
      .map(({ proposal }) => (proposal as FilingProposal).conceptId),
  }));

  const { model, calibrated, rank } = await servingClassifier(caller, graph);
  const rankings = await rank(queries, { limit: caller.llm ? Math.max(limit, FILING_OPTIONS) : limit, subtreeId });
  return items.map((item, index) => ({ item, model, calibrated, query: queries[index], ranking: rankings[index] }));
}

/** Each item's suggestions, surest first. The language model is asked, if the caller has one. */
export async function filingsFor(
  caller: Caller,
  graph: Graph,
  examined: readonly Examined[],
  options: Scope & { warnings: string[] },
): Promise<Suggestion<FilingProposal>[][]> {
  const { llm } = caller;
  const judged = llm && (await judgedFilings({ ...caller, llm }, graph, examined, options));
  return examined.map(({ item, model, calibrated, ranking }, index) =>
    withoutNone(judged?.[index] ?? ranking)
      .slice(0, options.limit)
      .map(({ conceptId, confidence, opinion }) => ({
        graphId: graph.id,
        modelId: model?.id ?? null,
        proposal: filingProposal(item, conceptId),
        confidence,
        calibrated,
        opinion,
      })),
  );
}

function filingProposal({ name, description, entityId }: ItemToFile, conceptId: number): FilingProposal {
  return { kind: "FILING", name, descriptionHash: digest(description), entityId, conceptId };
}

async function itemAskedFor(db: Queryable, graph: Graph, query: ClassifyQuery): Promise<ItemToFile> {
  const given = query.category?.trim() ? cleanLabel(query.category, "category") : undefined;
  if (query.entityId !== undefined && query.name == null && query.description == null) {
    const { id, name, description, category } = await requireEntity(db, query.entityId, ["entityId"], graph.id);
    return { name, description, category: given ?? category, entityId: id };
  }
  if (query.entityId !== undefined || query.name == null) {
    const message = "Give either a name and perhaps a description, or the entityId of a stored entity.";
    throw new Refusal("INVALID", message, ["name"]);
  }
  const name = cleanLabel(query.name, "name");
  const description = query.description?.trim() ? checkedDescription(query.description) : null;
  const namesakes = [...(await entitiesNamed(db, graph.id, [name])).values()].flat();
  const stored = namesakes.find((entity) => entity.name === name && entity.description === description);
  return { name, description, category: given ?? stored?.category, entityId: stored?.id };
}
