import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type Queryable, ROW_BY_ROW, sql } from "../../db/database.js";
import { fatesOf, requireCurrent } from "../../graph/concepts.js";
import { entitiesById, obtainEntities } from "../../graph/entities/entities.js";
import { insertMemberships } from "../../graph/entities/memberships.js";
import { conceptsMeant, obtainMeantConcepts } from "../../graph/phrases.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import { digest } from "../identity.js";
import type { Amendments, KindHandler } from "./handler.js";
import { stillMembers } from "./membership.js";
import { conceptInUse, ENTITY_EXISTS, proposedId } from "./references.js";

/** Add a name to a set: the concept `conceptId`, or the one that some seeds began. Without `entityId`, it was mined. */
export type MemberProposal = {
  kind: "MEMBER";
  name: string;
  entityId?: number;
  conceptId?: number;
  seedsHash?: string;
  className?: string;
};

type Member = Item<MemberProposal>;

const IS_MEMBER = sql`EXISTS (
  SELECT FROM memberships WHERE entity_id = ${proposedId("entityId")} AND concept_id = ${proposedId("conceptId")} ${ROW_BY_ROW}
)`;

export const memberHandler: KindHandler<MemberProposal> = {
  identity({ conceptId, seedsHash, name }) {
    const subject = digest("MEMBER", conceptId ?? seedsHash);
    return { subject, fingerprint: digest(subject, name), folded: foldName(name) };
  },
  idFields: { entityId: "entities", conceptId: "concepts" },
  concernedConcept: sql`coalesce(item.outcome ->> 'conceptId', item.proposal ->> 'conceptId')`,
  stillApplies: sql`${conceptInUse("conceptId")} AND ${ENTITY_EXISTS} AND NOT ${IS_MEMBER}`,
  words: ({ name, className }, conceptLabel) => ({ subject: name, suggestion: conceptLabel ?? className }),
  takes: (_proposal, { conceptId }) => [conceptId ? "conceptId" : "label"],
  commit: approveMembers,
  standing: async (db, approvals, amendments) => stillMembers(db, await forSameClass(db, approvals, amendments)),
};

/** A member that was approved for one concept can still join another, given by its id or by its label. */
async function forSameClass(
  db: Queryable,
  approvals: readonly Approved<MemberProposal>[],
  { conceptId, label }: Amendments,
): Promise<readonly Approved<MemberProposal>[]> {
  if (conceptId) return approvals.filter(({ outcome }) => outcome.conceptId === conceptId);
  if (!label) return approvals;
  const meaningsOf = await conceptsMeant(db, approvals[0].graphId, [label]);
  return approvals.filter(({ outcome }) => meaningsOf(label).some(({ id }) => id === outcome.conceptId));
}

/** Makes each member an instance of the concept given, else the expanded one, else one named after the class. */
async function approveMembers(
  writer: Writer,
  items: readonly Member[],
  { conceptId: givenId, label }: Amendments,
): Promise<(Approved<MemberProposal> | Refusal)[]> {
  const { tx } = writer;
  if (givenId) await requireCurrent(writer, givenId, ["conceptId"]);
  const targetIdOf = ({ proposal }: Member): number | undefined => givenId ?? (label ? undefined : proposal.conceptId);
  const classNameOf = ({ proposal }: Member): string => label ?? proposal.className ?? "";
  const fateOf = await fatesOf(
    tx,
    items.flatMap((item) => targetIdOf(item) ?? []),
  );
  const entities = await entitiesById(
    tx,
    items.flatMap(({ proposal }) => proposal.entityId ?? []),
  );

  function obstacle(item: Member): Refusal | undefined {
    const { name, entityId } = item.proposal;
    const target = targetIdOf(item);
    if (entityId && !entities.has(entityId))
      return new Refusal("STALE", `The entity ${quoted(name)} has been deleted.`, item.field);
    if (target && fateOf(target))
      return new Refusal("STALE", `The concept suggested for ${quoted(name)} ${fateOf(target)}.`, item.field);
    const hasClass = Boolean(target ?? classNameOf(item));
    if (hasClass) return undefined;
    return new Refusal(
      "INVALID",
      `The class of ${quoted(name)} has no name, so choose a concept for it, or give it a label.`,
      item.field,
    );
  }

  const accepted = items.filter((item) => !obstacle(item));
  const mined = accepted.filter(({ proposal }) => !proposal.entityId);
  const { ids } = await obtainEntities(
    writer,
    mined.map(({ proposal: { name } }) => ({ name })),
  );
  const createdIds = new Map(mined.map((item, index) => [item, ids[index]]));
  const classIdOf = await obtainMeantConcepts(
    writer,
    accepted.flatMap((item) => (targetIdOf(item) ? [] : classNameOf(item))),
  );
  const approved = accepted.map((item) => ({
    ...item,
    outcome: {
      entityId: item.proposal.entityId ?? (createdIds.get(item) as number),
      conceptId: targetIdOf(item) ?? classIdOf(classNameOf(item)),
    },
  }));
  await insertMemberships(
    writer,
    approved.map(({ outcome, modelId }) => ({ ...outcome, origin: "SUGGESTED", modelId })),
  );
  return [...approved, ...items.flatMap((item) => obstacle(item) ?? [])];
}
