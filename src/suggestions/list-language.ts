// The models take a term in another language for one that does not belong, so their answers to such a list are not trusted.
import { languageName } from "../common/languages.js";
import type { Graph } from "../db/database.js";
import { LANGUAGE_SAMPLE, otherLanguageOf } from "../models/language-detection.js";
import type { BulkPlan } from "./bulk-plan.js";
import type { Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

/** What a dismissal keeps of its confidence. It is below a half, so none is likelier right than wrong. */
const TRUST_IN_DISMISSALS = 0.25;

/** The plan as it is, or, for a list in another language than the graph's, one that warns and promises nothing. */
export async function mindingLanguage<Found>(
  caller: Caller,
  graph: Graph,
  terms: readonly { label: string }[],
  plan: BulkPlan<Found>,
): Promise<BulkPlan<Found>> {
  const labels = terms.map(({ label }) => label);
  const language = await otherLanguageOf(caller, graph, labels);
  // A list of German towns is at home in a taxonomy of German towns, whatever language that is said to be in.
  if (!language || language === (await otherLanguageOf(caller, graph, await labelsOf(caller, graph)))) return plan;
  const warning =
    `The list seems to be in ${languageName(language)}, and the graph is in ${languageName(graph.language)}. ` +
    "The answers are unreliable, and their confidences are not probabilities. Translate the list, or check each answer.";
  // The plan's steps may add to this very list.
  const warnings = plan.warnings ?? [];
  warnings.push(warning);
  return {
    ...plan,
    warnings,
    conclude: async (found, writer) => (await plan.conclude(found, writer)).map(distrusted),
  };
}

async function labelsOf({ db }: Caller, graph: Graph): Promise<string[]> {
  const rows = await db.$queryRaw<{ label: string }[]>`
    SELECT label FROM concepts WHERE graph_id = ${graph.id} ORDER BY md5(key) LIMIT ${LANGUAGE_SAMPLE}`;
  return rows.map(({ label }) => label);
}

function distrusted(suggestion: Suggestion): Suggestion {
  const trust = suggestion.proposal.kind === "DISMISSAL" ? TRUST_IN_DISMISSALS : 1;
  return { ...suggestion, confidence: trust * suggestion.confidence, calibrated: false, odds: null };
}
