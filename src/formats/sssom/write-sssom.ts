// Mappings as SSSOM/TSV: YAML behind number signs, and then a row for each mapping.
import { stringify } from "yaml";
import { chunks } from "../../common/collections.js";
import type { ConceptMapping } from "../../common/concept-mappings.js";
import { type Cell, csvRows } from "../csv-output.js";
import { GRAPH_PREFIX } from "../taxonomy/vocabulary.js";
import { BUILT_IN_PREFIXES, namespaceOf, NO_TERM, PREDICATES } from "./terms.js";

const ROWS_PER_PIECE = 1000;
const HEADERS = [
  "subject_id",
  "subject_label",
  "predicate_id",
  "object_id",
  "object_label",
  "mapping_justification",
  "author_label",
  "reviewer_label",
  "object_source",
  "object_source_version",
  "mapping_tool",
  "confidence",
];

export interface ExportedMapping extends Omit<ConceptMapping, "key" | "iri"> {
  subject: { key: string; iri: string; label: string };
  /** Absent for `NONE`. */
  object?: { iri: string; key?: string; label?: string };
}

export interface ExportedMappingSet {
  graph: string;
  /** The one graph that the mappings lead to, if that was asked for. */
  target?: string;
  release?: string;
  /** By a graph's key: what its concepts' IRIs start with. */
  bases: Map<string, string>;
  mappings: ExportedMapping[];
}

/** Shortens IRIs, and declares the prefixes that it needed. */
class Curies {
  /** By namespace. */
  readonly #prefixes = new Map(Object.entries(BUILT_IN_PREFIXES).map(([prefix, namespace]) => [namespace, prefix]));
  readonly #taken = new Set(Object.keys(BUILT_IN_PREFIXES));
  readonly declared = new Map<string, string>();

  constructor(private readonly bases: ExportedMappingSet["bases"]) {}

  /** A concept of a graph gets the graph's key as its prefix. */
  of(iri: string, graph?: string): string {
    const base = graph && this.bases.get(graph);
    const isUnderBase = base && iri.startsWith(base) && iri !== base;
    const namespace = isUnderBase ? base : namespaceOf(iri);
    const prefix = this.#prefixes.get(namespace) ?? this.#declare(namespace, isUnderBase ? graph : nameFor(namespace));
    return `${prefix}:${iri.slice(namespace.length)}`;
  }

  #declare(namespace: string, name: string): string {
    // A prefix is an XML name, and a graph's key may start with a digit.
    const start = name.replace(/^(?=\d)/, "graph");
    let prefix = start;
    for (let count = 2; this.#taken.has(prefix); count++) prefix = `${start}${count}`;
    this.#taken.add(prefix);
    this.#prefixes.set(namespace, prefix);
    this.declared.set(prefix, namespace);
    return prefix;
  }
}

function nameFor(namespace: string): string {
  if (namespace === GRAPH_PREFIX) return "taxograft";
  const words = namespace.replace(/^https?:\/\/(www\.)?([^/]*)\.\w+\//, "$2/").match(/[a-z][a-z\d]*/gi);
  return words?.at(-1) ?? "other";
}

function justificationOf({ model, madeBy }: ExportedMapping): string {
  if (model) return "semapv:CompositeMatching";
  return madeBy ? "semapv:ManualMappingCuration" : "semapv:UnspecifiedMatching";
}

function rowOf(mapping: ExportedMapping, ownGraph: string, curies: Curies): Cell[] {
  const { subject, relation, object, graph, madeBy, model, release, confidence } = mapping;
  return [
    curies.of(subject.iri, ownGraph),
    subject.label,
    PREDICATES[relation],
    curies.of(object?.iri ?? NO_TERM, graph),
    object?.label,
    justificationOf(mapping),
    model ? undefined : madeBy,
    model ? madeBy : undefined,
    graph && curies.of(GRAPH_PREFIX + graph),
    release,
    model,
    confidence,
  ];
}

export function* writeSssom({ graph, target, release, bases, mappings }: ExportedMappingSet): Generator<string> {
  const curies = new Curies(bases);
  const source = curies.of(GRAPH_PREFIX + graph);
  const rows = mappings.map((mapping) => rowOf(mapping, graph, curies));
  const metadata = {
    curie_map: Object.fromEntries(curies.declared),
    mapping_set_id: ["urn:taxograft:mappings", graph, target].filter(Boolean).join(":"),
    license: `${BUILT_IN_PREFIXES.sssom}license/unspecified`,
    subject_source: source,
    subject_source_version: release,
  };
  // Most readers know YAML 1.1, in which a bare `no` is false.
  yield stringify(metadata, { version: "1.1", lineWidth: 0 }).replaceAll(/^(?=.)/gm, "#");
  for (const batch of chunks([HEADERS, ...rows], ROWS_PER_PIECE)) yield csvRows(batch, { isTabbed: true });
}
