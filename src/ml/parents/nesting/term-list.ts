// A list of terms, indexed so that each can look for its parent among the others.
import { chunks, groupBy, range, unique } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import { dotProducts } from "../../encoder/matrix-product.js";
import { addInto, dot, meanOf, stack, topIndices } from "../../vectors.js";
import type { Term } from "../taxonomy/terms.js";
import { spaced, type Wording, wordingOf } from "../taxonomy/wording.js";
import type { ClassWords } from "./probes.js";

const NEIGHBOURS = 20;
const CLOSE_NEIGHBOURS = 8;
const ROWS_PER_PRODUCT = 256;
/** In words. */
const LONGEST_QUOTED_LABEL = 6;
/** "Physics" ends "biophysics". A shorter word would end others by chance. */
const SHORTEST_ENDING = 4;
/** Of the entries that share a label, only this many are taken for a mention of it. */
const MAX_NAMESAKES = 3;
/** The mean of a short list is mostly its own terms, so it counts as if this many more had none of it. */
const MEAN_SHRINKAGE = 5;

/** A term to be nested, or a concept of the graph that terms may go under. */
export interface Listed extends Term {
  role: "term" | "concept" | "root";
  /** If the graph's ranker has been asked: the concepts that it suggests, by their places in the list. */
  ranked?: { place: number; confidence: number }[];
  /** The parents that people have turned down for it. Null is the top of the taxonomy. */
  barred?: (number | null)[];
}

export interface Encoded {
  vector: Float32Array;
  classWords: ClassWords;
  /** The mean direction of the likeliest class words. */
  classVector: Float32Array;
}

export interface Entry extends Listed, Encoded {
  place: number;
  wording: Wording;
  /** The word that says what it is: "policy" in both "water policy" and "policy on water". */
  head: string;
  /** Its likeness to the list's mean. */
  centrality: number;
  /** Most alike first. */
  neighbours: Entry[];
  /** The mean of the closest neighbours' vectors. */
  surroundings: Float32Array;
  /** The entries whose label ends its own, longest first. */
  endings: Entry[];
  /** The entries whose label stands in its label or definition. */
  quoted: Entry[];
  /** How many others have it as a close neighbour, as an ending, and anywhere in their text. */
  asNeighbour: number;
  asEnding: number;
  asQuoted: number;
}

export interface TermList {
  entries: Entry[];
  byHead: Map<string, Entry[]>;
  /** The squared length of the list's mean vector: the more alike the entries, the higher. */
  cohesion: number;
}

const PREPOSITIONS = new Set(["of", "for", "in", "on", "from", "by", "with", "to", "against"]);

function headOf({ label, head }: Wording): string {
  const preposition = label.findIndex((word, place) => place > 0 && PREPOSITIONS.has(word));
  return preposition > 0 ? label[preposition - 1] : head;
}

export async function indexList(listed: readonly Listed[], encoded: readonly Encoded[]): Promise<TermList> {
  const share = listed.length / (listed.length + MEAN_SHRINKAGE);
  const centre = meanOf(encoded.map(({ vector }) => vector)).map((value) => share * value);
  const entries = await mapInTurns(listed, ({ label, definition, role, ranked, barred }, place): Entry => {
    const { vector, classWords, classVector } = encoded[place];
    const wording = wordingOf({ label, definition });
    return {
      label,
      definition,
      role,
      ranked,
      barred,
      vector,
      classWords,
      classVector,
      place,
      wording,
      head: headOf(wording),
      centrality: dot(vector, centre),
      neighbours: [],
      surroundings: new Float32Array(vector.length),
      endings: [],
      quoted: [],
      asNeighbour: 0,
      asEnding: 0,
      asQuoted: 0,
    };
  });
  await findNeighbours(entries);
  await findQuotations(entries);
  const byHead = groupBy(entries, ({ head }) => head);
  for (const namesakes of byHead.values()) namesakes.sort((a, b) => a.wording.label.length - b.wording.label.length);
  return { entries, byHead, cohesion: dot(centre, centre) };
}

async function findNeighbours(entries: readonly Entry[]): Promise<void> {
  const all = stack(entries.map(({ vector }) => vector));
  for (const some of chunks(entries, ROWS_PER_PRODUCT)) {
    const products = await dotProducts(stack(some.map(({ vector }) => vector)), all, some[0].vector.length);
    await mapInTurns(some, (entry, row) => {
      products[row][entry.place] = -Infinity;
      entry.neighbours = topIndices(products[row], NEIGHBOURS).map((place) => entries[place]);
      for (const close of entry.neighbours.slice(0, CLOSE_NEIGHBOURS)) {
        addInto(entry.surroundings, close.vector, 1 / CLOSE_NEIGHBOURS);
        close.asNeighbour++;
      }
    });
  }
}

async function findQuotations(entries: readonly Entry[]): Promise<void> {
  const byLabel = groupBy(entries, ({ wording }) => wording.spaced);
  await mapInTurns(entries, (entry) => {
    const othersLabelled = (labels: string[]): Entry[] =>
      unique(labels.flatMap((label) => byLabel.get(label)?.slice(0, MAX_NAMESAKES) ?? [])).filter(
        (other) => other.wording.spaced !== entry.wording.spaced,
      );
    const { label, definition } = entry.wording;
    entry.endings = othersLabelled(endingsOf(label));
    entry.quoted = othersLabelled([...phrasesIn(label), ...phrasesIn(definition)]);
    for (const ending of entry.endings) ending.asEnding++;
    for (const quoted of entry.quoted) quoted.asQuoted++;
  });
}

/** Longest first: the last words, and then the ends of the last word. */
function endingsOf(stems: readonly string[]): string[] {
  const last = stems.at(-1) ?? "";
  return [
    ...stems.map((_, start) => spaced(stems.slice(start))),
    ...range(Math.max(0, last.length - SHORTEST_ENDING)).map((start) => spaced([last.slice(start + 1)])),
  ];
}

function phrasesIn(stems: readonly string[]): string[] {
  return stems.flatMap((_, start) =>
    range(Math.min(LONGEST_QUOTED_LABEL, stems.length - start)).map((more) =>
      spaced(stems.slice(start, start + more + 1)),
    ),
  );
}
