// Gives concepts the names that were approved for them. Readers see only those that are worth showing.
import { groupBy } from "../common/collections.js";
import { checkedTextCount, type ConceptText, textsIn } from "../common/concept-texts.js";
import { baseLanguage } from "../common/languages.js";
import { isSameName } from "../common/same-name.js";
import { cleanLabel } from "../common/text.js";
import { type Concept, conceptsById, goesBy, replaceTexts } from "../graph/concepts.js";
import { languageOfEdit } from "../graph/editing/concept-edits.js";
import type { Writer } from "../graph/write.js";
import { englishWords } from "../ml/language/english-words.js";
import { type Dictionary, namesWorthShowing } from "../ml/parents/spelling/worth-showing.js";

/** Passes over the names that a concept goes by already. */
export async function addNames(
  writer: Writer,
  additions: readonly { conceptId: number; names: readonly string[] }[],
): Promise<void> {
  if (additions.length === 0) return;
  const { language } = writer.graph;
  const dictionary = baseLanguage(language) === "en" ? await englishWords() : undefined;
  const byConcept = groupBy(additions, ({ conceptId }) => conceptId);
  const concepts = await conceptsById(writer.tx, [...byConcept.keys()]);
  const edited = [...concepts.values()].flatMap((concept) => {
    const offered = (byConcept.get(concept.id) ?? []).flatMap(({ names }) => names);
    const added = textsFor(concept, offered, language, dictionary);
    return added.length > 0 ? { ...concept, texts: checkedTextCount(concept, [...concept.texts, ...added]) } : [];
  });
  await replaceTexts(writer, edited);
}

function textsFor(concept: Concept, offered: string[], graphLanguage: string, dictionary?: Dictionary): ConceptText[] {
  const missing: string[] = [];
  for (const name of offered) {
    if (!goesBy(concept, name) && !missing.some((other) => isSameName(other, name)))
      missing.push(cleanLabel(name, "synonym"));
  }
  const shown = [concept.label, ...textsIn(concept.texts, ["PREFERRED_LABEL", "ALTERNATIVE_LABEL"], graphLanguage)];
  const synonyms = namesWorthShowing(missing, shown, dictionary);
  return missing.map((value) => {
    const kind = synonyms.includes(value) ? "ALTERNATIVE_LABEL" : "HIDDEN_LABEL";
    const language = languageOfEdit(concept.texts, kind, graphLanguage);
    return { kind, value, ...(language && { language }) };
  });
}
