// Asking for the job in which the language model drafts what concepts lack.
import { unique } from "../../common/collections.js";
import { notATag, parseLanguage } from "../../common/languages.js";
import { Refusal } from "../../common/refusal.js";
import type { Job } from "../../db/database.js";
import { requireGraph } from "../../graph/graphs.js";
import { whyUnavailable } from "../../llm/consultation.js";
import { refuseEmpty, requestBulk } from "../bulk-requests.js";
import type { Caller } from "../services.js";

export type DraftKind = "DEFINITIONS" | "SYNONYMS" | "TRANSLATIONS" | "CHILDREN";

export type DraftTask = {
  method: "DRAFT";
  drafts: DraftKind[];
  /** To translate labels into. */
  languages: string[];
  subtreeId?: number;
  conceptIds?: number[];
};

export async function requestDrafts(
  caller: Caller,
  graphKey: string,
  input: Omit<DraftTask, "method"> & { maxRequests?: number },
): Promise<{ job: Job }> {
  const { drafts, conceptIds, maxRequests } = input;
  const unavailable = whyUnavailable(caller, await requireGraph(caller.db, graphKey));
  if (unavailable) throw unavailable;
  refuseEmpty(drafts, "drafts");
  if (conceptIds) refuseEmpty(conceptIds, "conceptIds");
  if (maxRequests !== undefined && maxRequests < 1)
    throw new Refusal("INVALID", "Drafting needs a budget of at least one request.", ["maxRequests"]);
  const languages = checkedLanguages(input.languages, drafts.includes("TRANSLATIONS"));
  return requestBulk(caller, graphKey, { ...input, method: "DRAFT", languages });
}

function checkedLanguages(tags: readonly string[], translates: boolean): string[] {
  if (translates && tags.length === 0)
    throw new Refusal("INVALID", "Name the languages to translate into.", ["languages"]);
  if (!translates && tags.length > 0)
    throw new Refusal("INVALID", "Languages are for translations, which were not asked for.", ["languages"]);
  const languages = tags.map((tag, index) => {
    const language = parseLanguage(tag);
    if (!language) throw new Refusal("INVALID", notATag(tag)).at("languages", index);
    return language;
  });
  return unique(languages).sort();
}
