// Adding the judge's word to a plain ranking, as filing, audits and nesting have.
import type { Graph } from "../../db/database.js";
import { pooled } from "../../ml/probability/pooling.js";
import type { Opinion } from "../proposal.js";
import type { Case, Choice, Work } from "./judge.js";
import { type Consulting, earnedWeights, type Hearing, opinionOf, type TrialCase } from "./trust.js";

export interface Ranked {
  /** Null is the answer "none". */
  conceptId: number | null;
  confidence: number;
  opinion?: Opinion;
}

/** The ranking with the choice pooled into it, surest first. An answer that it lacked is added. */
export type WithChoice = (ranking: readonly Ranked[], choice: Choice | undefined) => readonly Ranked[];

/** Undefined if the judge is not to be asked. */
export async function poolingFor(
  caller: Consulting,
  graph: Graph,
  work: Work,
  hearing: Hearing,
): Promise<WithChoice | undefined> {
  const weights = await earnedWeights(caller, graph, work, hearing);
  if (!weights) return undefined;
  return (ranking, choice) => {
    const weight = choice ? weights[choice.sureness] : 0;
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
