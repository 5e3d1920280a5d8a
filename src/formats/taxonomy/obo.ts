// OBO 1.2 and 1.4: the [Term] stanzas, with their names, definitions, synonyms, is_a links and obsolescence.
import { append } from "../../common/collections.js";
import type { TextKind } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { type ConceptRecord, refusalAt } from "../records.js";
import type { SourceFile } from "../source-file.js";
import type { ConceptRecords } from "./concept-records.js";
import { addDefinedParents } from "./defined-parents.js";
import type { ReadingOptions } from "./options.js";

const KINDS = new Map<string, TextKind>([
  ["name", "PREFERRED_LABEL"],
  ["def", "DEFINITION"],
  ["comment", "NOTE"],
  ...["", "exact_", "related_", "broad_", "narrow_"].map((scope) => [`${scope}synonym`, "ALTERNATIVE_LABEL"] as const),
]);
/** The value of these is one word. */
const WORD_TAGS = new Set(["alt_id", "is_a", "is_obsolete", "replaced_by"]);
const ESCAPES: Record<string, string | undefined> = { n: "\n", t: "\t", W: " " };

const MAX_LISTED_TAGS = 50;

/** Up to a space, a comment or a qualifier that is not escaped. */
const FIRST_WORD = /^(?:[^\s!{\\]|\\.)*/;
const QUOTED_TEXT = /^"((?:[^"\\]|\\.)*)"/;
const TRAILING_COMMENT = /\s!(?!=).*$/;
/** Such as `{source="PMID:1"}`. */
const TRAILING_QUALIFIERS = /\s\{[\w:.-]+=.*\}$|(?<!\\)\{\s*[\w:./#-]+\s*=\s*".*\}$/;

interface Stanza {
  type: string;
  line: number;
  tags: { tag: string; value: string; line: number }[];
}

/**
 * The quoted text, or else all before the qualifiers and the comment. Names are often written without escapes, so braces are
 * qualifiers only at the end and around `name=`, and the "!" of "Yahoo! Mail" or "a != b" starts no comment.
 */
function valueOf(tag: string, text: string): string {
  if (WORD_TAGS.has(tag)) return unescaped(FIRST_WORD.exec(text)?.[0] ?? "");
  const inQuotes = tag === "def" || tag.endsWith("synonym") ? QUOTED_TEXT.exec(text)?.[1] : undefined;
  return unescaped(inQuotes ?? text.replace(TRAILING_COMMENT, "").trimEnd().replace(TRAILING_QUALIFIERS, ""));
}

function unescaped(value: string): string {
  return value.replaceAll(/\\(.)/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped).trim();
}

async function* stanzasOf(file: SourceFile): AsyncGenerator<Stanza> {
  let stanza: Stanza = { type: "header", line: 1, tags: [] };
  for await (const { line, text } of file.lines()) {
    if (text.startsWith("!")) continue;
    const colon = text.indexOf(":");
    if (text.startsWith("[")) {
      yield stanza;
      stanza = { type: text.slice(0, text.indexOf("]") + 1), line, tags: [] };
    } else if (colon > 0) {
      const tag = text.slice(0, colon).trim();
      stanza.tags.push({ tag, value: valueOf(tag, text.slice(colon + 1).trim()), line });
    } else throw refusalAt(line, `${quoted(text)} is not of the form "tag: value".`);
  }
  yield stanza;
}

export async function readObo(file: SourceFile, records: ConceptRecords, options: ReadingOptions): Promise<void> {
  const definitions = new Map<ConceptRecord, ConceptRecord["parents"]>();
  const dropped = new Set<string>();
  for await (const { type, line: start, tags } of stanzasOf(file)) {
    if (type !== "[Term]") {
      if (type !== "header") dropped.add(`${type} stanzas`);
      continue;
    }
    const id = tags.find(({ tag }) => tag === "id");
    if (!id) throw refusalAt(start, "The term has no id.");
    const record = records.obtain(id.value, id.line);
    record.deprecated ??= false;
    for (const { tag, value, line } of tags) {
      const kind = KINDS.get(tag);
      if (kind) records.addText(record, { kind, value }, line);
      else if (tag === "is_a") records.addParent(record, value, line);
      else if (tag === "is_obsolete") record.deprecated = value === "true";
      else if (tag === "replaced_by" && !record.replacedBy) record.replacedBy = value;
      else if (tag !== "id") dropped.add(tag);
      if (tag === "alt_id") (record.formerKeys ??= []).push(value);
      // A part of a definition that has a space in it is a relation.
      if (tag === "intersection_of" && !/\s/.test(value)) append(definitions, record, { key: value, line });
    }
  }
  addDefinedParents(records, definitions, options);
  if (dropped.size > 0)
    records.warnings.note(undefined, `These are not kept: ${[...dropped].slice(0, MAX_LISTED_TAGS).join(", ")}.`);
}
