// Adding one text to a concept, and removing one. The API takes all of a concept's texts at once.
import { type ConceptText, TEXT_KINDS, type TextKind } from "../common/concept-texts.js";
import { quoted, Refusal } from "../common/refusal.js";
import { textName } from "../graph/facts.js";
import type { Client } from "./client.js";
import { commit } from "./commit.js";
import { noSuchConcept } from "./concept-keys.js";
import { fieldText, type Result } from "./output.js";

/** Such as `synonym` and `exact-match`. `related` is a link, and has commands of its own. */
export const TEXT_KINDS_BY_FLAG = new Map<string, TextKind>(
  TEXT_KINDS.filter((kind) => kind !== "RELATED").map((kind) => [textName(kind).replaceAll(" ", "-"), kind]),
);

interface TypedText {
  /** As it is typed. */
  kind: string;
  value: string;
  language?: string;
}

interface StoredTexts {
  id: string;
  version: number;
  texts: ConceptText[];
}

const TEXTS_QUERY = `query ($graph: String!, $key: String!) {
  graph(key: $graph) { concept(key: $key) { id version texts { kind value language } } }
}`;

async function readTexts(client: Client, graph: string, key: string): Promise<StoredTexts> {
  const { concept } = await client.readGraph<{ concept: StoredTexts | null }>(TEXTS_QUERY, { graph, key });
  if (!concept) throw noSuchConcept(key);
  return concept;
}

/** The version keeps this from saving over what somebody else has written since the texts were read. */
function saveTexts(client: Client, { id, version }: StoredTexts, texts: object[]): Promise<Result> {
  return commit(client, "setConceptTexts", { conceptId: id, version, texts });
}

export async function addText(client: Client, graph: string, key: string, text: TypedText): Promise<Result> {
  const { kind, value, language } = text;
  // To the API, a blank definition means its removal.
  if (!value.trim()) throw new Refusal("INVALID", "The text is empty.");
  const concept = await readTexts(client, graph, key);
  if (kind === "label" || kind === "definition")
    return commit(client, "updateConcept", { conceptId: concept.id, [kind]: value, language });
  return saveTexts(client, concept, [...concept.texts, { kind: TEXT_KINDS_BY_FLAG.get(kind), value, language }]);
}

/** With no language, the text goes in whichever it is. */
export async function removeText(client: Client, graph: string, key: string, text: TypedText): Promise<Result> {
  const { kind, value, language } = text;
  const concept = await readTexts(client, graph, key);
  const isMeant = (own: ConceptText): boolean =>
    own.kind === TEXT_KINDS_BY_FLAG.get(kind) &&
    own.value.normalize() === value.normalize().trim() &&
    (language === undefined || own.language?.toLowerCase() === language.toLowerCase());
  const kept = concept.texts.filter((own) => !isMeant(own));
  if (kept.length === concept.texts.length)
    throw new Refusal("NOT_FOUND", `The concept ${quoted(key)} has no ${fieldText(kind, language)} ${quoted(value)}.`);
  return saveTexts(client, concept, kept);
}
