// Extraction before any training. A phrase is a concept if its head is right and its modifiers belong to it, and a
// small linear model gives the probability of each. scripts/learn-extraction-weights.js learns their weights.
import { foldUnits } from "../../../common/names.js";
import { unique } from "../../../common/collections.js";
import { contains, distinctPhrases, type Item, type ScoredSpan, type Span, type Word } from "../item.js";
import {
  isContentWord,
  type IsLabel,
  LIKELY_NAME_HEAD,
  phrasesEndingAt,
  probability,
  type Weights,
} from "./evidence.js";
import { headsOf, type Mention } from "./heads.js";
import { modifierEvidence } from "./modifiers.js";
import { nameHeads } from "./name-head.js";
import USUAL_WEIGHTS from "./usual-weights.json" with { type: "json" };

/** The examples that the weights come from are tidier than real text, so every probability is marked down. */
const CAUTION = 0.9;

type GuessWeights = Record<"nameHead" | "head" | "modifiers", Weights>;

/** Every spelling that `Guesser` may ask the graph about. */
export function phrasesToLookUp({ words, nameWords, language }: Item): string[] {
  const phrases = [words, nameWords].flatMap((text) =>
    text.flatMap((word, index) => (isContentWord(word) ? phrasesEndingAt(text, index) : [])),
  );
  const folded = unique(phrases.map(foldUnits));
  return unique(folded.flatMap((phrase) => language.wording.forms(phrase)));
}

export class Guesser {
  /** For each word of the name, the probability that it says what the item is. */
  readonly nameHeads: number[];
  readonly #weights: GuessWeights;
  readonly #isLabel: IsLabel;

  constructor(
    private readonly item: Item,
    labels: ReadonlySet<string> = new Set(),
  ) {
    const { wording, code } = item.language;
    this.#weights = USUAL_WEIGHTS[code];
    this.#isLabel = (phrase) => wording.forms(phrase).some((form) => labels.has(form));
    this.nameHeads = nameHeads(item.nameWords, wording, this.#isLabel, this.#weights.nameHead);
  }

  /**
   * Whether the text denies the span of the item, or only relates the two. The name's own head is the item even after
   * a relation, as in "a good price for a *mattress*".
   */
  isDisowned(span: Span): boolean {
    const { scopes, words, nameWords } = this.item;
    const around = scopes.filter((scope) => contains(scope, span));
    if (around.length === 0) return false;
    const stem = words.find(({ last }) => last >= span.last)?.stem;
    const isNameHead = nameWords.some((word, index) => word.stem === stem && this.nameHeads[index] > LIKELY_NAME_HEAD);
    return !isNameHead || around.some(({ kind }) => kind === "DENIED");
  }

  /** For an item whose description is its name: the likeliest head, and its phrases. */
  fromTitle(): ScoredSpan[] {
    const best = Math.max(0, ...this.nameHeads);
    return best > 0 ? this.#phrasesAt(this.nameHeads.indexOf(best), best) : [];
  }

  /** The phrases of every noun, surest first. */
  fromDescription(answers: Float32Array): ScoredSpan[] {
    const heads = headsOf(this.item, { nameHeads: this.nameHeads, answers, isLabel: this.#isLabel });
    const containsName = (span: Span): boolean => this.item.nameSpans.some((name) => contains(span, name));
    const guesses = heads.flatMap(({ mentions, evidence }) => {
      const headProbability = probability(evidence, this.#weights.head);
      const clearestFirst = mentions
        .toSorted((a, b) => clarityOf(b) - clarityOf(a))
        .filter(({ endsPhrase }, place) => endsPhrase || place === 0);
      return clearestFirst.flatMap((mention) =>
        // Nothing is a concept of itself, but "this air purifier" shows that the name is a kind of thing.
        this.#phrasesAt(mention, headProbability).filter((span) => mention.isPointedAt || !containsName(span)),
      );
    });
    return distinctPhrases(guesses.sort((a, b) => b.score - a.score));
  }

  /** The phrases that end at a head, shortest first. `head` is a mention in prose, or the index of a title's word. */
  #phrasesAt(head: Mention | number, headProbability: number): ScoredSpan[] {
    const modifiersProbability = (phrase: Word[]): number =>
      probability(modifierEvidence(this.item, phrase, head, this.#isLabel), this.#weights.modifiers);
    const headIndex = typeof head === "number" ? head : head.index;
    let score = CAUTION * headProbability;
    return phrasesEndingAt(this.item.words, headIndex).map((phrase) => {
      const span = { first: phrase[0].first, last: phrase[phrase.length - 1].last };
      const ownScore = CAUTION * headProbability * (phrase.length > 1 ? modifiersProbability(phrase) : 1);
      // A longer phrase is no surer than the one inside it, unless the graph knows it.
      score = this.#isLabel(foldUnits(phrase)) ? ownScore : Math.min(score, ownScore);
      return {
        ...span,
        folded: foldUnits(phrase),
        endProbability: headProbability,
        score,
        isDisowned: this.isDisowned(span),
      };
    });
  }
}

/** How well a mention shows the noun as the item's concept. */
function clarityOf({ endsPhrase, isPredicate, isPointedAt }: Mention): number {
  return 2 * Number(endsPhrase) + Number(isPredicate || isPointedAt);
}
