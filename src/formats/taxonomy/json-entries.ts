// Finds the concepts in a JSON document: objects with a label, objects keyed by label, or plain texts, under any wrappers.
import { groupBy } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanDefinition, cleanKey, cleanLabel } from "../../common/text.js";
import type { Warnings } from "../records.js";
import { headerKey } from "../sheet.js";
import { optionName } from "../wording.js";
import { fieldFinder, type FieldNames } from "./json-fields.js";
import { isObject, isScalar, type JsonObject, listsIn, textOf, textsOf } from "./json-values.js";
import type { ReadingOptions } from "./options.js";

// These match the names of fields as `headerKey` spells them.
/** Breaks the tie where a field that only packs the concepts looks just like a concept with children. */
const WRAPPER =
  /^(data|results?|items|records|rows|response|payload|list|tree|root|taxonomy|ontology|hierarchy|vocabulary|nodes|graphs|(\w*categor(y|ies)|concepts|terms|topics|classes)(list|tree)?)$/;
/** The same for an object that describes the file. */
const ABOUT_THE_FILE = /^\W?(meta(data)?|schema|licen[cs]e)$/;
/** Breaks the tie where the structure does not show whether a list of labelled objects is below the object that holds it. */
const NOT_CHILDREN =
  /(ancestors|parents|path|breadcrumbs|related\w*|siblings|attributes|properties|synonyms|aliases|translations|tags|examples|links|images|references|sources|mappings|reasons)$/;
/** Such as `childIds`. */
const LIST_OF_IDS = /..(id|code|key|uri)s?$/;

/** One word with a digit, an underscore or a slash in it, or a few capitals. */
const SHAPED_LIKE_AN_ID = /^\S*[\d_/]\S*$|^[A-Z]{1,4}$/;
const MAX_LISTED_FIELDS = 20;
const TEXT_READINGS = {
  label: "an id and its label",
  parents: "a label and its parent",
  definition: "a label and its definition",
};

/** With a capital, "Data" and "Children" are labels. */
const isFieldName = (key: string): boolean => /^\P{Lu}|^Categories$/u.test(key);
const listed = (fields: string[]): string => fields.slice(0, MAX_LISTED_FIELDS).map(quoted).join(", ");
const isNested = (value: unknown): boolean => typeof value === "object" && value !== null;
const isPlain = (value: unknown): boolean => typeof value !== "object" && value !== "";

/** One mention of a concept. */
export interface JsonEntry {
  /** The values are as the file has them. */
  fields: Partial<Record<Exclude<keyof FieldNames, "children">, unknown>>;
  /** The entry that it is nested in. */
  holder?: JsonEntry;
  /** Of a bare text or number, which may be a label or name another entry: whether its list is said to hold ids. */
  bare?: "id" | "idOrLabel";
}

/** A list of labelled objects under a field of `object` that has no known role. */
type UnknownList = { field: string; object: JsonObject; holder: JsonEntry };

export const idOf = ({ fields }: JsonEntry): string => textOf(fields.id);
export const labelOf = ({ fields }: JsonEntry): string => textOf(fields.label);

/** Holders come before what they hold. */
export function entriesOf(document: unknown, options: ReadingOptions, warnings: Warnings): JsonEntry[] {
  const finder = new EntryFinder(fieldFinder(options), warnings);
  if (isNested(document)) finder.read(document, undefined);
  return finder.finish();
}

class EntryFinder {
  readonly #entries: JsonEntry[] = [];
  readonly #ignored = new Set<string>();
  /** The fields that some object has beside its parents or its children, and which therefore hold neither. */
  readonly #besideLinks = new Set<string>();
  readonly #unknownLists: UnknownList[] = [];
  readonly #problems: string[] = [];
  /** How the first text under a key was read. */
  #textReading?: string;
  /** Inside a wrapper such as "Data", a capital is no sign of a label. */
  #capitalisesFields = false;

  constructor(
    private readonly namesOf: (object: JsonObject) => FieldNames,
    private readonly warnings: Warnings,
  ) {}

  read(value: unknown, holder: JsonEntry | undefined, bare: JsonEntry["bare"] = "idOrLabel"): void {
    if (Array.isArray(value)) {
      for (const item of value) {
        if (Array.isArray(item) && item.length > 0 && item.every(isScalar))
          this.#problems.push("The file has rows of values with no field names. Save it as CSV with a header.");
        else if (isObject(item) && this.#isUnknownRow(item, value)) {
          const remedy = `Name the fields with ${optionName("labelField")}, ${optionName("idField")} and ${optionName("parentField")}, or save the rows as CSV.`;
          this.#problems.push(`None of the fields ${listed(Object.keys(item))} is known to hold labels. ${remedy}`);
        } else this.read(item, holder, bare);
      }
    } else if (isScalar(value)) this.#entries.push({ fields: { label: value }, holder, bare });
    else if (isObject(value)) {
      const names = this.namesOf(value);
      if (!holder && this.#unwrap(value, names)) return;
      if (names.label ?? names.id ?? names.path) this.#readConcept(value, names, holder);
      else this.#readKeyed(value, holder);
    }
  }

  /** A bad entry costs only itself, unless most are bad. */
  finish(): JsonEntry[] {
    // Reading one round of lists may find the next.
    const holdsChildren = new Map<string, boolean>();
    while (this.#unknownLists.length > 0)
      for (const [field, lists] of groupBy(this.#unknownLists.splice(0), ({ field }) => field)) {
        holdsChildren.set(field, holdsChildren.get(field) ?? this.#holdsChildren(field, lists));
        if (!holdsChildren.get(field)) this.#ignored.add(field);
        else for (const { object, holder } of lists) this.read(object[field], holder);
      }
    const sound = new Set(this.#entries.filter((entry) => this.#isSound(entry)));
    if (this.#problems.length > sound.size) throw new Refusal("INVALID", this.#problems[0]);
    for (const problem of this.#problems) this.warnings.flaw(undefined, problem, "That entry is left out.");
    for (const entry of sound) while (entry.holder && !sound.has(entry.holder)) entry.holder = entry.holder.holder;
    const lists = [...holdsChildren.keys()].filter((field) => holdsChildren.get(field));
    const ignored = [...this.#ignored].filter((field) => !lists.includes(field));
    if (this.#textReading) this.warnings.note(undefined, this.#textReading);
    if (lists.length > 0) this.warnings.note(undefined, `The objects under ${listed(lists)} are read as children.`);
    if (ignored.length > 0) this.warnings.note(undefined, `These fields are not kept: ${listed(ignored)}.`);
    return [...sound];
  }

  /** Unlike children, tags and publishers recur, or lack the ids that their holders have. */
  #holdsChildren(field: string, lists: UnknownList[]): boolean {
    if (WRAPPER.test(headerKey(field))) return true;
    if (this.#besideLinks.has(field)) return false;
    const held = lists.flatMap(({ object }) => (object[field] as unknown[]).filter(isObject));
    if (held.some((item) => this.#holdsConcepts(item[field]))) return true;
    const own = (role: "id" | "label"): string[] => held.map((item) => textOf(item[this.namesOf(item)[role] ?? ""]));
    const hasIds = own("id").some(Boolean);
    const distinct = new Set(own(hasIds ? "id" : "label"));
    if ((hasIds || held.length === lists.length) && 2 * distinct.size <= held.length) return false;
    if (!hasIds && lists.every(({ holder }) => idOf(holder))) return false;
    const isLikeHolder = held.every((item) => Object.keys(item).every((key) => key in lists[0].object));
    const areNew = hasIds && distinct.size === held.length && !this.#entries.some((entry) => distinct.has(idOf(entry)));
    return (isLikeHolder && areNew) || !NOT_CHILDREN.test(headerKey(field));
  }

  #isSound(entry: JsonEntry): boolean {
    try {
      const { label, synonyms, definition, parents, path } = entry.fields;
      if (idOf(entry)) cleanKey(idOf(entry));
      else if (!labelOf(entry) && !textOf(path))
        throw new Refusal(
          "INVALID",
          `An entry has neither a label nor an id. Name its field with ${optionName("labelField")}.`,
        );
      for (const { value } of entry.bare ? [] : textsOf([label, synonyms])) if (value) cleanLabel(value);
      for (const { value } of textsOf([definition, parents])) cleanDefinition(value);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#problems.push(error.message);
      return false;
    }
  }

  /** In a list, an object of plain values, or with the fields of the others, is a row, and its keys are no labels. */
  #isUnknownRow(object: JsonObject, list: unknown[]): boolean {
    const { label, id, path } = this.namesOf(object);
    const plain = Object.keys(object).filter((field) => isScalar(object[field]));
    const isShared = (other: unknown): boolean =>
      other !== object && isObject(other) && plain.at(0) !== undefined && plain[0] in other;
    return !(label ?? id ?? path) && (plain.length > 1 || list.slice(0, 2).some(isShared));
  }

  /** Reads what an object holds, if the object only packs it, as `{"version": 2, "categories": […]}` does. */
  #unwrap(object: JsonObject, names: FieldNames): boolean {
    if (Array.isArray(object.nodes) && [object.edges, object.links].some(Array.isArray)) {
      const remedy = 'Give each node a "parent" instead. If it is OBO Graphs JSON, import its OBO or OWL file.';
      throw new Refusal(
        "INVALID",
        `The JSON keeps its links in a list apart from its nodes, which is not read. ${remedy}`,
      );
    }
    const packed = this.#packedFields(object, names);
    if (packed.length === 0) return false;
    const unusual = packed.find((field) => !WRAPPER.test(headerKey(field)) && field !== names.children);
    if (unusual) this.warnings.note(undefined, `${quoted(unusual)} is read as the name of a list, not as a concept.`);
    this.#capitalisesFields ||= !packed.some(isFieldName);
    for (const field of Object.keys(object)) {
      if (packed.includes(field)) this.read(object[field], undefined);
      else this.#ignored.add(field);
    }
    return true;
  }

  /** None, when the object is a concept or has labels for its keys. */
  #packedFields(object: JsonObject, names: FieldNames): string[] {
    const fields = Object.keys(object);
    const nested = fields.filter((field) => isNested(object[field]) && !ABOUT_THE_FILE.test(field));
    const named = nested.filter(
      (field) => isFieldName(field) && (WRAPPER.test(headerKey(field)) || field === names.children),
    );
    if (names.label ?? names.id) {
      // A name is that of the file, or of a mere section, when what stands under it has a hierarchy of its own.
      const namesParents = (item: unknown): boolean => isObject(item) && this.namesOf(item).parents !== undefined;
      const isSection = !names.id && named.some((field) => [object[field]].flat().some(namesParents));
      const isVersioned = fields.some((field) => /version$/i.test(field));
      return !names.children && !names.parents && (isSection || isVersioned) ? named : [];
    }
    const listsUnder = (field: string): unknown[][] =>
      listsIn(object[field]).filter((list) => this.#holdsConcepts(list));
    const leading = nested.filter((field) => listsUnder(field).length > 0);
    // An envelope says something about what it holds, as "ok": true does.
    const details = fields.filter((field) => isPlain(object[field]) || ABOUT_THE_FILE.test(field));
    if (details.some(isFieldName)) return named.length > 0 ? named : leading;
    if (named.length > 0 && nested.every((field) => named.includes(field) || this.#holdsConcepts(object[field])))
      return named;
    // The keys on the way to the only list are wrappers, unless they are written as labels or stand beside concepts.
    const isConcept = (value: unknown): boolean => isObject(value) && this.#describesConcept(value);
    if (nested.flatMap(listsUnder).length !== 1 || nested.some((field) => isConcept(object[field]))) return [];
    const isAside = (field: string): boolean =>
      field === leading[0] || (isObject(object[field]) && Object.values(object[field]).some(isPlain));
    const isFieldLike = isFieldName(leading[0]) || this.#capitalisesFields;
    return details.length > 0 || (isFieldLike && nested.every(isAside)) ? leading : [];
  }

  #holdsConcepts(value: unknown): boolean {
    return Array.isArray(value) && value.some((item) => isObject(item) && this.namesOf(item).label);
  }

  #readConcept(object: JsonObject, names: FieldNames, holder: JsonEntry | undefined, key?: string): void {
    const { children, ...own } = names;
    const fields: JsonEntry["fields"] = Object.fromEntries(
      Object.entries(own).map(([role, field]) => [role, object[field]]),
    );
    // The key that an object stands under is whichever of the two it lacks.
    if (names.label) fields.id ??= key;
    else fields.label = key;
    // A parent is an id, a label, or an object that has one.
    const nameOf = (parent: JsonObject): unknown => parent[this.namesOf(parent).id ?? this.namesOf(parent).label ?? ""];
    fields.parents &&= [fields.parents].flat().map((parent) => (isObject(parent) ? nameOf(parent) : parent));
    const entry = { fields, holder };
    this.#entries.push(entry);
    const read = new Set(Object.values(names));
    if (children) this.read(object[children], entry, LIST_OF_IDS.test(headerKey(children)) ? "id" : "idOrLabel");
    for (const field of Object.keys(object).filter((field) => !read.has(field))) {
      const value = object[field];
      const isNamedAsList = Array.isArray(value) && WRAPPER.test(headerKey(field));
      if (!isNamedAsList && (children ?? names.parents)) this.#besideLinks.add(field);
      if (!children && (isNamedAsList || this.#holdsConcepts(value)))
        this.#unknownLists.push({ field, object, holder: entry });
      else if (this.#ignored.size < MAX_LISTED_FIELDS) this.#ignored.add(field);
    }
  }

  /** Such as `{"Tools": {"Saws": {}}}`, `{"Tools": ["Saws"]}` or `{"12": {"name": "Tools"}}`. */
  #readKeyed(object: JsonObject, holder: JsonEntry | undefined): void {
    const textRole = roleOfTexts(object);
    for (const [key, value] of Object.entries(object)) {
      if (typeof value === "string" && value)
        this.#textReading ??= `${quoted(key)}: ${quoted(value)} is read as ${TEXT_READINGS[textRole]}.`;
      if (isObject(value) && this.#describesConcept(value)) {
        this.#readConcept(value, this.namesOf(value), holder, key);
        continue;
      }
      const entry: JsonEntry = { fields: { label: key }, holder };
      this.#entries.push(entry);
      if (isNested(value)) this.read(value, entry);
      else if (typeof value !== "string") continue;
      else if (textRole === "label") entry.fields = { id: key, label: value };
      else entry.fields[textRole] = value;
    }
  }

  /** As opposed to having more labels for its keys, of which one may well be "Children". */
  #describesConcept(object: JsonObject): boolean {
    const { children, ...others } = this.namesOf(object);
    if (Object.values(others).some((field) => isFieldName(field) || isScalar(object[field]))) return true;
    return children !== undefined && isFieldName(children) && Object.values(object).filter(isNested).length <= 1;
  }
}

/** What the texts of an object such as `{"12": "Tools"}` are to their keys. */
function roleOfTexts(object: JsonObject): keyof typeof TEXT_READINGS {
  const texts = Object.values(object).filter((value) => typeof value === "string");
  if (texts.some((text) => Object.hasOwn(object, text) && object[text] !== text)) return "parents";
  return Object.keys(object).every((key) => SHAPED_LIKE_AN_ID.test(key)) ? "label" : "definition";
}
