// Asking the nester about a list of terms, and turning its tree into suggestions.
import { unique } from "../../common/collections.js";
import type { Graph } from "../../db/database.js";
import { conceptsById } from "../../graph/concepts.js";
import { countPlacedLeaves, type PlacedConcept, taxonomyEdits } from "../../graph/taxonomy-edits.js";
import type { ListToNest, NestedParent } from "../../ml/parents/nesting/nest-terms.js";
import type { Listed } from "../../ml/parents/nesting/term-list.js";
import { MIN_TRAINING_LEAVES } from "../../ml/parents/settings.js";
import { nestingModelsFor } from "../../models/pretrained.js";
import { type JudgedParent, judgedParents } from "../judging/judged-nesting.js";
import { identityOf, type ParentProposal, type Suggestion } from "../proposal.js";
import type { Caller } from "../services.js";
import { type Judged, LEAST_CONFIDENCE } from "../term-answers.js";
import type { TermAbove } from "./terms-above.js";

const MAX_TINY_CONCEPTS = 50;
/** How many of the ranker's parents for a term compete with the other terms of its list. */
export const RANKED_PARENTS = 3;
/** A suggestion's id carries the terms above it. */
const MAX_TERMS_ABOVE = 12;

type Anchor = Listed & { id: number };

/** The whole of a graph that has too little for its ranker to go by. Undefined for any other. */
export async function tinyTaxonomy({ db }: Caller, graph: Graph): Promise<PlacedConcept[] | undefined> {
  if (graph.conceptCount > MAX_TINY_CONCEPTS) return undefined;
  if ((await countPlacedLeaves(db, graph.id, MIN_TRAINING_LEAVES)) >= MIN_TRAINING_LEAVES) return undefined;
  return (await taxonomyEdits(db, graph.id, null)).concepts;
}

/** For each term: its parent in the best tree, and then the alternatives. They assume that the term is new. */
export async function nestBatch(
  caller: Caller,
  graph: Graph,
  batch: readonly Judged[],
  { tiny, alternatives, warnings }: { tiny?: PlacedConcept[]; alternatives: number; warnings: string[] },
): Promise<Suggestion<ParentProposal>[][]> {
  if (batch.length === 0) return [];
  const anchors = tiny ? tiny.map(anchorOf) : await rankedAnchors(caller, batch);
  const terms = batch.map(({ term }) => ({
    label: term.label,
    subject: identityOf({ ...term, kind: "PARENT" }).subject,
  }));
  // A term's key is its subject, and a concept's is its id.
  const placeOf = new Map<string | number, number>([
    ...terms.map(({ subject }, place) => [subject, place] as const),
    ...anchors.map(({ id }, index) => [id, batch.length + index] as const),
  ]);
  const listed = batch.map(({ term: { label, definition }, verdict: { parents }, rejectedParents }): Listed => {
    const ranked = parents.slice(0, RANKED_PARENTS).flatMap(({ conceptId, confidence }) => {
      const place = placeOf.get(conceptId);
      return place === undefined ? [] : { place, confidence };
    });
    const barred = rejectedParents.flatMap(({ above, parentId }) => {
      const parent = above?.[0].subject ?? parentId;
      if (parent === undefined) return null; // the top of the taxonomy
      return placeOf.get(parent) ?? [];
    });
    return { label, definition, role: "term", ranked: tiny ? undefined : ranked, barred };
  });
  const request: ListToNest = {
    listed: [...listed, ...anchors],
    // A taxonomy that has one root keeps it.
    allowsTop: tiny !== undefined && anchors.filter(({ role }) => role === "root").length !== 1,
    models: nestingModelsFor(graph.language, caller.models.pretrained),
  };
  const { models, signal, llm } = caller;
  const parentsByTerm = await models.inBackground(signal, (host) => host.run("possibleParents", request, {}));
  const judged = llm && (await judgedParents({ ...caller, llm }, graph, { ...request, parentsByTerm }, warnings));
  const nested: JudgedParent[][] = await models
    .serving("PARENT_RANKER", graph.id)
    .run("chooseJointly", judged ?? parentsByTerm, {}, signal);

  return batch.map(({ term, model, verdict: { parents } }, index) =>
    nested[index]
      .filter(({ confidence }, rank) => rank === 0 || confidence >= LEAST_CONFIDENCE)
      .slice(0, alternatives)
      .map(({ place, confidence, opinion }) => {
        const position = positionUnder(place, nested, terms, anchors);
        const ranked = position.above ? undefined : parents.find(({ conceptId }) => conceptId === position.parentId);
        const proposal: ParentProposal = { ...term, kind: "PARENT", ...position, adoptIds: ranked?.adoptIds };
        return { graphId: graph.id, modelId: ranked ? (model?.id ?? null) : null, proposal, confidence, opinion };
      }),
  );
}

function anchorOf({ id, label, definition, parentIds }: PlacedConcept): Anchor {
  return { id, label, definition, role: parentIds.length === 0 ? "root" : "concept" };
}

async function rankedAnchors({ db }: Caller, batch: readonly Judged[]): Promise<Anchor[]> {
  const ids = unique(
    batch.flatMap(({ verdict }) => verdict.parents.slice(0, RANKED_PARENTS).map(({ conceptId }) => conceptId)),
  );
  return [...(await conceptsById(db, ids)).values()].map(({ id, label }) => ({ id, label, role: "concept" }));
}

/** Follows the tree up from a parent, through the terms, to a concept or the top. */
function positionUnder(
  parent: number | null,
  nested: readonly NestedParent[][],
  terms: readonly TermAbove[],
  anchors: readonly Anchor[],
): Pick<ParentProposal, "above" | "parentId"> {
  const above: TermAbove[] = [];
  let place = parent;
  while (place !== null && place < terms.length) {
    above.push(terms[place]);
    place = nested[place][0].place;
  }
  return {
    above: above.length > 0 ? above.slice(0, MAX_TERMS_ABOVE) : undefined,
    parentId: place === null ? undefined : anchors[place - terms.length].id,
  };
}
