// Examples of each cause for a term to be on a list (see verdicts.ts), from the graph itself and from what people decided.
import { giveWay, mapInTurns } from "../../../processes/turns.js";
import type { Choice } from "../../probability/choice-model.js";
import type { Random } from "../../random.js";
import { dot } from "../../vectors.js";
import { selfAndDescendants, type TaxonomyNode } from "../taxonomy/taxonomy.js";
import { TaxonomyView } from "../taxonomy/view.js";
import type { RivalCause } from "./intake-model.js";
import { matchesOf } from "./matches.js";
import type { IndexedName, NameIndex, Surroundings } from "./name-index.js";
import { encodeNames, type Name } from "./names.js";
import { qualify } from "./qualify.js";
import { respell } from "./respell.js";
import { isSameSpelling } from "../spelling/spelling.js";
import { strangenessOf } from "./strangeness.js";

const MAX_EXAMPLES = { leaves: 1200, respellings: 400, synonyms: 1000, qualified: 300, branches: 12 };
/** What is left without a branch must still be the same taxonomy. */
const LARGEST_BRANCH_SHARE = 0.4;
const SMALLEST_BRANCH = 5;
/** Two synonyms that are closer than this are variants of one name. */
const VARIANT_COSINE = 0.85;
/** Most concepts have only their label, so this share of synonyms is learnt as if it were its concept's first. */
const SHARE_OF_FIRST_SYNONYMS = 0.6;

/** What people decided about terms. Approved parents and synonyms are not here, since they are part of the graph. */
export interface IntakeDecisions {
  dismissed: string[];
  /** Terms whose dismissal was rejected. */
  kept: string[];
  rejectedSynonyms: { label: string; conceptId: number }[];
}

export const NO_DECISIONS: IntakeDecisions = { dismissed: [], kept: [], rejectedSynonyms: [] };

export interface IntakeExamples {
  /** For each cause: terms that have it, and terms that do not. */
  positive: Record<RivalCause, Choice[]>;
  negative: Record<RivalCause, Choice[]>;
  /** Leaves of hidden branches. They stand in for foreign terms, though some would fit in what is left. */
  hiddenBranchLeaves: Choice[];
}

export async function intakeExamples(
  index: NameIndex,
  decisions: IntakeDecisions,
  random: Random,
): Promise<IntakeExamples> {
  const { taxonomy } = index;
  const { nodes } = new TaxonomyView(taxonomy);
  const encode = (texts: readonly string[]): Promise<Name[]> => encodeNames(texts, index.encoder, "once");
  const labelOf = ({ id }: TaxonomyNode): IndexedName => index.namesOf(id)[0];
  const hiding = (top: TaxonomyNode): ((term: Name) => Surroundings) =>
    index.without([...new TaxonomyView(taxonomy, top).hidden].flatMap(({ id }) => index.namesOf(id)));
  /** A term that was decided on may have joined the graph since, so that name is hidden from it. */
  const aroundDecided = (term: Name, rejectedId?: number): Surroundings => {
    const { bySpelling } = index.without([])(term);
    const joined = bySpelling.filter(({ text, conceptId }) => text === term.text && conceptId !== rejectedId);
    return index.without(joined)(term);
  };
  const dismissed = await encode(decisions.dismissed);
  const strangenessExample = (around: Surroundings, hasCause: boolean): Choice => ({
    options: [strangenessOf(around, dismissed)],
    right: hasCause ? [0] : [],
  });

  // Negative examples: terms that name no concept, and terms that belong in the graph.
  const unmatched: Choice[] = [];
  const atHome: Choice[] = [];
  for (const leaf of random.sample(nodes.filter(isChildless), MAX_EXAMPLES.leaves)) {
    const around = hiding(leaf)(labelOf(leaf));
    unmatched.push({ options: matchesOf(around).map(({ features }) => features), right: [] });
    atHome.push(strangenessExample(around, false));
    await giveWay();
  }
  for (const term of await encode(decisions.kept)) atHome.push(strangenessExample(aroundDecided(term), false));
  const rejectedSynonyms = await encode(decisions.rejectedSynonyms.map(({ label }) => label));
  rejectedSynonyms.forEach((term, place) => {
    const { conceptId } = decisions.rejectedSynonyms[place];
    const match = matchesOf(aroundDecided(term, conceptId)).find((other) => other.conceptId === conceptId);
    if (match) unmatched.push({ options: [match.features], right: [] });
  });

  // Positive examples, for one cause after another.
  const originals = random.sample(nodes, MAX_EXAMPLES.respellings);
  const respellings = await encode(originals.map(({ label }) => respell(label, random)));
  const respelt = await mapInTurns(respellings, (term, place) =>
    matchingExample(index.without([])(term), originals[place].id),
  );
  const synonyms = nodes.flatMap(({ id }) => otherNames(index.namesOf(id)));
  const renamed = await mapInTurns(random.sample(synonyms, MAX_EXAMPLES.synonyms), (synonym) => {
    // Synonyms are often entered as a cluster of variants, which would give each other away.
    const [, ...others] = index.namesOf(synonym.conceptId);
    const cluster = others.filter(
      (other) => isVariant(other, synonym) || dot(other.vector, synonym.vector) > VARIANT_COSINE,
    );
    const hidden = random.next() < SHARE_OF_FIRST_SYNONYMS ? others : cluster;
    return matchingExample(index.without(hidden)(synonym), synonym.conceptId);
  });

  const qualifiedLabels = qualify(index, MAX_EXAMPLES.qualified, random);
  const qualified = await mapInTurns(await encode(qualifiedLabels.map(({ text }) => text)), (term, place) =>
    strangenessExample(index.without(qualifiedLabels[place].hiddenNames)(term), true),
  );

  const hiddenBranchLeaves: Choice[] = [];
  for (const { top, leaves } of branchesOf(nodes)) {
    const search = hiding(top);
    const sample = random
      .sample(leaves, sampleSizeOf(leaves.length))
      .slice(0, MAX_EXAMPLES.leaves / MAX_EXAMPLES.branches);
    hiddenBranchLeaves.push(...(await mapInTurns(sample, (leaf) => strangenessExample(search(labelOf(leaf)), true))));
  }
  return {
    positive: {
      respelt: respelt.flat(),
      renamed: renamed.flat(),
      qualified,
      foreign: dismissed.map((term) => strangenessExample(aroundDecided(term), true)),
    },
    negative: { respelt: unmatched, renamed: unmatched, qualified: atHome, foreign: atHome },
    hiddenBranchLeaves,
  };
}

/** A large branch gives more examples, but does not drown the others. */
function sampleSizeOf(leafCount: number): number {
  return Math.ceil(8 + 3 * Math.sqrt(leafCount));
}

function isChildless({ children }: TaxonomyNode): boolean {
  return children.length === 0;
}

/** An example of a term that names the concept. There is none if the search misses the concept. */
function matchingExample(around: Surroundings, conceptId: number): Choice[] {
  const matches = matchesOf(around);
  const right = matches.findIndex((match) => match.conceptId === conceptId);
  return right < 0 ? [] : [{ options: matches.map(({ features }) => features), right: [right] }];
}

/** The synonyms that are more than the label spelt otherwise. */
function otherNames([label, ...synonyms]: readonly IndexedName[]): IndexedName[] {
  return synonyms.filter((synonym) => !isVariant(synonym, label));
}

function isVariant({ spelling: a }: Name, { spelling: b }: Name): boolean {
  return isSameSpelling(a, b) || a.stems.toSorted().join(" ") === b.stems.toSorted().join(" ");
}

/** The largest branches that are small enough to hide. */
function branchesOf(nodes: readonly TaxonomyNode[]): { top: TaxonomyNode; leaves: TaxonomyNode[] }[] {
  const branches: { top: TaxonomyNode; leaves: TaxonomyNode[] }[] = [];
  const tops = new Set(nodes.filter(({ parents }) => parents.length === 0));
  // The loop also visits the tops that it adds.
  for (const top of tops) {
    const branch = selfAndDescendants(top);
    if (branch.size > LARGEST_BRANCH_SHARE * nodes.length) for (const child of top.children) tops.add(child);
    else if (branch.size >= SMALLEST_BRANCH) branches.push({ top, leaves: [...branch].filter(isChildless) });
  }
  return branches.sort((a, b) => b.leaves.length - a.leaves.length).slice(0, MAX_EXAMPLES.branches);
}
