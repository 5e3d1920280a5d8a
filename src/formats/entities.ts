import { checkedDescription, cleanLabel } from "../common/text.js";
import { readObjects } from "./objects.js";
import { type EntityRecord, onLine, type Warnings } from "./records.js";
import type { SheetLayout } from "./sheet.js";
import type { Text } from "./text-file.js";

const LAYOUT: SheetLayout<keyof EntityRecord> = {
  headers: {
    name: ["name", "entity", "label"],
    description: ["description"],
    concepts: ["concepts", "concept"],
    rejectedConcepts: ["rejectedconcepts"],
  },
  required: ["name"],
};

export async function readEntities(text: Text, warnings: Warnings): Promise<EntityRecord[]> {
  const records: EntityRecord[] = [];
  for await (const row of readObjects(text, LAYOUT, warnings)) {
    const [name, description] = [row.text("name"), row.text("description")];
    const [concepts = [], rejected] = [row.list("concepts"), row.list("rejectedConcepts")];
    const clean = (label: string): string => cleanLabel(label, "concept");
    records.push(
      onLine(row.line, () => ({
        name: cleanLabel(name ?? "", "name"),
        description: description && checkedDescription(description.replaceAll("\r\n", "\n")),
        concepts: concepts.map(clean),
        rejectedConcepts: rejected?.map(clean),
      })),
    );
  }
  return records;
}
