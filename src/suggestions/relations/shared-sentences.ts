// The sentences in which several entities stand.
import { groupBy, unique } from "../../common/collections.js";
import { spanOf, type Stretch, type TextSpan } from "../../common/names.js";
import { sentencesOf } from "../../common/sentences.js";

const MAX_BEFORE_LENGTH = 300;

export interface SharedSentence {
  span: TextSpan;
  /** The end of the sentence before it. */
  before: string;
  /** By entity, in reading order: the words that name it. */
  words: Map<number, string[]>;
}

/** `mentions` are in reading order. */
export function sharedSentences(text: string, mentions: readonly (Stretch & { entityId: number })[]): SharedSentence[] {
  const sentences = sentencesOf(text);
  let place = 0;
  const bySentence = groupBy(mentions, ({ start }) => {
    while (place < sentences.length - 1 && sentences[place].end <= start) place++;
    return place;
  });
  return [...bySentence].flatMap(([index, own]) => {
    const byEntity = groupBy(own, ({ entityId }) => entityId);
    if (byEntity.size < 2) return [];
    const before =
      index > 0
        ? spanOf(text, sentences[index - 1])
            .text.slice(-MAX_BEFORE_LENGTH)
            .toWellFormed()
        : "";
    const words = Array.from(
      byEntity,
      ([id, named]) => [id, unique(named.map((one) => spanOf(text, one).text))] as const,
    );
    return { span: spanOf(text, sentences[index]), before, words: new Map(words) };
  });
}
