import { type ConceptText, distinctTexts, type TextKind } from "../../common/concept-texts.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { canonicalLanguage } from "../../common/languages.js";
import { cleanLabel, cleanProse } from "../../common/text.js";
import { type ConceptEdit, editConcept, type EditedConcept, saveTexts } from "./concept-edits.js";
import type { Author } from "../write.js";

export interface GivenText {
  kind: TextKind;
  value: string;
  language?: string | null;
}

/** The kinds of which a concept has one text in each language, and what a message calls them. */
const ONE_TO_A_LANGUAGE: Partial<Record<TextKind, string>> = { PREFERRED_LABEL: "label", DEFINITION: "definition" };
/** The kinds that may be long, and keep their line breaks. */
const PROSE = /^(DEFINITION|EXAMPLE|(\w+_)?NOTE)$/;

/** Replaces all of a concept's texts. Those that it has already are kept as they are, whatever an import let in. */
export function setConceptTexts(author: Author, edit: ConceptEdit & { texts: GivenText[] }): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    const stored = new Map(concept.texts.map((text) => [identityOf(text), text]));
    const inUse = [writer.graph.language, ...concept.texts.map(({ language }) => language)];
    const texts = distinctTexts(
      edit.texts.map((text, index) => stored.get(identityOf(text)) ?? cleaned(text, index, inUse)),
    );
    for (const added of texts.filter((text) => !stored.has(identityOf(text)))) refuseSecond(added, texts);
    const hasLabel = (all: ConceptText[]): boolean => all.some(({ kind }) => kind === "PREFERRED_LABEL");
    if (hasLabel(concept.texts) && !hasLabel(texts))
      throw new Refusal("INVALID", "A concept's last label cannot be removed.", ["texts"]);
    await saveTexts(writer, concept, texts);
  });
}

function identityOf({ kind, language, value }: GivenText): string {
  return `${kind} ${language ?? ""} ${value}`;
}

function cleaned({ kind, value, language }: GivenText, index: number, inUse: (string | undefined)[]): ConceptText {
  try {
    return {
      kind,
      value: PROSE.test(kind)
        ? cleanProse(value, "text")
        : cleanLabel(value, kind.endsWith("_LABEL") ? "label" : "text"),
      ...(language && { language: canonicalLanguage(language, inUse) }),
    };
  } catch (error) {
    throw error instanceof Refusal ? error.at("texts", index) : error;
  }
}

function refuseSecond(text: ConceptText, texts: readonly ConceptText[]): void {
  const noun = ONE_TO_A_LANGUAGE[text.kind];
  const rival =
    noun && texts.find((other) => other !== text && other.kind === text.kind && other.language === text.language);
  if (!rival) return;
  const message = `A concept has one ${noun} in each language, but ${quoted(rival.value)} and ${quoted(text.value)} are in the same one.`;
  throw new Refusal("INVALID", message, ["texts"]);
}
