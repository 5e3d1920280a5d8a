// What a concept corresponds to elsewhere. Types rather than interfaces, so that they count as JSON.
import type { ConceptText, TextKind } from "./concept-texts.js";

/** As in SKOS: with `BROAD`, the target is the broader of the two. `NONE` says that a graph has nothing for the concept. */
export const MAPPING_RELATIONS = ["EXACT", "CLOSE", "BROAD", "NARROW", "RELATED", "NONE"] as const;
export type MappingRelation = (typeof MAPPING_RELATIONS)[number];

/** Its target is a concept of another graph here (`graph` and `key`; `NONE` has no key), or anything outside (`iri`). */
export type ConceptMapping = {
  relation: MappingRelation;
  graph?: string;
  key?: string;
  iri?: string;
  /** The target's release that it was made against. Absent for its draft. */
  release?: string;
  /** Who made or approved it. */
  madeBy?: string;
  /** What suggested it. */
  model?: string;
  confidence?: number;
};

export type MappingTarget = Pick<ConceptMapping, "graph" | "key" | "iri">;

/** A mapping to an IRI is also one of the texts, as files and the API have it, and lasts as long as that text does. */
export interface Mapped {
  texts: ConceptText[];
  mappings: ConceptMapping[] | null;
}

function isMappingText({ kind }: ConceptText): boolean {
  return kind.endsWith("_MATCH");
}

function relationOfText({ kind }: ConceptText): MappingRelation {
  return kind.replace("_MATCH", "") as MappingRelation;
}

/** Those to graphs and those to IRIs alike. */
export function mappingsOf({ texts, mappings }: Mapped): ConceptMapping[] {
  const records = mappings ?? [];
  const toIris = new Map<string, ConceptMapping>();
  for (const text of texts.filter(isMappingText)) {
    const [relation, iri] = [relationOfText(text), text.value];
    const record = records.find((known) => known.iri === iri && known.relation === relation);
    toIris.set(`${relation} ${iri}`, record ?? { relation, iri });
  }
  return [...records.filter(({ iri }) => iri === undefined), ...toIris.values()];
}

/** The concept with these mappings in place of its own. */
export function withMappings<T extends Mapped>(concept: T, mappings: readonly ConceptMapping[]): T {
  const isStatedBy = (text: ConceptText, { relation, iri }: ConceptMapping): boolean =>
    isMappingText(text) && text.value === iri && relationOfText(text) === relation;
  const kept = concept.texts.filter((text) => !isMappingText(text) || mappings.some((own) => isStatedBy(text, own)));
  const added = mappings.flatMap((mapping) =>
    mapping.iri === undefined || kept.some((text) => isStatedBy(text, mapping))
      ? []
      : { kind: `${mapping.relation}_MATCH` as TextKind, value: mapping.iri },
  );
  const saysMoreThanText = ({ graph, release, madeBy, model, confidence }: ConceptMapping): boolean =>
    (graph ?? release ?? madeBy ?? model ?? confidence) !== undefined;
  return { ...concept, texts: [...kept, ...added], mappings: mappings.filter(saysMoreThanText) };
}

/** What a concept has once another is merged into it. Its own come first and prevail, but `NONE` yields to any match. */
export function mergedMappings(own: readonly ConceptMapping[], other: readonly ConceptMapping[]): ConceptMapping[] {
  const isLacking = (mapping: ConceptMapping): boolean =>
    !own.some((kept) => isSameTarget(kept, mapping) && (kept.iri === undefined || kept.relation === mapping.relation));
  const all = [...own, ...other.filter(isLacking)];
  const matchedGraphs = new Set(all.filter(({ relation }) => relation !== "NONE").map(({ graph }) => graph));
  return all.filter(({ relation, graph }) => relation !== "NONE" || !matchedGraphs.has(graph));
}

export function isSameTarget(one: MappingTarget, other: MappingTarget): boolean {
  return one.graph === other.graph && one.key === other.key && one.iri === other.iri;
}

/**
 * The keys, likeliest first, of the concept that a mapping names in a graph. Undefined if it leads elsewhere, and empty
 * for `NONE`. An IRI under the graph's base leads there: it is either a key itself, or ends in one.
 */
export function keysIn(
  { key: graphKey, baseIri }: { key: string; baseIri: string | null },
  { graph, key, iri }: MappingTarget,
): string[] | undefined {
  if (graph === graphKey) return key === undefined ? [] : [key];
  if (!baseIri || !iri?.startsWith(baseIri) || iri === baseIri) return undefined;
  const end = iri.slice(baseIri.length);
  return [iri, decoded(end), end];
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
