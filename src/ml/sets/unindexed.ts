// Entities that the index lacks are encoded while a query waits, so of very many, only the most promising are.
import { foldName } from "../../common/names.js";
import { mapInTurns } from "../../processes/turns.js";
import { topIndices } from "../vectors.js";
import { Vocabulary, type WeighedBag, wordBag } from "./bags.js";
import { type CandidateEntity, ownText } from "./portraits.js";

export const MAX_UNINDEXED = 2000;
/** With more entities than that, some are chosen, whose names and descriptions have at most this length in all. */
const CHOSEN_CHARACTERS = 120_000;

/** Finds the entities that share the most words with some seeds, which needs no model. */
export class WordSearch {
  private constructor(
    private readonly entities: readonly CandidateEntity[],
    private readonly folded: readonly string[],
    private readonly bags: readonly WeighedBag[],
    private readonly vocabulary: Vocabulary,
  ) {}

  static async over(entities: readonly CandidateEntity[]): Promise<WordSearch> {
    const counted = await mapInTurns(entities, (entity) => wordBag(ownText(entity)));
    const vocabulary = new Vocabulary(counted);
    const bags = await mapInTurns(counted, (bag) => vocabulary.weigh(bag));
    const folded = await mapInTurns(entities, ({ name }) => foldName(name));
    return new WordSearch(entities, folded, bags, vocabulary);
  }

  /** Those with a name in `required` are always among them. */
  choose(seeds: readonly CandidateEntity[], required: readonly string[]): Set<CandidateEntity> {
    const names = new Set(required.map(foldName));
    const chosen = new Set(this.entities.filter((_, place) => names.has(this.folded[place])));
    const seedBags = seeds.map((seed) => this.vocabulary.weigh(wordBag(ownText(seed))));
    const cosine = this.vocabulary.cosineWith(seedBags);
    let characters = 0;
    for (const place of topIndices(this.bags.map(cosine), MAX_UNINDEXED)) {
      characters += ownText(this.entities[place]).length;
      if (characters > CHOSEN_CHARACTERS) break;
      chosen.add(this.entities[place]);
    }
    return chosen;
  }
}
