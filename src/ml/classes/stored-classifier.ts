// A trained classifier as named parts, and back.
import { deflateSync, inflateSync } from "node:zlib";
import {
  bufferOf,
  bytesOf,
  jsonPart,
  readJsonPart,
  readUnitVectorsPart,
  unitVectorsPart,
  type TrainedModel,
} from "../trained-model.js";
import type { Exemplars, Lessons } from "./lessons.js";
import { Rarity } from "./ngrams.js";
import type { Weights } from "./scoring.js";
import { SIGNALS } from "./signals.js";
import { SparseTable } from "./sparse-table.js";

type Parts = TrainedModel["parts"];

export interface TrainedClassifier<Stack = Weights> {
  weights: Stack;
  lessons: Lessons;
  /** Of all the concepts that the graph had. */
  conceptKeys: Set<string>;
}

function exemplarParts(name: string, { vectors, classes }: Exemplars): Parts {
  return { [`${name}/vectors`]: unitVectorsPart(vectors), [`${name}/classes`]: bytesOf(classes) };
}

function readExemplars(name: string, parts: Parts): Exemplars {
  const vectors = readUnitVectorsPart(parts[`${name}/vectors`]);
  return { vectors, classes: new Int32Array(bufferOf(parts[`${name}/classes`])) };
}

/** A tagger is stored in the same way, with weights of another form. */
export function classifierParts({ weights, lessons, conceptKeys }: TrainedClassifier<unknown>): Parts {
  const { keys, ngrams, whitening, filed, rejected } = lessons;
  return {
    weights: jsonPart(weights),
    conceptKeys: jsonPart([...conceptKeys]),
    keys: jsonPart(keys),
    // These two have a number for every bucket, and most buckets are empty.
    "ngrams/rarity": deflateSync(bytesOf(ngrams.rarity.byBucket), { level: 1 }),
    "ngrams/starts": deflateSync(bytesOf(ngrams.weights.starts), { level: 1 }),
    "ngrams/rows": bytesOf(ngrams.weights.rows),
    "ngrams/values": bytesOf(ngrams.weights.values),
    "whitening/centre": bytesOf(whitening.centre),
    "whitening/matrix": bytesOf(whitening.matrix),
    ...exemplarParts("filed", filed),
    ...exemplarParts("rejected", rejected),
  };
}

export function readClassifier(parts: Parts): TrainedClassifier {
  const trained = readTrained<Weights>(parts);
  // Before format 3 there was no signal `untrained`.
  if (trained.weights.length === SIGNALS.length) trained.weights.splice(SIGNALS.indexOf("untrained"), 0, 0);
  return trained;
}

export function readTrained<Stack>(parts: Parts): TrainedClassifier<Stack> {
  const floats = (part: Uint8Array): Float32Array => new Float32Array(bufferOf(part));
  const integers = (part: Uint8Array): Int32Array => new Int32Array(bufferOf(part));
  const keys = readJsonPart(parts.keys) as string[];
  const starts = integers(inflateSync(parts["ngrams/starts"]));
  return {
    weights: readJsonPart(parts.weights) as Stack,
    conceptKeys: new Set(readJsonPart(parts.conceptKeys) as string[]),
    lessons: {
      keys,
      ngrams: {
        rarity: new Rarity(floats(inflateSync(parts["ngrams/rarity"]))),
        weights: new SparseTable(keys.length, starts, integers(parts["ngrams/rows"]), floats(parts["ngrams/values"])),
      },
      whitening: { centre: floats(parts["whitening/centre"]), matrix: floats(parts["whitening/matrix"]) },
      filed: readExemplars("filed", parts),
      rejected: readExemplars("rejected", parts),
    },
  };
}
