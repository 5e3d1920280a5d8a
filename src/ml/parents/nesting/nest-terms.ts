// Nests a list of terms: each gets a parent among the others or in the graph, so that together they make a tree.
import { sum } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import type { CheckpointSource } from "../../hub/hub.js";
import { startBackend } from "../../tensor/backend.js";
import { ListwiseNetwork } from "./listwise-network.js";
import { bestTree, TOP } from "./arborescence.js";
import { encodeLabels, type NestingModels } from "./encode-list.js";
import type { Shares } from "./first-guesses.js";
import { FIRST_WIDTH, firstContests, outcomeOf, SECOND_WIDTH, secondContests } from "./nester.js";
import { type Entry, indexList, type Listed } from "./term-list.js";
import WEIGHTS from "./usual-weights.json" with { type: "json" };

/** The tree is chosen among each term's likeliest parents. */
const PARENTS_PER_TERM = 10;
/** The share of right parents that are among a term's anchors at all, as measured on other taxonomies. */
const ANCHOR_RECALL = 0.83;
/** The probability of the top, for a term that has no other way out of the list. */
const LAST_RESORT = 1e-9;

export interface ListToNest {
  /** The terms come first, and then the concepts. */
  listed: Listed[];
  /** Whether a term may have no parent. */
  allowsTop: boolean;
  models: NestingModels;
}

export interface NestedParent {
  /** In the list. Null for the top of the taxonomy. */
  place: number | null;
  confidence: number;
}

/** For each term: its possible parents, likeliest first. `chooseJointly` makes a tree of them. */
export async function possibleParents(
  { listed, allowsTop, models }: ListToNest,
  source: CheckpointSource,
): Promise<NestedParent[][]> {
  await startBackend();
  const labels = listed.map(({ label }) => label);
  const list = await indexList(listed, await encodeLabels(labels, models, source));
  const first = ListwiseNetwork.from(FIRST_WIDTH, WEIGHTS.first);
  const second = ListwiseNetwork.from(SECOND_WIDTH, WEIGHTS.second);
  const firstPass = await firstContests(list, allowsTop);
  const contests = await secondContests(firstPass, first);
  const options = await mapInTurns(contests, (contest) => optionsOf(contest.term, outcomeOf(contest, second)));
  for (const { parameters } of [first, second]) parameters.dispose();
  return options;
}

/** Likeliest first. If the graph's ranker was asked, it divides the concepts' share among them. */
function optionsOf(term: Entry, shares: Shares): NestedParent[] {
  const { ranked } = term;
  const barred = [...(term.barred ?? []), ...(isKindOfAnother(term) ? [null] : [])];
  const isRanked = (anchor: Entry | null): boolean => ranked !== undefined && anchor !== null && anchor.role !== "term";
  const conceptsShare = sum([...shares].map(([anchor, share]) => (isRanked(anchor) ? share : 0)));
  const options = [
    ...[...shares].flatMap(([anchor, confidence]) =>
      isRanked(anchor) ? [] : { place: anchor?.place ?? null, confidence },
    ),
    ...(ranked ?? []).map(({ place, confidence }) => ({ place, confidence: conceptsShare * confidence })),
  ];
  return options
    .filter(({ place }) => !barred.includes(place))
    .map(({ place, confidence }) => ({ place, confidence: ANCHOR_RECALL * confidence }))
    .sort((a, b) => b.confidence - a.confidence);
}

/** "Blue cheese" is not at the top beside "cheese", however flat the short lists were that the networks learnt from. */
function isKindOfAnother({ wording, endings, barred }: Entry): boolean {
  return endings.some((other) => wording.spaced.endsWith(other.wording.spaced) && !barred?.includes(other.place));
}

/** Each term's options from the one that the best tree takes onward, without those that are below it in that tree. */
export function chooseJointly(optionsByTerm: readonly NestedParent[][]): NestedParent[][] {
  // Only terms are nodes of the tree. A concept can close no cycle, so it counts as the top.
  const nodeOf = ({ place }: NestedParent): number => (place !== null && place < optionsByTerm.length ? place : TOP);
  const shortlists = optionsByTerm.map((options) => {
    const outside = options.find((option) => nodeOf(option) === TOP) ?? { place: null, confidence: LAST_RESORT };
    return [...new Set([...options.slice(0, PARENTS_PER_TERM), outside])];
  });
  const parents = bestTree(
    shortlists.map((options) =>
      options.map((option) => ({ parent: nodeOf(option), weight: Math.log(option.confidence + LAST_RESORT) })),
    ),
  );
  function isBelow(node: number, term: number): boolean {
    while (node !== TOP && node !== term) node = parents[node];
    return node === term;
  }
  return shortlists.map((options, term) =>
    options
      .slice(options.findIndex((option) => nodeOf(option) === parents[term]))
      .filter((option) => !isBelow(nodeOf(option), term)),
  );
}
