// From triples to concepts: those of SKOS, or failing that the named classes of OWL.
import { append } from "../../common/collections.js";
import { type ConceptText, TEXT_KINDS, type TextKind } from "../../common/concept-texts.js";
import type { ConceptRecord } from "../records.js";
import type { SourceFile } from "../source-file.js";
import type { ConceptRecords } from "./concept-records.js";
import { addDefinedParents } from "./defined-parents.js";
import type { ReadingOptions } from "./options.js";
import { intersectedClasses, isBlank, specialisations, type Statements } from "./rdf-schema.js";
import { DroppedStatements, readStatements } from "./rdf-statements.js";
import { CLASS_TYPES, conceptSubjects, TOP_CLASSES } from "./rdf-subjects.js";
import type { RdfSyntax, Triple } from "./rdf-syntaxes.js";
import {
  CHOICES_PROPERTY,
  compact,
  DEFAULT_SCHEME,
  fieldOf,
  isLink,
  keyOf,
  SKOS_TERMS,
  SLUG_PROPERTY,
} from "./vocabulary.js";

// OBO ontologies name their properties by number.
const OBO_DEFINITION = "obo:IAO_0000115";
const OBO_REPLACED_BY = "obo:IAO_0100001";

const KINDS = new Map<string, TextKind>([
  ...TEXT_KINDS.map((kind) => [`skos:${SKOS_TERMS[kind]}`, kind] as const),
  ...TEXT_KINDS.filter((kind) => kind.endsWith("_LABEL")).map((kind) => [`skosxl:${SKOS_TERMS[kind]}`, kind] as const),
  ...["Exact", "Related", "Broad", "Narrow"].map(
    (scope) => [`oboInOwl:has${scope}Synonym`, "ALTERNATIVE_LABEL"] as const,
  ),
  [OBO_DEFINITION, "DEFINITION"],
]);
/** What stands in for a label or a definition where there is none, and what it is where there is. */
const STAND_INS = new Map<string, [TextKind, TextKind]>([
  ["rdfs:label", ["PREFERRED_LABEL", "ALTERNATIVE_LABEL"]],
  ["rdfs:comment", ["DEFINITION", "NOTE"]],
]);
const INVERSES = new Map([
  ["skos:narrower", "skos:broader"],
  ["skos:hasTopConcept", "skos:topConceptOf"],
]);
/** A file may declare properties of its own as special cases of these. */
const SPECIALISED = ["skos:broader", "skos:narrower", "skos:prefLabel", "skos:altLabel", "skos:definition"];
/** These say what a class is, rather than what it is below. */
const DEFINING = new Set(["owl:equivalentClass", "owl:intersectionOf"]);

export async function readRdf(
  parse: RdfSyntax,
  file: SourceFile,
  records: ConceptRecords,
  options: ReadingOptions,
): Promise<void> {
  const bySubject = await readStatements(parse, file, records.warnings, addStatement);
  const specialCasesOf = specialisations(bySubject);
  new RdfConcepts(inSkosTerms(bySubject, specialCasesOf), specialCasesOf("skos:Concept"), records, options).read();
}

/** A link downwards is kept as the link upwards that it implies. */
function addStatement(statements: Statements, triple: Triple): void {
  const inverse = INVERSES.get(triple.predicate);
  const upwards = inverse
    ? { ...triple, subject: triple.object, predicate: inverse, object: triple.subject, isLiteral: false }
    : triple;
  append(statements, upwards.subject, upwards);
}

/** Replaces each of the file's own properties by the one of SKOS that it is a special case of. */
function inSkosTerms(statements: Statements, specialCasesOf: (general: string) => Set<string>): Statements {
  const meanings = new Map<string, string>();
  for (const general of SPECIALISED) {
    for (const special of specialCasesOf(general))
      if (!special.startsWith("skos:") && !KINDS.has(special) && !meanings.has(special)) meanings.set(special, general);
  }
  if (meanings.size === 0) return statements;
  const restated: Statements = new Map();
  for (const triples of statements.values()) {
    for (const triple of triples)
      addStatement(restated, { ...triple, predicate: meanings.get(triple.predicate) ?? triple.predicate });
  }
  return restated;
}

class RdfConcepts {
  readonly #dropped = new DroppedStatements();
  /** By class: the named classes that define it. */
  readonly #definitions = new Map<ConceptRecord, ConceptRecord["parents"]>();

  constructor(
    private readonly bySubject: Statements,
    private readonly conceptTypes: Set<string>,
    private readonly records: ConceptRecords,
    private readonly options: ReadingOptions,
  ) {}

  read(): void {
    const concepts = conceptSubjects(this.bySubject, this.conceptTypes, this.records.warnings);
    for (const [subject, triples] of this.bySubject) {
      if (concepts.has(subject)) this.#readConcept(this.records.obtain(keyOf(subject), triples[0].line), triples);
      else for (const triple of triples) this.#readOther(triple);
    }
    addDefinedParents(this.records, this.#definitions, this.options);
    this.#dropped.warn(this.records.warnings);
  }

  #readConcept(record: ConceptRecord, triples: Triple[]): void {
    record.deprecated = false;
    const standIns = triples.filter(({ predicate, isLiteral }) => isLiteral && STAND_INS.has(predicate));
    for (const triple of triples)
      if (!standIns.includes(triple) && !this.#readStatement(record, triple)) this.#dropped.add(triple);
    const defining = triples.flatMap((triple) => (DEFINING.has(triple.predicate) ? this.#intersected(triple) : []));
    if (defining.length > 0) this.#definitions.set(record, defining);
    for (const { predicate, object: value, language, line } of standIns) {
      const [kind, otherwise] = STAND_INS.get(predicate) as [TextKind, TextKind];
      // A comment in the graph's language would be shown in place of a definition that has no tag.
      const competes = (text: ConceptText): boolean =>
        !language || (text.language ? text.language.toLowerCase() === language : kind === "DEFINITION");
      const rival = record.texts.find((text) => text.kind === kind && competes(text));
      if (rival?.value !== value.trim())
        this.records.addText(record, { kind: rival ? otherwise : kind, value, language }, line);
    }
  }

  /** Says whether the statement was kept. */
  #readStatement(record: ConceptRecord, triple: Triple): boolean {
    const { predicate, object, line } = triple;
    if (predicate === SLUG_PROPERTY && triple.isLiteral) {
      record.slug = object;
      return true;
    }
    const field = fieldOf(predicate);
    const addValue = field && this.records.field(field, triple.language);
    if (addValue) {
      addValue(record, triple.isLiteral ? object : keyOf(object), line);
      return true;
    }
    const kind = KINDS.get(predicate);
    if (kind) return this.#readText(record, kind, triple);
    if (isBlank(object)) {
      const parents = predicate === "rdfs:subClassOf" ? this.#intersected(triple) : [];
      for (const { key } of parents) this.records.addParent(record, key, line);
      return parents.length > 0;
    }
    if (predicate === "skos:broader" || predicate === "rdfs:subClassOf") {
      if (!TOP_CLASSES.has(compact(object))) this.records.addParent(record, keyOf(object), line);
      return true;
    }
    if (predicate === "owl:deprecated" || object === "owl:DeprecatedClass") {
      record.deprecated = !/^(false|0)$/i.test(object);
      return true;
    }
    if (predicate === "dct:isReplacedBy" || predicate === OBO_REPLACED_BY) {
      if (record.replacedBy) return false;
      record.deprecated = true;
      record.replacedBy = keyOf(object);
      return true;
    }
    return predicate === "rdf:type" && (this.conceptTypes.has(object) || CLASS_TYPES.has(object));
  }

  /** Says whether the text was kept. It may stand in a node of its own, as a label of SKOS-XL does. */
  #readText(record: ConceptRecord, kind: TextKind, triple: Triple): boolean {
    const { object, line } = triple;
    const text =
      triple.isLiteral || isLink(kind)
        ? triple
        : this.bySubject.get(object)?.find((inner) => ["skosxl:literalForm", "rdf:value"].includes(inner.predicate));
    if (!text || (!text.isLiteral && isBlank(object))) return false;
    const value = text.isLiteral ? text.object : keyOf(object);
    const datatype = kind === "NOTATION" && !/#(lang)?string$/i.test(text.datatype ?? "") ? text.datatype : undefined;
    if (value !== DEFAULT_SCHEME)
      this.records.addText(record, { kind, value, datatype, language: isLink(kind) ? undefined : text.language }, line);
    return true;
  }

  #intersected({ object, line }: Triple): ConceptRecord["parents"] {
    const classes = isBlank(object) ? intersectedClasses(this.bySubject, object) : [];
    return classes.filter((iri) => !TOP_CLASSES.has(compact(iri))).map((iri) => ({ key: keyOf(iri), line }));
  }

  #readOther(triple: Triple): void {
    const { subject, predicate, object, line } = triple;
    if (predicate === CHOICES_PROPERTY && this.records.field(`${fieldOf(subject)}:${object}`, undefined)) return;
    if (predicate === "skos:broader" && !isBlank(subject)) {
      this.records.warnings.flaw(
        line,
        `<${subject}> is below <${object}>, but is not a concept of the file.`,
        "That link is left out.",
      );
    } else if (object !== "skos:ConceptScheme" && predicate !== "skosxl:literalForm") this.#dropped.add(triple);
  }
}
