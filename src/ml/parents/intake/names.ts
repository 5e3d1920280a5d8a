import { mapInTurns } from "../../../processes/turns.js";
import type { Encoder } from "../../encoder/encoder.js";
import { type Wording, wordingOf } from "../taxonomy/wording.js";
import { type Spelling, spellingOf } from "../spelling/spelling.js";

/** In English, what follows one of these qualifies the head: "body of stomach" is a body. */
const QUALIFIER = /\s(?:of|for|in|with|to)\s.*|\s\(.*/is;

/** A term, a label or a synonym. Definitions play no part in intake, since lists seldom have them. */
export interface Name {
  text: string;
  spelling: Spelling;
  wording: Wording;
  vector: Float32Array;
  /** Of the word that says what kind of thing it is. */
  headVector: Float32Array;
}

export async function encodeNames(
  texts: readonly string[],
  encoder: Encoder,
  keeping: "remember" | "once",
): Promise<Name[]> {
  const options = { keep: keeping === "remember" };
  const vectors = await encoder.encode(texts, options);
  const headVectors = await encoder.encode(
    await mapInTurns(texts, (text) => spellingOf(text.replace(QUALIFIER, "")).words.at(-1) ?? text),
    options,
  );
  return mapInTurns(texts, (text, index) => ({
    text,
    spelling: spellingOf(text),
    wording: wordingOf({ label: text }),
    vector: vectors[index],
    headVector: headVectors[index],
  }));
}
