// A graph whose language nobody has stated takes that of the file that fills it.
import { groupBy } from "../common/collections.js";
import type { ConceptText } from "../common/concept-texts.js";
import { baseLanguage, languageName, parseLanguage } from "../common/languages.js";
import type { Warnings } from "../formats/records.js";
import { confirmLanguage, setLanguage } from "../graph/editing/language.js";
import type { Writer } from "../graph/write.js";
import { otherLanguageOf } from "../models/language-detection.js";
import type { ModelRuntime } from "../models/runtime.js";

/** Some of a file's texts, with the languages that it gives them. */
export type Sample = Pick<ConceptText, "value" | "language">[];

/** Undetermined, several, and none. */
const NO_LANGUAGE = /^(?:und|mul|zxx)\b/;

/** Call it once the file is written, while `writer.graph` is as it was before. Returns a writer in the settled language. */
export async function settleLanguage(
  caller: { models: ModelRuntime; signal: AbortSignal },
  writer: Writer,
  file: { stated?: string; sample: () => Sample | Promise<Sample>; warnings: Warnings },
): Promise<Writer> {
  const { graph } = writer;
  const { stated, warnings } = file;
  if (!graph.isLanguageAssumed || graph.conceptCount > 0) {
    if (stated && stated !== graph.language)
      warnings.note(
        undefined,
        `The graph keeps its language, ${graph.language}. To make it ${stated}, change the graph's language.`,
      );
    return writer;
  }
  if (stated) await confirmLanguage(writer);
  const language = stated ?? (await languageOf(caller, writer, await file.sample()));
  if (!language || language === graph.language) return writer;
  if (!stated) {
    const finding = `The file seems to be in ${languageName(language)}, so the graph's language becomes ${language}.`;
    warnings.note(undefined, `${finding} If that is wrong, change the graph's language.`);
  }
  await setLanguage(writer, language);
  return { ...writer, graph: { ...graph, language } };
}

/** The tag that most of the texts have, and otherwise what the detector finds. */
async function languageOf(
  caller: { models: ModelRuntime; signal: AbortSignal },
  { graph }: Writer,
  sample: Sample,
): Promise<string | undefined> {
  const byTag = [...groupBy(sample, ({ language }) => language && parseLanguage(language))];
  const [tag] = byTag.find(([, texts]) => texts.length > sample.length / 2) ?? [];
  if (tag && !NO_LANGUAGE.test(tag)) return baseLanguage(tag) === baseLanguage(graph.language) ? undefined : tag;
  const values = sample.map(({ value }) => value);
  return otherLanguageOf(caller, graph, values);
}
