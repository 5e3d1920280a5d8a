import { range } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import { dotProducts } from "../encoder/matrix-product.js";
import type { EncoderContext } from "../encoder/vector-store.js";
import { stack } from "../vectors.js";
import { loadEncoder, openingOf } from "./items.js";

/** Two names with at least this cosine are taken for things of one sort. */
const ALIKE = 0.5;

/**
 * Star clustering: the name with the most like it takes them all as its group, then the next of those that are left.
 * Returns the names' places, with the largest group first, and in each the names closest to its centre first.
 */
export async function groupNames(
  { encoder: encoderName, names }: { encoder: string; names: string[] },
  context: EncoderContext,
): Promise<number[][]> {
  const encoder = await loadEncoder(encoderName, context);
  const vectors = stack(await encoder.encode(names.map(openingOf)));
  const places = range(names.length);
  const stars = await mapInTurns(await dotProducts(vectors, vectors, encoder.width), (cosines, centre) => ({
    centre,
    members: places.filter((place) => cosines[place] >= ALIKE).sort((a, b) => cosines[b] - cosines[a]),
  }));

  const left = new Set(places);
  const groups: number[][] = [];
  for (const { centre, members } of stars.sort((a, b) => b.members.length - a.members.length)) {
    if (left.has(centre)) groups.push(members.filter((place) => left.delete(place)));
  }
  return groups.sort((a, b) => b.length - a.length);
}
