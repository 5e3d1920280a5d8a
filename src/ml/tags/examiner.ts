import { chunks } from "../../common/collections.js";
import { giveWay } from "../../processes/turns.js";
import type { ConceptProfiles } from "../classes/concept-profiles.js";
import type { Lessons } from "../classes/lessons.js";
import { highestBySlot, lessonSignals } from "../classes/signals.js";
import { dotProducts } from "../encoder/matrix-product.js";
import { addInto, meanOf, normalise, rowsOf, stack } from "../vectors.js";
import type { Reading } from "./reading.js";
import type { LearntSignals, TagSignals } from "./scoring.js";
import type { Subjects } from "./subjects.js";

const DOCUMENTS_PER_PRODUCT = 32;

export type Examiner = (readings: readonly Reading[]) => AsyncGenerator<TagSignals>;

/** A function that gives the signals of each document in turn. */
export async function examinerOf(subjects: Subjects, lessons?: Lessons): Promise<Examiner> {
  const fromLessons = lessons && (await learntSignals(lessons, subjects.taxonomy));
  return async function* (readings) {
    for (const some of chunks(readings, DOCUMENTS_PER_PRODUCT)) {
      const learnt = await fromLessons?.(some);
      for (const [index, reading] of some.entries()) {
        yield { ...learnt?.[index], ...(await subjects.signalsOf(reading)) };
        await giveWay();
      }
    }
  };
}

/** The classifier's, and two that speak for concepts with few examples or none. */
async function learntSignals(
  lessons: Lessons,
  taxonomy: ConceptProfiles,
): Promise<(readings: readonly Reading[]) => Promise<LearntSignals[]>> {
  const { names, parents, width } = taxonomy;
  const ofClassifier = await lessonSignals(lessons, taxonomy);
  const nameVectors = rowsOf(names.vectors, width);
  const centredNames = centred(nameVectors, meanOf(nameVectors));
  return async (readings) => {
    const vectors = readings.map(({ vector }) => vector);
    const toNames = await dotProducts(centred(vectors, lessons.whitening.centre), centredNames, width);
    return (await ofClassifier(readings)).map((signals, index) => {
      const squares = new Float32Array(parents.length);
      signals.ngramShare?.forEach((share, slot) => (squares[parents[slot]] += Math.max(0, share) ** 2));
      return {
        ...signals,
        centredName: highestBySlot(toNames[index], names.slots, parents.length),
        branchShare: Float32Array.from(parents, (parent) => Math.sqrt(squares[parent])),
      };
    });
  };
}

function centred(vectors: readonly Float32Array[], centre: Float32Array): Float32Array {
  return stack(vectors.map((vector) => normalise(addInto(vector.slice(), centre, -1))));
}
