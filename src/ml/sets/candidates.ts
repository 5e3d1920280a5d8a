// The names that a set can grow by, and how alike they are. A place is a candidate's index in the pool.
import { mean } from "../../common/collections.js";
import { addInto, dot } from "../vectors.js";
import type { WeighedBag } from "./bags.js";
import type { ClassVectors } from "./class-names.js";
import type { Encoders } from "./encoders.js";
import type { IndexedName } from "./indexed-names.js";
import { type BagView, type Portrait, Portraitist, type Subject, type VectorView } from "./portraits.js";

/**
 * The ways in which a candidate can resemble some members. Most are cosines of the `Portrait` field of that name. Those
 * of its own name and description are there twice, because they must count for more "alone", with no mentions to go by.
 */
export const RESEMBLANCES = [
  "mentions",
  "company",
  "patterns",
  "topics",
  "commonness",
  "classes",
  "text",
  "wording",
  "classesAlone",
  "textAlone",
  "wordingAlone",
  "alone",
];

/** Brings the logarithm of a count of words to about the size of a cosine. */
const COMMONNESS_SCALE = 10;

export class CandidatePool {
  private constructor(
    readonly candidates: readonly Portrait[],
    private readonly portraitist: Portraitist,
  ) {}

  static async build(
    subjects: readonly Subject[],
    index: readonly IndexedName[],
    encoders: Encoders,
    checkpoint: () => Promise<void>,
  ): Promise<CandidatePool> {
    const portraitist = new Portraitist(encoders, index);
    return new CandidatePool(await portraitist.portray(subjects, checkpoint), portraitist);
  }

  /** A copy with one more candidate at the end, or with another in the place of one. */
  async with(place: number, subject: Subject, checkpoint: () => Promise<void>): Promise<CandidatePool> {
    const [portrait] = await this.portraitist.portray([subject], checkpoint);
    return new CandidatePool(this.candidates.toSpliced(place, 1, portrait), this.portraitist);
  }

  namesOf(places: readonly number[]): string[] {
    return places.map((place) => this.candidates[place].name);
  }

  /** CGExpan's Xe: the mask vector of each of the candidate's mentions. */
  contexts(place: number): Float32Array[] {
    const keys = this.candidates[place].findings?.windows ?? [];
    return keys.map((key) => this.portraitist.encoders.masks.get(key));
  }

  /** Gives any candidate's mean resemblances to the members, in the order of `RESEMBLANCES`. */
  resemblanceTo(places: readonly number[]): (place: number) => number[] {
    const members = places.map((place) => this.candidates[place]);
    const byVector = (view: VectorView): ((vector?: Float32Array) => number) =>
      cosineWith(members.map((member) => member[view]));
    const byBag = (view: BagView): ((bag: WeighedBag) => number) =>
      this.portraitist.vocabulary(view).cosineWith(members.map((member) => member[view]));
    const cosineOf = {
      mentions: byVector("mentions"),
      company: byVector("company"),
      classes: byVector("classes"),
      text: byVector("text"),
      patterns: byBag("patterns"),
      topics: byBag("topics"),
      wording: byBag("wording"),
    };
    const mentionedShare = mean(members.map((member) => (member.mentions ? 1 : 0)));
    const describedShare = mean(members.map((member) => (member.description ? 1 : 0)));
    return (place) => {
      const candidate = this.candidates[place];
      // The share of the members that it can be compared with by mentions, and the share that it cannot.
      const mentioned = candidate.mentions ? mentionedShare : 0;
      const alone = 1 - mentioned;
      const byText = cosineOf.text(candidate.text);
      const byWording = cosineOf.wording(candidate.wording);
      // A name may be a mere code, so where there are descriptions, they tell the class in its place.
      const described = candidate.description ? describedShare : 0;
      const byClass = described * byText + (1 - described) * cosineOf.classes(candidate.classes);
      // A name with many mentions has a little in common with everything.
      const commonness = (mentioned * Math.log1p(candidate.topics.terms.length)) / COMMONNESS_SCALE;
      return [
        cosineOf.mentions(candidate.mentions),
        cosineOf.company(candidate.company),
        cosineOf.patterns(candidate.patterns),
        cosineOf.topics(candidate.topics),
        commonness,
        mentioned * byClass,
        mentioned * byText,
        mentioned * byWording,
        alone * byClass,
        alone * byText,
        alone * byWording,
        alone,
      ];
    };
  }

  /** Gives how well any candidate fits a class name: a mean of cosines of centred vectors. */
  fitTo({ direction, text }: ClassVectors): (place: number) => number {
    const classText = this.portraitist.centre("text", text);
    return (place) => {
      const candidate = this.candidates[place];
      const byText = dot(candidate.text, classText);
      if (!candidate.mentions || !candidate.company) return byText;
      return (dot(candidate.mentions, direction) + dot(candidate.company, direction) + byText) / 3;
    };
  }
}

/** Gives any vector's mean cosine with these. One that is absent has a cosine of 0. */
function cosineWith(vectors: readonly (Float32Array | undefined)[]): (vector?: Float32Array) => number {
  const present = vectors.filter((vector) => vector !== undefined);
  if (present.length === 0) return () => 0;
  const centroid = new Float32Array(present[0].length);
  for (const vector of present) addInto(centroid, vector, 1 / vectors.length);
  return (vector) => (vector ? dot(vector, centroid) : 0);
}
