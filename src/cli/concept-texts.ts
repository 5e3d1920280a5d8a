// Adding one text to a concept, and removing one. The API takes all of a concept's texts at once.
import { TEXT_KINDS, type TextKind } from "../common/concept-texts.js";
import { quoted, Refusal } from "../common/refusal.js";
import { textName } from "../graph/facts.js";
import { type Client, present } from "./client.js";
import { commit } from "./commit.js";
import { noSuchConcept } from "./concept-keys.js";
import {
  type ConceptTextInput,
  ConceptTextsDocument,
  SetConceptTextsDocument,
  type StoredTextsFragment,
  UpdateConceptDocument,
} from "./generated/graphql.js";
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

async function readTexts(client: Client, graph: string, key: string): Promise<StoredTextsFragment> {
  const { concept } = await client.readGraph(ConceptTextsDocument, { graph, key });
  if (!concept) throw noSuchConcept(key);
  return concept;
}

/** The version keeps this from saving over what somebody else has written since the texts were read. */
function saveTexts(client: Client, { id, version }: StoredTextsFragment, texts: ConceptTextInput[]): Promise<Result> {
  return commit(client, SetConceptTextsDocument, { conceptId: id, version, texts });
}

export async function addText(client: Client, graph: string, key: string, text: TypedText): Promise<Result> {
  const { kind, value, language } = text;
  // To the API, a blank definition means its removal.
  if (!value.trim()) throw new Refusal("INVALID", "The text is empty.");
  const concept = await readTexts(client, graph, key);
  if (kind === "label" || kind === "definition")
    return commit(client, UpdateConceptDocument, { conceptId: concept.id, [kind]: value, language });
  return saveTexts(client, concept, [
    ...concept.texts,
    { kind: present(TEXT_KINDS_BY_FLAG.get(kind)), value, language },
  ]);
}

/** With no language, the text goes in whichever it is. */
export async function removeText(client: Client, graph: string, key: string, text: TypedText): Promise<Result> {
  const { kind, value, language } = text;
  const concept = await readTexts(client, graph, key);
  const isMeant = (own: ConceptTextInput): boolean =>
    own.kind === TEXT_KINDS_BY_FLAG.get(kind) &&
    own.value.normalize() === value.normalize().trim() &&
    (language === undefined || own.language?.toLowerCase() === language.toLowerCase());
  const kept = concept.texts.filter((own) => !isMeant(own));
  if (kept.length === concept.texts.length)
    throw new Refusal("NOT_FOUND", `The concept ${quoted(key)} has no ${fieldText(kind, language)} ${quoted(value)}.`);
  return saveTexts(client, concept, kept);
}
