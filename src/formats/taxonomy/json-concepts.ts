// A taxonomy from plain JSON, JSON Lines or YAML: by nesting, by lists of child ids, by parent ids, or by paths.
import { groupBy, unique } from "../../common/collections.js";
import type { TextKind } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import { parseJson } from "../json-objects.js";
import type { ConceptRecord, Warnings } from "../records.js";
import type { SourceFile } from "../source-file.js";
import type { ConceptRecords } from "./concept-records.js";
import { entriesOf, idOf, type JsonEntry, labelOf } from "./json-entries.js";
import { jsonText, syntaxRefusal, textOf, textsOf } from "./json-values.js";
import type { ReadingOptions } from "./options.js";
import { addPaths, keyOfText } from "./path-tree.js";
import { splitterOf } from "./path-separators.js";

/** What databases and tree widgets write where there is no parent. */
const NO_PARENT = /^(|null|none|root|#|0|-1)$/i;
/** A whole object on the first line, and another after it. */
const TWO_JSON_LINES = /^\s*\{.*\}[ \t]*[\r\n]\s*\{/;

export function readDocument(document: unknown, records: ConceptRecords, options: ReadingOptions): void {
  const entries = entriesOf(document, options, records.warnings);
  const isFlat = entries.every(({ holder, fields }) => !holder && fields.parents === undefined);
  if (isFlat && readPaths(entries, records, options)) return;
  new LinkedEntries(entries, records, options).read();
}

export async function parseDocument(file: SourceFile, warnings: Warnings): Promise<unknown> {
  const text = await jsonText(file, "JSON");
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!TWO_JSON_LINES.test(file.head) && !["jsonl", "ndjson"].includes(file.extension))
      throw syntaxRefusal("JSON", error);
    return text
      .split(/\r\n|\n|\r/)
      .map((json, index) => (json.trim() ? warnings.orFlaw(index + 1, () => parseJson(undefined, json)) : null));
  }
}

function addTexts(records: ConceptRecords, record: ConceptRecord, kind: TextKind, given: unknown): void {
  for (const text of textsOf(given)) records.addText(record, { kind, ...text }, undefined);
}

function describe(records: ConceptRecords, record: ConceptRecord, { fields }: JsonEntry): void {
  addTexts(records, record, "DEFINITION", fields.definition);
  addTexts(records, record, "ALTERNATIVE_LABEL", fields.synonyms);
  if (fields.deprecated !== undefined) record.deprecated = /^"?(true|yes)/i.test(JSON.stringify(fields.deprecated));
}

/** Says whether the entries had paths. */
function readPaths(entries: JsonEntry[], records: ConceptRecords, options: ReadingOptions): boolean {
  const texts = entries.map(({ fields, bare }) => textOf(bare ? fields.label : fields.path));
  if (!texts.every(Boolean)) return false;
  const split = splitterOf(texts, options.pathSeparator, records.warnings);
  const paths = entries.map((entry, index) => ({
    id: idOf(entry) || undefined,
    path: Array.isArray(entry.fields.path) ? entry.fields.path.map(textOf) : split(texts[index]),
  }));
  // A path that ends in something else, such as that of a web page, is not one of labels.
  const endsInLabel = (entry: JsonEntry, index: number): boolean =>
    paths[index].path.length > 0 &&
    (entry.bare !== undefined || ["", paths[index].path.at(-1)].includes(labelOf(entry)));
  if (!entries.every(endsInLabel)) {
    records.warnings.note(undefined, "The paths do not end in the labels, so no parents are read from them.");
    return false;
  }
  addPaths(records, paths, options).forEach((record, index) => describe(records, record, entries[index]));
  return true;
}

/** Reads entries whose hierarchy is in their nesting, or in the ids and labels by which they name each other. */
class LinkedEntries {
  readonly #ids: Set<string>;
  /** The keys that a label can refer to: those of the entries that are nested in none. */
  readonly #byLabel = new Map<string, string[]>();
  readonly #usesIds: boolean;

  constructor(
    private readonly entries: JsonEntry[],
    private readonly records: ConceptRecords,
    private readonly options: ReadingOptions,
  ) {
    this.#usesIds = !this.#hasLocalIds();
    this.#ids = new Set(this.#usesIds ? entries.map(idOf).filter(Boolean) : []);
    const outer = entries.filter((entry) => !entry.holder && labelOf(entry));
    for (const [label, named] of groupBy(outer, labelOf))
      this.#byLabel.set(label, unique(named.map((entry) => this.#keyOf(entry))));
  }

  read(): void {
    const nested = this.entries.filter(({ bare, holder }) => bare && holder);
    const listsIds = nested.some(
      (entry) => this.#ids.has(labelOf(entry)) || (this.#ids.size > 0 && typeof entry.fields.label === "number"),
    );
    const references = new Set(nested.filter((entry) => listsIds || entry.bare === "id" || this.#namesTopEntry(entry)));
    const concepts = this.entries.filter((entry) => !references.has(entry));
    for (const entry of concepts) this.#readConcept(entry);
    for (const entry of concepts) this.#readParents(entry);
    for (const entry of references) this.#readChild(labelOf(entry), this.#keyOf(entry.holder ?? entry));

    const example = [...references].find((entry) => !listsIds && this.#namesTopEntry(entry));
    if (example) {
      const child = `${quoted(labelOf(example))} under ${quoted(labelOf(example.holder ?? example))}`;
      this.records.warnings.note(undefined, `${child} is read as the same concept as the outer entry of that name.`);
    }
  }

  /** Ids that start again in each list, or on each level, tell no concepts apart. */
  #hasLocalIds(): boolean {
    const labelled = this.entries.filter((entry) => idOf(entry) && labelOf(entry));
    for (const [id, [first, ...others]] of groupBy(labelled, idOf)) {
      const other = others.find((entry) => entry.holder !== first.holder && labelOf(entry) !== labelOf(first));
      if (!other) continue;
      const problem = `${quoted(labelOf(first))} and ${quoted(labelOf(other))} both have the id ${quoted(id)}.`;
      this.records.warnings.flaw(undefined, problem, "Concepts go by their paths instead.");
      return true;
    }
    return false;
  }

  /** In `{"Pets": ["Dogs"], "Dogs": ["Beagles"]}`, both "Dogs" are one. */
  #namesTopEntry(entry: JsonEntry): boolean {
    const { holder } = entry;
    return !!holder && !holder.holder && labelOf(entry) !== labelOf(holder) && this.#byLabel.has(labelOf(entry));
  }

  #keyOf(entry: JsonEntry): string {
    return (this.#usesIds && idOf(entry)) || keyOfText(this.#pathOf(entry));
  }

  #pathOf(entry: JsonEntry): string {
    const label = cleanLabel(labelOf(entry) || idOf(entry));
    return entry.holder && this.options.identity !== "label" ? `${this.#pathOf(entry.holder)} > ${label}` : label;
  }

  #readConcept(entry: JsonEntry): void {
    const { holder } = entry;
    const record = this.records.obtain(this.#keyOf(entry), undefined);
    addTexts(this.records, record, "PREFERRED_LABEL", entry.fields.label);
    describe(this.records, record, entry);
    if (holder) this.records.addParent(record, this.#keyOf(holder), undefined);
  }

  #readParents(entry: JsonEntry): void {
    if (!this.#usesIds) return;
    const record = this.records.obtain(this.#keyOf(entry), undefined);
    for (const name of [entry.fields.parents].flat().map(textOf)) {
      if (entry.holder && name === labelOf(entry.holder)) continue;
      const key = this.#find(name);
      if (!key && NO_PARENT.test(name)) continue;
      // In a list of children and parents with no ids, a root has no entry of its own.
      if (!key && this.#ids.size === 0) this.records.mention(name, name, undefined);
      this.records.addParent(record, key ?? name, undefined);
    }
  }

  #readChild(name: string, parent: string): void {
    const key = this.#find(name);
    if (key) return this.records.addParent(this.records.obtain(key, undefined), parent, undefined);
    const problem = `${quoted(parent)} has the child ${quoted(name)}, which is not in the file.`;
    this.records.warnings.flaw(undefined, problem, "That link is left out.");
  }

  #find(name: string): string | undefined {
    if (this.#ids.has(name)) return name;
    const keys = this.#byLabel.get(name) ?? [];
    if (keys.length <= 1) return keys.at(0);
    const problem = `${quoted(name)} could be the concept ${quoted(keys[0])} or ${quoted(keys[1])}.`;
    this.records.warnings.flaw(undefined, problem, "Give its id.");
  }
}
