// Shared by the kinds of suggestion that are about an entity, which may not be stored yet.
import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { meantBy } from "../../common/same-name.js";
import { entitiesById, entitiesNamed, type NewEntity, obtainEntities } from "../../graph/entities/entities.js";
import { entitySubject, refuseUnseen } from "../../graph/history/unseen.js";
import type { Writer } from "../../graph/write.js";
import { digest } from "../identity.js";
import type { Amendments } from "./handler.js";

/** Without `entityId`, the entity is not stored yet. A description is too long for a suggestion's id, which carries its hash. */
export type AboutEntity = { name: string; descriptionHash: string; entityId?: number };

type Proposing = { proposal: AboutEntity; field: string[] };
type ProposedEntity = Pick<NewEntity, "name" | "description"> & { id?: number };

/** The description that the reviewer sent, if it is the proposal's and no entity holds it. */
export function unstoredText({ entityId, descriptionHash }: AboutEntity, description: string): string | undefined {
  return !entityId && descriptionHash === digest(description) ? description : undefined;
}

function hasTextsOf({ name, descriptionHash }: AboutEntity, entity: ProposedEntity): boolean {
  return entity.name === name && digest(entity.description) === descriptionHash;
}

/** A function from each of the items to its entity as it is now, or to why there is none. */
export async function findProposedEntities(
  writer: Writer,
  items: readonly Proposing[],
  { description, seenRevision }: Amendments,
): Promise<(item: Proposing) => ProposedEntity | Refusal> {
  const { tx, graph } = writer;
  const byId = await entitiesById(
    tx,
    items.flatMap(({ proposal }) => proposal.entityId ?? []),
  );
  const unstoredNames = items.flatMap(({ proposal }) => (proposal.entityId ? [] : proposal.name));
  const byName = await entitiesNamed(tx, graph.id, unstoredNames);
  for (const namesake of [...byName.values()].flat()) {
    // The reviewer's own approval of another concept may have stored the item a moment ago.
    const isTheItem = namesake.key === null && items.some(({ proposal }) => hasTextsOf(proposal, namesake));
    if (!isTheItem) await refuseUnseen(writer, { seenRevision }, entitySubject(namesake));
  }

  return ({ proposal: { entityId, name, descriptionHash }, field }) => {
    if (entityId)
      return byId.get(entityId) ?? new Refusal("STALE", `The entity ${quoted(name)} has been deleted.`, field);
    // Another case, or accents left out, do not make another entity, but the very spelling comes first.
    const namesakes = meantBy(name, byName.get(foldName(name)) ?? [], (other) => other.name).toSorted(
      (a, b) => Number(b.name === name) - Number(a.name === name),
    );
    const spelling = namesakes.find((other) => !description || !other.description)?.name ?? name;
    const candidates = [...namesakes, { name: spelling, description }, { name: spelling, description: null }];
    const entity = candidates.find((other) => digest(other.description) === descriptionHash);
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
