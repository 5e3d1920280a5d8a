// Stores the rows of a mapping set as mappings of the graph's concepts.
import { append, groupBy, unique } from "../../common/collections.js";
import { type ConceptMapping, type Mapped, mappingsOf } from "../../common/concept-mappings.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { type Graph, readAll, sql } from "../../db/database.js";
import type { ImportCounts, Warnings } from "../../formats/records.js";
import type { MappingEnd, MappingRecord } from "../../formats/sssom/read-sssom.js";
import { namespaceOf, NO_TERM } from "../../formats/sssom/terms.js";
import { keyOf, mappingIriOf } from "../../formats/taxonomy/vocabulary.js";
import { optionName } from "../../formats/wording.js";
import { requireGraph } from "../../graph/graphs.js";
import { crosswalkOf } from "../../graph/mappings/crosswalk.js";
import { addMappings, type MappingOfConcept, removeMappings } from "../../graph/mappings/save-mappings.js";
import type { Writer } from "../../graph/write.js";
import type { ImportInput } from "../import-options.js";
import { otherGraphs } from "./exported-mappings.js";
import { conceptsAtEnds, isSaidToBeIn, statedGraphKey } from "./mapped-ends.js";

type Options = Pick<ImportInput, "target" | "prune" | "readsOtherGraphs">;
type OwnRecord = MappingRecord & { conceptId: number };
type Stated = MappingOfConcept & { line: number };

const INVERSES: Partial<Record<string, ConceptMapping["relation"]>> = { BROAD: "NARROW", NARROW: "BROAD" };

const pairOf = ({ conceptId, mapping: { graph, key, iri } }: MappingOfConcept): string =>
  JSON.stringify([conceptId, graph, key, iri]);

/** Its counts are of mappings. */
export async function importMappings(
  writer: Writer,
  { records, lostRow }: { records: readonly MappingRecord[]; lostRow?: string },
  options: Options,
  warnings: Warnings,
): Promise<ImportCounts> {
  const own = await withOwnSubjects(writer, records, warnings);
  const { stated, targets } = await withTargets(writer, own, options, warnings);
  const given = withoutContradictions(stated, warnings);
  const stored = await storedMappings(writer, targets);
  const storedByPair = groupBy(stored, pairOf);
  const isStored = (one: Stated): boolean =>
    storedByPair.get(pairOf(one))?.some(({ mapping }) => mapping.relation === one.mapping.relation) ?? false;
  const fresh = given.filter((one) => !isStored(one));
  const updated = fresh.filter((one) => storedByPair.has(pairOf(one))).length;

  const absent = options.prune ? lacking(stored, given, targets) : [];
  if (absent.length > 0 && (lostRow !== undefined || stated.length < records.length))
    throw new Refusal(
      "INVALID",
      "Some rows cannot be kept, and pruning might remove their mappings. Preview the file without it to see which.",
    );
  await removeMappings(writer, absent);
  await addMappings(writer, fresh);
  const unchanged = given.length - fresh.length;
  return { created: fresh.length - updated, updated, unchanged, removedMappings: absent.length };
}

/** A row that has the graph's concept as its object is turned round. */
async function withOwnSubjects(
  { tx, graph }: Writer,
  records: readonly MappingRecord[],
  warnings: Warnings,
): Promise<OwnRecord[]> {
  const subjects = await conceptsAtEnds(
    tx,
    graph,
    records.flatMap(({ subject, object }) =>
      isSaidToBeIn(graph, object) && !isSaidToBeIn(graph, subject) ? [] : subject,
    ),
  );
  const others = records.filter(({ subject }) => !subjects.has(subject) && !isSaidToBeIn(graph, subject));
  const objects = await conceptsAtEnds(
    tx,
    graph,
    others.map(({ object }) => object),
  );
  if (records.length > 0 && subjects.size + objects.size === 0) {
    const [{ subject, object }] = records;
    throw new Refusal(
      "INVALID",
      `No mapping is about a concept of this graph. The first is from ${quoted(subject.iri)} to ${quoted(object.iri)}. ` +
        "Import the taxonomy first, or set the graph's base IRI to what its concepts' IRIs start with.",
    );
  }
  if (objects.size > 0)
    warnings.note(
      undefined,
      `In ${counted(objects.size, "row")}, this graph's concept is the object, so the mapping is read the other way round.`,
    );
  return records.flatMap((record): OwnRecord | [] => {
    const { line, subject, relation, object } = record;
    const [forwards, backwards] = [subjects.get(subject), objects.get(object)];
    if (forwards) return { ...record, conceptId: forwards.id };
    if (backwards)
      return {
        ...record,
        conceptId: backwards.id,
        subject: object,
        relation: INVERSES[relation] ?? relation,
        object: subject,
      };
    warnings.flaw(line, `The graph has no concept in use with the id ${quoted(subject.id)}.`, "The row is left out.");
    return [];
  });
}

/** An object is a concept of `target`, or of the graph that the file says it is in. Any other is kept as an IRI. */
async function withTargets(
  { tx, graph }: Writer,
  records: readonly OwnRecord[],
  { target: namedKey, readsOtherGraphs }: Options,
  warnings: Warnings,
): Promise<{ stated: Stated[]; targets: Graph[] }> {
  const named = namedKey === undefined ? undefined : await requireGraph(tx, namedKey);
  const statedKeys = unique(records.flatMap(({ object }) => statedGraphKey(object) ?? []));
  const graphs = readsOtherGraphs ? await otherGraphs(tx, graph, statedKeys) : [];
  // Where the file knows the named graph, its other objects are not that graph's.
  const isKnownToFile = named && records.some(({ object }) => object.iri !== NO_TERM && isSaidToBeIn(named, object));
  const graphOf = (end: MappingEnd): Graph | undefined => {
    if (named && (!isKnownToFile || isSaidToBeIn(named, end))) return named;
    const said = graphs.find(({ key }) => key === statedGraphKey(end)) ?? graphs.find((own) => isSaidToBeIn(own, end));
    return said ?? (end.iri === NO_TERM && !end.source ? named : undefined);
  };
  const byTarget = groupBy(records, ({ object }) => graphOf(object));

  const stated: Stated[] = [];
  for (const [target, own] of byTarget) {
    const objects = own.map(({ object }) => object);
    const concepts = target && (await conceptsAtEnds(tx, target, objects, { isNamed: target === named }));
    const terms = objects.filter(({ iri }) => iri !== NO_TERM);
    if (named && target === named && concepts?.size === 0 && terms.length > 0)
      throw new Refusal(
        "INVALID",
        `No mapping leads to a concept of ${quoted(named.key)}. The first leads to ${quoted(terms[0].iri)}. ` +
          "If those are its concepts, set its base IRI to what their IRIs start with.",
      );
    for (const { line, conceptId, relation, object, madeBy, model, confidence } of own) {
      const add = (mapping: ConceptMapping): void => {
        stated.push({ line, conceptId, mapping: { ...mapping, release: object.version, madeBy, model, confidence } });
      };
      const lose = (problem: string): void => warnings.flaw(line, problem, "The row is left out.");
      const key = concepts?.get(object)?.key;
      if (object.iri === NO_TERM) {
        if (!target)
          lose(`The row says that there is no match, but not in which graph. Name it with ${optionName("target")}.`);
        // That nothing is narrower, say, does not mean that nothing fits.
        else if (relation === "EXACT") add({ relation: "NONE", graph: target.key });
        else lose("The row only says that there is no match of one kind.");
      } else if (!target) add({ relation, iri: keyOf(object.iri) });
      else if (key === undefined) lose(`The target has no concept in use with the id ${quoted(object.id)}.`);
      else add({ relation, graph: target.key, key });
    }
  }
  const outside = stated.filter(({ mapping }) => mapping.iri !== undefined);
  if (outside.length > 0)
    warnings.note(
      undefined,
      `${counted(outside.length, "mapping leads", "mappings lead")} to no graph here, such as that to ${quoted(outside[0].mapping.iri ?? "")}. ` +
        `Each is kept as an IRI. If the objects are concepts of a graph, name it with ${optionName("target")}.`,
    );
  return {
    stated: stated.sort((a, b) => a.line - b.line),
    targets: [...byTarget.keys()].filter((own) => own !== undefined),
  };
}

/** A set may have a row for each reason that a mapping holds. A match counts for more than finding none. */
function withoutContradictions(stated: readonly Stated[], warnings: Warnings): Stated[] {
  const matched = new Set(
    stated.flatMap(({ conceptId, mapping }) => (mapping.key ? `${conceptId} ${mapping.graph}` : [])),
  );
  const byPair = new Map<string, Stated[]>();
  for (const one of stated)
    if (one.mapping.relation !== "NONE" || !matched.has(`${one.conceptId} ${one.mapping.graph}`))
      append(byPair, pairOf(one), one);
  return Array.from(byPair.values(), ([first, ...others]) => {
    for (const { line, mapping } of others)
      if (mapping.relation !== first.mapping.relation)
        warnings.flaw(line, `Line ${first.line} gives the same pair another relation.`, "That one is kept.");
    return first;
  });
}

/** Those of the concepts in use: to IRIs, and to the concepts that they now lead to in the targets. */
async function storedMappings({ tx, graph }: Writer, targets: readonly Graph[]): Promise<MappingOfConcept[]> {
  const rows = await readAll<Mapped & { id: number }>(
    tx,
    sql`
      SELECT id, texts, mappings FROM concepts
      WHERE graph_id = ${graph.id} AND NOT deprecated AND texts @? '$[*] ? (@.kind like_regex "_MATCH$")'`,
  );
  const stored: MappingOfConcept[] = rows.flatMap((row) =>
    mappingsOf(row).flatMap((mapping) => (mapping.iri === undefined ? [] : { conceptId: row.id, mapping })),
  );
  for (const other of targets)
    for (const [conceptId, mappings] of await crosswalkOf(tx, graph, other))
      for (const { relation, key, target } of mappings)
        stored.push({ conceptId, mapping: { relation, graph: other.key, key: target?.key ?? key } });
  return stored;
}

/** A set speaks only for the graphs and the namespaces that it leads to. */
function lacking(
  stored: readonly MappingOfConcept[],
  given: readonly Stated[],
  targets: readonly Graph[],
): MappingOfConcept[] {
  const spaceOf = (iri: string): string => namespaceOf(mappingIriOf(iri));
  const namespaces = new Set(given.flatMap(({ mapping: { iri } }) => (iri === undefined ? [] : spaceOf(iri))));
  const isCovered = ({ graph, iri }: ConceptMapping): boolean =>
    iri === undefined ? targets.some(({ key }) => key === graph) : namespaces.has(spaceOf(iri));
  const pairs = new Set(given.map(pairOf));
  return stored.filter((one) => isCovered(one.mapping) && !pairs.has(pairOf(one)));
}
