import { chunks } from "../../common/collections.js";
import { giveWay } from "../../processes/turns.js";
import type { Lessons } from "../classes/lessons.js";
import { lessonSignals } from "../classes/signals.js";
import type { Reading } from "./reading.js";
import type { TagSignals } from "./scoring.js";
import type { Subjects } from "./subjects.js";

const DOCUMENTS_PER_PRODUCT = 32;

export type Examiner = (readings: readonly Reading[]) => AsyncGenerator<TagSignals>;

/** A function that gives the signals of each document in turn. */
export async function examinerOf(subjects: Subjects, lessons?: Lessons): Promise<Examiner> {
  const fromLessons = lessons && (await lessonSignals(lessons, subjects.taxonomy));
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
