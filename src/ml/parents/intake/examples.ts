// Examples of each cause, from the graph itself and from what people decided.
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
import { isSameSpelling } from "./spelling.js";
import { strangenessOf } from "./strangeness.js";

const MOST = { leaves: 1200, respellings: 400, synonyms: 1000, qualified: 300, branches: 12 };
/** What is left without a branch must still be the same taxonomy. */
const LARGEST_BRANCH_SHARE = 0.4;
const SMALLEST_BRANCH = 5;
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
  exiles: Choice[];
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
  /** A term that was decided on may have joined the graph since. */
  const asItCame = (term: Name, rejectedId?: number): Surroundings => {
    const { bySpelling } = index.without([])(term);
    return index.without(bySpelling.filter(({ text, conceptId }) => text === term.text && conceptId !== rejectedId))(
      term,
    );
  };
  const dismissed = await encode(decisions.dismissed);
  const strangeness = (around: Surroundings, hasCause: boolean): Choice => ({
    options: [strangenessOf(around, dismissed)],
    right: hasCause ? [0] : [],
  });

  const unmatched: Choice[] = [];
  const atHome: Choice[] = [];
  for (const leaf of random.sample(nodes.filter(isChildless), MOST.leaves)) {
    const around = hiding(leaf)(labelOf(leaf));
    unmatched.push({ options: matchesOf(around).map(({ features }) => features), right: [] });
    atHome.push(strangeness(around, false));
    await giveWay();
  }
  for (const term of await encode(decisions.kept)) atHome.push(strangeness(asItCame(term), false));
  (await encode(decisions.rejectedSynonyms.map(({ label }) => label))).forEach((term, place) => {
    const { conceptId } = decisions.rejectedSynonyms[place];
    const match = matchesOf(asItCame(term, conceptId)).find((other) => other.conceptId === conceptId);
    if (match) unmatched.push({ options: [match.features], right: [] });
  });

  const originals = random.sample(nodes, MOST.respellings);
  const respellings = await encode(originals.map(({ label }) => respell(label, random)));
  const respelt = await mapInTurns(respellings, (term, place) => naming(index.without([])(term), originals[place].id));
  const synonyms = nodes.flatMap(({ id }) => otherNames(index.namesOf(id)));
  const renamed = await mapInTurns(random.sample(synonyms, MOST.synonyms), (synonym) => {
    // Synonyms are often entered as a cluster of variants, which would give each other away.
    const [, ...others] = index.namesOf(synonym.conceptId);
    const cluster = others.filter(
      (other) => isVariant(other, synonym) || dot(other.vector, synonym.vector) > VARIANT_COSINE,
    );
    const hidden = random.next() < SHARE_OF_FIRST_SYNONYMS ? others : cluster;
    return naming(index.without(hidden)(synonym), synonym.conceptId);
  });

  const qualifiedLabels = qualify(index, MOST.qualified, random);
  const qualified = await mapInTurns(await encode(qualifiedLabels.map(({ text }) => text)), (term, place) =>
    strangeness(index.without(qualifiedLabels[place].hiddenNames)(term), true),
  );

  const exiles: Choice[] = [];
  for (const { top, leaves } of branchesOf(nodes)) {
    const search = hiding(top);
    // A large branch gives more examples, but does not drown the others.
    const sample = random
      .sample(leaves, Math.ceil(8 + 3 * Math.sqrt(leaves.length)))
      .slice(0, MOST.leaves / MOST.branches);
    exiles.push(...(await mapInTurns(sample, (leaf) => strangeness(search(labelOf(leaf)), true))));
  }
  return {
    positive: {
      respelt: respelt.flat(),
      renamed: renamed.flat(),
      qualified,
      foreign: dismissed.map((term) => strangeness(asItCame(term), true)),
    },
    negative: { respelt: unmatched, renamed: unmatched, qualified: atHome, foreign: atHome },
    exiles,
  };
}

function isChildless({ children }: TaxonomyNode): boolean {
  return children.length === 0;
}

/** No example, if the search misses the concept. */
function naming(around: Surroundings, conceptId: number): Choice[] {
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
  for (const top of tops) {
    const branch = selfAndDescendants(top);
    if (branch.size > LARGEST_BRANCH_SHARE * nodes.length) for (const child of top.children) tops.add(child);
    else if (branch.size >= SMALLEST_BRANCH) branches.push({ top, leaves: [...branch].filter(isChildless) });
  }
  return branches.sort((a, b) => b.leaves.length - a.leaves.length).slice(0, MOST.branches);
}
