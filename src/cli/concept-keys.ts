// Commands name a concept by its key, and the API mostly by its id.
import { chunks } from "../common/collections.js";
import { quoted, Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { ConceptIdsDocument } from "./generated/graphql.js";

const KEYS_PER_QUERY = 1000;

export function noSuchConcept(key: string): Refusal {
  return new Refusal("NOT_FOUND", `The graph has no concept with the key ${quoted(key)}.`);
}

/** In the order of the keys. A concept has another id in each release. */
export async function idsOfKeys(client: Client, graph: string, keys: string[], release?: string): Promise<string[]> {
  const ids: string[] = [];
  for (const batch of chunks(keys, KEYS_PER_QUERY)) {
    const { conceptsByKeys } = await client.readGraph(ConceptIdsDocument, { graph, release, keys: batch });
    for (const [index, concept] of conceptsByKeys.entries()) {
      if (!concept) throw noSuchConcept(batch[index]);
      ids.push(concept.id);
    }
  }
  return ids;
}

/** A flag that was left out has no key, and so no id. */
export async function idOfKey(
  client: Client,
  graph: string,
  key: string | undefined,
  release?: string,
): Promise<string | undefined> {
  return key === undefined ? undefined : (await idsOfKeys(client, graph, [key], release))[0];
}
