// A thesaurus as it is printed: each term, and below it lines such as "BT: Containers", with the tags of ISO 25964.
import type { TextKind } from "../../common/concept-texts.js";
import type { ConceptRecord } from "../records.js";
import type { Line } from "../source-file.js";
import type { ConceptRecords } from "./concept-records.js";

const TAGGED = /^\s*(BT|NT|RT|UF|USE|SN|DEF|HN|TT)[GPI]?(\d*)(?::\s*|\s+)(\S.*)$/;
const TEXT_OF_TAG: Partial<Record<string, TextKind>> = {
  UF: "ALTERNATIVE_LABEL",
  SN: "SCOPE_NOTE",
  DEF: "DEFINITION",
  HN: "HISTORY_NOTE",
  RT: "RELATED",
};

export function isThesaurus(texts: readonly string[]): boolean {
  const tags = texts.flatMap((text) => TAGGED.exec(text)?.[1] ?? []);
  return new Set(tags).size > 1 && 4 * tags.length > texts.length;
}

export function readThesaurus(lines: readonly Line[], records: ConceptRecords): void {
  const facts: { line: number; term: string; tag: string; value: string }[] = [];
  let [term, tag] = ["", ""];
  for (const { line, text } of lines.filter(({ text }) => text.trim())) {
    const tagged = TAGGED.exec(text);
    // BT2 and NT2 are two steps away, and an indented line with no tag continues the one above it.
    if (tagged) tag = Number(tagged[2]) > 1 ? "TT" : tagged[1];
    else if (!tag || !/^\s/.test(text)) [term, tag] = [text.trim(), ""];
    const value = (tagged?.[3] ?? text).trim();
    if (!tagged && ["SN", "DEF", "HN"].includes(tag)) facts[facts.length - 1].value += ` ${value}`;
    else if (term) facts.push({ line, term, tag, value });
  }
  const synonyms = new Set(facts.flatMap(({ term, tag }) => (tag === "USE" ? term : [])));
  for (const { line, term, tag, value } of facts) {
    const named = (label: string): ConceptRecord => {
      const record = records.obtain(label, line);
      records.addText(record, { kind: "PREFERRED_LABEL", value: label }, line);
      return record;
    };
    if (tag === "USE") records.addText(named(value), { kind: "ALTERNATIVE_LABEL", value: term }, line);
    if (synonyms.has(term)) continue;
    const [record, kind] = [named(term), TEXT_OF_TAG[tag]];
    if (kind) records.addText(record, { kind, value }, line);
    else if (tag === "BT") records.addParent(record, named(value).key, line);
    else if (tag === "NT") records.addParent(named(value), record.key, line);
  }
}
