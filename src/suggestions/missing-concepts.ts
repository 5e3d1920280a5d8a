// Items that fit no concept well may show a concept that the taxonomy lacks.
import { groupBy, mean, sum, unique } from "../common/collections.js";
import { orRefusal, Refusal } from "../common/refusal.js";
import type { Graph } from "../db/database.js";
import { conceptsMeant } from "../graph/phrases.js";
import { spaced, wordingOf } from "../ml/parents/taxonomy/wording.js";
import { servingClassifier } from "../models/classifier.js";
import { supportedLanguage } from "../models/pretrained.js";
import type { ItemToFile } from "./classify.js";
import { groupNames } from "./drafting/group-names.js";
import { extractFrom } from "./extract-concepts.js";
import type { Opinion, Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";
import { rankTerms } from "./suggest-parents.js";

/** Grouping compares every two items. The rest have their turn in a later job, once these are filed. */
export const MAX_MISFITS = 2000;
const LEAST_ITEMS_PER_GROUP = 3;
/** A suggestion's id carries the ids of its items. */
const MAX_ITEMS_PER_GROUP = 200;
/** Extraction costs far more than classification, so only a few items of the largest groups are read. */
const MAX_GROUPS = 20;
const ITEMS_READ = 3;
const CHARACTERS_READ = 200;
const PARENTS_PER_GROUP = 3;
/** Nothing measures a name that the language model wrote, so it is never more than an even chance. */
const WRITTEN_NAME_CONFIDENCE = 0.5;

/** An entity that fits no concept well. */
export type Misfit = Required<ItemToFile>;

interface NamedGroup {
  label: string;
  /** How sure the extractor is that the label is a concept of the items. */
  confidence: number;
  entityIds: number[];
  /** Set where the language model wrote the label. */
  opinion?: Opinion;
}

/** Groups the items, names each group by the language model or else by extraction, and suggests parents for that name. */
export async function suggestMissingConcepts(
  caller: Caller,
  graph: Graph,
  misfits: readonly Misfit[],
  subtreeId?: number,
): Promise<Suggestion[]> {
  if (misfits.length < LEAST_ITEMS_PER_GROUP) return [];
  // Refuses before any grouping, since the groups could not be named.
  if (!caller.llm) supportedLanguage(graph.language, "extraction");
  const { group } = await servingClassifier(caller, graph);
  const largest = (await group(misfits.map(({ name }) => name)))
    .filter((places) => places.length >= LEAST_ITEMS_PER_GROUP)
    .slice(0, MAX_GROUPS)
    .map((places) => places.map((place) => misfits[place]));
  const toName = largest.map((members) => ({ members: members.map(({ name }) => name) }));
  const written = await groupNames(caller, graph, toName);
  const named: NamedGroup[] = [];
  for (const [index, members] of largest.entries()) {
    const name = written[index];
    if (name) {
      named.push({ ...name, confidence: WRITTEN_NAME_CONFIDENCE, entityIds: members.map(({ entityId }) => entityId) });
      continue;
    }
    const extracted = await orRefusal(() => nameGroup(caller, graph, members));
    // A language that extraction lacks must not cost the groups that have their names.
    if (!(extracted instanceof Refusal)) named.push(...extracted);
    else if (!written.some(Boolean)) throw extracted;
  }

  const groups = await withoutKnown(caller, graph, joinNamesakes(named));
  if (groups.length === 0) return [];
  const terms = groups.map(({ label }) => ({ label }));
  const rankings = await rankTerms(caller, graph, terms, PARENTS_PER_GROUP, subtreeId);
  return groups.flatMap(({ confidence, entityIds, opinion }, index) =>
    rankings[index].suggestions.map((parent) => ({
      ...parent,
      proposal: { ...parent.proposal, entityIds },
      confidence: confidence * rankings[index].novelty * parent.confidence,
      ...(opinion && { opinion, calibrated: false, odds: undefined }),
    })),
  );
}

/** Words as they are compared: without case, accents or a plural ending. */
function stemmed(text: string): string {
  return spaced(wordingOf({ label: text }).label);
}

function openingOf({ name, description }: Misfit): string {
  return description?.slice(0, CHARACTERS_READ).toWellFormed() ?? name;
}

/** Of the phrases extracted from the group's first members, the one that best covers the group. Nothing if too few have it. */
async function nameGroup(caller: Caller, graph: Graph, members: readonly Misfit[]): Promise<NamedGroup[]> {
  const phrases: { text: string; confidence: number }[] = [];
  for (const member of members.slice(0, ITEMS_READ)) {
    for (const description of unique([member.name, openingOf(member)])) {
      const described = { name: member.name, description };
      const { suggestions } = await extractFrom(caller, graph, described, { selector: true, pruner: true });
      phrases.push(...suggestions.map(({ proposal, confidence }) => ({ text: proposal.span.text, confidence })));
    }
  }
  const texts = members.map((member) => stemmed(`${member.name} ${openingOf(member)}`));
  const candidates = [...groupBy(phrases, ({ text }) => stemmed(text))].map(([stems, found]) => {
    const entityIds = members.filter((_, index) => texts[index].includes(stems)).map(({ entityId }) => entityId);
    const confidences = found.map(({ confidence }) => confidence);
    const support = entityIds.length * sum(confidences);
    return { label: found[0].text, confidence: mean(confidences), entityIds, support };
  });
  return candidates
    .filter(({ entityIds }) => entityIds.length >= LEAST_ITEMS_PER_GROUP)
    .sort((a, b) => b.support - a.support)
    .slice(0, 1);
}

function joinNamesakes(groups: readonly NamedGroup[]): NamedGroup[] {
  return [...groupBy(groups, ({ label }) => stemmed(label)).values()].map((namesakes) => ({
    ...namesakes[0],
    entityIds: namesakes.flatMap(({ entityIds }) => entityIds).slice(0, MAX_ITEMS_PER_GROUP),
  }));
}

async function withoutKnown({ db }: Caller, graph: Graph, groups: readonly NamedGroup[]): Promise<NamedGroup[]> {
  const labels = groups.map(({ label }) => label);
  const meaningsOf = await conceptsMeant(db, graph.id, labels);
  return groups.filter(({ label }) => meaningsOf(label).length === 0);
}
