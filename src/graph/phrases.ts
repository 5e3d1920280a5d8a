// The concept that a phrase from running text means: "city" means Cities, and "e-mail" means Email.
import { append, range, unique } from "../common/collections.js";
import { baseLanguage } from "../common/languages.js";
import { foldName } from "../common/names.js";
import { numbersOf } from "../common/plurals.js";
import { meantBy } from "../common/same-name.js";
import type { Queryable } from "../db/database.js";
import { mapInTurns } from "../processes/turns.js";
import { type Concept, conceptsNamed, conceptsSpelt, obtainConcepts } from "./concepts.js";
import type { Writer } from "./write.js";

/** A space, a hyphen and nothing, as they stand between the words of a folded name. */
const JOINTS = [" ", " - ", ""];
const JOINT = /(?<=\p{L}) (?:- )?(?=\p{L})/gu;
/** The word that takes the plural: the last, or the one before a preposition, as in "bodies of water". */
const HEADS = [/[a-z]{2,}$/, /[a-z]{2,}(?= (?:- )?(?:of|in|for) )/];
/** Longer phrases are looked up in their singular and plural only. */
const LONGEST_RESPACED = 40;
/** A shorter start of a word is set off only by a hyphen: "e-mail", but not "a part". */
const SHORTEST_SPLIT_WORD = 3;

/** The folded names that a phrase may stand for, the closest first. */
export function formsOfPhrase(phrase: string, language: string): string[] {
  const folded = foldName(phrase);
  const numbers = baseLanguage(language) === "en" ? inEitherNumber(folded) : [folded];
  return unique([...numbers, ...(folded.length > LONGEST_RESPACED ? [] : numbers.flatMap(respaced))]);
}

function inEitherNumber(folded: string): string[] {
  const others = HEADS.flatMap((head) => {
    const word = head.exec(folded)?.[0];
    return word ? numbersOf(word).map((form) => folded.replace(head, form)) : [];
  });
  return unique([folded, ...others]);
}

/** With all of its joints alike, with one of them changed, or, for a single word, with one put in. */
function respaced(folded: string): string[] {
  const joints = [...folded.matchAll(JOINT)];
  const withJoint = (start: number, end: number, joint: string): string =>
    folded.slice(0, start) + joint + folded.slice(end);
  if (joints.length > 0)
    return JOINTS.flatMap((joint) => [
      folded.replaceAll(JOINT, joint),
      ...joints.map(({ 0: old, index }) => withJoint(index, index + old.length, joint)),
    ]);
  if (!/^[a-z]+$/.test(folded)) return [];
  return range(folded.length - SHORTEST_SPLIT_WORD).flatMap((index) => {
    const place = index + 1;
    return (place < SHORTEST_SPLIT_WORD ? [" - "] : [" ", " - "]).map((joint) => withJoint(place, place, joint));
  });
}

/** A function from each of the phrases to the concepts that have it, in some form, as a name. The closest come first. */
export async function conceptsMeant(
  db: Queryable,
  graphId: number,
  phrases: readonly string[],
): Promise<(phrase: string) => Concept[]> {
  const { language } = await db.graph.findUniqueOrThrow({ where: { id: graphId } });
  const forms = new Map(
    await mapInTurns(unique(phrases), (phrase) => [phrase, formsOfPhrase(phrase, language)] as const),
  );
  const named = await conceptsNamed(db, graphId, [...forms.values()].flat());
  return (phrase) => {
    const concepts = (forms.get(phrase) ?? []).flatMap((form) => conceptsSpelt(phrase, named, form));
    return [...new Map(concepts.map((concept) => [concept.id, concept])).values()];
  };
}

/** The concept that each phrase means, which is created if there is none. Phrases that mean the same share one. */
export async function obtainMeantConcepts(
  writer: Writer,
  phrases: readonly string[],
): Promise<(phrase: string) => number> {
  const meaningsOf = await conceptsMeant(writer.tx, writer.graph.id, phrases);
  const labelsOfName = new Map<string, string[]>();
  const labelOfPhrase = new Map<string, string>();
  for (const phrase of unique(phrases).filter((one) => meaningsOf(one).length === 0)) {
    const earlier = formsOfPhrase(phrase, writer.graph.language).flatMap((form) =>
      meantBy(phrase, labelsOfName.get(form) ?? [], (label) => label),
    );
    if (earlier.length === 0) append(labelsOfName, foldName(phrase), phrase);
    labelOfPhrase.set(phrase, earlier.at(0) ?? phrase);
  }
  const newIdOf = await obtainConcepts(writer, [...labelsOfName.values()].flat());
  return (phrase) => meaningsOf(phrase).at(0)?.id ?? newIdOf(labelOfPhrase.get(phrase) as string);
}
