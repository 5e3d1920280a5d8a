// Edits to documents, each a change of its own.
import { DOCUMENT_ATTRIBUTES } from "../../common/concept-properties.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanKey, cleanLabel, counted } from "../../common/text.js";
import type { Queryable } from "../../db/database.js";
import { cleanDocumentText, keyOfText } from "../../formats/document-text.js";
import { requireAllCurrent, requireConcept, requireCurrent } from "../concepts.js";
import { requireGraph } from "../graphs.js";
import { documentSubject, refuseUnseen, type Seen } from "../history/unseen.js";
import { type GivenValue, saveAttribute, valueSetter } from "../properties/attributes.js";
import { readAttributes } from "../properties/declarations.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";
import {
  type DocumentHeading,
  insertDocuments,
  isRewritten,
  refuseLargeCorpus,
  rewriteDocuments,
  type StoredDocument,
} from "./documents.js";
import { lastRowOf } from "./last-row.js";
import { insertTags } from "./tags.js";

export type Edited = Written<{ document: DocumentHeading }>;

interface DocumentFields {
  key?: string | null;
  title?: string | null;
  conceptIds?: number[];
  attributes?: GivenValue[] | null;
}

const nameOf = ({ title, key }: Pick<DocumentHeading, "title" | "key">): string => quoted(title ?? key);
const cleanTitle = (title: string | null | undefined): string | null =>
  title?.trim() ? cleanLabel(title, "title") : null;

async function requireDocument(db: Queryable, id: number): Promise<StoredDocument> {
  const document = await db.document.findUnique({ where: { id } });
  if (!document) throw new Refusal("NOT_FOUND", "There is no such document.", ["documentId"]);
  return document as StoredDocument;
}

async function refuseTakenKey({ tx, graph }: Writer, key: string, field: string): Promise<void> {
  const holder = await tx.document.findFirst({ where: { graphId: graph.id, key }, select: { key: true, title: true } });
  if (holder) throw new Refusal("DUPLICATE", `The document ${nameOf(holder)} has that ${field} already.`, [field]);
}

/** The usual attributes are declared when they are first given. */
async function withValues(
  writer: Writer,
  own: StoredDocument["attributes"],
  values: DocumentFields["attributes"],
): Promise<StoredDocument["attributes"]> {
  if (!values?.length) return own;
  const declared = await readAttributes(writer, "DOCUMENT");
  for (const [name, type] of DOCUMENT_ATTRIBUTES) {
    const isNew = values.some((value) => value.name === name) && !declared.some((other) => other.name === name);
    if (isNew) declared.push(await saveAttribute(writer, { holder: "DOCUMENT", name, type, inherited: false }));
  }
  return valueSetter(declared, values, "attributes")(own);
}

/** Leaves the document with just these concepts. A tag that it has stays as it is, even of a deprecated concept. */
async function setConcepts(writer: Writer, documentId: number, conceptIds: readonly number[]): Promise<void> {
  const { documentTag } = writer.tx;
  const formerIds = (await documentTag.findMany({ where: { documentId } })).map(({ conceptId }) => conceptId);
  await requireAllCurrent(writer, conceptIds, "conceptIds", formerIds);
  await documentTag.deleteMany({ where: { documentId, conceptId: { notIn: [...conceptIds] } } });
  await insertTags(
    writer,
    conceptIds.map((conceptId) => ({ documentId, conceptId, origin: "EDITED" })),
  );
}

export async function createDocument(
  author: Author,
  input: DocumentFields & { graph: string; text: string },
): Promise<Edited> {
  const text = cleanDocumentText(input.text);
  const fields = {
    key: input.key == null ? keyOfText(text) : cleanKey(input.key),
    title: cleanTitle(input.title),
    text,
  };
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    await refuseTakenKey(writer, fields.key, input.key == null ? "text" : "key");
    const attributes = await withValues(writer, null, input.attributes);
    const [id] = await insertDocuments(writer, [{ ...fields, attributes, lastRow: null }]);
    await refuseLargeCorpus(writer);
    await setConcepts(writer, id, input.conceptIds ?? []);
    writer.summarise(`Created the document ${nameOf(fields)}`);
    return { document: await requireDocument(writer.tx, id) };
  });
}

/** Runs an edit of one document, which is read again once the graph is locked. */
export async function editDocument(
  author: Author,
  documentId: number,
  edit: (writer: Writer, document: StoredDocument) => Promise<void>,
): Promise<Edited> {
  const { graphId } = await requireDocument(author.db, documentId);
  return writeGraph(author, graphId, "EDIT", async (writer) => {
    await edit(writer, await requireDocument(writer.tx, documentId));
    return { document: await requireDocument(writer.tx, documentId) };
  });
}

/** A field that is left out stays. A null title is removed. */
export function updateDocument(
  author: Author,
  input: DocumentFields & Seen & { documentId: number; text?: string | null },
): Promise<Edited> {
  return editDocument(author, input.documentId, async (writer, before) => {
    await refuseUnseen(writer, input, documentSubject(before));
    const after = {
      ...before,
      key: input.key == null ? before.key : cleanKey(input.key),
      title: input.title === undefined ? before.title : cleanTitle(input.title),
      text: input.text == null ? before.text : cleanDocumentText(input.text),
      attributes: await withValues(writer, before.attributes, input.attributes),
    };
    if (after.key !== before.key) await refuseTakenKey(writer, after.key, "key");
    if (isRewritten(before, after)) await rewriteDocuments(writer, [{ ...after, lastRow: lastRowOf(before) }]);
    if (after.text.length > before.text.length) await refuseLargeCorpus(writer);
    if (input.conceptIds) await setConcepts(writer, before.id, input.conceptIds);
    writer.summarise(`Edited the document ${nameOf(after)}`);
  });
}

/** Tags the document with the concept, or ends that. Doing either twice changes nothing. */
export function setTag(
  author: Author,
  tag: { documentId: number; conceptId: number },
  isTagged: boolean,
): Promise<Edited> {
  return editDocument(author, tag.documentId, async (writer, document) => {
    const { label } = isTagged
      ? await requireCurrent(writer, tag.conceptId, ["conceptId"])
      : await requireConcept(writer.tx, tag.conceptId, ["conceptId"], document.graphId);
    if (isTagged) await insertTags(writer, [{ ...tag, origin: "EDITED" }]);
    else await writer.tx.documentTag.deleteMany({ where: tag });
    const [name, concept] = [nameOf(document), quoted(label)];
    writer.summarise(isTagged ? `Tagged ${name} with ${concept}` : `Took the tag ${concept} off ${name}`);
  });
}

export async function deleteDocuments(
  author: Author,
  input: { graph: string; ids?: number[]; all: boolean },
): Promise<Written<{ deletedCount: number }>> {
  const { ids, all } = input;
  if (all === Boolean(ids)) throw new Refusal("INVALID", "Give either the ids of documents, or all: true.", ["ids"]);
  const { id: graphId } = await requireGraph(author.db, input.graph);
  return writeGraph(author, graphId, "EDIT", async (writer) => {
    const deletedCount = await writer.tx.$executeRaw`
      DELETE FROM documents WHERE graph_id = ${graphId} AND (${all} OR id = ANY(${ids ?? []}::int[]))`;
    writer.summarise(`Deleted ${counted(deletedCount, "document")}`);
    return { deletedCount };
  });
}
