// The concepts that the judge is offered for a term: the matcher's shortlist, and what it finds for the term's gloss.
import { inTurns } from "../../common/collections.js";
import type { Graph } from "../../db/database.js";
import type { Listed } from "../../ml/parents/matcher/answers.js";
import type { TermToMatch } from "../../ml/parents/serving/parent-ranker.js";
import { servingRanker } from "../../models/parent-ranker.js";
import type { Caller } from "../services.js";
import type { Gloss } from "./gloss.js";

const MAX_OPTIONS = 40;
/** Of the places, the term's own shortlist keeps this many. The searches take turns at the rest. */
const OWN_OPTIONS = 16;

export async function optionsFor(
  caller: Caller,
  graph: Graph,
  terms: readonly (TermToMatch & { gloss?: Gloss })[],
  subtreeId?: number,
): Promise<Listed[][]> {
  const searches = terms.map(({ gloss, ...term }): TermToMatch[] => {
    const { conceptId, hiding } = term;
    const named = [...(gloss?.names ?? []), ...(gloss?.broader ?? [])].map((label) => ({ label, conceptId, hiding }));
    return [term, ...(gloss?.gloss ? [{ ...term, definition: gloss.gloss }] : []), ...named];
  });
  const { ask } = await servingRanker(caller, graph);
  const found = await ask("shortlistTerms", { terms: searches.flat(), subtreeId });
  return searches.map(({ length }) => merged(found.splice(0, length)));
}

function merged(shortlists: Listed[][]): Listed[] {
  const byId = new Map(
    [...shortlists[0].slice(0, OWN_OPTIONS), ...inTurns(shortlists)].map((one) => [one.conceptId, one]),
  );
  return [...byId.values()].slice(0, MAX_OPTIONS);
}
