import { createHash } from "node:crypto";
import { checkedText, cleanKey, cleanLabel, MAX_LENGTH } from "../common/text.js";
import { type Headers, holdsObjects, readObjects } from "./objects.js";
import { type DocumentRecord, onLine, type Warnings } from "./records.js";
import type { SheetChoices } from "./sheet.js";
import type { Line, SourceFile } from "./source-file.js";

const HEADERS: Headers<"text" | "id" | "title"> = {
  text: ["text", "content", "body"],
  id: ["id", "key"],
  title: ["title"],
};

const SENTENCE_END = /[.!?。！？]["'”’)]*$/;
/** Only so many characters at the end of a paragraph are searched for it, however long that is. */
const SENTENCE_END_LENGTH = 9;
const HASHED_KEY_LENGTH = 32;

interface Paragraph extends Line {
  lastLine: number;
}

export async function* readDocuments(
  file: SourceFile,
  warnings: Warnings,
  choices: SheetChoices,
): AsyncGenerator<DocumentRecord> {
  if (!holdsObjects(file, HEADERS, choices)) {
    for await (const paragraph of readParagraphs(file)) yield documentOf(paragraph.line, paragraph.text);
    return;
  }
  for await (const row of readObjects(file, HEADERS, warnings, choices)) {
    const body = row.text("text");
    if (body) yield documentOf(row.line, body, row.text("id"), row.text("title"));
    else warnings.flaw(row.line, "The row has no text.", "It is left out.");
  }
}

/** With no id, a document goes by its content, so importing it again makes no copy. */
function documentOf(line: number, given: string, id?: string, title?: string): DocumentRecord {
  return onLine(line, () => {
    const text = checkedText(given, "text", MAX_LENGTH.document).replaceAll("\r\n", "\n");
    const key = id ? cleanKey(id) : createHash("sha256").update(text).digest("hex").slice(0, HASHED_KEY_LENGTH);
    return { line, key, title: title && cleanLabel(title, "title"), text };
  });
}

/** A paragraph ends at a blank line, or at a line that ends a sentence: so both wrapped and unwrapped text work. */
async function* readParagraphs(file: SourceFile): AsyncGenerator<Line> {
  let paragraph: Paragraph | undefined;
  for await (const { line, text } of file.lines()) {
    if (paragraph && continuesOn(paragraph, line)) {
      paragraph.text += `\n${text}`;
      paragraph.lastLine = line;
      continue;
    }
    if (paragraph) yield paragraph;
    paragraph = { line, text, lastLine: line };
  }
  if (paragraph) yield paragraph;
}

function continuesOn({ text, lastLine }: Paragraph, line: number): boolean {
  return (
    lastLine === line - 1 && text.length < MAX_LENGTH.definition && !SENTENCE_END.test(text.slice(-SENTENCE_END_LENGTH))
  );
}
