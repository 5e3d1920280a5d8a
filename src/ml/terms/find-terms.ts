// Finds the terms that a corpus uses and a taxonomy lacks, those that belong most first.
import { openEncoder } from "../encoder/encoder.js";
import { loadLanguage, type SupportedLanguage } from "../language/supported.js";
import type { ConceptData } from "../parents/taxonomy/taxonomy.js";
import { type Corpus, pagesOf } from "../sets/corpus-survey.js";
import type { TaskContext } from "../task.js";
import { candidatesOf, knownKeys } from "./candidates.js";
import { keyOf, labellerLike } from "./forms.js";
import { ranked } from "./ranking.js";
import { type Example, TermSurvey } from "./survey.js";
import usualWeights from "./usual-weights.json" with { type: "json" };

/** A document's language is judged by this much of it. */
const SAMPLED_CHARACTERS = 2000;
/** Of the progress. Encoding has the rest. */
const READING_SHARE = 0.4;

export interface TermSearch {
  language: SupportedLanguage;
  encoder: string;
  lexicon: boolean;
  concepts: ConceptData[];
  /** Names that are not to be found, in any form, though they say nothing of what belongs. */
  unwanted: string[];
  documentCount: number;
  limit: number;
}

export interface TermSearchCalls extends Corpus {
  report(done: number): Promise<void>;
}

export interface FoundTerms {
  terms: {
    label: string;
    /** The probability that it is a term, and of the taxonomy's subject. */
    belonging: number;
    count: number;
    documentCount: number;
    /** That of the example. */
    documentId: number;
    example: Example;
  }[];
  /** How many documents were in another language. */
  unread: number;
}

export async function findTerms(search: TermSearch, context: TaskContext<TermSearchCalls>): Promise<FoundTerms> {
  const { caller } = context;
  const { concepts, lexicon } = search;
  const language = await loadLanguage(search.language);
  const survey = new TermSurvey(language, knownKeys(concepts));
  let [done, unread] = [0, 0];
  for await (const page of pagesOf(caller)) {
    await caller.report(READING_SHARE * Math.min(1, done / (search.documentCount || 1)));
    for (const document of page) {
      if (language.wording.couldBeThisLanguage(document.text.slice(0, SAMPLED_CHARACTERS))) survey.read(document);
      else unread++;
    }
    done += page.length;
  }
  for (const name of search.unwanted) survey.phrases.delete(keyOf(name));

  const encoder = await openEncoder(search.encoder, context);
  const candidates = await candidatesOf(survey, { concepts, language, encoder, lexicon }, (fraction) =>
    caller.report(READING_SHARE + (1 - READING_SHARE) * fraction),
  );
  const labelOf = labellerLike(
    concepts.map(({ label }) => label),
    language,
  );
  const terms = ranked(candidates, usualWeights[lexicon ? "withLexicon" : "withoutLexicon"])
    .slice(0, search.limit)
    .map(({ spellings, belonging, phrase: { count, documentCount, best } }) => ({
      label: labelOf(spellings),
      belonging,
      count,
      documentCount,
      documentId: best.documentId,
      example: best.example,
    }));
  return { terms, unread };
}
