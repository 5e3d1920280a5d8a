// Showing and editing what is known of one entity.
import { iriOfExternalId } from "../common/external-ids.js";
import { parseGlobalId } from "../common/global-id.js";
import { quoted, Refusal } from "../common/refusal.js";
import { onOneLine } from "../common/text.js";
import { type Client, present } from "./client.js";
import { commit } from "./commit.js";
import {
  EntitiesCalledDocument,
  EntityByIdDocument,
  EntityFactsDocument,
  EvidenceDocumentDocument,
  type EvidenceInput,
  type NamedEntityFragment,
  UpdateEntityDocument,
} from "./generated/graphql.js";
import { type Result, table, wrapped } from "./output.js";
import { footerOf, type PageFlags } from "./paging.js";

/** By its key, its id, or a name or alias that only it has. */
export async function entityCalled(
  client: Client,
  graph: string,
  text: string,
  release?: string,
): Promise<NamedEntityFragment & { seenRevision: number }> {
  const { revision, entity, entities } = await client.readGraph(EntitiesCalledDocument, { graph, release, text });
  const named = entities.nodes.filter(({ name }) => name === text);
  const candidates = entity ? [entity] : named.length > 0 ? named : entities.nodes;
  if (candidates.length > 1) {
    const choices = candidates.map(({ id, key, name }) => `${quoted(key ?? id)} for ${quoted(name)}`);
    throw new Refusal("INVALID", `Several entities go by ${quoted(text)}. Give ${choices.join(", or ")}.`);
  }
  const isId = candidates.length === 0 && parseGlobalId(text)?.type === "Entity";
  const found = isId
    ? (await client.readGraph(EntityByIdDocument, { graph, release, id: text })).entity
    : candidates.at(0);
  if (!found) throw new Refusal("NOT_FOUND", `No entity has the key ${quoted(text)}, or goes by that name.`);
  return { ...found, seenRevision: revision };
}

export async function showEntity(client: Client, graph: string, text: string, flags: PageFlags): Promise<Result> {
  const { id } = await entityCalled(client, graph, text);
  const entity = present((await client.readGraph(EntityFactsDocument, { graph, id, ...flags })).entity);
  const { name, key, description, aliases, externalIds, concepts, attributes, relations } = entity;
  const rows = [
    ["name", name],
    key === null ? ["id", id] : ["key", key],
    ...(description === null ? [] : [["description", wrapped(onOneLine(description))]]),
    ...aliases.map((alias) => ["alias", alias]),
    ...externalIds.map((externalId) => ["external id", externalId]),
    ...concepts.nodes.map(({ label }) => ["concept", label]),
    ...attributes.map((own) => [own.name, own.value]),
    ...relations.nodes.map(({ name: relation, entity: other, evidence }) => {
      const source = evidence && wrapped(`“${onOneLine(evidence.span.text)}” (${evidence.document.key})`);
      return [relation, source ? `${other.name}\n${source}` : other.name];
    }),
  ];
  const footer = relations.pageInfo.hasNextPage ? `\n${footerOf(relations, "relation")}` : "";
  return { json: entity, text: table(["field", "value"], rows) + footer };
}

export async function editList(
  client: Client,
  graph: string,
  text: string,
  { field, items, remove }: { field: "aliases" | "externalIds"; items: string[]; remove?: boolean },
): Promise<Result> {
  const { id: entityId, name, seenRevision, [field]: held } = await entityCalled(client, graph, text);
  const keyOf = field === "aliases" ? onOneLine : iriOfExternalId;
  const lacking = remove ? items.find((item) => !held.map(keyOf).includes(keyOf(item))) : undefined;
  if (lacking !== undefined) throw new Refusal("NOT_FOUND", `${quoted(name)} does not have ${quoted(lacking)}.`);
  const list = remove ? held.filter((own) => !items.map(keyOf).includes(keyOf(own))) : [...held, ...items];
  return commit(client, UpdateEntityDocument, { entityId, seenRevision, [field]: list });
}

/** Where the words first stand in the document. */
export async function evidenceIn(client: Client, graph: string, key: string, words: string): Promise<EvidenceInput> {
  const { document } = await client.readGraph(EvidenceDocumentDocument, { graph, key });
  if (!document) throw new Refusal("NOT_FOUND", `No document has the key ${quoted(key)}.`);
  const start = document.text.indexOf(words);
  if (start < 0) throw new Refusal("NOT_FOUND", `The document ${quoted(key)} does not say ${quoted(words)}.`);
  return { documentId: document.id, start, end: start + words.length, text: words };
}
