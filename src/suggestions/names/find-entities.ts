import type { NameType } from "../../common/name-types.js";
import { spanOf, type TextSpan } from "../../common/names.js";
import { Refusal } from "../../common/refusal.js";
import { checkedText } from "../../common/text.js";
import type { Graph, Queryable } from "../../db/database.js";
import { entitiesCalled } from "../../graph/entities/entities.js";
import { typeOfEntity } from "../../graph/entities/entity-types.js";
import { requireGraph } from "../../graph/graphs.js";
import { loadLinkables } from "../../graph/mentions/linkables.js";
import type { KnownEntity } from "../../ml/names/link-names.js";
import { nameModelFor, OTHER_NAME_MODEL } from "../../models/pretrained.js";
import type { Caller } from "../services.js";

/** A graph's queries wait for each other, so none may take minutes. Prose of this length makes some 45,000 tokens. */
const LIMITS = { characters: 200_000, tokens: 70_000 };

export interface FoundMention {
  span: TextSpan;
  type: NameType;
  entityId?: number;
}

export async function findEntities(
  { db, models, signal }: Caller,
  query: { graph: string; text: string },
): Promise<{ mentions: FoundMention[] }> {
  const text = checkedText(query.text, "text", LIMITS.characters);
  const graph = await requireGraph(db, query.graph);
  const request = { ...nameModelFor(graph.language, models.pretrained), text, language: graph.language };
  const lookUp = (names: string[]): Promise<KnownEntity[]> => knownEntities(db, graph, names);
  const found = await models
    .serving("NAME_FINDER", graph.id)
    .run("findNames", { ...request, maxTokens: LIMITS.tokens }, { lookUp }, signal);
  if (!found) throw new Refusal("INVALID", `The text does not seem to be in English. ${OTHER_NAME_MODEL}`, ["text"]);
  return { mentions: found.map(({ type, entityId, ...stretch }) => ({ span: spanOf(text, stretch), type, entityId })) };
}

async function knownEntities(db: Queryable, graph: Graph, names: string[]): Promise<KnownEntity[]> {
  const entities = [...(await entitiesCalled(db, graph.id, names)).values()].flat();
  const types = new Map(entities.map((entity) => [entity.id, typeOfEntity(entity)]));
  if (types.size === 0) return [];
  const linkables = await loadLinkables(db, graph, { concept: [], entity: [...types.keys()] });
  return linkables.map((linkable) => ({ ...linkable, type: types.get(linkable.id) }));
}
