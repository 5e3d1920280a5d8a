// Asking the judge about doubtful mappings. It is the question that it is asked of a term: the same, under, or neither?
import { chunks, unique } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import { type Counterpart, isEquivalence } from "../../ml/mappings/relations.js";
import type { Pair } from "../../models/mapper.js";
import { TERMS_PER_STEP } from "../bulk-plan.js";
import { type Answered, isAbout, isSameAnswer, withChoice } from "../mapping/answers.js";
import { type Card, conceptCards } from "./concept-cards.js";
import { type Choice, judge, type Subject } from "./judge.js";
import { termTrial } from "./judged-terms.js";
import { type Consulting, DOUBTFUL, earnedWeights, opinionOf } from "./trust.js";

export const MAPPING_OPTIONS = 15;
/** Keeps the decisions on mappings apart from those on the source's own terms. */
const WORK = "MAP";

/** The answers, with the judge's word in those that were doubtful. It is tried on the target, whose concepts it chooses from. */
export async function judgedMappings(
  caller: Consulting,
  pair: Pair,
  answered: readonly Answered[],
  warnings: string[],
): Promise<readonly Answered[]> {
  const { source, target } = pair;
  const surenessOf = ({ answers }: Answered): number => answers.at(0)?.confidence ?? 1;
  // If the budget runs out, it has gone to those that needed it most.
  const doubtful = answered.filter((one) => surenessOf(one) < DOUBTFUL).sort((a, b) => surenessOf(a) - surenessOf(b));
  if (doubtful.length > 0 && !target.usesLanguageModel) {
    warnings.push(`The language model was not used: an admin has turned it off for ${quoted(target.key)}.`);
    return answered;
  }
  caller.llm.alsoConcern(target);
  const draft = await caller.db.graph.findUniqueOrThrow({ where: { id: target.id } });
  const weights = await earnedWeights(caller, draft, "PLACE", {
    questions: doubtful.length,
    trial: () => termTrial(caller, draft),
    decided: isAbout(pair),
    warnings,
  });
  if (!weights) return answered;

  const choiceFor = new Map<Answered, Choice | undefined>();
  for (const batch of chunks(doubtful, TERMS_PER_STEP)) {
    const cardOf = await conceptCards(
      caller.db,
      source,
      batch.map(({ question }) => question.conceptId),
    );
    const cases = batch.map(({ question, answers }) => ({
      ...subjectOf(cardOf(question.conceptId) ?? question),
      conceptIds: unique(answers.flatMap(({ targetId }) => targetId ?? [])),
    }));
    (await judge(caller, draft, "PLACE", cases)).forEach((choice, place) => choiceFor.set(batch[place], choice));
  }
  return answered.map((one) => {
    const choice = choiceFor.get(one);
    const chosen = choice && chosenOf(choice, one);
    if (!chosen || weights[choice.sureness] === 0 || one.rejected.some((other) => isSameAnswer(other, chosen)))
      return one;
    const answers = withChoice(one.answers, chosen, weights[choice.sureness], (local) => ({
      ...opinionOf(caller.llm, "PLACE", choice, local),
      work: WORK,
    }));
    return { ...one, answers };
  });
}

function subjectOf({ label, path, synonyms, definition, children }: Card): Subject {
  const facts = [
    definition,
    synonyms && `Also called: ${synonyms.join("; ")}.`,
    children && `It holds: ${children.join("; ")}.`,
  ];
  return { subject: label, path, description: facts.filter(Boolean).join(" ") };
}

/** The judge does not tell an exact match from a close one, so that is left to the mapper. */
function chosenOf({ relation, conceptId }: Choice, { answers }: Answered): Counterpart {
  if (conceptId === null) return { relation: "NONE" };
  if (relation === "under") return { relation: "BROAD", targetId: conceptId };
  const own = answers.find((answer) => answer.targetId === conceptId && isEquivalence(answer.relation));
  return { relation: own?.relation === "CLOSE" ? "CLOSE" : "EXACT", targetId: conceptId };
}
