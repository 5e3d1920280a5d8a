// What a person says that some words name. It holds the words rather than their offsets, so an edit of the text leaves it as it is.
import type { Stretch } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { type Document, type MentionCorrection, sql } from "../../db/database.js";
import { requireCurrent } from "../concepts.js";
import { editDocument, type Edited } from "../documents/document-edits.js";
import { requireEntity } from "../entities/entities.js";
import { refuseUnseen, type Seen } from "../history/unseen.js";
import type { Author, Writer } from "../write.js";
import { type Anchor, anchorOf, locate, overlap } from "./anchors.js";

const MAX_MENTION_LENGTH = 400;

interface Place extends Stretch, Seen {
  documentId: number;
}

type Located = MentionCorrection & Stretch;

/** With neither id, the words name nothing. */
export function setMention(author: Author, input: Place & { conceptId?: number; entityId?: number }): Promise<Edited> {
  const { documentId, start, end, conceptId = null, entityId = null } = input;
  if (conceptId && entityId) throw new Refusal("INVALID", "Give a concept or an entity, not both.", ["entityId"]);
  return editDocument(author, documentId, async (writer, document) => {
    const { tx, graph } = writer;
    const overlapped = await correctionsAt(writer, document, input);
    const words = checkedWords(document.text, input);
    const name =
      (conceptId && (await requireCurrent(writer, conceptId, ["conceptId"])).label) ??
      (entityId && (await requireEntity(tx, entityId, ["entityId"], graph.id)).name);
    const isSame = (other: Located): boolean =>
      other.start === start && other.end === end && other.conceptId === conceptId && other.entityId === entityId;
    if (overlapped.length === 1 && isSame(overlapped[0])) return;
    await deleteCorrections(writer, overlapped);
    const anchor = anchorOf(document.text, input);
    await tx.mentionCorrection.create({ data: { graphId: graph.id, documentId, anchor, conceptId, entityId } });
    const where = `${quoted(words)} in ${quoted(document.title ?? document.key)}`;
    writer.summarise(name ? `Linked ${where} to ${quoted(name)}` : `Unlinked ${where}`);
  });
}

/** Leaves a stretch to the linker again. */
export function resetMention(author: Author, input: Place): Promise<Edited> {
  return editDocument(author, input.documentId, async (writer, document) => {
    const overlapped = await correctionsAt(writer, document, input);
    await deleteCorrections(writer, overlapped);
    writer.summarise(`Reset ${counted(overlapped.length, "mention")} in ${quoted(document.title ?? document.key)}`);
  });
}

/** For a merge: the words that named one concept or entity name its heir. */
export async function handOverMentions(
  { tx }: Writer,
  field: "conceptId" | "entityId",
  id: number,
  heirId: number,
): Promise<void> {
  await tx.mentionCorrection.updateMany({ where: { [field]: id }, data: { [field]: heirId } });
}

/** Those that overlap a stretch, which must be in the text that the author saw. */
async function correctionsAt(
  writer: Writer,
  { id, key, title, text }: Pick<Document, "id" | "key" | "title" | "text">,
  place: Place,
): Promise<Located[]> {
  const corrections = await writer.tx.mentionCorrection.findMany({ where: { documentId: id } });
  const overlapped = corrections.flatMap((correction) => {
    const stretch = locate(correction.anchor as Anchor, text);
    return stretch && overlap(stretch, place) ? { ...correction, ...stretch } : [];
  });
  await refuseUnseen(writer, place, {
    name: `The document ${quoted(title ?? key)}`,
    isWritten: sql`(table_name = 'documents' AND ${id}::int = ANY(row_ids))
      OR (table_name = 'mention_corrections' AND row_ids && ${overlapped.map((correction) => correction.id)}::int[])`,
  });
  const { start, end } = place;
  if (start >= 0 && start < end && end <= text.length) return overlapped;
  const message = `${start} to ${end} is no stretch of the text, which runs from 0 to ${text.length}.`;
  throw new Refusal("INVALID", message, [start < 0 ? "start" : "end"]);
}

function checkedWords(text: string, { start, end }: Stretch): string {
  const words = text.slice(start, end);
  const refuse = (fault: string): Refusal =>
    new Refusal("INVALID", `The stretch from ${start} to ${end} ${fault}.`, ["end"]);
  if (words.length > MAX_MENTION_LENGTH)
    throw refuse(`is past the limit of ${MAX_MENTION_LENGTH} characters for a mention`);
  if (!words.isWellFormed()) throw refuse("cuts a character in two. Offsets count UTF-16 units");
  if (!words.trim()) throw refuse("holds no words");
  return words;
}

async function deleteCorrections({ tx }: Writer, corrections: readonly Located[]): Promise<void> {
  await tx.mentionCorrection.deleteMany({ where: { id: { in: corrections.map(({ id }) => id) } } });
}
