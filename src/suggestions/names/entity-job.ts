// The job that proposes the people, places and organisations which the documents name and the graph lacks.
import { groupBy, unique } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { quoted } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import type { Entity, Graph, Queryable } from "../../db/database.js";
import { documentTexts } from "../../graph/documents/texts.js";
import { entitiesCalled } from "../../graph/entities/entities.js";
import { typeOfEntity } from "../../graph/entities/entity-types.js";
import type { Writer } from "../../graph/write.js";
import type { GatheredName } from "../../ml/names/gather.js";
import { isBare, isLikeAcronym, isLikeFullName, nameKey } from "../../ml/names/short-forms.js";
import { nameModelFor, OTHER_NAME_MODEL } from "../../models/pretrained.js";
import type { BulkPlan } from "../bulk-plan.js";
import type { EntityProposal } from "../kinds/entity.js";
import type { Suggestion } from "../proposal.js";
import type { Caller } from "../services.js";

const MAX_PROPOSED = 50_000;

type Stored = { id: number; folded: string; status: string; proposal: EntityProposal };

export async function entityPlan(
  { db, models, signal }: Caller,
  graph: Graph,
  chosenIds: readonly number[] | undefined,
): Promise<BulkPlan<GatheredName>> {
  const model = nameModelFor(graph.language, models.pretrained);
  const documents = await db.$queryRaw<{ id: number; key: string; title: string | null; bytes: number }[]>`
    SELECT id, key, title, octet_length(text) AS bytes FROM documents
    WHERE graph_id = ${graph.id} AND (${!chosenIds} OR id = ANY(${chosenIds ?? []}::int[])) ORDER BY id`;
  let bytes = 0;
  const bytesBefore = documents.map((document) => (bytes += document.bytes) - document.bytes);
  const warnings = documents.length === 0 ? ["The graph has no documents."] : [];

  async function gather(report: (done: number) => Promise<void>): Promise<GatheredName[]> {
    const calls = {
      document: async (id: number) => (await documentTexts(db, [id])).at(0),
      report: (place: number, fraction: number) =>
        report((bytesBefore[place] + fraction * documents[place].bytes) / bytes),
      peopleCalled: (surnames: string[]) => peopleCalled(db, graph.id, surnames, Boolean(chosenIds)),
    };
    const documentIds = documents.map(({ id }) => id);
    const { names, foreignIds } = await models.inBackground(signal, (host) =>
      host.run("gatherNames", { ...model, documentIds }, calls),
    );
    const foreign = documents.find(({ id }) => id === foreignIds[0]);
    if (foreign) {
      const example = quoted(foreign.title ?? foreign.key);
      warnings.push(
        `Passed over ${counted(foreignIds.length, "document")} not in English, such as ${example}. ${OTHER_NAME_MODEL}`,
      );
    }
    return names;
  }

  return {
    steps: documents.length > 0 ? [gather] : [],
    warnings,
    async conclude(names, writer) {
      const stored = await writer.tx.$queryRaw<Stored[]>`
        SELECT id, folded, status, proposal FROM suggestions WHERE graph_id = ${graph.id} AND kind = 'ENTITY'`;
      const lacking = await lackedBy(writer, names, stored);
      if (lacking.length > MAX_PROPOSED)
        warnings.push(`Of ${lacking.length} new names, only the ${MAX_PROPOSED} commonest are queued.`);
      const found = lacking.slice(0, MAX_PROPOSED).map((name) => suggestionOf(graph, name, model.isEnglish));
      const waiting = stored.filter(({ status }) => status === "PENDING");
      return chosenIds ? joinWaiting(writer, found, waiting) : withdraw(writer, waiting).then(() => found);
    },
  };
}

/** Entities, the names that were rejected, and perhaps those that wait. */
async function peopleCalled(db: Queryable, graphId: number, surnames: string[], orWaiting: boolean): Promise<string[]> {
  const rows = await db.$queryRaw<Pick<Entity, "name" | "category">[]>`
    SELECT name, category FROM (
      SELECT name, folded, category FROM entities WHERE graph_id = ${graphId}
      UNION ALL
      SELECT proposal ->> 'name', folded, NULL FROM suggestions
      WHERE graph_id = ${graphId} AND kind = 'ENTITY' AND proposal ->> 'type' = 'PERSON'
        AND (status = 'REJECTED' OR status = 'PENDING' AND ${orWaiting})
    ) AS known WHERE substring(folded FROM '[^ ]+$') IN (SELECT unnest(${surnames}::text[]))`;
  return rows.flatMap((row) =>
    (typeOfEntity(row) ?? "PERSON") === "PERSON" && isLikeFullName(row.name) ? row.name : [],
  );
}

/** Its name, and the aliases that could name nobody else, as a surname or an acronym could. They are folded. */
function wholeNamesOf({ name, type, aliases }: GatheredName): string[] {
  const isWhole = (alias: string): boolean => (type === "PERSON" ? !isBare(nameKey(alias)) : !isLikeAcronym(alias));
  return [name, ...aliases.filter(isWhole)].map(foldName);
}

/** Those that are no entity, and have not been decided on under any of their names. */
async function lackedBy(
  { tx, graph }: Writer,
  names: readonly GatheredName[],
  stored: readonly Stored[],
): Promise<GatheredName[]> {
  const called = await entitiesCalled(
    tx,
    graph.id,
    names.flatMap(({ name, aliases }) => [name, ...aliases]),
  );
  const isOwnName = (folded: string): boolean =>
    called.get(folded)?.some((entity) => entity.folded === folded) ?? false;
  const decided = new Set(stored.flatMap(({ status, folded }) => (status === "PENDING" ? [] : folded)));
  // An entity called "WHO" is the World Health Organization, but one called "Washington" need not be George Washington.
  const isKnown = (found: GatheredName): boolean =>
    wholeNamesOf(found).some((folded) => called.has(folded) || decided.has(folded)) ||
    (found.type !== "PERSON" && found.aliases.map(foldName).some(isOwnName));
  return names
    .filter((found) => !isKnown(found))
    .map((found) => ({ ...found, aliases: found.aliases.filter((alias) => !isOwnName(foldName(alias))) }));
}

function suggestionOf(
  graph: Graph,
  { confidence, examples, ...name }: GatheredName,
  calibrated: boolean,
): Suggestion<EntityProposal> {
  const [spans, documentIds] = [examples.map(({ span }) => span), examples.map(({ documentId }) => documentId)];
  return {
    graphId: graph.id,
    modelId: null,
    proposal: { kind: "ENTITY", ...name, spans, documentIds },
    confidence,
    calibrated,
  };
}

async function withdraw({ tx }: Writer, waiting: readonly Stored[]): Promise<void> {
  await tx.$executeRaw`DELETE FROM suggestions WHERE id = ANY(${waiting.map(({ id }) => id)}::int[])`;
}

/** After a job on some of the documents, a name that waits from the others must not come twice, or lose its evidence. */
async function joinWaiting(
  writer: Writer,
  found: readonly Suggestion<EntityProposal>[],
  waiting: readonly Stored[],
): Promise<Suggestion[]> {
  const byName = new Map(waiting.map((row) => [row.folded, row]));
  const aliased = waiting.flatMap((row) => row.proposal.aliases.map((alias) => ({ row, folded: foldName(alias) })));
  const byAlias = groupBy(aliased, ({ folded }) => folded);
  const replaced = new Set<Stored>();
  const joined = found.map(({ proposal, ...suggestion }) => {
    const bearers = byAlias.get(foldName(proposal.name)) ?? [];
    const fuller = bearers.length === 1 && bearers[0].row.proposal.type === proposal.type ? [bearers[0].row] : [];
    const named = [proposal.name, ...proposal.aliases].flatMap((name) => byName.get(foldName(name)) ?? []);
    const same = [...fuller, ...named].filter((row) => row.proposal.type === proposal.type);
    for (const row of same) replaced.add(row);
    const all = [proposal, ...same.map((row) => row.proposal)];
    const [commonest] = all.toSorted((a, b) => b.count - a.count);
    const name = fuller.at(0)?.proposal.name ?? proposal.name;
    const aliases = unique(all.flatMap((one) => [one.name, ...one.aliases])).filter((alias) => alias !== name);
    return { ...suggestion, proposal: { ...commonest, name, aliases } };
  });
  await withdraw(writer, [...replaced]);
  return joined;
}
