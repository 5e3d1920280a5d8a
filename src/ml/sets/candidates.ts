// The names that a set can grow by, and how alike they are.
import { mean } from "../../common/collections.js";
import { addInto, dot } from "../vectors.js";
import type { ClassVectors } from "./class-names.js";
import type { Encoders } from "./encoders.js";
import type { IndexedName } from "./indexed-names.js";
import { BAG_VIEWS, type Portrait, Portraitist, type Subject, VECTOR_VIEWS } from "./portraits.js";

/**
 * The ways in which a candidate can resemble some members. Its own name and description are there twice, because they
 * must count for more where there are no mentions to go by.
 */
export const RESEMBLANCES = [
  ...["mentions", "company", "patterns", "topics", "commonness", "classes", "text", "wording"],
  ...["classesAlone", "textAlone", "wordingAlone", "alone"],
];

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

  /** The paper's Xe. */
  contexts(place: number): Float32Array[] {
    return (this.candidates[place].findings?.windows ?? []).map((key) => this.portraitist.encoders.masks.get(key));
  }

  /** Gives any candidate's mean resemblances to the members, in the order of `RESEMBLANCES`. */
  resemblanceTo(places: readonly number[]): (place: number) => number[] {
    const members = places.map((place) => this.candidates[place]);
    const [mentions, company, classes, text] = VECTOR_VIEWS.map((view) => cosineWith(members.map((one) => one[view])));
    const [patterns, topics, wording] = BAG_VIEWS.map((view) =>
      this.portraitist.vocabulary(view).cosineWith(members.map((member) => member[view])),
    );
    const mentionedShare = mean(members.map((member) => (member.mentions ? 1 : 0)));
    const describedShare = mean(members.map((member) => (member.description ? 1 : 0)));
    return (place) => {
      const candidate = this.candidates[place];
      const shared = candidate.mentions ? mentionedShare : 0;
      const byText = text(candidate.text);
      const byWording = wording(candidate.wording);
      // A name may be a mere code, so where there are descriptions, they tell the class in its place.
      const described = candidate.description ? describedShare : 0;
      const byClass = described * byText + (1 - described) * classes(candidate.classes);
      const alone = 1 - shared;
      return [
        mentions(candidate.mentions),
        company(candidate.company),
        patterns(candidate.patterns),
        topics(candidate.topics),
        // A name with many mentions has a little in common with everything.
        (shared * Math.log1p(candidate.topics.terms.length)) / 10,
        shared * byClass,
        shared * byText,
        shared * byWording,
        alone * byClass,
        alone * byText,
        alone * byWording,
        alone,
      ];
    };
  }

  /** Gives how well any candidate fits a class name, as about a cosine. */
  fitTo({ direction, text }: ClassVectors): (place: number) => number {
    const centred = this.portraitist.centre("text", text);
    return (place) => {
      const { mentions, company, text: own } = this.candidates[place];
      const byName = dot(own, centred);
      return mentions && company ? (dot(mentions, direction) + dot(company, direction) + byName) / 3 : byName;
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
