import { groupBy, range } from "../../../common/collections.js";
import { haveOtherAccents, likelyOriginals, type Spelling, spellingKeys, spellingOf } from "./spelling.js";

/** The places of the labels that spell one name, for each name of a list. */
export function groupSpellings(labels: readonly string[]): number[][] {
  const spellings = labels.map(spellingOf);
  /** A union-find forest. By place: an earlier place of the same group, or itself. */
  const earlier = range(labels.length);
  const firstOf = (place: number): number => {
    while (earlier[place] !== place) place = earlier[place];
    return place;
  };
  const join = (place: number, other = place): void => {
    const firsts = [firstOf(place), firstOf(other)];
    earlier[Math.max(...firsts)] = Math.min(...firsts);
  };

  const placeOfKey = new Map<string, number>();
  spellings.forEach((spelling, place) => {
    for (const key of spellingKeys(spelling)) {
      join(place, placeOfKey.get(key));
      placeOfKey.set(key, place);
    }
  });
  spellings.forEach((spelling, place) => {
    for (const key of likelyOriginals(spelling).flatMap(spellingKeys)) join(place, placeOfKey.get(key));
  });
  const groups = [...groupBy(range(labels.length), firstOf).values()];
  return groups.flatMap((places) => partedByAccents(places, spellings)).sort(([a], [b]) => a - b);
}

/** The keys have no accents, so they may have joined different words. */
function partedByAccents(places: readonly number[], spellings: readonly Spelling[]): number[][] {
  const parts: { places: number[]; byText: Map<string, Spelling> }[] = [];
  for (const place of places) {
    const own = spellings[place];
    const part = parts.find(({ byText }) => ![...byText.values()].some((other) => haveOtherAccents(own, other)));
    part?.places.push(place);
    part?.byText.set(own.text, own);
    if (!part) parts.push({ places: [place], byText: new Map([[own.text, own]]) });
  }
  return parts.map((part) => part.places);
}
