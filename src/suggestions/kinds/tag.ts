import { foldName, type TextSpan } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { jsonRows, type Queryable, ROW_BY_ROW, sql } from "../../db/database.js";
import { fatesOf, requireCurrent } from "../../graph/concepts.js";
import { insertTags } from "../../graph/documents/tags.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import { digest, type Identity } from "../identity.js";
import type { Amendments, KindHandler } from "./handler.js";
import { conceptInUse, proposedId } from "./references.js";

/** Tag a document with a concept. */
export type TagProposal = {
  kind: "TAG";
  /** Absent for a text that is not stored. */
  documentId?: number;
  /** The document's title, or else its first words. */
  name: string;
  textHash: string;
  conceptId: number;
  /** The first places that name the concept, in the text as it was. */
  spans: TextSpan[];
  /** The suggested concept, if a reviewer has chosen this one in its place. */
  insteadOfId?: number;
};

const IS_STILL_UNTAGGED = sql`EXISTS (
  SELECT FROM documents WHERE id = ${proposedId("documentId")}
    AND NOT EXISTS (SELECT FROM taggings WHERE (document_id, concept_id) = (documents.id, ${proposedId("conceptId")}))
  ${ROW_BY_ROW}
)`;

function identity({ documentId, name, textHash, conceptId }: TagProposal): Identity {
  const subject = digest("TAG", documentId ?? textHash);
  return { subject, fingerprint: digest(subject, conceptId), folded: foldName(name) };
}

/** A document can have any number of tags, so they have no rivalry. */
export const tagHandler: KindHandler<TagProposal> = {
  identity,
  formerly: (proposal) => (proposal.documentId ? { ...proposal, documentId: undefined } : undefined),
  idFields: { conceptId: "concepts", insteadOfId: "concepts", documentId: "documents" },
  concernedConcept: sql`item.proposal ->> 'conceptId'`,
  stillApplies: sql`${conceptInUse("conceptId")} AND ${IS_STILL_UNTAGGED}`,
  words: ({ name }, conceptLabel) => ({ subject: name, suggestion: conceptLabel }),
  amended: (proposal, { conceptId }) =>
    conceptId && conceptId !== proposal.conceptId
      ? { ...proposal, conceptId, spans: [], insteadOfId: proposal.conceptId }
      : undefined,
  takes: () => ["conceptId"],
  commit: approveTags,
  standing: stillTagged,
};

async function approveTags(
  writer: Writer,
  items: readonly Item<TagProposal>[],
  { conceptId: chosenId }: Amendments,
): Promise<(Approved<TagProposal> | Refusal)[]> {
  if (chosenId) await requireCurrent(writer, chosenId, ["conceptId"]);
  const proposals = items.map(({ proposal }) => proposal);
  const fateOf = await fatesOf(
    writer.tx,
    proposals.map(({ conceptId }) => conceptId),
  );
  const stored = await writer.tx.$queryRaw<{ id: number }[]>`
    SELECT id FROM documents WHERE id = ANY(${proposals.flatMap(({ documentId }) => documentId ?? [])}::int[])`;
  const storedIds = new Set(stored.map(({ id }) => id));

  const results = items.map((item) => {
    const { name, documentId, conceptId } = item.proposal;
    if (!documentId) {
      const message = `${quoted(name)} is not a document of the graph. Store it with createDocument, and tag it again.`;
      return new Refusal("INVALID", message, item.field);
    }
    if (!storedIds.has(documentId))
      return new Refusal("STALE", `The document ${quoted(name)} has been deleted.`, item.field);
    if (fateOf(conceptId))
      return new Refusal("STALE", `The concept suggested for ${quoted(name)} ${fateOf(conceptId)}.`, item.field);
    return { ...item, outcome: { conceptId } };
  });
  const approved = results.flatMap((result) => (result instanceof Refusal ? [] : result));
  await insertTags(
    writer,
    approved.map(({ proposal: { documentId, conceptId, insteadOfId }, modelId }) => ({
      documentId: documentId as number,
      conceptId,
      origin: insteadOfId ? "EDITED" : "SUGGESTED",
      modelId,
    })),
  );
  await rejectReplaced(
    writer,
    approved.map(({ proposal }) => proposal),
  );
  return results;
}

/** To choose another concept is to turn down the one that was queued. */
async function rejectReplaced({ tx, graph, actor, changeId }: Writer, proposals: TagProposal[]): Promise<void> {
  const replaced = proposals.flatMap(({ insteadOfId, ...proposal }) =>
    insteadOfId ? identity({ ...proposal, conceptId: insteadOfId }).fingerprint : [],
  );
  if (replaced.length === 0) return;
  await tx.$executeRaw`
    UPDATE suggestions SET (status, decided_by, decided_at, change_id) = ('REJECTED', ${actor}, now(), ${changeId})
    WHERE graph_id = ${graph.id} AND status = 'PENDING' AND fingerprint = ANY(${replaced}::text[])`;
}

/** An approval that comes again in place of another suggestion has yet to turn that one down. */
async function stillTagged(
  db: Queryable,
  approvals: readonly Approved<TagProposal>[],
  { conceptId }: Amendments,
): Promise<Approved<TagProposal>[]> {
  const links = approvals.map(({ proposal }, place) => ({ ...proposal, place }));
  const found = await db.$queryRaw<{ place: number }[]>`
    SELECT place FROM ${jsonRows(links, 'place int, "documentId" int, "conceptId" int')}
    JOIN taggings ON (document_id, concept_id) = ("documentId", "conceptId")`;
  return found.map(({ place }) => approvals[place]).filter(({ proposal }) => !conceptId || proposal.insteadOfId);
}
