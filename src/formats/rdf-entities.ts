// From triples to entities: whatever a file describes that is no class, property or concept.
import { unescape } from "node:querystring";
import { append, groupBy, unique } from "../common/collections.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedDescription, cleanKey, cleanLabel, MAX_LENGTH } from "../common/text.js";
import type { GraphQuestions } from "./catalogue/graph-questions.js";
import { checkedItems } from "./catalogue/list-columns.js";
import type { EntityRecord, Warnings } from "./records.js";
import type { SourceFile } from "./source-file.js";
import { rdfSyntaxOf } from "./taxonomy/format-detection.js";
import { isBlank, objectsOf, type Statements } from "./taxonomy/rdf-schema.js";
import { DroppedStatements, readStatements } from "./taxonomy/rdf-statements.js";
import { TOP_CLASSES } from "./taxonomy/rdf-subjects.js";
import { BASE, RDF_SYNTAXES, type Triple } from "./taxonomy/rdf-syntaxes.js";
import type { ShownReading } from "./taxonomy/reading.js";
import { compact, ENTITY_EXPORT, entityBaseOf, fieldOf, keyOf, keyUnder } from "./taxonomy/vocabulary.js";

// Many vocabularies have these terms, so they are known by their local names. The best comes first.
const NAMES = ["prefLabel", "label", "name", "fn", "title"];
const NAME_PARTS = [
  ["givenName", "firstName"],
  ["familyName", "lastName", "surname"],
];
const ALIASES = ["altLabel", "hiddenLabel", "alternateName", "alternative", "nick", "nickname", "alias"];
const DESCRIPTIONS = ["description", "abstract", "definition", "comment"];
const SAME = ["sameAs", "exactMatch"];
/** P31 is Wikidata's "instance of". */
const TYPES = ["type", "P31"];
/** It holds "Dr", and so is no name. */
const FOAF_TITLE = "http://xmlns.com/foaf/0.1/title";
/** What these lead to is a page or a file, not an entity. */
const ADDRESS =
  /page|url|image|img|depiction|thumbnail|logo|seeAlso|mbox|website|weblog|source|licen[cs]e|isDefinedBy/i;

const SCHEMA_TYPE =
  /^(owl:(?!Thing$|NamedIndividual$)|rdfs?:(?!Resource$)|skos(xl)?:)|void#Dataset$|PersonalProfileDocument$/;
const SCHEMA_PREDICATE =
  /^(rdfs:(sub\w+Of|domain|range)|owl:(inverseOf|equivalent\w+)|skos:(broader|narrower|inScheme))$/;
const NUMERIC_TYPE = /#(decimal|double|float|int|long|short|\w*integer)$/i;
/** As Wikidata and OBO name their terms. */
const CODE = /\d/;

export interface RdfChoices {
  /** The graph's. Texts in other languages are not kept. */
  graphLanguage?: string;
  baseIri?: string | null;
}

/** Undefined if the file is no RDF, or is a feed that only borrows its syntax. */
export async function readRdfEntities(
  file: SourceFile,
  warnings: Warnings,
  choices: RdfChoices,
  graph: GraphQuestions,
): Promise<{ records: EntityRecord[]; skippedKeys: string[]; reading: ShownReading } | undefined> {
  const format = rdfSyntaxOf(file);
  if (!format) return undefined;
  const statements = await readStatements(RDF_SYNTAXES[format], file, warnings);
  const read = await new RdfEntities(statements, choices, graph, warnings).read();
  return { ...read, reading: { format, encoding: file.encoding } };
}

function localNameOf(iri: string): string {
  return unescape(/([^/#:]*)[/#]?$/.exec(iri)?.[1] ?? "") || iri;
}

/** A blank node, or an IRI such as `<#me>`, which another file would use for something else. */
const isLocal = (node: string): boolean => isBlank(node) || node.startsWith("#") || node.startsWith(BASE);

const namespaceOf = (iri: string): string => iri.replace(/[^/#:]*$/, "");

/** "Niels Bohr", of an IRI that ends in "Niels_Bohr" or "NielsBohr". */
function wordsOf(iri: string): string {
  const name = localNameOf(iri);
  return name.includes("_") ? name.replaceAll("_", " ") : name.replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
}

class RdfEntities {
  readonly #dropped = new DroppedStatements();
  readonly #isFromExport: boolean;
  /** The triples of each entity, by its IRI or its blank node. */
  readonly #entities: Statements = new Map();
  /** By IRI: the key that the graph has for it. */
  readonly #storedKeys = new Map<string, string>();
  /** By class: the key or the label of its concept. */
  readonly #concepts = new Map<string, string>();
  /** By predicate: the header that a sheet would have for it. */
  readonly #fields = new Map<string, string>();
  /** A parser's own names for blank nodes differ from one reading to the next, and these do not. */
  readonly #blankNames = new Map<string, string>();
  readonly #inverses = new Map<string, string>();
  readonly #localNames = new Map<string, string>();

  constructor(
    private readonly statements: Statements,
    private readonly choices: RdfChoices,
    private readonly graph: GraphQuestions,
    private readonly warnings: Warnings,
  ) {
    this.#isFromExport = statements.has(ENTITY_EXPORT);
  }

  async read(): Promise<{ records: EntityRecord[]; skippedKeys: string[] }> {
    this.#findEntities();
    if (this.#entities.size === 0 && !this.#isFromExport)
      throw new Refusal(
        "INVALID",
        "The file describes no instances, only classes, properties or concepts. Import it as a taxonomy.",
      );
    const triples = [...this.#entities.values()].flat();
    const links = triples.filter(({ isLiteral, predicate }) => !isLiteral && !this.#is(TYPES, predicate));
    await this.#findKeys(unique([...this.#entities.keys(), ...links.map(({ object }) => object)]));
    await this.#findConcepts(unique(this.#classesIn(triples)));
    for (const [predicate, own] of groupBy(triples, (triple) => triple.predicate))
      if (!this.#is([...NAMES, ...ALIASES, ...DESCRIPTIONS, ...SAME, ...TYPES], predicate))
        this.#fields.set(predicate, fieldOf(predicate) ?? this.#fieldFor(predicate, own));
    const skippedKeys: string[] = [];
    const records = [...this.#entities].flatMap(([subject, own], index) => {
      const line = own.at(0)?.line ?? index + 1;
      const record = this.warnings.orFlaw(line, () => this.#recordOf(subject, own, line));
      if (!record) skippedKeys.push(this.#keyOf(subject));
      return record ?? [];
    });
    this.#dropped.warn(this.warnings);
    return { records, skippedKeys };
  }

  #is(names: readonly string[], predicate: string): boolean {
    // One of our own is an attribute or a relation, whatever it is called.
    if (!this.#localNames.has(predicate))
      this.#localNames.set(predicate, fieldOf(predicate) || predicate === FOAF_TITLE ? "" : localNameOf(predicate));
    return names.includes(this.#localNames.get(predicate) as string);
  }

  #classesIn(triples: readonly Triple[]): string[] {
    const types = triples.filter(({ predicate, isLiteral }) => !isLiteral && this.#is(TYPES, predicate));
    return types
      .map(({ object }) => object)
      .filter((type) => !isBlank(type) && !TOP_CLASSES.has(type) && type !== "owl:NamedIndividual");
  }

  #findEntities(): void {
    const all = [...this.statements.values()].flat();
    const terms = new Set([...this.#classesIn(all), ...all.map(({ predicate }) => predicate)].map(compact));
    const isTerm = (subject: string, triples: readonly Triple[]): boolean =>
      terms.has(compact(subject)) ||
      objectsOf(triples, "rdf:type").some((type) => SCHEMA_TYPE.test(type)) ||
      triples.some(({ predicate }) => SCHEMA_PREDICATE.test(predicate));
    for (const [subject, triples] of this.statements) {
      if (this.#isFromExport ? subject === ENTITY_EXPORT : isTerm(subject, triples)) continue;
      if (!isBlank(subject) || this.#givenName(triples)) this.#entities.set(subject, triples);
      else for (const triple of triples) this.#dropped.add(triple);
    }
    for (const { subject, predicate, object } of all)
      if (predicate === "owl:inverseOf") this.#inverses.set(subject, object).set(object, subject);
    // A file often only names some of its things, as in `ex:Bohr ex:bornIn ex:Copenhagen`.
    const namespaces = new Set([...this.#entities.keys()].filter((subject) => !isBlank(subject)).map(namespaceOf));
    const isOnlyNamed = ({ subject, predicate, object, isLiteral }: Triple): boolean =>
      !isLiteral &&
      this.#entities.has(subject) &&
      !this.statements.has(object) &&
      namespaces.has(namespaceOf(object)) &&
      !CODE.test(localNameOf(object)) &&
      !this.#is([...TYPES, ...SAME], predicate) &&
      !ADDRESS.test(localNameOf(predicate));
    if (!this.#isFromExport) for (const { object } of all.filter(isOnlyNamed)) this.#entities.set(object, []);

    const keyless = [...this.#entities].filter(([subject]) => isLocal(subject));
    for (const [name, own] of groupBy(keyless, ([subject, triples]) =>
      (this.#givenName(triples) ?? subject).slice(0, MAX_LENGTH.key).trim(),
    ))
      own.forEach(([subject], place) => this.#blankNames.set(subject, `_:${place}:${name}`));
  }

  #keyOf(iri: string): string {
    const unwrapped = [entityBaseOf(), entityBaseOf(this.choices.baseIri)].map((base) => keyUnder(base, iri));
    return this.#blankNames.get(iri) ?? this.#storedKeys.get(iri) ?? unwrapped.find(Boolean) ?? iri;
  }

  /** The graph may have an IRI as a key just as it is, even one under its own base. */
  async #findKeys(nodes: readonly string[]): Promise<void> {
    const iris = nodes.filter((node) => !isLocal(node));
    const keys = iris.flatMap((iri) => [iri, this.#keyOf(iri)]);
    const isKnown = await this.graph.findsEntity(keys);
    iris.forEach((iri, index) => {
      const place = [2 * index, 2 * index + 1].find((either) => isKnown[either]);
      if (place !== undefined) this.#storedKeys.set(iri, keys[place]);
    });
  }

  /** A class is the concept that has its IRI, or else its label. */
  async #findConcepts(classes: readonly string[]): Promise<void> {
    const { baseIri } = this.choices;
    const readings = classes.map((iri) => {
      const label = this.#texts(NAMES, this.statements.get(iri) ?? []).at(0)?.object;
      const key = (baseIri && keyUnder(baseIri, iri)) || keyOf(iri);
      // Without a label, a code would make a concept that says nothing.
      const isKey = this.#isFromExport || keyOf(iri) !== iri || (!label && CODE.test(localNameOf(iri)));
      return [iri, key, isKey ? key : (label ?? wordsOf(iri))];
    });
    const namings = await this.graph.namings(readings.flat().map((text) => [text]));
    const unknown: string[] = [];
    readings.forEach((own, index) => {
      const known = own.find((_, place) => namings[3 * index + place]);
      this.#concepts.set(classes[index], known ?? own[2]);
      if (!known && own[2] !== own[1]) unknown.push(quoted(own[2]));
    });
    if (unknown.length > 0)
      this.warnings.note(
        undefined,
        `These classes are no concepts yet, and become new ones: ${unknown.slice(0, 20).join(", ")}${unknown.length > 20 ? " and others" : ""}.`,
      );
  }

  /** A predicate is a relation if it ever leads to an entity, and otherwise an attribute. */
  #fieldFor(predicate: string, triples: readonly Triple[]): string {
    const name = this.#termName(predicate);
    const isEntity = ({ isLiteral, object }: Triple): boolean =>
      !isLiteral && (this.#entities.has(object) || this.#storedKeys.has(object));
    if (!triples.some(isEntity)) {
      const isSingle = unique(triples.map(({ subject }) => subject)).length === triples.length;
      const isNumber = isSingle && triples.every(({ datatype = "" }) => NUMERIC_TYPE.test(datatype));
      return `attribute:${name}${isNumber ? ":number" : ""}`;
    }
    const declared = this.statements.get(predicate);
    if (objectsOf(declared, "rdf:type").includes("owl:SymmetricProperty")) return `relation:${name}:${name}`;
    const inverse = this.#inverses.get(predicate);
    return `relation:${name}${inverse && !isBlank(inverse) ? `:${this.#termName(inverse)}` : ""}`;
  }

  #termName(iri: string): string {
    const label = CODE.test(localNameOf(iri)) ? this.#texts(NAMES, this.statements.get(iri) ?? []).at(0) : undefined;
    return (label?.object ?? localNameOf(iri)).replaceAll(":", " ");
  }

  /** Those with no language or in the graph's. Where there are none, those in English, or else in the first one's. */
  #inLanguage(triples: readonly Triple[]): Triple[] {
    const primary = (tag = ""): string => tag.toLowerCase().split("-")[0];
    const [own, first] = [primary(this.choices.graphLanguage), primary(triples.at(0)?.language)];
    const choices = [[own, ""], ["en"], [first]].map((tags) =>
      tags.flatMap((tag) => triples.filter(({ language }) => primary(language) === tag)),
    );
    return unique(choices.find(({ length }) => length > 0) ?? []);
  }

  #texts(names: readonly string[], triples: readonly Triple[]): Triple[] {
    const texts = triples.filter(({ isLiteral, object }) => isLiteral && object.trim());
    return this.#inLanguage(names.flatMap((name) => texts.filter(({ predicate }) => this.#is([name], predicate))));
  }

  #recordOf(subject: string, triples: readonly Triple[], line: number): EntityRecord {
    const names = this.#texts(NAMES, triples);
    // Beside a name, a title is what somebody does.
    const labels = names.filter(({ predicate }, index) => index === 0 || !this.#is(["title"], predicate));
    const aliases = [...labels.slice(1), ...this.#texts(ALIASES, triples)];
    const description = this.#texts(DESCRIPTIONS, triples).slice(0, 1);
    const same = triples.filter(({ predicate, object }) => this.#is(SAME, predicate) && !isBlank(object));
    const classes = this.#classesIn(triples);

    const lists: EntityRecord["lists"] = { aliases: null, externalIds: null };
    const values = new Map<string, Triple[]>();
    const read = new Set([...labels, ...aliases, ...description, ...same]);
    const references = new Map<string, string[]>([
      ["aliases", aliases.map(({ object }) => object)],
      ["externalIds", same.map(({ object }) => keyOf(object))],
    ]);
    for (const triple of triples) {
      const { predicate, object, isLiteral } = triple;
      const field = this.#fields.get(predicate);
      const isNameless = !isLiteral && isBlank(object) && !this.#entities.has(object);
      if (!field || isNameless) {
        if (!read.has(triple) && (isLiteral || !this.#is(TYPES, predicate))) this.#dropped.add(triple);
      } else if (field.startsWith("relation:")) append(references, field, isLiteral ? object : this.#keyOf(object));
      else append(values, field, triple);
    }
    for (const [field, items] of references)
      if (items.length > 0) lists[field] = checkedItems(field, items, line, this.warnings);

    const name = this.#givenName(triples) ?? (this.#storedKeys.has(subject) ? undefined : wordsOf(subject));
    const text = description.at(0)?.object.slice(0, MAX_LENGTH.definition).toWellFormed();
    const cellOf = (own: Triple[]): string =>
      unique(this.#inLanguage(own).map(({ object }) => object.trim())).join("; ");
    return {
      line,
      ...(isLocal(subject) ? { node: this.#keyOf(subject) } : { key: cleanKey(this.#keyOf(subject)) }),
      name: name && cleanLabel(name, "name"),
      description: text && checkedDescription(this.#isFromExport ? text : text.trim()),
      concepts:
        classes.length > 0 ? classes.map((iri) => cleanLabel(this.#concepts.get(iri) as string, "concept")) : undefined,
      lists,
      otherCells: Object.fromEntries(Array.from(values, ([field, own]) => [field, cellOf(own)])),
      isFromExport: this.#isFromExport,
    };
  }

  #givenName(triples: readonly Triple[]): string | undefined {
    const label = this.#texts(NAMES, triples).at(0)?.object;
    return (
      label ?? (NAME_PARTS.flatMap((names) => this.#texts(names, triples).at(0)?.object ?? []).join(" ") || undefined)
    );
  }
}
