// The job that finds the terms that the documents use and the taxonomy lacks, and places them as a list.
import { groupBy } from "../common/collections.js";
import { baseLanguage, languageName } from "../common/languages.js";
import { Refusal } from "../common/refusal.js";
import { checkedRange, counted } from "../common/text.js";
import type { Graph, Queryable } from "../db/database.js";
import { corpusSize, documentsAfter } from "../graph/documents/documents.js";
import { taxonomyEdits } from "../graph/taxonomy-edits.js";
import type { FoundTerms } from "../ml/terms/find-terms.js";
import { sentenceEncoderFor, supportedLanguage, termEncodingFor } from "../models/pretrained.js";
import type { BulkPlan } from "./bulk-plan.js";
import type { TermUsage } from "./kinds/term.js";
import { LIVE_SUGGESTIONS } from "./live-suggestions.js";
import { placementPlan } from "./place-terms.js";
import type { Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";
import { LEAST_CONFIDENCE } from "./term-answers.js";

const MAX_LIMIT = 2000;
const ALTERNATIVES = 3;
/** The matcher expects a list's slips and short forms, and so takes "cranberry" in a text for "cranberry juice". */
const SUREST_SYNONYM = 0.7;
const METHOD = "term discovery";

type Report = (done: number) => Promise<void>;
type Discovered = { belonging: number; usage: TermUsage };

export async function checkDiscovery(db: Queryable, graph: Graph, limit: number): Promise<void> {
  checkedRange(limit, "limit", 1, MAX_LIMIT);
  supportedLanguage(graph.language, METHOD);
  const refusal = (message: string): Refusal => new Refusal("INVALID", message, ["graph"]);
  if (graph.conceptCount === 0)
    throw refusal("The graph has no concepts, which are what tells the terms that belong. Import a taxonomy first.");
  if (!(await db.document.findFirst({ where: { graphId: graph.id }, select: { id: true } })))
    throw refusal("The graph has no documents to find terms in. Import some first.");
}

export function discoveryPlan(caller: Caller, graph: Graph, limit: number): BulkPlan<Suggestion> {
  const warnings: string[] = [];
  let discovered = new Map<string, Discovered>();
  let placement: BulkPlan<Suggestion> | undefined;

  async function mining(report: Report): Promise<Suggestion[]> {
    const { terms, unread } = await findTerms(caller, graph, limit, report);
    const language = languageName(baseLanguage(graph.language));
    if (unread > 0) warnings.push(`Left out ${counted(unread, "document")} that may not be in ${language}.`);
    if (terms.length === 0) warnings.push("The documents use no term that is new to the taxonomy and to its queue.");
    discovered = await byLabel(caller, terms);
    return [];
  }

  async function placing(report: Report): Promise<Suggestion[]> {
    if (discovered.size === 0) return [];
    const terms = [...discovered.keys()].map((label) => ({ label }));
    placement = await placementPlan(caller, graph, {
      method: "PLACE",
      terms,
      conceptIds: [],
      alternatives: ALTERNATIVES,
    });
    const { steps } = placement;
    const answers: Suggestion[] = [];
    for (const [index, step] of steps.entries()) {
      await report(index / steps.length);
      answers.push(...(await step((done) => report((index + done) / steps.length))));
    }
    warnings.push(...(placement.warnings ?? []));
    return answers;
  }

  return {
    steps: [mining, placing],
    warnings,
    conclude: async (answers, writer) => asDiscovered((await placement?.conclude(answers, writer)) ?? [], discovered),
  };
}

async function findTerms(caller: Caller, graph: Graph, limit: number, report: Report): Promise<FoundTerms> {
  const { db, models, signal } = caller;
  const encoder = sentenceEncoderFor(graph.language, models.pretrained);
  const input = {
    language: supportedLanguage(graph.language, METHOD),
    encoder,
    lexicon: termEncodingFor(graph.language, { encoder }, models.pretrained).lexicon,
    concepts: (await taxonomyEdits(db, graph.id, null)).concepts,
    unwanted: await unwantedNames(db, graph.id),
    documentCount: (await corpusSize(db, graph.id)).documents,
    limit,
  };
  const calls = { report, documentsAfter: (id: number) => documentsAfter(db, graph.id, id) };
  return models.inBackground(signal, (host) => host.run("findTerms", input, calls));
}

/** Terms that wait or were decided on, under any label that they had, and names in any language or of deprecated concepts. */
async function unwantedNames(db: Queryable, graphId: number): Promise<string[]> {
  const rows = await db.$queryRaw<{ name: string }[]>`
    SELECT unnest(names) AS name FROM concepts WHERE graph_id = ${graphId}
    UNION SELECT unnest(array_remove(ARRAY[proposal ->> 'label', proposal ->> 'listedAs'], NULL)
      || ARRAY(SELECT jsonb_array_elements_text(proposal -> 'spellings')))
    FROM ${LIVE_SUGGESTIONS} AS item WHERE graph_id = ${graphId} AND kind IN ('PARENT', 'SYNONYM', 'DISMISSAL')`;
  return rows.map(({ name }) => name);
}

async function byLabel({ db }: Caller, terms: FoundTerms["terms"]): Promise<Map<string, Discovered>> {
  const where = { id: { in: terms.map(({ documentId }) => documentId) } };
  const documents = await db.document.findMany({ where, select: { id: true, key: true } });
  const keys = new Map(documents.map(({ id, key }) => [id, key]));
  return new Map(
    terms.map(({ label, belonging, count, documentCount, documentId, example }) => [
      label,
      { belonging, usage: { count, documentCount, example: { ...example, documentKey: keys.get(documentId) } } },
    ]),
  );
}

/**
 * The matcher takes every term for one that a person listed, so each answer is only as sure as the phrase belongs at all.
 * Nobody asked about these terms, so none gets a dismissal: a doubtful one has a single answer, and rejecting that ends it.
 */
function asDiscovered(suggestions: readonly Suggestion[], discovered: Map<string, Discovered>): Suggestion[] {
  const answers = suggestions.flatMap(({ proposal, confidence, ...suggestion }) => {
    if (proposal.kind !== "PARENT" && proposal.kind !== "SYNONYM") return [];
    const { belonging, usage } = discovered.get(proposal.label) as Discovered;
    const most = proposal.kind === "SYNONYM" ? SUREST_SYNONYM : 1;
    const weighed = { confidence: Math.min(most, belonging * confidence), calibrated: false, odds: undefined };
    return { ...suggestion, ...weighed, proposal: { ...proposal, usage } };
  });
  return [...groupBy(answers, ({ proposal }) => proposal.label).values()].flatMap((rivals) =>
    rivals.filter(({ confidence }, rank) => rank === 0 || confidence >= LEAST_CONFIDENCE),
  );
}
