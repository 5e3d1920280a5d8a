// Asking the judge about the edges that an audit suspects. It is not told where a concept stands now.
import { chunks, groupBy, sum, unique } from "../../common/collections.js";
import { type Graph, queryRows, sql } from "../../db/database.js";
import { conceptsById } from "../../graph/concepts.js";
import type { ConceptEvidence } from "../../ml/parents/audit/edge-evidence.js";
import type { Move } from "../../ml/parents/audit/moves.js";
import { servingRanker } from "../../models/parent-ranker.js";
import { TERMS_PER_STEP } from "../bulk-plan.js";
import type { Opinion } from "../proposal.js";
import { termOfConcept } from "../term-answers.js";
import { type Case, judge } from "./judge.js";
import { knownAnswer, poolingFor, type Ranked, withoutNone } from "./judged-rankings.js";
import { type Consulting, DOUBTFUL, TRIAL_SIZE, type TrialCase } from "./trust.js";

/** How many of the ranker's likeliest parents are offered, besides the present one and the proposed ones. */
const OTHER_OPTIONS = 15;
/** In a trial the present parent has the odds that it has in a doubtful move. So a judge must be right more often than not. */
const EVEN_ODDS = 0.5;
/** The edges that an audit suspects are odder than those of a trial. */
const CREDIT_FOR_USUAL_EDGE = 0.9;

export type JudgedMove = Move & { opinion?: Opinion };

/** Surest first. The judge may strengthen a move, weaken it, send it elsewhere, or clear its edge of suspicion. */
export async function judgedMoves(
  caller: Consulting,
  graph: Graph,
  surestFirst: Move[],
  warnings: string[],
): Promise<JudgedMove[]> {
  const byEdge = [...groupBy(surestFirst, ({ childId, fromId }) => `${childId} ${fromId}`).values()];
  const doubtful = byEdge.filter(([surest]) => surest.confidence < DOUBTFUL);
  const withChoice = await poolingFor(caller, graph, "AUDIT", {
    questions: doubtful.length,
    trial: () => auditTrial(caller, graph),
    warnings,
  });
  if (!withChoice) return surestFirst;

  const questions = await questionsAbout(caller, graph, unique(doubtful.map(([{ childId }]) => childId)));
  const asked = doubtful.flatMap((moves) => {
    const [{ childId, fromId }] = moves;
    const question = questions.get(childId);
    return question ? { moves, asking: question.offering([fromId, ...moves.map(({ toId }) => toId)]) } : [];
  });
  const choices = await judge(
    caller,
    graph,
    "AUDIT",
    asked.map(({ asking }) => asking),
  );
  const choiceFor = new Map(asked.map(({ moves }, place) => [moves, choices[place]]));
  const judged = byEdge.flatMap((moves) => {
    const [{ childId, fromId }] = moves;
    const staying = { conceptId: fromId, confidence: 1 - sum(moves.map(({ confidence }) => confidence)) };
    const local: Ranked[] = [staying, ...moves.map(({ toId, confidence }) => ({ conceptId: toId, confidence }))];
    const ranking = withoutNone(withChoice(local, choiceFor.get(moves)));
    if (ranking.some(({ conceptId, opinion, confidence }) => opinion && conceptId === fromId && confidence >= DOUBTFUL))
      return [];
    return ranking.flatMap(({ conceptId: toId, ...rest }) =>
      toId === fromId ? [] : { childId, fromId, toId, ...rest },
    );
  });
  return judged.sort((a, b) => b.confidence - a.confidence);
}

interface Question {
  evidence: ConceptEvidence;
  /** The case with these options and the ranker's. A concept's other parents are no answer, and are left out. */
  offering: (conceptIds: number[]) => Case;
}

/** By concept. One that has gone, or has lost its parents, is left out. */
async function questionsAbout(caller: Consulting, graph: Graph, ids: number[]): Promise<Map<number, Question>> {
  const { ask } = await servingRanker(caller, graph);
  const concepts = await conceptsById(caller.db, ids);
  const questions = new Map<number, Question>();
  for (const conceptIds of chunks(ids, TERMS_PER_STEP)) {
    for (const evidence of await ask("weighEdges", { conceptIds, likeliestCount: OTHER_OPTIONS })) {
      const concept = concepts.get(evidence.childId);
      if (!concept) continue;
      const { label, definition } = termOfConcept(concept, graph);
      const others = evidence.likeliest
        .map(({ conceptId }) => conceptId)
        .filter((id) => !parentsIn(evidence).includes(id));
      const about = { subject: label, description: definition, hiddenIds: [concept.id] };
      questions.set(concept.id, {
        evidence,
        offering: (own) => ({ ...about, conceptIds: unique([...own, ...others]) }),
      });
    }
  }
  return questions;
}

function parentsIn({ edges }: ConceptEvidence): number[] {
  return edges.map(({ parentId }) => parentId);
}

/** Concepts from all over the graph, whose parents are taken to be right, as most are. */
export async function auditTrial(caller: Consulting, graph: Graph): Promise<TrialCase[]> {
  const sample = await queryRows<{ id: number }>(
    caller.db,
    sql`
      SELECT id FROM concepts WHERE graph_id = ${graph.id} AND NOT deprecated AND EXISTS (SELECT FROM edges WHERE child_id = concepts.id)
      ORDER BY md5(key) LIMIT ${TRIAL_SIZE}`,
  );
  const ids = sample.map(({ id }) => id);
  return [...(await questionsAbout(caller, graph, ids)).values()].map(({ evidence, offering }) => {
    const parentIds = parentsIn(evidence);
    const { isRight, localOf, isLocalRight } = knownAnswer(evidence.likeliest, parentIds);
    return {
      ...offering(parentIds),
      isRight,
      localOf: (choice) => (isRight(choice) ? EVEN_ODDS : (1 - EVEN_ODDS) * localOf(choice)),
      isLocalRight,
      credit: CREDIT_FOR_USUAL_EDGE,
    };
  });
}
