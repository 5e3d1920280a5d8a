// A document remembers what imports last said of it. What a file only repeats then undoes no edit made since.
import { createHash } from "node:crypto";
import type { AttributeValue } from "../../common/concept-properties.js";
import type { StoredDocument } from "./documents.js";

/** Digests, by `title`, `text`, `concepts` or `attribute:NAME`. */
export type LastRow = Partial<Record<string, string>>;

export function digestOf(said: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(said ?? null))
    .digest("base64url")
    .slice(0, 22);
}

export const fieldOf = ({ name }: Pick<AttributeValue, "name">): string => `attribute:${name}`;

export function digestsOf({ title, text, attributes }: Pick<StoredDocument, "title" | "text" | "attributes">): LastRow {
  const values = (attributes ?? []).map((own) => [fieldOf(own), digestOf(own.value)] as const);
  return { title: digestOf(title), text: digestOf(text), ...Object.fromEntries(values) };
}

/** Where none is remembered, the document as it first was stands for it. */
export function lastRowOf(document: StoredDocument): LastRow {
  return document.lastRow ?? digestsOf(document);
}
