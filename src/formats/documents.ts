import { createHash } from "node:crypto";
import { checkedText, cleanKey, cleanLabel, MAX_LENGTH } from "../common/text.js";
import { isJsonLines, readObjects } from "./objects.js";
import { type DocumentRecord, onLine, type Warnings } from "./records.js";
import { opensWithHeader, type SheetLayout } from "./sheet.js";
import { type Line, peek, readLines, type Text } from "./text-file.js";

const LAYOUT: SheetLayout<"text" | "id" | "title"> = {
  headers: { text: ["text", "content", "body"], id: ["id", "key"], title: ["title"] },
  required: ["text"],
};

const SENTENCE_END = /[.!?。！？]["'”’)]*$/;

export async function* readDocuments(filename: string, text: Text, warnings: Warnings): AsyncGenerator<DocumentRecord> {
  const { head, whole } = await peek(text);
  if (!/\.(jsonl?|ndjson|[ct]sv)$/i.test(filename) && !isJsonLines(head) && !opensWithHeader(head, LAYOUT)) {
    for await (const paragraph of readParagraphs(whole)) yield documentOf(paragraph.line, paragraph.text);
    return;
  }
  for await (const row of readObjects(whole, LAYOUT, warnings)) {
    const body = row.text("text");
    if (body) yield documentOf(row.line, body, row.text("id"), row.text("title"));
    else warnings.flaw(row.line, "The row has no text.", "It is left out.");
  }
}

/** With no id, a document goes by its content, so importing it again makes no copy. */
function documentOf(line: number, given: string, id?: string, title?: string): DocumentRecord {
  return onLine(line, () => {
    const text = checkedText(given, "text", MAX_LENGTH.document).replaceAll("\r\n", "\n");
    const key = id ? cleanKey(id) : createHash("sha256").update(text).digest("hex").slice(0, 32);
    return { line, key, title: title && cleanLabel(title, "title"), text };
  });
}

/** A paragraph ends at a blank line, or at a line that ends a sentence: so both wrapped and unwrapped text work. */
async function* readParagraphs(text: Text): AsyncGenerator<Line> {
  let open: (Line & { lastLine: number }) | undefined;
  for await (const { line, text: words } of readLines(text)) {
    if (
      open?.lastLine === line - 1 &&
      open.text.length < MAX_LENGTH.definition &&
      !SENTENCE_END.test(open.text.slice(-9))
    ) {
      Object.assign(open, { text: `${open.text}\n${words}`, lastLine: line });
      continue;
    }
    if (open) yield open;
    open = { line, text: words, lastLine: line };
  }
  if (open) yield open;
}
