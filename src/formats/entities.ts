import { checkedDescription, cleanLabel } from "../common/text.js";
import { type Headers, readObjects } from "./objects.js";
import { type EntityRecord, onLine, type Warnings } from "./records.js";
import type { SheetChoices } from "./sheet.js";
import type { SourceFile } from "./source-file.js";

const HEADERS: Headers<keyof EntityRecord> = {
  name: ["name", "entity", "entityname", "label", "title"],
  description: ["description", "abstract", "summary"],
  concepts: ["concepts", "concept"],
  rejectedConcepts: ["rejectedconcepts"],
};

export async function readEntities(
  file: SourceFile,
  warnings: Warnings,
  choices: SheetChoices,
): Promise<EntityRecord[]> {
  const records: EntityRecord[] = [];
  for await (const row of readObjects(file, HEADERS, warnings, choices)) {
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
