// How much the judge's word counts in a graph. It is tried on questions whose answers the graph holds, and people's
// decisions on its earlier answers are added to those.
import { type Graph, queryRows, type Sql, sql } from "../../db/database.js";
import type { Consultation } from "../../llm/consultation.js";
import { type Outcome, weightOf } from "../../ml/probability/pooling.js";
import { DECIDED_BY_HAND, WAS_RIGHT } from "../measuring/verdicts.js";
import type { Opinion } from "../proposal.js";
import type { Caller } from "../services.js";
import { type Case, type Choice, judge, type Sureness, SURENESSES, type Work } from "./judge.js";

/** An answer that is less sure than this is worth a question. */
export const DOUBTFUL = 0.9;
export const TRIAL_SIZE = 60;
/** A trial is kept if this share of its questions got an answer, and until the graph has grown or shrunk by `CHANGED`. */
const COMPLETE = 0.9;
const CHANGED = 2;
const MAX_DECISIONS = 1000;

export type Consulting = Caller & { llm: Consultation };

/** A question whose answer is known. */
export interface TrialCase extends Case, Pick<Outcome, "credit"> {
  isRight: (choice: Choice) => boolean;
  /** The local model's probability for that choice. */
  localOf: (choice: Choice) => number;
  /** Whether the local model's own best answer is right. */
  isLocalRight: boolean;
}

export type Tried = Outcome & { sureness: Sureness; isLocalRight?: boolean };

export interface Trust {
  /** For `pooled`. */
  weights: Record<Sureness, number>;
  trial: Tried[];
  decisions: Tried[];
}

export interface Hearing {
  /** How many are to be asked, if the judge is trusted. */
  questions: number;
  trial: () => Promise<TrialCase[]>;
  /** SQL for the rows `item` whose decisions count. Default: the graph's own, of that work. */
  decided?: Sql;
  /** Is told if the judge is not trusted. */
  warnings: string[];
}

/** Announces the questions and tries the judge. Undefined if there is nothing to ask, or it is not worth asking. */
export async function earnedWeights(
  caller: Consulting,
  graph: Graph,
  work: Work,
  hearing: Hearing,
): Promise<Trust["weights"] | undefined> {
  if (hearing.questions === 0) return undefined;
  await caller.llm.expect(hearing.questions);
  const { weights, trial } = await trustFor(caller, graph, work, hearing.trial, hearing.decided);
  if (SURENESSES.some((sureness) => weights[sureness] > 0)) return weights;
  await caller.llm.expect(-hearing.questions);
  const right = trial.filter(({ isRight }) => isRight).length;
  const record = `Of its trial's questions, it answered ${trial.length} and got ${right} right.`;
  hearing.warnings.push(`The language model was not used: it has not shown that it adds to the local one. ${record}`);
  return undefined;
}

export async function trustFor(
  caller: Consulting,
  graph: Graph,
  work: Work,
  trialCases: () => Promise<TrialCase[]>,
  decided = sql`graph_id = ${graph.id} AND opinion ->> 'work' = ${work}`,
): Promise<Trust> {
  const trial = await trialOf(caller, graph, work, trialCases);
  const decisions = await queryRows<Tried>(
    caller.db,
    sql`
      SELECT opinion ->> 'sureness' AS sureness, (opinion -> 'local')::float8 AS local, ${WAS_RIGHT} AS is_right
      FROM suggestions AS item
      WHERE ${decided} AND opinion ->> 'judge' = ${caller.llm.server.id} AND ${DECIDED_BY_HAND}
      ORDER BY decided_at DESC, id LIMIT ${MAX_DECISIONS}`,
  );
  const weightAt = (level: Sureness): number =>
    weightOf([...trial, ...decisions].filter(({ sureness }) => sureness === level));
  return { weights: { low: weightAt("low"), medium: weightAt("medium"), high: weightAt("high") }, trial, decisions };
}

async function trialOf(
  caller: Consulting,
  graph: Graph,
  work: Work,
  trialCases: () => Promise<TrialCase[]>,
): Promise<Tried[]> {
  const { db, llm } = caller;
  const key = { graphId: graph.id, judge: llm.server.id, work };
  const { conceptCount } = graph;
  const stored = await db.llmTrial.findFirst({
    where: { ...key, conceptCount: { gte: Math.ceil(conceptCount / CHANGED), lte: conceptCount * CHANGED } },
  });
  if (stored) return stored.outcomes as unknown as Tried[];

  const cases = await trialCases();
  await llm.expect(cases.length);
  const choices = await judge(caller, graph, work, cases);
  const outcomes = cases.flatMap(({ isRight, localOf, isLocalRight, credit }, place) => {
    const choice = choices[place];
    return choice
      ? { sureness: choice.sureness, local: localOf(choice), isRight: isRight(choice), isLocalRight, credit }
      : [];
  });
  if (outcomes.length >= COMPLETE * TRIAL_SIZE) {
    const trial = { conceptCount, outcomes };
    await db.llmTrial.upsert({ where: { graphId_judge_work: key }, create: { ...key, ...trial }, update: trial });
  }
  return outcomes;
}

/** To keep with the suggestion that the judge chose. */
export function opinionOf({ server }: Consultation, work: Work, { sureness, reason }: Choice, local: number): Opinion {
  return { model: server.model, reason, judge: server.id, work, sureness, local };
}
