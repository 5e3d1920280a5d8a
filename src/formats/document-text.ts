import { createHash } from "node:crypto";
import { checkedText, MAX_LENGTH } from "../common/text.js";

const HASHED_KEY_LENGTH = 32;

export function cleanDocumentText(text: string): string {
  return checkedText(text, "text", MAX_LENGTH.document).replaceAll("\r\n", "\n");
}

/** With no id, a document goes by its content, so importing it again makes no copy. */
export function keyOfText(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, HASHED_KEY_LENGTH);
}
