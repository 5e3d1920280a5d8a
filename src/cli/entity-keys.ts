// Commands name an entity by its key or its name, and the API by its id.
import { quoted, Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { EntityIdsDocument } from "./generated/graphql.js";

export async function idOfEntity(client: Client, graph: string, keyOrName: string, release?: string): Promise<string> {
  const { entity, entities } = await client.readGraph(EntityIdsDocument, { graph, release, keyOrName });
  const found = entity ? [entity] : entities.nodes;
  if (found.length === 1) return found[0].id;
  if (found.length === 0) throw new Refusal("NOT_FOUND", `No entity has the key or the name ${quoted(keyOrName)}.`);
  throw new Refusal("INVALID", `Several entities are called ${quoted(keyOrName)}. Give the key of one.`);
}
