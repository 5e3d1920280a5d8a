// Which entities teach the reader, and which the selector.
import { foldName, locateName } from "../../common/names.js";
import { Refusal } from "../../common/refusal.js";
import type { SupportedLanguage } from "../language/supported.js";
import type { Random } from "../random.js";
import type { Verdict } from "./evaluation.js";
import { foldSpan, type Span } from "./item.js";
import type { LinkIndex } from "./link-rates.js";
import type { Candidate } from "./mrc-ce.js";
import type { Passage } from "./passage.js";
import type { Lexicon, PhraseRecord } from "./selector.js";
import { MIN_TRAINING_ENTITIES } from "./settings.js";
import { labelPassage, longerPhrases } from "./train-reader.js";

/** Bounds on time and memory: encoding is most of a training. A larger graph is sampled. */
const READER_ENTITIES = 1000;
const SELECTOR_ENTITIES = 1000;
const TRAINING_CHARACTERS = { en: 1200, zh: 240 };
/** With fewer entities that people decided on, the selector also learns from held-out graph labels. */
const ENOUGH_DECIDED = 100;
/** The most that `blurred` changes a count by, as a share of it. */
const BLUR = 0.2;

export interface LabelledEntity {
  name: string;
  description: string;
  concepts: string[];
  /** Present when people have decided on suggestions for this entity. */
  rejected?: string[];
}

/** An entity that the reader does not train on, so that the selector sees the reader as it will be in use. */
export interface HeldOut {
  passage: Passage;
  /** Where it mentions concepts of other entities. */
  labelled: Span[];
  /** The folded phrases that are its concepts. */
  right: Set<string>;
  hasRejections: boolean;
  verdictOf(candidate: Candidate): Verdict;
  lexicon: Lexicon;
}

/** The selector gets the entities that people decided on, and the reader the rest. Neither may go without. */
export function divide(
  entities: LabelledEntity[],
  language: SupportedLanguage,
  random: Random,
): Record<"forReader" | "forSelector", LabelledEntity[]> {
  // A description that people decided on stays whole, since the spans that they judged may be anywhere in it.
  const shortened = (entity: LabelledEntity): LabelledEntity =>
    entity.rejected
      ? entity
      : { ...entity, description: entity.description.slice(0, TRAINING_CHARACTERS[language]).toWellFormed() };
  const isLabelled = ({ concepts, description }: LabelledEntity): boolean =>
    concepts.some((concept) => locateName(concept, description));
  const shuffled = random.shuffled(entities).map(shortened);
  const labelled = new Set(shuffled.filter(isLabelled));
  if (labelled.size < MIN_TRAINING_ENTITIES) {
    const need = `${MIN_TRAINING_ENTITIES} entities whose description names one of their concepts, and has ${labelled.size}`;
    throw new Refusal("INVALID", `The graph has too little to train on: it needs ${need}.`);
  }
  const half = Math.floor(labelled.size / 2);
  const decided = shuffled.filter(({ rejected }) => rejected).slice(0, Math.min(SELECTOR_ENTITIES, half));
  const chosen = new Set(decided);
  const rest = [...labelled].filter((entity) => !chosen.has(entity));
  // If too few were decided on, labelled ones make up the number, to at most a quarter of them.
  const wanted = Math.min(ENOUGH_DECIDED, Math.ceil(labelled.size / 4));
  const shortfall = Math.max(0, wanted - decided.length);
  return {
    forSelector: [...decided, ...rest.slice(0, shortfall)],
    forReader: rest.slice(shortfall, shortfall + READER_ENTITIES),
  };
}

export function holdOut(
  entity: LabelledEntity,
  passage: Passage,
  phrases: Map<string, PhraseRecord>,
  linkIndex: LinkIndex,
  random: Random,
): HeldOut {
  const linked = new Set(entity.concepts.map(foldName));
  const rejected = new Set((entity.rejected ?? []).map(foldName));
  const { spans } = labelPassage(passage, entity.concepts);
  // Where nobody decided, a label's longer phrases stand in for the fine concepts that people would accept.
  const longer = entity.rejected ? [] : longerPhrases(passage, spans);
  const right = new Set([...spans, ...longer].map((span) => foldSpan(passage, span)));
  const links = linkIndex.about(passage, linked);
  return {
    passage,
    labelled: links.spans,
    right,
    hasRejections: [...rejected].some((folded) => !right.has(folded)),
    verdictOf({ folded }) {
      if (right.has(folded)) return "right";
      return rejected.has(folded) ? "wrong" : "unjudged";
    },
    // Without the entity's own links and rejections, which would give the answer away.
    lexicon(folded) {
      const { uses = 0, rejections = 0 } = phrases.get(folded) ?? {};
      const tally = links.tallyOf(folded);
      return {
        uses: blurred(uses - Number(linked.has(folded)), random),
        rejections: blurred(rejections - Number(rejected.has(folded)), random),
        mentions: tally.mentions,
        links: blurred(tally.links, random),
      };
    },
  };
}

/**
 * Taking out the entity's own link leaves a frequent phrase with 99 uses where it is right and 100 where it is not.
 * A forest would learn that, and in use, where the phrase always has 100, would refuse it.
 */
function blurred(count: number, random: Random): number {
  const noise = 2 * random.next() - 1; // From -1 to 1.
  return Math.max(0, Math.round(count * (1 + BLUR * noise)));
}
