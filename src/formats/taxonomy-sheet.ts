import { untaggedTexts } from "../common/concept-texts.js";
import { quoted } from "../common/refusal.js";
import { cleanDefinition, cleanKey, cleanLabel } from "../common/text.js";
import { type ConceptRecord, onLine, refusalAt, type Warnings } from "./records.js";
import { readSheet, type SheetLayout } from "./sheet.js";
import type { Text } from "./text-file.js";

const LAYOUT: SheetLayout<"id" | "parent" | "label" | "definition"> = {
  headers: { id: ["id"], parent: ["parent", "parentid"], label: ["label", "name"], definition: ["definition"] },
  required: ["id", "label"],
};

/** A sheet with a row for each parent of each concept. */
export async function readTaxonomySheet(text: Text, warnings: Warnings): Promise<ConceptRecord[]> {
  const records = new Map<string, ConceptRecord>();
  for await (const { line, cells } of readSheet(text, LAYOUT, warnings)) {
    if (!cells.id) throw refusalAt(line, "The row has no id.");
    const { key, texts, parent } = onLine(line, () => ({
      key: cleanKey(cells.id),
      texts: untaggedTexts(cells.label && cleanLabel(cells.label), cleanDefinition(cells.definition)),
      parent: cells.parent && cleanKey(cells.parent),
    }));
    const record = records.get(key) ?? { key, line, texts: [], parents: [] };
    records.set(key, record);
    for (const given of texts) {
      const earlier = record.texts.find(({ kind }) => kind === given.kind);
      if (!earlier) record.texts.push(given);
      else if (earlier.value !== given.value) {
        const problem = `${quoted(key)} has ${quoted(given.value)} here, but ${quoted(earlier.value)} above.`;
        warnings.flaw(line, problem, "The first is kept.");
      }
    }
    if (parent) record.parents.push({ key: parent, line });
  }
  return [...records.values()];
}
