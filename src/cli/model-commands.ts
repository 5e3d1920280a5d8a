import { Option } from "commander";
import { type Client, present } from "./client.js";
import { judgeOption, wholeNumber } from "./flags.js";
import {
  EvaluatePlacementDocument,
  EvaluationResultDocument,
  ExpandSetDocument,
  type ExpandSetInput,
  ExtractConceptsDocument,
  type ExtractConceptsInput,
  type ModelKind,
  SuggestParentsDocument,
  type SuggestParentsInput,
  TrainModelDocument,
  TrainingResultDocument,
} from "./generated/graphql.js";
import { withOpinion } from "./language-model-words.js";
import { figuresTable, printable, type Result, table } from "./output.js";
import { program, run } from "./program.js";
import { wordsOf } from "./suggestion-kinds.js";

export const MODEL_KINDS = {
  parents: "PARENT_RANKER",
  concepts: "CONCEPT_EXTRACTOR",
  sets: "SET_EXPANDER",
  classes: "CLASSIFIER",
  tags: "TAGGER",
} satisfies Record<string, ModelKind>;

interface TrainFlags {
  kind: keyof typeof MODEL_KINDS;
}

interface EvaluateFlags {
  seed?: number;
  reranker: boolean;
}

const HIDDEN_LEAVES =
  "These figures are for the graph's own concepts, hidden and placed again. A list usually does worse: spot-check it.";
const UNKNOWN_PRECISION =
  "Precision and F1 are unknown: no held-out span was rejected, so none could count as wrong. Reject the wrong suggestions, and train again.";

export function declareModelCommands(): void {
  program
    .command("train <graph>")
    .description("train a model, and print its validation figures")
    .addOption(
      new Option("--kind <kind>", "for suggest, extract, expand, classify or tag")
        .choices(Object.keys(MODEL_KINDS))
        .default("parents"),
    )
    .action((graph: string, flags: TrainFlags) => run((client) => train(client, graph, flags)));

  program
    .command("evaluate <graph>")
    .description("train without a fifth of the leaves, and measure how they are placed")
    .option("--seed <number>", "chooses the leaves", wholeNumber)
    .option("--no-reranker", "measure TaxoExpan alone")
    .action((graph: string, flags: EvaluateFlags) => run((client) => evaluate(client, graph, flags)));

  program
    .command("suggest <graph> <label>")
    .description("say whether a term is new and where it goes, or is already there, or is not ours")
    .option("--definition <text>")
    .option("--path <text>", 'where the term stands in its own source, such as "Home > Kitchen"')
    .option("--limit <count>", "of parents, at most 100", wholeNumber, 5)
    .addOption(judgeOption())
    .action((graph: string, label: string, flags: object) =>
      run((client) => suggest(client, { graph, label, ...flags })),
    );

  program
    .command("extract <graph> <name> [description]")
    .description("find an entity's concepts in its description, or else in its name")
    .action((graph: string, name: string, description: string | undefined) =>
      run((client) => extract(client, { graph, name, description: description ?? name })),
    );

  program
    .command("expand <graph> <seeds...>")
    .description("grow a few entities, or words of the documents, into their class")
    .option("--exclude <names...>", "names that do not belong")
    .option("--class-name <name>", "in the plural")
    .option("--limit <count>", "at most 200", wholeNumber, 20)
    .action((graph: string, seeds: string[], flags: object) =>
      run((client) => expand(client, { graph, seeds, ...flags })),
    );
}

export async function followTraining(client: Client, jobId: string): Promise<Result> {
  const job = await client.follow("Training", "TrainingJob", TrainingResultDocument, { id: jobId });
  const model = present(job.model);
  const lines = [`Trained version ${model.version}.`, figuresTable(model.index ?? model.validation)];
  if (!model.active) lines.push("It is not in use, since another version was chosen. Training by hand replaces that.");
  if (model.validation.recall !== null && model.validation.precision === null) lines.push(UNKNOWN_PRECISION);
  if (model.kind === MODEL_KINDS.parents) lines.push(HIDDEN_LEAVES);
  return { json: model, text: lines.join("\n") };
}

async function train(client: Client, graph: string, { kind }: TrainFlags): Promise<Result> {
  const { job } = await client.mutate(TrainModelDocument, { graph, kind: MODEL_KINDS[kind] });
  return followTraining(client, present(job).id);
}

async function evaluate(client: Client, graph: string, parentRanker: EvaluateFlags): Promise<Result> {
  const { job } = await client.mutate(EvaluatePlacementDocument, { graph, parentRanker });
  const ended = await client.follow("Evaluating", "TrainingJob", EvaluationResultDocument, { id: present(job).id });
  const evaluation = present(ended.evaluation);
  const rows = evaluation.thresholds.map(({ threshold, precision, coverage }) =>
    [threshold, precision, coverage].map((share) => share.toFixed(2)),
  );
  return {
    json: evaluation,
    text: `${figuresTable(evaluation.figures)}\n${table(["confidence from", "precision", "coverage"], rows)}\n${HIDDEN_LEAVES}`,
  };
}

async function suggest(client: Client, input: SuggestParentsInput): Promise<Result> {
  const ranking = present(await client.query(SuggestParentsDocument, { input }));
  const { novelty, suggestions, synonyms, dismissal } = ranking;
  // A parent's confidence assumes that the term is new, and the other answers' do not.
  const parents = suggestions.map((parent) => ({ ...parent, confidence: novelty * parent.confidence }));
  const rows = [...parents, ...synonyms, ...(dismissal ? [dismissal] : [])]
    .sort((a, b) => b.confidence - a.confidence)
    .map((answer) => [
      answer.confidence,
      withOpinion(wordsOf(answer).answer, answer.opinion),
      "similarSiblings" in answer ? answer.similarSiblings.map(({ label }) => label).join(", ") : "",
    ]);
  return { json: ranking, text: [table(["confidence", "answer", "beside"], rows), ...ranking.warnings].join("\n") };
}

async function extract(client: Client, input: ExtractConceptsInput): Promise<Result> {
  const answer = present(await client.query(ExtractConceptsDocument, { input }));
  const rows = answer.suggestions.map(({ confidence, span, concept }) => [
    confidence,
    span.text,
    concept?.key ?? "new",
  ]);
  const warnings = answer.warnings.map((warning) => `Warning: ${printable(warning)}`);
  return { json: answer, text: [table(["confidence", "concept", "key"], rows), ...warnings].join("\n") };
}

async function expand(client: Client, input: ExpandSetInput): Promise<Result> {
  const answer = present(await client.query(ExpandSetDocument, { input }));
  const negatives = answer.negativeClassNames.length > 0 ? ` (not ${answer.negativeClassNames.join(", ")})` : "";
  const rows = answer.suggestions.map(({ confidence, name }) => [confidence, name]);
  const heading = `Class: ${answer.className ?? "unnamed"}${negatives}`;
  return { json: answer, text: [heading, table(["confidence", "member"], rows), ...answer.warnings].join("\n") };
}
