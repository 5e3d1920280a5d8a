// Takes back what an RDF export adds to a taxonomy: the base before its keys, and IRIs for its mappings to other graphs.
import { unique } from "../../common/collections.js";
import { type ConceptMapping, mappingsOf, withMappings } from "../../common/concept-mappings.js";
import { readAll, sql } from "../../db/database.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { keyUnder, placeOfUrn } from "../../formats/taxonomy/vocabulary.js";
import { rekeyed } from "../../graph/importing/import-places.js";
import { addMappings, type MappingOfConcept } from "../../graph/mappings/save-mappings.js";
import type { Writer } from "../../graph/write.js";
import { mappingsAsIris } from "./exported-mappings.js";

const RDF_FORMATS = ["turtle", "rdfxml", "jsonld"];

/** Gives each record whose IRI is under the graph's base the key that it ends in, unless the graph's keys are such IRIs. */
export async function adoptKeysByBase({ tx, graph }: Writer, file: TaxonomyFile): Promise<void> {
  const { baseIri } = graph;
  if (!baseIri || !RDF_FORMATS.includes(file.reading.format)) return;
  const stored = await readAll<{ key: string }>(tx, sql`SELECT key FROM concepts WHERE graph_id = ${graph.id}`);
  const storedKeys = new Set(stored.map(({ key }) => key));
  const keepsIris = stored.some(({ key }) => key.startsWith(baseIri));
  const keyOf = (iri: string): string => {
    const key = storedKeys.has(iri) ? undefined : keyUnder(baseIri, iri);
    return key && (storedKeys.has(key) || !keepsIris) ? key : iri;
  };
  file.records = rekeyed(file.records, keyOf);
}

/**
 * Takes out of the file the mappings that name a graph here by its key, or that the graph has as records. Returns the
 * step that stores those that are new, once the concepts exist.
 */
export async function takeMappingsToGraphs(writer: Writer, file: TaxonomyFile): Promise<() => Promise<void>> {
  const { tx, graph } = writer;
  const mapped = file.records.flatMap((record) => {
    const mappings = mappingsOf({ texts: record.texts, mappings: null });
    return mappings.length > 0 ? { record, mappings } : [];
  });
  if (mapped.length === 0) return () => Promise.resolve();
  const stored = await mappingsAsIris(tx, { principal: null, graph });
  const named = unique(
    mapped.flatMap(({ mappings }) => mappings.flatMap(({ iri = "" }) => placeOfUrn(iri)?.graph ?? [])),
  );
  const graphs = await tx.graph.findMany({ where: { key: { in: named }, id: { not: graph.id } } });

  const added: { key: string; mapping: ConceptMapping }[] = [];
  for (const { record, mappings } of mapped) {
    const texts: ConceptMapping[] = [];
    for (const mapping of mappings) {
      const former = stored.get(record.key)?.find((own) => own.iri === mapping.iri);
      const place = placeOfUrn(mapping.iri ?? "");
      const target = former?.target ?? (graphs.some(({ key }) => key === place?.graph) ? place : undefined);
      if (target?.key === undefined) texts.push(mapping);
      else if (former?.relation !== mapping.relation)
        added.push({ key: record.key, mapping: { relation: mapping.relation, ...target } });
    }
    record.texts = withMappings({ texts: record.texts, mappings: null }, texts).texts;
  }
  return async () => {
    const keys = added.map(({ key }) => key);
    const concepts = await readAll<{ id: number; key: string }>(
      tx,
      sql`SELECT id, key FROM concepts WHERE graph_id = ${graph.id} AND key = ANY(${keys}::text[])`,
    );
    const ids = new Map(concepts.map(({ id, key }) => [key, id]));
    const additions = added.flatMap(({ key, mapping }): MappingOfConcept | [] => {
      const conceptId = ids.get(key);
      return conceptId ? { conceptId, mapping } : [];
    });
    await addMappings(writer, additions);
  };
}
