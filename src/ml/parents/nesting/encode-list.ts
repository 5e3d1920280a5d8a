import { mapInTurns } from "../../../processes/turns.js";
import { MaskedModel } from "../../encoder/masked-model.js";
import { openEncoder } from "../../encoder/encoder.js";
import type { EncoderContext } from "../../encoder/vector-store.js";
import { addInto, normalise } from "../../vectors.js";
import { type ClassWords, probeClasses } from "./probes.js";
import type { Encoded } from "./term-list.js";

const WORDS_IN_CLASS_VECTOR = 6;

export interface NestingModels {
  encoder: string;
  /** The probes are English, so other languages have none. */
  maskedModel?: string;
}

export async function encodeLabels(
  labels: readonly string[],
  { encoder, maskedModel }: NestingModels,
  context: EncoderContext,
): Promise<Encoded[]> {
  const classes = maskedModel
    ? await probeClasses(labels, await MaskedModel.load(maskedModel, context))
    : labels.map((): ClassWords => new Map());
  const likeliest = classes.map((words) => [...words].slice(0, WORDS_IN_CLASS_VECTOR));
  const texts = [...labels, ...likeliest.flat().map(([word]) => word)];
  const vectors = await (await openEncoder(encoder, context, "int8")).encode(texts);
  const vectorOf = new Map(texts.map((text, index) => [text, vectors[index]]));
  return mapInTurns(labels, (label, index) => {
    const vector = vectorOf.get(label) as Float32Array;
    const classVector = new Float32Array(vector.length);
    for (const [word, probability] of likeliest[index])
      addInto(classVector, vectorOf.get(word) as Float32Array, probability);
    return { vector, classWords: classes[index], classVector: normalise(classVector) };
  });
}
