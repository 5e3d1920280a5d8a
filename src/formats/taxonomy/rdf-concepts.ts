// From triples to concepts: those of SKOS, or failing that the named classes of OWL.
import { append, memoised } from "../../common/collections.js";
import { TEXT_KINDS, type TextKind } from "../../common/concept-texts.js";
import { Refusal } from "../../common/refusal.js";
import type { ConceptRecord } from "../records.js";
import type { SourceFile } from "../source-file.js";
import type { ConceptRecords } from "./concept-records.js";
import type { RdfSyntax, Triple } from "./rdf-syntaxes.js";
import { compact, DEFAULT_SCHEME, isLink, keyOf, SKOS_TERMS } from "./vocabulary.js";

const MAX_TRIPLES = 5_000_000;

const KINDS = new Map<string, TextKind>([
  ...TEXT_KINDS.map((kind) => [`skos:${SKOS_TERMS[kind]}`, kind] as const),
  ...TEXT_KINDS.filter((kind) => kind.endsWith("_LABEL")).map((kind) => [`skosxl:${SKOS_TERMS[kind]}`, kind] as const),
  ...["Exact", "Related", "Broad", "Narrow"].map(
    (scope) => [`oboInOwl:has${scope}Synonym`, "ALTERNATIVE_LABEL"] as const,
  ),
  ["obo:IAO_0000115", "DEFINITION"],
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
const CLASS_TYPES = new Set(["owl:Class", "rdfs:Class", "owl:DeprecatedClass"]);
const TOP_CLASSES = new Set(["owl:Thing", "owl:Nothing", "rdfs:Resource"]);

export async function readRdf(parse: RdfSyntax, file: SourceFile, records: ConceptRecords): Promise<void> {
  const bySubject = new Map<string, Triple[]>();
  const shorten = memoised(compact);
  let count = 0;
  await parse(
    file,
    (triple) => {
      if (++count > MAX_TRIPLES)
        throw new Refusal("TOO_LARGE", `The file is past the limit of ${MAX_TRIPLES} triples.`);
      const predicate = shorten(triple.predicate);
      const inverse = INVERSES.get(predicate);
      if (inverse)
        append(bySubject, triple.object, {
          ...triple,
          subject: triple.object,
          predicate: inverse,
          object: triple.subject,
          isLiteral: false,
        });
      else
        append(bySubject, triple.subject, {
          ...triple,
          predicate,
          object: predicate === "rdf:type" ? shorten(triple.object) : triple.object,
        });
    },
    records.warnings,
  );
  new RdfConcepts(bySubject, records).read();
}

class RdfConcepts {
  /** By predicate: how many triples were not kept. */
  readonly #dropped = new Map<string, number>();

  constructor(
    private readonly bySubject: Map<string, Triple[]>,
    private readonly records: ConceptRecords,
  ) {}

  read(): void {
    const named = [...this.bySubject].filter(([subject]) => !subject.startsWith("_:"));
    const parents = new Set(
      named.flatMap(([, triples]) =>
        triples.flatMap(({ predicate, object }) => (predicate === "skos:broader" ? object : [])),
      ),
    );
    const skos = named.filter(([subject, triples]) => isSkosConcept(triples, parents.has(subject)));
    const concepts = new Map(skos.length > 0 ? skos : named.filter(([subject, triples]) => isClass(subject, triples)));
    if (concepts.size === 0) throw new Refusal("INVALID", "The file has no SKOS concept and no named OWL class.");

    for (const [subject, triples] of this.bySubject) {
      if (concepts.has(subject)) this.#readConcept(this.records.obtain(keyOf(subject), triples[0].line), triples);
      else for (const triple of triples) this.#readOther(triple);
    }
    const listed = [...this.#dropped]
      .sort(([, a], [, b]) => b - a)
      .map(([predicate, count]) => `${predicate} (${count})`);
    if (listed.length > 0)
      this.records.warnings.note(undefined, `These statements are not kept: ${listed.slice(0, 200).join(", ")}.`);
  }

  #readConcept(record: ConceptRecord, triples: Triple[]): void {
    record.deprecated = false;
    const standIns = triples.filter(({ predicate, isLiteral }) => isLiteral && STAND_INS.has(predicate));
    for (const triple of triples)
      if (!standIns.includes(triple) && !this.#readStatement(record, triple)) this.#drop(triple);
    for (const { predicate, object: value, language, line } of standIns) {
      const [kind, otherwise] = STAND_INS.get(predicate) as [TextKind, TextKind];
      const rival = record.texts.find(
        (text) => text.kind === kind && (!language || text.language?.toLowerCase() === language),
      );
      if (rival?.value !== value.trim())
        this.records.addText(record, { kind: rival ? otherwise : kind, value, language }, line);
    }
  }

  /** Says whether the statement was kept. */
  #readStatement(record: ConceptRecord, triple: Triple): boolean {
    const { predicate, object, line } = triple;
    const kind = KINDS.get(predicate);
    if (kind) {
      const text =
        triple.isLiteral || isLink(kind)
          ? triple
          : this.bySubject.get(object)?.find((inner) => ["skosxl:literalForm", "rdf:value"].includes(inner.predicate));
      if (!text || (!text.isLiteral && object.startsWith("_:"))) return false;
      const value = text.isLiteral ? text.object : keyOf(object);
      if (value !== DEFAULT_SCHEME)
        this.records.addText(record, { kind, value, language: isLink(kind) ? undefined : text.language }, line);
      return true;
    }
    if (object.startsWith("_:")) return false;
    if (predicate === "skos:broader" || predicate === "rdfs:subClassOf") {
      if (!TOP_CLASSES.has(compact(object))) this.records.addParent(record, keyOf(object), line);
    } else if (predicate === "owl:deprecated" || object === "owl:DeprecatedClass")
      record.deprecated = !/^(false|0)$/i.test(object);
    else if (predicate === "dct:isReplacedBy" || predicate === "obo:IAO_0100001") {
      if (record.replacedBy) return false;
      Object.assign(record, { deprecated: true, replacedBy: keyOf(object) });
    } else return predicate === "rdf:type" && (object === "skos:Concept" || CLASS_TYPES.has(object));
    return true;
  }

  #readOther(triple: Triple): void {
    const { subject, predicate, object, line } = triple;
    if (predicate === "skos:broader" && !subject.startsWith("_:")) {
      this.records.warnings.flaw(
        line,
        `<${subject}> is below <${object}>, but is not a concept of the file.`,
        "That link is left out.",
      );
    } else if (object !== "skos:ConceptScheme" && predicate !== "skosxl:literalForm") this.#drop(triple);
  }

  #drop({ predicate }: Triple): void {
    this.#dropped.set(predicate, (this.#dropped.get(predicate) ?? 0) + 1);
  }
}

function typesOf(triples: Triple[]): string[] {
  return triples.filter(({ predicate }) => predicate === "rdf:type").map(({ object }) => object);
}

/** One that is typed as a concept, or has no type, a preferred label and a place in the hierarchy. */
function isSkosConcept(triples: Triple[], isParent: boolean): boolean {
  const types = typesOf(triples);
  const has = (wanted: string): boolean => triples.some(({ predicate }) => predicate === wanted);
  return types.length > 0
    ? types.includes("skos:Concept")
    : has("skos:prefLabel") && (isParent || has("skos:broader") || has("skos:topConceptOf"));
}

function isClass(subject: string, triples: Triple[]): boolean {
  return (
    !TOP_CLASSES.has(compact(subject)) &&
    (typesOf(triples).some((type) => CLASS_TYPES.has(type)) ||
      triples.some(({ predicate }) => predicate === "rdfs:subClassOf"))
  );
}
