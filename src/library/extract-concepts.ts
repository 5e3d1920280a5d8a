import { canonicalLanguage } from "../common/languages.js";
import { spanOf } from "../common/names.js";
import { Refusal } from "../common/refusal.js";
import { checkedDescription, cleanLabel } from "../common/text.js";
import type { ExtractionCalls } from "../ml/concepts/extract-concepts.js";
import { TASKS } from "../ml/host/tasks.js";
import { readerFor, supportedLanguage } from "../models/pretrained.js";
import { runTask } from "./in-process.js";

export interface ConceptsQuery {
  /** Of the entity. */
  name: string;
  description: string;
  /** English or Chinese, as a BCP 47 tag. Default: `en`. */
  language?: string;
}

/** `description.slice(start, end) === text`. */
export interface FoundConcept {
  text: string;
  start: number;
  end: number;
  confidence: number;
}

/** The phrases of an entity's description that say what it is, surest first. */
export async function extractConcepts(query: ConceptsQuery): Promise<FoundConcept[]> {
  const name = cleanLabel(query.name, "name");
  const description = checkedDescription(query.description);
  const language = supportedLanguage(canonicalLanguage(query.language ?? "en"), "extraction");
  const calls: ExtractionCalls = { loadModel: () => Promise.resolve(null), lookUp: () => Promise.resolve(new Map()) };
  const { spans, isForeign } = await runTask(calls, async (context, pretrained) => {
    const encoder = readerFor(language, pretrained);
    const request = { name, description, language, encoder, cacheKey: "untrained", selector: true, exclusivePairs: [] };
    const extract = await TASKS.extractConcepts();
    return extract(request, context);
  });
  if (isForeign) throw new Refusal("INVALID", `The description is not in the language "${language}".`, ["language"]);
  return spans.map((span) => ({ ...spanOf(description, span), confidence: span.confidence }));
}
