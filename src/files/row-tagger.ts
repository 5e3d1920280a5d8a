// Tags the documents of an import with the concepts that their rows name.
import { groupBy } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { type DocumentTag, readAll, sql } from "../db/database.js";
import type { DocumentRecord, Warnings } from "../formats/records.js";
import { setting } from "../formats/wording.js";
import { insertTags, type NewTag } from "../graph/documents/tags.js";
import type { Writer } from "../graph/write.js";
import { giveWay } from "../processes/turns.js";
import { CategoryTexts } from "./category-texts.js";
import type { ImportOptions } from "./import-options.js";
import { problemOf } from "./link-entities.js";

interface TaggedRow extends Pick<DocumentRecord, "line" | "concepts" | "isFromExport"> {
  documentId: number;
  isNew: boolean;
  /** It names what the document's last row did. */
  isRepeated: boolean;
}

/** `namedIds` also has the deprecated concepts that the row names, whose place this one has taken. */
type WantedTag = NewTag & { isRepeated: boolean; namedIds: number[] };

/** A file never takes away a tag that a person gave, and brings back one that was taken off only if its row has changed. */
export class RowTagger {
  /** By the warning about a text that names no concept in use: where it stands. */
  readonly #problems = new Map<string, { line: number; count: number }>();
  #upheldCount = 0;
  #removedCount = 0;

  constructor(
    private readonly writer: Writer,
    private readonly links: ImportOptions["links"],
    private readonly warnings: Warnings,
  ) {}

  /** Returns the ids of the documents whose tags changed. */
  async tag(all: readonly TaggedRow[]): Promise<Set<number>> {
    const { tx, graph } = this.writer;
    const rows = all.filter(({ concepts }) => concepts);
    if (rows.length === 0) return new Set();
    const texts = await CategoryTexts.load(
      tx,
      graph.id,
      rows.flatMap(({ concepts = [] }) => concepts),
    );
    const stored = await tx.documentTag.findMany({
      where: { documentId: { in: rows.map(({ documentId }) => documentId) } },
    });
    const tagsOf = groupBy(stored, ({ documentId }) => documentId);
    const wanted: WantedTag[] = [];
    const outdated: DocumentTag[] = [];
    for (const row of rows) {
      const own = tagsOf.get(row.documentId) ?? [];
      const ownIds = own.map(({ conceptId }) => conceptId);
      const named = (row.concepts ?? []).flatMap(texts.partsOf).map((text) => this.#tagFor(row, text, texts, ownIds));
      const tags = named.filter((tag) => tag !== undefined);
      wanted.push(...tags.filter(({ conceptId }) => !ownIds.includes(conceptId)));
      // A slip in the file must not cost a document the concepts that it has.
      if (this.links === "replace" && tags.length === named.length) {
        const unnamed = own.filter(({ conceptId }) => !tags.some((tag) => tag.conceptId === conceptId));
        outdated.push(...unnamed.filter(({ origin }) => row.isFromExport === true || origin === "IMPORTED"));
      }
      await giveWay();
    }
    const changed = await insertTags(this.writer, await this.#withoutTakenOff(wanted));
    await tx.$executeRaw`DELETE FROM taggings WHERE id = ANY(${outdated.map(({ id }) => id)}::int[])`;
    for (const { documentId } of outdated) changed.add(documentId);
    this.#removedCount += outdated.length;
    return changed;
  }

  /** Gives the warnings, each once for the whole file. */
  finish(): void {
    const { warnings } = this;
    for (const [problem, { line, count }] of this.#problems)
      warnings.flaw(line, problem, count > 1 ? `It is left out, in ${count} rows.` : "It is left out.");
    if (this.#upheldCount > 0) {
      const tags = counted(this.#upheldCount, "tag that was taken off stays", "tags that were taken off stay");
      warnings.note(undefined, `${tags} off, since the file names the same concepts as before.`);
    }
    if (this.#removedCount > 0) {
      const lost = `Documents lose ${counted(this.#removedCount, "tag")} that their rows no longer name.`;
      warnings.note(undefined, `${lost} To keep them, import with ${setting("links", "add")}.`);
    }
  }

  #tagFor(row: TaggedRow, text: string, texts: CategoryTexts, ownIds: readonly number[]): WantedTag | undefined {
    const { documentId, line, isNew, isRepeated, isFromExport } = row;
    const { form, concepts } = texts.meaningOf(text);
    // A tag that the document has settles what is meant, even if its concept has been deprecated since.
    const concept = concepts.find(({ id }) => ownIds.includes(id)) ?? texts.soleSuccessor(concepts);
    if (concept) {
      const origin = isFromExport && !isNew ? "EDITED" : "IMPORTED";
      const namedIds = [concept, ...concepts].map(({ id }) => id);
      return { documentId, conceptId: concept.id, origin, isRepeated, namedIds };
    }
    const problem =
      concepts.length > 0
        ? problemOf(text, texts)
        : (texts.nearMissOf(text) ?? `No concept has the ${form} ${quoted(text)}.`);
    const first = this.#problems.get(problem) ?? { line, count: 0 };
    this.#problems.set(problem, { line: Math.min(line, first.line), count: first.count + 1 });
    return undefined;
  }

  /** A tag that was taken off leaves no row, so the history is asked. */
  async #withoutTakenOff(tags: readonly WantedTag[]): Promise<readonly WantedTag[]> {
    const { tx, graph } = this.writer;
    const documentIds = tags.filter(({ isRepeated }) => isRepeated).map(({ documentId }) => documentId);
    if (documentIds.length === 0) return tags;
    const removed = await readAll<Pick<DocumentTag, "documentId" | "conceptId">>(
      tx,
      sql`
        SELECT document_id, concept_id FROM changes JOIN change_effects ON change_id = changes.id,
          jsonb_to_recordset(before) AS tag(document_id int, concept_id int)
        WHERE graph_id = ${graph.id} AND kind <> 'UNDO' AND table_name = 'taggings' AND document_id = ANY(${documentIds}::int[])`,
    );
    const pairs = new Set(removed.map(({ documentId, conceptId }) => `${documentId} ${conceptId}`));
    const kept = tags.filter(
      ({ documentId, isRepeated, namedIds }) => !isRepeated || !namedIds.some((id) => pairs.has(`${documentId} ${id}`)),
    );
    this.#upheldCount += tags.length - kept.length;
    return kept;
  }
}
