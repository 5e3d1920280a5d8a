// Adding the judge's word to a plain ranking, as filing, audits and nesting have.
import type { Graph } from "../../db/database.js";
import { pooled } from "../../ml/probability/pooling.js";
import type { Opinion } from "../proposal.js";
import type { Case, Choice, Work } from "./judge.js";
import { type Consulting, distrustOf, isTrusted, opinionOf, type TrialCase, trustFor } from "./trust.js";

export interface Ranked {
  /** Null is the answer "none". */
  conceptId: number | null;
  confidence: number;
  opinion?: Opinion;
}

/** The ranking with the choice pooled into it, surest first. An answer that it lacked is added. */
export type WithChoice = (ranking: readonly Ranked[], choice: Choice | undefined) => readonly Ranked[];

interface Hearing {
  /** How many are to be asked, if the judge is trusted. */
  questions: number;
  trial: () => Promise<TrialCase[]>;
  /** Is told if the judge is not trusted. */
  warnings: string[];
}

/** Announces the questions and tries the judge. Undefined if there is nothing to ask, or it is not worth asking. */
export async function poolingFor(
  caller: Consulting,
  graph: Graph,
  work: Work,
  { questions, trial, warnings }: Hearing,
): Promise<WithChoice | undefined> {
  if (questions === 0) return undefined;
  await caller.llm.expect(questions);
  const trust = await trustFor(caller, graph, work, trial);
  if (!isTrusted(trust)) {
    await caller.llm.expect(-questions);
    warnings.push(distrustOf(trust));
    return undefined;
  }
  return (ranking, choice) => {
    const weight = choice ? trust.weights[choice.sureness] : 0;
    if (!choice || weight === 0) return ranking;
    const { conceptId } = choice;
    const local = confidenceIn(ranking, conceptId);
    const chosen = {
      conceptId,
      confidence: pooled(local, weight),
      opinion: opinionOf(caller.llm, work, choice, local),
    };
    const others = ranking
      .filter((one) => one.conceptId !== conceptId)
      .map((one) => ({ ...one, confidence: (1 - weight) * one.confidence }));
    return [chosen, ...others].sort((a, b) => b.confidence - a.confidence);
  };
}

function confidenceIn(ranking: readonly Ranked[], conceptId: number | null): number {
  return ranking.find((one) => one.conceptId === conceptId)?.confidence ?? 0;
}

/** What a trial needs to know of a case, from the local model's ranking and the right answers. */
export function knownAnswer(
  ranking: readonly Ranked[],
  rightIds: readonly (number | null)[],
): Omit<TrialCase, keyof Case> {
  return {
    isRight: ({ conceptId }) => rightIds.includes(conceptId),
    localOf: ({ conceptId }) => confidenceIn(ranking, conceptId),
    isLocalRight: ranking.length > 0 && rightIds.includes(ranking[0].conceptId),
  };
}

/** The answers that are concepts. */
export function withoutNone(ranking: readonly Ranked[]): (Ranked & { conceptId: number })[] {
  return ranking.flatMap(({ conceptId, ...rest }) => (conceptId === null ? [] : { conceptId, ...rest }));
}
