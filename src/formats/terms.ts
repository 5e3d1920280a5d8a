import { cleanDefinition, cleanLabel } from "../common/text.js";
import { type Headers, holdsObjects, readObjects } from "./objects.js";
import { onLine, type TermRecord, type Warnings } from "./records.js";
import type { SourceFile } from "./source-file.js";

const HEADERS: Headers<keyof TermRecord> = {
  label: ["label", "term", "name", "terms", "concept", "title"],
  definition: ["definition", "description"],
};

/** A sheet or JSON Lines, or plain text with a term on each line. */
export async function readTerms(file: SourceFile, warnings: Warnings): Promise<TermRecord[]> {
  const terms: TermRecord[] = [];
  if (!holdsObjects(file, HEADERS)) {
    for await (const { line, text } of file.lines()) terms.push({ label: onLine(line, () => cleanLabel(text)) });
    return terms;
  }
  for await (const row of readObjects(file, HEADERS, warnings)) {
    const [label, definition] = [row.text("label"), row.text("definition")];
    if (label)
      terms.push(onLine(row.line, () => ({ label: cleanLabel(label), definition: cleanDefinition(definition) })));
    else warnings.flaw(row.line, "The row has no term.", "It is left out.");
  }
  return terms;
}
