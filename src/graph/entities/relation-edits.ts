// Relating two entities, and ending that.
import { spanOf, type Stretch } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { isStorable } from "../../common/text.js";
import type { Entity } from "../../db/database.js";
import { entitySubject, refuseUnseen, type Seen } from "../history/unseen.js";
import { relationNamed } from "../properties/relations.js";
import type { Author, Writer, Written } from "../write.js";
import { requireEntity } from "./entities.js";
import { editEntity } from "./entity-edits.js";
import { deleteRelations, insertRelations, type NewRelation, type Triple, tripleOf } from "./entity-relations.js";

export const MAX_EVIDENCE_LENGTH = 2000;

export interface EntityLink extends Seen {
  entityId: number;
  /** The name or the inverse of a relation type. */
  type: string;
  otherId: number;
}

/** With `text`, the stretch must still have those words. */
export type GivenEvidence = Stretch & { documentId: number; text?: string | null };

/** The link as it is stored, and in words. */
async function readLink(writer: Writer, entity: Entity, link: EntityLink): Promise<{ triple: Triple; words: string }> {
  const other = await requireEntity(writer.tx, link.otherId, ["otherId"], entity.graphId);
  const { name, type } = await relationNamed(writer, "ENTITY", link.type, "type");
  await refuseUnseen(writer, link, entitySubject(entity));
  return {
    triple: tripleOf(entity.id, type, name, other.id),
    words: `${quoted(name)} from ${quoted(entity.name)} to ${quoted(other.name)}`,
  };
}

async function checkedEvidence(
  { tx, graph }: Writer,
  { documentId, start, end, text }: GivenEvidence,
): Promise<Pick<NewRelation, "documentId" | "span">> {
  const document = await tx.document.findUnique({ where: { id: documentId, graphId: graph.id } });
  if (!document) throw new Refusal("NOT_FOUND", "There is no such document in this graph.", ["evidence", "documentId"]);
  const invalid = (message: string): Refusal => new Refusal("INVALID", message, ["evidence"]);
  if (start < 0 || start >= end || end > document.text.length)
    throw invalid(`${start} to ${end} is no stretch of the document, which has ${document.text.length} characters.`);
  if (end - start > MAX_EVIDENCE_LENGTH)
    throw invalid(`The evidence has ${end - start} characters, and the limit is ${MAX_EVIDENCE_LENGTH}.`);
  const span = spanOf(document.text, { start, end });
  if (!isStorable(span.text)) throw invalid("The evidence starts or ends in the middle of a character.");
  if (text != null && text !== span.text)
    throw new Refusal("CONFLICT", `The document has ${quoted(span.text)} there.`, ["evidence", "text"]);
  return { documentId, span };
}

/** Doing it again changes nothing, unless it gives other evidence. */
export function relateEntities(
  author: Author,
  { evidence, ...link }: EntityLink & { evidence?: GivenEvidence | null },
): Promise<Written<{ entity: Entity }>> {
  return editEntity(author, link.entityId, async (writer, entity) => {
    if (link.otherId === entity.id) throw new Refusal("INVALID", "An entity cannot be linked to itself.", ["otherId"]);
    const { triple, words } = await readLink(writer, entity, link);
    await insertRelations(writer, [
      { ...triple, origin: "EDITED", ...(evidence && (await checkedEvidence(writer, evidence))) },
    ]);
    writer.summarise(`Added the link ${words}`);
    return { entity };
  });
}

export function unrelateEntities(author: Author, link: EntityLink): Promise<Written<{ entity: Entity }>> {
  return editEntity(author, link.entityId, async (writer, entity) => {
    const { triple, words } = await readLink(writer, entity, link);
    await deleteRelations(writer, [triple]);
    writer.summarise(`Removed the link ${words}`);
    return { entity };
  });
}
