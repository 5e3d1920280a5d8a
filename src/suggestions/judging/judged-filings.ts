// Asking the judge where doubtful items belong.
import { chunks, inTurns, unique } from "../../common/collections.js";
import { type Graph, queryRows, sql } from "../../db/database.js";
import type { Query } from "../../ml/classes/classifier.js";
import { rankAsUnseen, servingClassifier } from "../../models/classifier.js";
import { TERMS_PER_STEP } from "../bulk-plan.js";
import { glossesOf, QUESTIONS_WITH_GLOSS } from "./gloss.js";
import { type Choice, judge, type Subject } from "./judge.js";
import { knownAnswer, poolingFor, type Ranked, withoutNone } from "./judged-rankings.js";
import { type Consulting, DOUBTFUL, TRIAL_SIZE, type TrialCase } from "./trust.js";

export const FILING_OPTIONS = 25;
/** Of the places, the item's own ranking keeps this many. The searches take turns at the rest. */
const OWN_OPTIONS = 12;
/** A trial looks at this many times the entities that it needs, to find the doubtful ones. */
const TRIAL_SURPLUS = 4;
/** A classifier that went without more of its examples than this would be an easier rival than the one that serves. */
const MAX_SHARE_HELD_OUT = 0.2;
/** A leaf's label is easier to file than a real item: "high" was right for .99 of terms, and for .80 of shop offers. */
const CREDIT_FOR_LEAF = 0.8;

export interface RankedItem {
  query: Query;
  ranking: readonly Ranked[];
}

/** Each item's ranking, with the judge's word in those that were doubtful. */
export async function judgedFilings(
  caller: Consulting,
  graph: Graph,
  items: readonly RankedItem[],
  { subtreeId, warnings }: { subtreeId?: number; warnings: string[] },
): Promise<(readonly Ranked[])[]> {
  const doubtful = items
    .filter((item) => item.ranking.length > 0 && surenessOf(item) < DOUBTFUL)
    // If the budget runs out, it has gone to those that needed it most.
    .sort((a, b) => surenessOf(a) - surenessOf(b));
  const withChoice = await poolingFor(caller, graph, "FILE", {
    questions: QUESTIONS_WITH_GLOSS * doubtful.length,
    trial: () => filingTrial(caller, graph),
    warnings,
  });
  if (!withChoice) return items.map(({ ranking }) => ranking);

  const choiceFor = new Map<RankedItem, Choice | undefined>();
  for (let start = 0; start < doubtful.length; start = choiceFor.size) {
    // A batch's glosses must leave enough of the budget for its choices. With none left, stored answers still count.
    const { maxRequests, requests } = caller.llm.usage;
    const affordable = Math.floor(Math.max(0, maxRequests - requests) / QUESTIONS_WITH_GLOSS) || Infinity;
    const batch = doubtful.slice(start, start + Math.min(affordable, TERMS_PER_STEP));
    (await choicesFor(caller, graph, batch, subtreeId)).forEach((choice, place) => choiceFor.set(batch[place], choice));
  }
  return items.map((item) => withChoice(item.ranking, choiceFor.get(item)));
}

function surenessOf({ ranking }: Pick<RankedItem, "ranking">): number {
  return ranking.at(0)?.confidence ?? 0;
}

function subjectOf({ name, description }: Query): Subject {
  return { subject: name, description };
}

function idsIn(ranking: readonly Ranked[]): number[] {
  return withoutNone(ranking).map(({ conceptId }) => conceptId);
}

async function choicesFor(
  caller: Consulting,
  graph: Graph,
  batch: readonly RankedItem[],
  subtreeId?: number,
): Promise<(Choice | undefined)[]> {
  const subjects = batch.map(({ query }) => subjectOf(query));
  const searches = (await glossesOf(caller, graph, subjects)).map(({ gloss, names, broader }, place): Query[] => {
    const { name: ownName, rejectedIds } = batch[place].query;
    const explained = gloss ? [{ name: ownName, description: gloss, rejectedIds }] : [];
    return [...explained, ...[...names, ...broader].map((name) => ({ name, description: null, rejectedIds }))];
  });
  const { rank } = await servingClassifier(caller, graph);
  const found: Ranked[][] = [];
  for (const some of chunks(searches.flat(), TERMS_PER_STEP))
    found.push(...(await rank(some, { limit: FILING_OPTIONS, subtreeId })));
  const cases = batch.map(({ ranking }, place) => {
    const own = idsIn(ranking);
    const searched = found.splice(0, searches[place].length).map(idsIn);
    const conceptIds = unique([...own.slice(0, OWN_OPTIONS), ...inTurns([...searched, own])]);
    return { ...subjects[place], conceptIds: conceptIds.slice(0, FILING_OPTIONS) };
  });
  return judge(caller, graph, "FILE", cases);
}

type Known = Query & { rightIds: number[] };

/** Entities that people filed. Where they are too few, leaves stand in for items, to be filed under their parents. */
export async function filingTrial(caller: Consulting, graph: Graph): Promise<TrialCase[]> {
  const { model, rank } = await servingClassifier(caller, graph);
  const options = { limit: FILING_OPTIONS };
  const entities = await filedSample(caller, graph, model ? MAX_SHARE_HELD_OUT : 1);
  const rankings = await (model ? rankAsUnseen(caller, graph, model, entities, options) : rank(entities, options));
  const isSure = (one: Pick<RankedItem, "ranking">): number => Number(surenessOf(one) >= DOUBTFUL);
  const ofEntities = entities
    .map((entity, place) => ({ entity, ranking: rankings[place] }))
    .sort((a, b) => isSure(a) - isSure(b))
    .slice(0, TRIAL_SIZE)
    .map(({ entity, ranking }) => trialCaseOf(entity, ranking));

  const leaves = await leafSample(caller, graph, TRIAL_SIZE - ofEntities.length);
  const ofLeaves = (await rank(leaves, options)).map((ranking, place) => ({
    ...trialCaseOf(leaves[place], ranking),
    credit: CREDIT_FOR_LEAF,
  }));
  return [...ofEntities, ...ofLeaves];
}

function trialCaseOf(known: Known, ranking: readonly Ranked[]): TrialCase {
  const asked = { ...subjectOf(known), conceptIds: idsIn(ranking), hiddenIds: known.rejectedIds };
  return { ...asked, ...knownAnswer(ranking, known.rightIds) };
}

/** A filing that a model suggested may be the judge's own, approved unseen, so it proves nothing. */
function filedSample({ db }: Consulting, graph: Graph, mostShare: number): Promise<Known[]> {
  return queryRows(
    db,
    sql`
      WITH filed AS (
        SELECT entity_id, array_agg(concept_id) AS right_ids FROM memberships JOIN concepts ON concepts.id = concept_id
        WHERE memberships.graph_id = ${graph.id} AND NOT deprecated
        GROUP BY entity_id HAVING bool_or(memberships.origin <> 'SUGGESTED')
      )
      SELECT name, description, right_ids FROM filed JOIN entities ON entities.id = entity_id ORDER BY md5(name), id
      LIMIT least(${TRIAL_SURPLUS * TRIAL_SIZE}::int, (SELECT floor(count(*) * ${mostShare}::float8)::int FROM filed))`,
  );
}

/** Each is barred from being its own answer. */
function leafSample({ db }: Consulting, graph: Graph, count: number): Promise<Known[]> {
  return queryRows(
    db,
    sql`
      SELECT label AS name, NULL::text AS description, ARRAY[leaf.id] AS rejected_ids, array_agg(parent_id) AS right_ids
      FROM concepts AS leaf JOIN edges ON child_id = leaf.id
      WHERE leaf.graph_id = ${graph.id} AND NOT deprecated
        AND NOT EXISTS (SELECT FROM edges AS below WHERE below.parent_id = leaf.id)
      GROUP BY leaf.id ORDER BY md5(key) LIMIT ${count}`,
  );
}
