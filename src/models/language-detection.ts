import type { Graph } from "../db/database.js";
import type { ModelRuntime } from "./runtime.js";

/** More texts would not change the answer. */
export const LANGUAGE_SAMPLE = 300;

/** Spread over the whole list, since its start may be unlike the rest. */
export function languageSample<T>(items: readonly T[]): T[] {
  const stride = Math.ceil(items.length / LANGUAGE_SAMPLE);
  return items.filter((_, index) => index % stride === 0);
}

/** The language that some texts are plainly in, if that is not the graph's. */
export async function otherLanguageOf(
  { models, signal }: { models: ModelRuntime; signal?: AbortSignal },
  graph: Graph,
  texts: readonly string[],
): Promise<string | undefined> {
  if (texts.length === 0) return undefined;
  const input = { texts: languageSample(texts), expected: graph.language };
  return models.neverBusy().serving("PARENT_RANKER", graph.id).run("detectOtherLanguage", input, {}, signal);
}
