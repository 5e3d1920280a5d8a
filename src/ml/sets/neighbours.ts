// The members of a class are each other's nearest neighbours, while a stray that happens to resemble the seeds has its own.
import { mean } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import { topIndices } from "../vectors.js";
import { RESEMBLANCES } from "./candidates.js";
import { FULL_LIKENESS, likenessIn, type Shortlist } from "./shortlist.js";

const NEIGHBOURHOOD_SIZES = [5, 20];
/** Brings the figures to about the size of the resemblances that they are weighed with. */
const SCALE = FULL_LIKENESS / 5;

/** By place: for each size of neighbourhood, how like the seeds the neighbours are, and how near they are. */
export async function neighbourhoodsOf(
  shortlist: Shortlist,
  weights: readonly number[],
): Promise<Map<number, number[]>> {
  const { seeds, places } = shortlist;
  const toSeeds = places.map(likenessIn(shortlist.pool, "ALL", weights)(seeds));
  const highest = Math.max(...toSeeds);
  // By column of the table. A seed counts as much as the best candidate.
  const likenessToSeeds = [...toSeeds, ...seeds.map(() => highest)];
  const table = await likenessTable(shortlist, weights);
  return new Map(
    places.map((place, row) => {
      const nearest = topIndices(table[row], Math.max(...NEIGHBOURHOOD_SIZES));
      const figures = NEIGHBOURHOOD_SIZES.flatMap((size) => {
        const neighbours = nearest.slice(0, size);
        const likeSeeds = mean(neighbours.map((other) => likenessToSeeds[other]));
        const nearness = mean(neighbours.map((other) => table[row][other]));
        return [likeSeeds, nearness];
      });
      return [place, figures.map((figure) => SCALE * figure)];
    }),
  );
}

/** Between any two of the shortlist and the seeds, in that order. */
async function likenessTable({ pool, seeds, places }: Shortlist, weights: readonly number[]): Promise<Float32Array[]> {
  // Without the term for commonness, likeness is symmetric, so half of the table gives the rest.
  const likeness = likenessIn(pool, "ALL", weights.with(RESEMBLANCES.indexOf("commonness"), 0));
  const all = [...places, ...seeds];
  const table = all.map(() => new Float32Array(all.length).fill(-Infinity));
  await mapInTurns(places, (place, row) => {
    const toPlace = likeness([place]);
    for (let column = row + 1; column < all.length; column++) {
      table[row][column] = table[column][row] = toPlace(all[column]);
    }
  });
  return table;
}
