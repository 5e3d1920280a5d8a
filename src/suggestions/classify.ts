import { groupBy } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import { checkedDescription, checkedRange, cleanLabel } from "../common/text.js";
import type { Graph, Queryable } from "../db/database.js";
import { requireConcept } from "../graph/concepts.js";
import { entitiesNamed, requireEntity } from "../graph/entities/entities.js";
import { requireGraph } from "../graph/graphs.js";
import { servingClassifier } from "../models/classifier.js";
import type { Model } from "../models/store.js";
import { rejectedAbout } from "./decisions.js";
import { digest, type FilingProposal, formsOf, identityOf, type Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

export const MAX_CONCEPTS = 100;
/** For a proposal that is made only to find its subject, which does not depend on the concept. */
const ANY_CONCEPT = 0;

export interface ClassifyQuery {
  graph: string;
  name?: string | null;
  description?: string | null;
  entityId?: number;
  subtreeId?: number;
  limit: number;
}

/** Something to be filed. With `entityId`, it is an entity of the graph. */
export interface ItemToFile {
  name: string;
  description: string | null;
  entityId?: number;
}

export interface Classification {
  model: Model | null;
  suggestions: Suggestion<FilingProposal>[];
}

export async function classify(caller: Caller, query: ClassifyQuery): Promise<Classification> {
  const { subtreeId } = query;
  const limit = checkedRange(query.limit, "limit", 1, MAX_CONCEPTS);
  const graph = await requireGraph(caller.db, query.graph);
  if (subtreeId) await requireConcept(caller.db, subtreeId, ["subtreeId"], graph.id);
  const item = await itemAskedFor(caller.db, graph, query);
  const [classification] = await classifyItems(caller, graph, [item], { limit, subtreeId });
  return classification;
}

/** Leaves out the concepts that people have rejected for an item. */
export async function classifyItems(
  caller: Caller,
  graph: Graph,
  items: readonly ItemToFile[],
  options: { limit: number; subtreeId?: number },
): Promise<Classification[]> {
  const formsByItem = items.map((item) => formsOf(filingProposal(item, ANY_CONCEPT)));
  const rejections = groupBy(await rejectedAbout(caller.db, graph.id, formsByItem.flat()), ({ subject }) => subject);
  const queries = items.map(({ name, description }, index) => ({
    name,
    description,
    rejectedIds: formsByItem[index]
      .flatMap((form) => rejections.get(identityOf(form).subject) ?? [])
      .map(({ proposal }) => (proposal as FilingProposal).conceptId),
  }));

  const { model, rank } = await servingClassifier(caller, graph);
  const rankings = await rank(queries, options);
  return items.map((item, index) => ({
    model,
    suggestions: rankings[index].map(({ conceptId, confidence }) => ({
      graphId: graph.id,
      modelId: model?.id ?? null,
      proposal: filingProposal(item, conceptId),
      confidence,
      calibrated: true,
    })),
  }));
}

function filingProposal({ name, description, entityId }: ItemToFile, conceptId: number): FilingProposal {
  return { kind: "FILING", name, descriptionHash: digest(description), entityId, conceptId };
}

async function itemAskedFor(db: Queryable, graph: Graph, query: ClassifyQuery): Promise<ItemToFile> {
  if (query.entityId !== undefined && query.name == null && query.description == null) {
    const { id, name, description } = await requireEntity(db, query.entityId, ["entityId"], graph.id);
    return { name, description, entityId: id };
  }
  if (query.entityId !== undefined || query.name == null) {
    const message = "Give either a name and perhaps a description, or the entityId of a stored entity.";
    throw new Refusal("INVALID", message, ["name"]);
  }
  const name = cleanLabel(query.name, "name");
  const description = query.description?.trim() ? checkedDescription(query.description) : null;
  const namesakes = [...(await entitiesNamed(db, graph.id, [name])).values()].flat();
  const stored = namesakes.find((entity) => entity.name === name && entity.description === description);
  return { name, description, entityId: stored?.id };
}
