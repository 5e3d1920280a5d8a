// Asking the judge about doubtful terms, and adding its word to what the matcher found.
import pLimit from "p-limit";
import { chunks } from "../../common/collections.js";
import { type Graph, queryRows, sql } from "../../db/database.js";
import {
  type Chosen,
  type Listed,
  type Match,
  probabilityOf,
  surestAnswer,
  withChosen,
} from "../../ml/parents/matcher/answers.js";
import { type Cause, isNew, USUAL_SHARES } from "../../ml/parents/matcher/causes.js";
import type { ByCause } from "../../ml/probability/shares.js";
import { servingRanker } from "../../models/parent-ranker.js";
import type { Findings } from "../term-answers.js";
import { glossesOf, QUESTIONS_WITH_GLOSS } from "./gloss.js";
import { type Choice, judge, type Subject } from "./judge.js";
import { optionsFor } from "./term-options.js";
import { type Consulting, DOUBTFUL, earnedWeights, opinionOf, TRIAL_SIZE, type TrialCase } from "./trust.js";

/** Several batches are under way, so that the language model has work while the matcher searches. */
const BATCHES_AT_ONCE = 3;
const TERMS_PER_REQUEST_SLOT = 2;
/** The shares of a list follow from its answers, and a choice's likelihood from the shares. This settles both. */
const SHARE_ROUNDS = 3;
/** A trial looks at this many times the leaves that it needs, to find the doubtful ones. */
const TRIAL_SURPLUS = 2;
const MAX_HIDDEN_FAMILY = 50;

type SharesOf = (found: readonly Findings[]) => ByCause<Cause>;

/** The findings with the judge's word in them, in the same order. `warnings` says if it was not asked. */
export async function withJudge(
  caller: Consulting,
  graph: Graph,
  found: readonly Findings[],
  { sharesOf, subtreeId }: { sharesOf: SharesOf; subtreeId?: number },
): Promise<{ found: readonly Findings[]; warnings: string[] }> {
  const localShares = sharesOf(found);
  const doubtful = found
    .map((findings) => ({ findings, sureness: surenessOf(findings.match, localShares) }))
    .filter(({ sureness }) => sureness < DOUBTFUL)
    // If the budget runs out, it has gone to those that needed it most.
    .sort((a, b) => a.sureness - b.sureness)
    .map(({ findings }) => findings);
  const warnings: string[] = [];
  const questions = QUESTIONS_WITH_GLOSS * doubtful.length;
  const trial = (): Promise<TrialCase[]> => termTrial(caller, graph);
  const weights = await earnedWeights(caller, graph, "PLACE", { questions, trial, warnings });
  if (!weights) return { found, warnings };

  const batches = chunks(doubtful, TERMS_PER_REQUEST_SLOT * caller.llm.server.concurrency);
  const choices = await pLimit(BATCHES_AT_ONCE).map(batches, (batch) => choicesFor(caller, graph, batch, subtreeId));
  const choiceFor = new Map(choices.flat().map((one, place) => [doubtful[place], one]));

  const judgedUnder = (shares: ByCause<Cause>): Findings[] =>
    found.map((findings) => {
      const { choice, chosen } = choiceFor.get(findings) ?? {};
      if (!choice || !chosen) return findings;
      const opinion = opinionOf(caller.llm, "PLACE", choice, probabilityOf(findings.match, localShares, chosen));
      const match = withChosen(findings.match, shares, chosen, weights[choice.sureness]);
      return { ...findings, match, judged: { chosen, opinion } };
    });
  let judged = judgedUnder(localShares);
  for (let round = 1; round < SHARE_ROUNDS; round++) judged = judgedUnder(sharesOf(judged));
  return { found: judged, warnings };
}

/** The matcher dismisses what it does not know, such as jargon or another language, so a dismissal is always in doubt. */
function surenessOf(match: Match, shares: ByCause<Cause>): number {
  const { cause, confidence } = surestAnswer(match, shares);
  return cause === "foreign" ? confidence / 2 : confidence;
}

async function choicesFor(
  caller: Consulting,
  graph: Graph,
  batch: readonly Findings[],
  subtreeId?: number,
): Promise<{ choice?: Choice; chosen?: Chosen }[]> {
  const subjects = batch.map(({ query }): Subject => ({
    subject: query.label,
    description: query.definition,
    path: query.path,
  }));
  const glosses = await glossesOf(caller, graph, subjects);
  const terms = batch.map(({ query }, place) => ({ ...query, gloss: glosses[place] }));
  const options = await optionsFor(caller, graph, terms, subtreeId);
  const cases = batch.map(({ query: { conceptId, rejected } }, place) => ({
    ...subjects[place],
    conceptIds: options[place].map((one) => one.conceptId).filter((id) => !rejected.parentIds.includes(id)),
    hiddenIds: conceptId ? [conceptId] : [],
  }));
  return (await judge(caller, graph, "PLACE", cases)).map((choice, place) =>
    choice && isOpen(choice, batch[place]) ? { choice, chosen: chosenOf(choice, options[place]) } : {},
  );
}

/** People's rejections stand, and a concept of the graph is only to be placed. */
function isOpen({ relation, conceptId }: Choice, { query }: Findings): boolean {
  if (relation === "under") return true;
  if (query.conceptId) return false;
  return conceptId === null ? !query.rejected.dismissal : !query.rejected.sameIds.includes(conceptId);
}

function chosenOf({ relation, conceptId }: Choice, options: readonly Listed[]): Chosen {
  const option = options.find((one) => one.conceptId === conceptId);
  if (!option) return { cause: "foreign" };
  if (relation === "same") return { cause: "renamed", conceptId: option.conceptId };
  return { cause: option.isLeaf ? "deeper" : "wider", conceptId: option.isOutside ? undefined : option.conceptId };
}

/** Leaves are hidden, and their parents asked for. Every third goes with its siblings, as when a taxonomy grows deeper. */
export async function termTrial(caller: Consulting, graph: Graph): Promise<TrialCase[]> {
  const leaves = await queryRows<{ id: number; label: string; parentIds: number[]; familyIds: number[] | null }>(
    caller.db,
    sql`
      SELECT id, label, parent_ids, (
        SELECT array_agg(child_id) FROM edges AS sibling WHERE parent_id = ANY(parent_ids)
        HAVING count(*) <= ${MAX_HIDDEN_FAMILY} AND NOT bool_or(EXISTS (SELECT FROM edges WHERE parent_id = sibling.child_id))
          AND EXISTS (SELECT FROM edges WHERE child_id = ANY(parent_ids))
      ) AS family_ids
      FROM (
        SELECT id, label, names, ARRAY(SELECT parent_id FROM edges WHERE child_id = leaf.id) AS parent_ids FROM concepts AS leaf
        WHERE graph_id = ${graph.id} AND NOT deprecated AND id NOT IN (SELECT concept_id FROM roots WHERE graph_id = ${graph.id})
          AND NOT EXISTS (SELECT FROM edges WHERE parent_id = leaf.id)
        ORDER BY md5(key) LIMIT ${TRIAL_SURPLUS * TRIAL_SIZE}
      ) AS sample
      -- A name that two concepts share has no one right answer.
      WHERE NOT EXISTS (SELECT FROM concepts WHERE graph_id = ${graph.id} AND id <> sample.id AND names && sample.names)`,
  );
  const hidden = leaves.map(({ id, label, parentIds, familyIds }, place) => {
    const hiddenIds = (place % 3 === 0 && familyIds) || [id];
    const term = { label, conceptId: id, hiding: hiddenIds === familyIds ? ("family" as const) : undefined };
    return { term, parentIds, hiddenIds };
  });
  const { ask } = await servingRanker(caller, graph);
  const matches = await ask("matchTerms", { terms: hidden.map(({ term }) => term), limit: 0 });
  const isSure = (match: Match): number => Number(surenessOf(match, USUAL_SHARES) >= DOUBTFUL);
  const asked = hidden
    .map((one, place) => ({ ...one, match: matches[place] }))
    .sort((a, b) => isSure(a.match) - isSure(b.match))
    .slice(0, TRIAL_SIZE);
  const options = await optionsFor(
    caller,
    graph,
    asked.map(({ term }) => term),
  );
  return asked.map(({ term, parentIds, hiddenIds, match }, place) => {
    const isRight = (chosen: Chosen): boolean => isNew(chosen) && parentIds.some((id) => id === chosen.conceptId);
    return {
      subject: term.label,
      conceptIds: options[place].map(({ conceptId }) => conceptId),
      hiddenIds,
      isRight: (choice) => isRight(chosenOf(choice, options[place])),
      localOf: (choice) => probabilityOf(match, USUAL_SHARES, chosenOf(choice, options[place])),
      isLocalRight: isRight(surestAnswer(match, USUAL_SHARES)),
    };
  });
}
