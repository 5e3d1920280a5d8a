import { isDeepStrictEqual } from "node:util";
import type { ConceptText } from "../common/concept-texts.js";
import { quoted } from "../common/refusal.js";
import { queryRows, sql } from "../db/database.js";
import type { ConceptRecord, ImportCounts, Warnings } from "../formats/records.js";
import { cycleClosers } from "./acyclic.js";
import { type Concept, insertConcepts, replaceTexts } from "./concepts.js";
import { insertEdges, type Link } from "./edges.js";
import type { Writer } from "./write.js";

interface FileLink extends Link {
  child: ConceptRecord;
  parent: ConceptRecord["parents"][number];
}

/** Creates the concepts whose keys are new, updates the others, and adds the file's edges. */
export async function importTaxonomy(
  writer: Writer,
  records: ConceptRecord[],
  warnings: Warnings,
): Promise<ImportCounts> {
  const { tx, graph } = writer;
  const stored = await queryRows<Concept>(tx, sql`SELECT id, key, texts FROM concepts WHERE graph_id = ${graph.id}`);
  const known = new Map(stored.map((concept) => [concept.key, concept]));
  const ids = new Map(stored.map(({ key, id }) => [key, id]));

  const created = records.filter(({ key }) => !known.has(key));
  for (const { key, line, texts } of created) {
    if (!texts.some(({ kind }) => kind === "PREFERRED_LABEL")) {
      warnings.flaw(line, `${quoted(key)} has no label.`, "It goes by its id.");
    }
  }
  (await insertConcepts(writer, created)).forEach((id, index) => ids.set(created[index].key, id));

  const reworded = records.flatMap((record) => {
    const concept = known.get(record.key);
    const texts = concept ? overlay(concept.texts, record.texts) : [];
    return concept && !isDeepStrictEqual(texts, concept.texts) ? [{ ...concept, texts }] : [];
  });
  await replaceTexts(writer, reworded);

  const links = await newLinks(writer, records, ids, warnings);
  await insertEdges(
    writer,
    links.map(({ parentId, childId }) => ({ parentId, childId, origin: "IMPORTED" })),
  );

  const moved = links.map(({ child }) => child).filter(({ key }) => known.has(key));
  const updated = new Set([...reworded, ...moved].map(({ key }) => key)).size;
  return { created: created.length, updated, unchanged: records.length - created.length - updated };
}

/** The file replaces texts of the kinds and languages that it has. It says nothing about the others, so they stay. */
function overlay(stored: ConceptText[], given: ConceptText[]): ConceptText[] {
  const sameSlot = (a: ConceptText, b: ConceptText): boolean => a.kind === b.kind && a.language === b.language;
  const among = (texts: ConceptText[], text: ConceptText): boolean =>
    texts.some((other) => sameSlot(other, text) && other.value === text.value);
  return [
    ...stored.filter((text) => among(given, text) || !given.some((other) => sameSlot(other, text))),
    ...given.filter((text) => !among(stored, text)),
  ];
}

async function newLinks(
  { tx, graph }: Writer,
  records: ConceptRecord[],
  ids: Map<string, number>,
  warnings: Warnings,
): Promise<FileLink[]> {
  const existing = await queryRows<Link>(tx, sql`SELECT parent_id, child_id FROM edges WHERE graph_id = ${graph.id}`);
  const pairOf = ({ parentId, childId }: Link): string => `${parentId}>${childId}`;
  const seen = new Set(existing.map(pairOf));
  const skip = ({ child, parent }: Pick<FileLink, "child" | "parent">, problem: string): void =>
    warnings.flaw(parent.line, `${quoted(child.key)} ${problem}.`, "That link is left out.");

  const links: FileLink[] = [];
  for (const child of records) {
    for (const parent of child.parents) {
      const link = { child, parent, childId: ids.get(child.key) ?? 0, parentId: ids.get(parent.key) ?? 0 };
      if (!link.parentId)
        skip(link, `has the parent ${quoted(parent.key)}, which is in neither the file nor the graph`);
      else if (link.parentId === link.childId) skip(link, "is its own parent");
      else if (!seen.has(pairOf(link))) links.push(link);
      seen.add(pairOf(link));
    }
  }
  links.sort((a, b) => (a.parent.line ?? 0) - (b.parent.line ?? 0));
  const closers = cycleClosers(existing, links);
  for (const link of closers) skip(link, `under ${quoted(link.parent.key)} would close a cycle`);
  return links.filter((link) => !closers.has(link));
}
