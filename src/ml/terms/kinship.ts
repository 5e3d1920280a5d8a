// How WordNet relates a phrase to the concepts of a taxonomy.
import { memoised, unique } from "../../common/collections.js";
import { senseOf, sensesAbove, sensesOf } from "../language/wordnet.js";
import { spellingOf } from "../parents/spelling/spelling.js";
import type { ConceptData } from "../parents/taxonomy/taxonomy.js";

const STEPS = 6;

export interface Kinship {
  /** WordNet has the phrase, as a kind of thing. */
  isEntry: number;
  /** The logarithm of its number of senses. A general word has many. */
  senses: number;
  /** It also names a person or a place. */
  isAlsoName: number;
  /** It has a concept's sense. */
  isSynonym: number;
  /** Its commonest sense, and any sense, is a kind of a concept: 1 for a step, and less for more. */
  usualIsKind: number;
  anyIsKind: number;
  /** The logarithms of how many concepts share what a sense is a kind of, one step up and two. */
  usualSiblings: number;
  anySiblings: number;
  cousins: number;
}

const sensesOfName = (name: string): number[] => sensesOf(spellingOf(name).words);
const within = (sense: number, steps: number): number[] => [...sensesAbove([sense], steps).keys()].slice(1);

export function kinshipTo(concepts: readonly ConceptData[]): (phrase: string) => Kinship {
  const meant = new Set(sensesMeant(concepts));
  const [children, grandchildren] = [1, 2].map((steps) => {
    const counts = new Map<number, number>();
    for (const sense of meant)
      for (const above of within(sense, steps)) counts.set(above, (counts.get(above) ?? 0) + 1);
    return counts;
  });
  const kindness = memoised((sense: number) =>
    Math.max(
      0,
      ...[...sensesAbove([sense], STEPS)].map(([id, steps]) => (steps > 0 && meant.has(id) ? steps ** -0.5 : 0)),
    ),
  );
  const kin = (senses: number[], counts: Map<number, number>, steps: number): number =>
    Math.log1p(Math.max(0, ...senses.flatMap((sense) => within(sense, steps)).map((id) => counts.get(id) ?? 0)));
  return (phrase) => {
    const all = sensesOfName(phrase);
    const senses = all.filter((id) => !senseOf(id).isInstance);
    const usual = senses.slice(0, 1);
    return {
      isEntry: Number(senses.length > 0),
      senses: Math.log1p(senses.length),
      isAlsoName: Number(senses.length < all.length),
      isSynonym: Number(usual.some((sense) => meant.has(sense))),
      usualIsKind: Math.max(0, ...usual.map(kindness)),
      anyIsKind: Math.max(0, ...senses.map(kindness)),
      usualSiblings: kin(usual, children, 1),
      anySiblings: kin(senses, children, 1),
      cousins: kin(senses, grandchildren, 2),
    };
  };
}

/** Of each concept's senses, the one whose kind has the most other concepts: "date" among fruits is the fruit. */
function sensesMeant(concepts: readonly ConceptData[]): number[] {
  const sensesByConcept = concepts.map(({ label, synonyms = [] }) =>
    unique([label, ...synonyms].flatMap(sensesOfName)),
  );
  const counts = new Map<number, number>();
  for (const senses of sensesByConcept)
    for (const id of sensesAbove(senses, 2).keys()) counts.set(id, (counts.get(id) ?? 0) + 1);
  const support = (sense: number): number => Math.max(...[sense, ...within(sense, 2)].map((id) => counts.get(id) ?? 0));
  return sensesByConcept.flatMap((senses) => senses.toSorted((a, b) => support(b) - support(a)).slice(0, 1));
}
