// The clear groups among one concept's children: those whose labels end alike, and those that mean alike.
import { groupBy, mean, range } from "../../../common/collections.js";
import { unitsOf } from "../../../common/names.js";
import { addInto, dot, meanOf, normalise } from "../../vectors.js";
import { wordingOf } from "../taxonomy/wording.js";

const LEAST_MEMBERS = 3;
/** A group with more of the family than this would only repeat the parent. */
const LARGEST_SHARE = 0.6;
/** Mean cosines, once what the whole family has in common is taken out. A shared ending is evidence in itself. */
const LEAST_COHESION = { ending: 0.1, meaning: 0.25 };

export interface Child {
  label: string;
  vector: Float32Array;
}

export interface Cluster<Member> {
  /** The most typical first. */
  members: Member[];
  cohesion: number;
  /** The words that all of their labels end with, if they were grouped by that. */
  ending?: string;
}

export function clustersAmong<Member extends Child>(
  children: readonly Member[],
  parentLabel: string,
): Cluster<Member>[] {
  const centre = meanOf(children.map(({ vector }) => vector));
  const vectors = children.map(({ vector }) => normalise(addInto(vector.slice(), centre, -1)));
  // Centring makes unrelated children point slightly apart, and more so the fewer they are.
  const bias = 1 / (children.length - 1);
  const cosines = vectors.map((vector) => vectors.map((other) => dot(vector, other) + bias));
  const hasGroupSize = ({ length }: number[]): boolean =>
    length >= LEAST_MEMBERS && length <= LARGEST_SHARE * children.length;
  function clusterOf(places: number[]): Cluster<Member> {
    const typicality = (place: number): number =>
      mean(places.flatMap((other) => (other === place ? [] : cosines[place][other])));
    const members = places.toSorted((a, b) => typicality(b) - typicality(a)).map((place) => children[place]);
    return { members, cohesion: mean(places.map(typicality)) };
  }

  const parentsHead = wordingOf({ label: parentLabel }).head;
  const placesByHead = groupBy(range(children.length), (place) => wordingOf({ label: children[place].label }).head);
  const byEnding = [...placesByHead]
    .filter(([head, places]) => head !== parentsHead && hasGroupSize(places))
    .map(([, places]) => clusterOf(places))
    .filter(({ cohesion }) => cohesion >= LEAST_COHESION.ending)
    .map((cluster) => ({ ...cluster, ending: sharedEnding(cluster.members.map(({ label }) => label)) }));
  const taken = new Set(byEnding.flatMap(({ members }) => members));
  const left = range(children.length).filter((place) => !taken.has(children[place]));
  return [...byEnding, ...averageLinkage(left, cosines).filter(hasGroupSize).map(clusterOf)];
}

/** The words that all the labels end with, as the first label writes them. */
function sharedEnding(labels: readonly string[]): string {
  const [first, ...others] = labels.map((label) => unitsOf(label).filter(({ folded }) => /[\p{L}\p{N}]/u.test(folded)));
  const isShared = (words: number): boolean =>
    words <= first.length && others.every((units) => units.at(-words)?.folded === first.at(-words)?.folded);
  let words = 1;
  while (isShared(words + 1)) words++;
  return labels[0].slice(first.at(-words)?.start, first.at(-1)?.end);
}

/** Joins the two most alike groups, for as long as their members are alike on average. */
function averageLinkage(places: readonly number[], cosines: readonly number[][]): number[][] {
  // A group's key is the place of one of its members. By two keys, `linkage` has the groups' mean cosine.
  const groups = new Map(places.map((place) => [place, [place]]));
  const linkage = cosines.map((row) => [...row]);
  for (;;) {
    let best = { keptKey: -1, joinedKey: -1, likeness: LEAST_COHESION.meaning };
    for (const keptKey of groups.keys())
      for (const joinedKey of groups.keys())
        if (keptKey < joinedKey && linkage[keptKey][joinedKey] > best.likeness)
          best = { keptKey, joinedKey, likeness: linkage[keptKey][joinedKey] };
    const { keptKey, joinedKey } = best;
    const kept = groups.get(keptKey);
    const joined = groups.get(joinedKey);
    if (!kept || !joined) return [...groups.values()];
    for (const otherKey of groups.keys()) {
      const total = kept.length * linkage[keptKey][otherKey] + joined.length * linkage[joinedKey][otherKey];
      const likeness = total / (kept.length + joined.length);
      linkage[keptKey][otherKey] = likeness;
      linkage[otherKey][keptKey] = likeness;
    }
    kept.push(...joined);
    groups.delete(joinedKey);
  }
}
