// Checking the language model: whether it answers, and, as a job, how it does in new trials on a graph.
import { creditOf } from "../../common/credit.js";
import { orRefusal, Refusal } from "../../common/refusal.js";
import type { Graph, Job } from "../../db/database.js";
import { requireGraph } from "../../graph/graphs.js";
import type { JobRun } from "../../jobs/worker.js";
import { requireServer, type Usage } from "../../llm/consultation.js";
import { whyNoReply } from "../../llm/probe.js";
import { consultationOf } from "../bulk-jobs.js";
import type { Caller, Services } from "../services.js";
import { type Sureness, SURENESSES, type Work } from "./judge.js";
import { TRIALS } from "./trials.js";
import { type Consulting, type Tried, trustFor } from "./trust.js";

export interface Check {
  model: string;
  answers: boolean;
  cause?: string;
  job?: Job;
}

export type TrialReport = {
  work: Work;
  questions: number;
  answered: number;
  right: number;
  localRight: number;
  decisions: number;
  bySureness: { sureness: Uppercase<Sureness>; count: number; right: number; weight: number }[];
  inputTokens: number;
  outputTokens: number;
};

export type CheckOutput = { trials?: TrialReport[]; warnings?: string[]; languageModel?: Usage };

/** If it answers and a graph is named, this also queues the trials. */
export async function checkLanguageModel(caller: Caller, graph: Graph | undefined): Promise<Check> {
  const { db, jobs } = caller;
  const server = requireServer(caller, graph);
  const { model } = server;
  const cause = await whyNoReply(server, caller.signal);
  if (cause !== undefined) return { model, answers: false, cause };
  if (!graph) return { model, answers: true };
  const job = await db.$transaction(async (tx) => {
    // The reply may have taken minutes, and the graph may have gone.
    const { id: graphId } = await requireGraph(tx, graph.key);
    return jobs.enqueue(tx, { graphId, kind: "CHECK", input: {}, ...creditOf(caller) });
  });
  return { model, answers: true, job };
}

export async function runCheck(services: Services, run: JobRun): Promise<void> {
  const graph = await services.db.graph.findUniqueOrThrow({ where: { id: run.job.graphId } });
  const llm = await consultationOf(services, graph, run);
  const caller = { ...services, ...creditOf(run.job), models: services.models.neverBusy(), signal: run.signal, llm };
  const trials: TrialReport[] = [];
  const refusals: string[] = [];
  await run.report({ stage: "choosing the questions", progress: 0 });
  for (const work of Object.keys(TRIALS) as Work[]) {
    const report = await orRefusal(() => tryAgain(caller, graph, work));
    if (report instanceof Refusal) refusals.push(report.message);
    else trials.push(report);
  }
  const warnings = [...llm.warnings, ...refusals];
  await run.succeed(services.db, { trials, warnings, languageModel: llm.usage } satisfies CheckOutput);
}

async function tryAgain(caller: Consulting, graph: Graph, work: Work): Promise<TrialReport> {
  const { db, llm } = caller;
  const before = { ...llm.usage };
  const cases = await TRIALS[work](caller, graph);
  await db.llmTrial.deleteMany({ where: { graphId: graph.id, judge: llm.server.id, work } });
  const { trial, decisions, weights } = await trustFor(caller, graph, work, () => Promise.resolve(cases));
  const rightIn = (outcomes: Tried[]): number => outcomes.filter(({ isRight }) => isRight).length;
  return {
    work,
    questions: cases.length,
    answered: trial.length,
    right: rightIn(trial),
    localRight: trial.filter(({ isLocalRight }) => isLocalRight).length,
    decisions: decisions.length,
    bySureness: SURENESSES.toReversed().map((level) => {
      const outcomes = [...trial, ...decisions].filter(({ sureness }) => sureness === level);
      const sureness = level.toUpperCase() as Uppercase<Sureness>;
      return { sureness, count: outcomes.length, right: rightIn(outcomes), weight: weights[level] };
    }),
    inputTokens: llm.usage.inputTokens - before.inputTokens,
    outputTokens: llm.usage.outputTokens - before.outputTokens,
  };
}
