import { languageName } from "../common/languages.js";
import { foldName, locateName, spanOf, type TextSpan } from "../common/names.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedDescription, cleanLabel } from "../common/text.js";
import type { Entity, Graph, Queryable } from "../db/database.js";
import { entitiesNamed, requireEntity } from "../graph/entities/entities.js";
import { typeOfEntity } from "../graph/entities/entity-types.js";
import { exclusivePairsOf } from "../graph/entities/exclusive-pairs.js";
import { requireGraph } from "../graph/graphs.js";
import { untilMarked } from "../graph/mentions/pending.js";
import { isTitleOnly } from "../ml/concepts/item.js";
import { phraseRecords } from "../models/extraction-examples.js";
import { readerFor, supportedLanguage } from "../models/pretrained.js";
import { loadModel, type Model, servingModel } from "../models/store.js";
import { rejectedAbout } from "./decisions.js";
import { descriptionOf } from "./names/namings.js";
import { type ConceptProposal, digest, type Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

export interface Stages {
  selector: boolean;
  pruner: boolean;
}

export interface ExtractionQuery extends Stages {
  graph: string;
  name?: string | null;
  description?: string | null;
  entityId?: number;
}

export interface Described {
  name: string;
  description: string;
  entityId?: number;
  /** A lunch cooler is a cooler, but Francis Bacon is no bacon. */
  isPerson?: boolean;
}

export interface ConceptExtraction {
  model: Model | null;
  suggestions: Suggestion<ConceptProposal>[];
  warnings: string[];
}

export async function extractConcepts(caller: Caller, query: ExtractionQuery): Promise<ConceptExtraction> {
  const graph = await requireGraph(caller.db, query.graph);
  return extractFrom(caller, graph, await describedBy(caller, graph, query), query);
}

export async function extractFrom(
  caller: Caller,
  graph: Graph,
  { name, description, entityId, isPerson }: Described,
  stages: Stages,
): Promise<ConceptExtraction> {
  const { db, models, signal } = caller;
  const language = supportedLanguage(graph.language, "extraction");
  // A trained model has learnt from prose, and is no use on a bare title.
  const model = isTitleOnly(name, description)
    ? null
    : await servingModel({ db, models }, graph.id, "CONCEPT_EXTRACTOR");
  const pairs = stages.pruner ? await exclusivePairsOf(db, graph.id) : undefined;
  const { spans, isForeign } = await models.serving("CONCEPT_EXTRACTOR", graph.id).run(
    "extractConcepts",
    {
      name,
      description,
      language,
      encoder: model?.manifest.encoder ?? readerFor(language, models.pretrained),
      cacheKey: models.keyOf(model),
      selector: stages.selector,
      exclusivePairs: pairs?.map(({ first, second }) => [first, second]) ?? null,
    },
    { loadModel: () => loadModel(db, model), lookUp: (phrases) => phraseRecords(db, graph.id, phrases) },
    signal,
  );

  const descriptionHash = digest(description);
  const proposalOf = (span: TextSpan): ConceptProposal => ({ kind: "CONCEPT", name, descriptionHash, entityId, span });
  // The subject does not depend on the span. A rejection holds whether it was made before or after the entity was stored.
  const anyProposal = proposalOf({ start: 0, end: 0, text: "" });
  const rejections = await rejectedAbout(db, graph.id, [anyProposal, { ...anyProposal, entityId: undefined }]);
  const rejected = new Set(rejections.map(({ folded }) => folded));
  const suggestions = spans
    .map((stretch) => ({
      graphId: graph.id,
      modelId: model?.id ?? null,
      proposal: proposalOf(spanOf(description, stretch)),
      confidence: stretch.confidence,
    }))
    .filter(({ proposal }) => !rejected.has(foldName(proposal.span.text)))
    .filter(({ proposal }) => !(isPerson && locateName(proposal.span.text, name)));
  return { model, suggestions, warnings: isForeign ? [foreignTextWarning(name, language)] : [] };
}

function foreignTextWarning(name: string, language: string): string {
  return `The description of ${quoted(name)} does not seem to be in ${languageName(language)}, the graph's language, so nothing was extracted from it.`;
}

export async function describedEntity(db: Queryable, graph: Graph, entity: Entity): Promise<Described | undefined> {
  const description = await descriptionOf(db, graph, entity);
  if (!description) return undefined;
  return { name: entity.name, description, entityId: entity.id, isPerson: typeOfEntity(entity) === "PERSON" };
}

async function describedBy(caller: Caller, graph: Graph, query: ExtractionQuery): Promise<Described> {
  const { db } = caller;
  if (query.entityId !== undefined && query.name == null && query.description == null) {
    const entity = await requireEntity(db, query.entityId, ["entityId"], graph.id);
    if (!entity.description) await untilMarked(caller, graph.id);
    const described = await describedEntity(db, graph, entity);
    if (described) return described;
    const message = `${quoted(entity.name)} has no description to read, and no document says anything of it.`;
    throw new Refusal("INVALID", message, ["entityId"]);
  }
  if (query.entityId !== undefined || query.name == null || query.description == null) {
    throw new Refusal("INVALID", "Give either a name and a description, or the entityId of a stored entity.", [
      "description",
    ]);
  }
  const name = cleanLabel(query.name, "name");
  const description = checkedDescription(query.description);
  const namesakes = [...(await entitiesNamed(db, graph.id, [name])).values()].flat();
  return {
    name,
    description,
    entityId: namesakes.find((entity) => entity.name === name && entity.description === description)?.id,
  };
}
