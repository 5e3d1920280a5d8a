// Edits to what a concept says.
import { isDeepStrictEqual } from "node:util";
import {
  bestText,
  checkedTextCount,
  type ConceptText,
  distinctTexts,
  type TextKind,
} from "../../common/concept-texts.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { baseLanguage, canonicalLanguage, fitOf } from "../../common/languages.js";
import { cleanDefinition, cleanLabel } from "../../common/text.js";
import { type Concept, conceptsById, replaceTexts, requireConcept } from "../concepts.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";

export interface ConceptEdit {
  conceptId: number;
  /** The version that the editor saw. */
  version?: number | null;
}

export interface TextEdit extends ConceptEdit {
  language?: string | null;
  label?: string | null;
  definition?: string | null;
  addSynonyms?: string[] | null;
  removeSynonyms?: string[] | null;
}

export type EditedConcept = Written<{ concept: Concept | null }>;

/** Runs an edit of one concept, unless it has changed since the editor saw it. Returns the concept as it is then. */
export async function editConcept(
  author: Author,
  { conceptId, version }: ConceptEdit,
  edit: (writer: Writer, concept: Concept) => Promise<void>,
): Promise<EditedConcept> {
  const { graphId } = await requireConcept(author.db, conceptId, ["conceptId"]);
  const { change } = await writeGraph(author, graphId, "EDIT", async (writer) => {
    const concept = await requireConcept(writer.tx, conceptId, ["conceptId"]);
    requireVersion(concept, version, ["version"]);
    await edit(writer, concept);
    return {};
  });
  return { change, concept: (await conceptsById(author.db, [conceptId])).get(conceptId) ?? null };
}

export function requireVersion(concept: Concept, version: ConceptEdit["version"], field: string[]): void {
  if (version == null || version === concept.version) return;
  const message = `The concept has changed since version ${version}: it is now ${quoted(concept.label)}, at version ${concept.version}.`;
  throw new Refusal("CONFLICT", message, field, { concept });
}

export function updateConcept(author: Author, edit: TextEdit): Promise<EditedConcept> {
  return editConcept(author, edit, (writer, concept) =>
    saveTexts(writer, concept, editedTexts(concept.texts, edit, writer.graph.language)),
  );
}

/** Writes nothing if the texts are those that the concept has. */
export async function saveTexts(writer: Writer, concept: Concept, texts: ConceptText[]): Promise<void> {
  if (isDeepStrictEqual(texts, concept.texts)) return;
  await replaceTexts(writer, [{ ...concept, texts: checkedTextCount(concept, texts) }]);
  const { label } = await requireConcept(writer.tx, concept.id, []);
  writer.summarise(
    label === concept.label ? `Edited ${quoted(label)}` : `Renamed ${quoted(concept.label)} to ${quoted(label)}`,
  );
}

/** With no language given, an edit goes where the text that readers see is, unless that is a foreign fallback. */
export function languageOfEdit(
  stored: readonly ConceptText[],
  kind: TextKind,
  graphLanguage: string,
): string | undefined {
  const shown = bestText(stored, kind, [graphLanguage])?.language;
  return shown && fitOf(shown, graphLanguage) > 0 ? shown : undefined;
}

function editedTexts(stored: ConceptText[], edit: TextEdit, graphLanguage: string): ConceptText[] {
  const inUse = [graphLanguage, ...stored.map(({ language }) => language)];
  const givenLanguage = edit.language ? canonicalLanguage(edit.language, inUse) : undefined;
  let texts = stored;
  const textOf = (kind: TextKind, value: string): ConceptText => {
    const language = givenLanguage ?? languageOfEdit(stored, kind, graphLanguage);
    return { kind, value, ...(language && { language }) };
  };
  const replace = (kind: TextKind, value: string | undefined): void => {
    const text = textOf(kind, value ?? "");
    const place = texts.findIndex((other) => other.kind === kind && other.language === text.language);
    const replacement = value ? [text] : [];
    texts = place < 0 ? [...texts, ...replacement] : texts.toSpliced(place, 1, ...replacement);
  };
  if (edit.label !== undefined) replace("PREFERRED_LABEL", edit.label === null ? undefined : cleanLabel(edit.label));
  if (edit.definition !== undefined) replace("DEFINITION", cleanDefinition(edit.definition));
  if (edit.label === null && !texts.some(({ kind }) => kind === "PREFERRED_LABEL")) {
    throw new Refusal("INVALID", "A concept's last label cannot be removed.", ["label"]);
  }

  for (const synonym of edit.removeSynonyms ?? []) {
    const value = cleanLabel(synonym, "synonym");
    const named = texts.filter((text) => text.kind === "ALTERNATIVE_LABEL" && text.value === value);
    const inLanguage = named.filter(({ language }) =>
      givenLanguage
        ? language === givenLanguage
        : baseLanguage(language ?? graphLanguage) === baseLanguage(graphLanguage),
    );
    // With no language given, a word that only other languages have can mean nothing but theirs.
    const removed = givenLanguage || inLanguage.length > 0 ? inLanguage : named;
    texts = texts.filter((text) => !removed.includes(text));
  }
  const added = (edit.addSynonyms ?? []).map((synonym) => textOf("ALTERNATIVE_LABEL", cleanLabel(synonym, "synonym")));
  return distinctTexts([...texts, ...added]);
}
