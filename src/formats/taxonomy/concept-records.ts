// Gathers what a file says about each concept, over however many rows or triples it says it.
import { type ConceptText, MAX_TEXTS, type TextKind } from "../../common/concept-texts.js";
import { notATag, parseLanguage } from "../../common/languages.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanDefinition, cleanKey, cleanLabel } from "../../common/text.js";
import { type ConceptRecord, onLine, type Warnings } from "../records.js";
import { type FileField, parseField } from "./property-fields.js";

const MAX_CONCEPTS = 2_000_000;
const SHAPED_LIKE_A_TAG = /^[a-z]+(-[a-z\d]+)*$/i;
/** What a second one in the same language becomes. */
export const DEMOTED: Partial<Record<TextKind, TextKind>> = {
  PREFERRED_LABEL: "ALTERNATIVE_LABEL",
  DEFINITION: "NOTE",
};

export const rivalry = ({ key }: ConceptRecord, second: string, first: string): string =>
  `${quoted(key)} has ${quoted(second)} as well as ${quoted(first)}.`;
export const demotion = (value: string, kind: TextKind): string =>
  `${quoted(value)} becomes a ${kind === "NOTE" ? "note" : "synonym"}.`;

export class ConceptRecords {
  /** The attributes and relations that the file has a place for, by their spelling and language. */
  readonly fields = new Map<string, FileField>();
  readonly #byKey = new Map<string, ConceptRecord>();
  readonly #languages = new Map<string, string | undefined>();

  constructor(readonly warnings: Warnings) {}

  get all(): ConceptRecord[] {
    return [...this.#byKey.values()];
  }

  has(key: string): boolean {
    return this.#byKey.has(key);
  }

  /** The record with the key, which is created if there is none. */
  obtain(givenKey: string, line: number | undefined): ConceptRecord {
    const key = onLine(line, () => cleanKey(givenKey));
    const record = this.#byKey.get(key) ?? { key, line, texts: [], parents: [] };
    this.#byKey.set(key, record);
    if (this.#byKey.size > MAX_CONCEPTS)
      throw new Refusal("TOO_LARGE", `The file is past the limit of ${MAX_CONCEPTS} concepts.`);
    return record;
  }

  /** Blank text is none. A concept has one label and one definition in a language, and further ones are kept beside it. */
  addText(
    record: ConceptRecord,
    { kind, value: given, language: tag, datatype }: ConceptText,
    line: number | undefined,
  ): void {
    if (!given.trim()) return;
    const value = onLine(line, () => (kind.endsWith("_LABEL") ? cleanLabel(given) : (cleanDefinition(given) ?? "")));
    const language = tag && this.language(tag, line);
    const same = record.texts.filter((text) => text.kind === kind && text.language === (language || undefined));
    if (same.some((text) => text.value === value && text.datatype === datatype)) return;
    const demoted = same.length > 0 && DEMOTED[kind];
    if (demoted) {
      this.warnings.flaw(line, rivalry(record, value, same[0].value), demotion(value, demoted));
      if (!record.rivalTexts?.some((text) => text.value === value && text.language === language))
        (record.rivalTexts ??= []).push(language ? { kind, value, language } : { kind, value });
      return this.addText(record, { kind: demoted, value, language }, line);
    }
    if (record.texts.length === MAX_TEXTS)
      throw new Refusal("TOO_LARGE", `${quoted(record.key)} is past the limit of ${MAX_TEXTS} texts for a concept.`);
    // Not push, which would leave room for sixteen more in each of a million arrays.
    record.texts = record.texts.concat(
      language ? { kind, value, language } : { kind, value, ...(datatype && { datatype }) },
    );
  }

  /** A parent that has no entry of its own, so the file does not say where it belongs. */
  mention(key: string, label: string, line: number | undefined): void {
    const record = Object.assign(this.obtain(key, line), { isOnlyMentioned: true });
    this.addText(record, { kind: "PREFERRED_LABEL", value: label }, line);
  }

  /** Says that the file has a place for an attribute or a relation, and returns what adds a value of it to a record. */
  field(
    spelling: string,
    tag: string | undefined,
  ): ((record: ConceptRecord, value: string, line?: number) => void) | undefined {
    const field = parseField(spelling);
    if (!field) return undefined;
    const { name, role } = field;
    const language = (tag && this.language(tag, undefined)) || undefined;
    this.fields.set(`${spelling}@${language}`, { ...field, language });
    return (record, given, line) => {
      const value = onLine(line, () => cleanDefinition(given));
      if (!value) return;
      if (role === "attribute") (record.attributes ??= []).push({ name, value, language, line });
      else (record.relations ??= []).push({ name, key: value, line });
    };
  }

  addParent(record: ConceptRecord, key: string, line: number | undefined): void {
    record.parents = record.parents.concat({ key, line });
  }

  /** The tag as texts are stored under it. */
  language(tag: string, line: number | undefined): string | undefined {
    if (!this.#languages.has(tag)) {
      const hyphenated = tag.replaceAll("_", "-");
      const stored = storedForm(hyphenated) ?? (SHAPED_LIKE_A_TAG.test(tag) ? tag.toLowerCase() : undefined);
      if (!parseLanguage(hyphenated))
        this.warnings.flaw(line, notATag(tag), stored ? "It is kept as it is." : "Its texts are kept untagged.");
      this.#languages.set(tag, stored);
    }
    return this.#languages.get(tag);
  }
}

/** Unlike `parseLanguage`, this leaves zh-yue alone, so that importing a file again finds the texts that it stored. */
function storedForm(tag: string): string | undefined {
  try {
    return new Intl.Locale(tag).toString();
  } catch {
    return undefined;
  }
}
