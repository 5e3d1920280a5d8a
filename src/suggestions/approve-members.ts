import { quoted, Refusal } from "../common/refusal.js";
import { conceptsById, obtainConcepts, requireConcept } from "../graph/concepts.js";
import { entitiesById, obtainEntities } from "../graph/entities.js";
import { insertMemberships } from "../graph/memberships.js";
import type { Writer } from "../graph/write.js";
import type { Approved, Item } from "./decisions.js";
import type { MemberProposal } from "./proposal.js";

type Member = Item<MemberProposal>;

/** Makes each member an instance of the concept given, else the expanded one, else one named after the class. */
export async function approveMembers(
  writer: Writer,
  items: readonly Member[],
  givenId: number | undefined,
): Promise<(Approved | Refusal)[]> {
  if (items.length === 0) return [];
  const { tx, graph } = writer;
  if (givenId) await requireConcept(tx, givenId, ["conceptId"], graph.id);
  const targetOf = ({ proposal }: Member): number | undefined => givenId ?? proposal.conceptId;
  const concepts = await conceptsById(
    tx,
    items.flatMap((item) => targetOf(item) ?? []),
  );
  const entities = await entitiesById(
    tx,
    items.flatMap(({ proposal }) => proposal.entityId ?? []),
  );

  function obstacle(item: Member): Refusal | undefined {
    const [{ name, entityId, className }, target] = [item.proposal, targetOf(item)];
    if (entityId && !entities.has(entityId))
      return new Refusal("STALE", `The entity ${quoted(name)} has been deleted.`, item.field);
    if (target && !concepts.has(target))
      return new Refusal("STALE", `The concept suggested for ${quoted(name)} has been deleted.`, item.field);
    if (target ?? className) return undefined;
    return new Refusal("INVALID", `The class of ${quoted(name)} has no name, so give a conceptId.`, item.field);
  }

  const accepted = items.filter((item) => !obstacle(item));
  const mined = accepted.filter(({ proposal }) => !proposal.entityId);
  const { ids } = await obtainEntities(
    writer,
    mined.map(({ proposal: { name } }) => ({ name })),
  );
  const createdIds = new Map(mined.map((item, index) => [item, ids[index]]));
  const classIdOf = await obtainConcepts(
    writer,
    accepted.flatMap((item) => (targetOf(item) ? [] : (item.proposal.className ?? []))),
  );
  const approved = accepted.map((item) => ({
    ...item,
    outcome: {
      entityId: item.proposal.entityId ?? (createdIds.get(item) as number),
      conceptId: targetOf(item) ?? classIdOf(item.proposal.className ?? ""),
    },
  }));
  await insertMemberships(
    writer,
    approved.map(({ outcome, modelId }) => ({ ...outcome, origin: "SUGGESTED", modelId })),
  );
  return [...approved, ...items.flatMap((item) => obstacle(item) ?? [])];
}
