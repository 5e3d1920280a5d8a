// Shared by the kinds of suggestion that are about an entity, which may not be stored yet.
import { quoted, Refusal } from "../../common/refusal.js";
import { entitiesById, entitiesNamed, type NewEntity, obtainEntities } from "../../graph/entities/entities.js";
import type { Writer } from "../../graph/write.js";
import { digest } from "../identity.js";

/** Without `entityId`, the entity is not stored yet. A description is too long for a suggestion's id, which carries its hash. */
export type AboutEntity = { name: string; descriptionHash: string; entityId?: number };

type Proposing = { proposal: AboutEntity; field: string[] };
type ProposedEntity = NewEntity & { id?: number };

/** The description that the reviewer sent, if it is the proposal's and no entity holds it. */
export function unstoredText({ entityId, descriptionHash }: AboutEntity, description: string): string | undefined {
  return !entityId && descriptionHash === digest(description) ? description : undefined;
}

/** A function from each of the items to its entity as it is now, or to why there is none. */
export async function findProposedEntities(
  { tx, graph }: Writer,
  items: readonly Proposing[],
  description: string | null | undefined,
): Promise<(item: Proposing) => ProposedEntity | Refusal> {
  const byId = await entitiesById(
    tx,
    items.flatMap(({ proposal }) => proposal.entityId ?? []),
  );
  const unstoredNames = items.flatMap(({ proposal }) => (proposal.entityId ? [] : proposal.name));
  const namesakes = [...(await entitiesNamed(tx, graph.id, unstoredNames)).values()].flat();

  return ({ proposal: { entityId, name, descriptionHash }, field }) => {
    if (entityId)
      return byId.get(entityId) ?? new Refusal("STALE", `The entity ${quoted(name)} has been deleted.`, field);
    const candidates = [...namesakes, { name, description }, { name, description: null }];
    const entity = candidates.find((other) => other.name === name && digest(other.description) === descriptionHash);
    const problem = description == null ? "is not stored, so give it again as `description`" : "is not the one given";
    return (
      entity ??
      new Refusal("INVALID", `The description of ${quoted(name)} that this suggestion is from ${problem}.`, field)
    );
  };
}

/** Returns the id of each entity, in order. */
export async function storeNewEntities(writer: Writer, entities: readonly ProposedEntity[]): Promise<number[]> {
  const unstored = entities.filter(({ id }) => !id);
  const { ids } = await obtainEntities(writer, unstored);
  const newIds = new Map(unstored.map((entity, index) => [entity, ids[index]]));
  return entities.map((entity) => entity.id ?? (newIds.get(entity) as number));
}
