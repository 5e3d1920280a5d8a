// The names that a set can grow by, and how alike any two of them are.
import { sum } from "../../common/collections.js";
import { addInto, dot, meanDirection, normalise, stack } from "../vectors.js";
import type { Encoders } from "./encoders.js";
import { clozeKey } from "./mask-vectors.js";
import type { ExpansionSettings } from "./settings.js";

/** The share of a similarity that names and descriptions have: always, and more where mentions are lacking. */
const OWN_SHARE = { least: 0.05, unmentioned: 0.6 };
/** Lifts a name that is listed with a member on to the shortlist. */
const LISTED_BONUS = 0.1;

export interface CandidateEntity {
  /** Absent for a mined name. */
  entityId?: number;
  name: string;
  description?: string | null;
}

/** What an index keeps of a name. */
export interface IndexedName {
  name: string;
  mined: boolean;
  /** Keys of mask vectors. */
  windows: number[];
  /** Places of other indexed names, each with how often it is listed with this one. */
  listedWith: [number, number][];
}

interface Candidate extends CandidateEntity {
  windows: number[];
  mentionCount: number;
  /** The paper's v: the mean of its mask vectors. */
  mentions: Float32Array;
  /** What the models make of its name and description, with no document. */
  own: Float32Array;
  /** By name, from 0 to 1. */
  listedWith: Map<string, number>;
}

export function ownText({ name, description }: CandidateEntity): string {
  return description ? `${name}: ${description}` : name;
}

export class CandidatePool {
  private constructor(
    readonly candidates: readonly Candidate[],
    private readonly encoders: Encoders,
  ) {}

  /** Encodes the names and descriptions that the index lacks. */
  static async build(
    named: readonly CandidateEntity[],
    index: readonly IndexedName[],
    encoders: Encoders,
    checkpoint: () => Promise<void>,
  ): Promise<CandidatePool> {
    await encoders.masks.learn(
      named.flatMap(({ name }) => encoders.probes(name)),
      checkpoint,
    );
    const byName = new Map(index.map((entry) => [entry.name, entry]));
    const windows = named.map(({ name }) => byName.get(name)?.windows ?? []);
    const contexts = windows.map((keys, place) =>
      keys.length > 0 ? keys : [clozeKey(encoders.siblingProbe(named[place].name))],
    );
    const direction = (keys: number[]): Float32Array => meanDirection(keys.map((key) => encoders.masks.get(key)));
    const mentions = centred(contexts.map(direction));
    const classes = centred(named.map(({ name }) => direction(encoders.classProbes(name).map(clozeKey))));
    const texts = centred(await encoders.texts.remember(named.map(ownText), checkpoint));

    // As a cosine: names that are listed with everything count for little.
    const breadths = new Map(
      index.map(({ name, listedWith }) => [name, 1 + sum(listedWith.map(([, count]) => Math.sqrt(count)))]),
    );
    const listings = (name: string): [string, number][] =>
      (byName.get(name)?.listedWith ?? []).map(([place, count]) => {
        const other = index[place].name;
        return [other, Math.sqrt(count / (breadths.get(name) ?? 1) / (breadths.get(other) ?? 1))];
      });
    const candidates = named.map((entity, place) => ({
      ...entity,
      windows: contexts[place],
      mentionCount: windows[place].length,
      mentions: mentions[place],
      own: normalise(stack([classes[place], texts[place]])),
      listedWith: new Map(listings(entity.name)),
    }));
    return new CandidatePool(candidates, encoders);
  }

  /** The paper's Xe. */
  contexts(place: number): Float32Array[] {
    return this.candidates[place].windows.map((key) => this.encoders.masks.get(key));
  }

  /** About a cosine. The fewer mentions either has, the more their own names and descriptions count. */
  similarity(first: number, second: number, evidence: ExpansionSettings["evidence"]): number {
    const [a, b] = [this.candidates[first], this.candidates[second]];
    const byMentions = dot(a.mentions, b.mentions);
    if (evidence === "MENTIONS") return byMentions;
    const ownShare = OWN_SHARE.least + OWN_SHARE.unmentioned / (1 + Math.min(a.mentionCount, b.mentionCount)) ** 2;
    const listed = a.listedWith.get(b.name) ?? b.listedWith.get(a.name) ?? 0;
    return (1 - ownShare) * byMentions + ownShare * dot(a.own, b.own) + listed;
  }

  /** A rough likeness of every candidate to some members, in one pass, to shortlist by. */
  likenessTo(members: readonly number[]): Float32Array {
    const chosen = members.map((place) => this.candidates[place]);
    const [mentions, own] = (["mentions", "own"] as const).map((view) =>
      meanDirection(chosen.map((member) => member[view])),
    );
    const listed = new Set(chosen.flatMap(({ listedWith }) => [...listedWith.keys()]));
    const areMentioned = chosen.some(({ mentionCount }) => mentionCount > 0);
    return Float32Array.from(this.candidates, (candidate) => {
      const likeness =
        areMentioned && candidate.mentionCount > 0 ? dot(candidate.mentions, mentions) : dot(candidate.own, own);
      return likeness + (listed.has(candidate.name) ? LISTED_BONUS : 0);
    });
  }
}

/** All of a transformer's vectors lean one way, which says nothing about any of them. */
function centred(vectors: readonly Float32Array[]): Float32Array[] {
  const centre = new Float32Array(vectors.at(0)?.length ?? 0);
  for (const vector of vectors) addInto(centre, vector, 1 / vectors.length);
  return vectors.map((vector) => normalise(addInto(vector.slice(), centre, -1)));
}
