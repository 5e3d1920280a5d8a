// A description of an entity, out of the sentences that name it. The patterns are English; elsewhere the first sentences do.
import { unique } from "../../common/collections.js";
import { baseLanguage } from "../../common/languages.js";
import type { NameType } from "../../common/name-types.js";
import type { Stretch } from "../../common/names.js";
import { sentencesOf } from "../../common/sentences.js";
import { onOneLine } from "../../common/text.js";

/** How far a sentence is followed on either side of the name. */
const REACH = 400;
const MAX_SENTENCES = 3;

/** A sentence, on either side of a name. */
export interface Naming {
  before: string;
  name: string;
  after: string;
}

/** How much a sentence tells of what the named thing is. */
const WORTH = { definesAnother: -1, mentions: 0, isSubject: 1, saysInPassing: 2, defines: 3 };

const KINDS: Partial<Record<NameType, string>> = { PERSON: "person", PLACE: "place", ORGANIZATION: "organization" };

/** Nothing but an article, a title or a quote stands before the name. */
const OPENS = /^\P{L}*((The|Sir|Dame|Lord|Lady|Saint|Dr|Prof|Professor)\.? )?$/u;
const BRACKETS = /\s?(?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])/g;
const IS_A = "(?:is|was|are|were) (?=(?:an?|the|one of) )";
const DEFINES = new RegExp(String.raw`^(,[^,]*,|,|\s\p{Lu}+)? ${IS_A}`, "u");
/** "Theo, an art dealer," and "Håkon, who was the first king". */
const APPOSITION = new RegExp(String.raw`^, (?:(?:which|who) ${IS_A}|(?=an? ))([^,;:—]+?)(?:[,;:—]|\.?$)`, "u");
/** What follows the comma is then the main clause, "In Paris, a man waits", or is said of something else. */
const NO_APPOSITION =
  /^(In|At|On|From|After|Before|When|While|Since|If|As|For|With|Unlike|Under)\b[^,]*$|\bof (the )?$/;
const ROLES =
  `\\p{Ll}{3,}(?:ist|ician|orian|pher)|author|writer|poet|playwright|painter|sculptor|composer|singer|actor|actress
  |director|producer|engineer|architect|inventor|explorer|astronomer|professor|lawyer|banker|player|coach|senator|president
  |company|firm|bank|maker|manufacturer|retailer|publisher|airline|newspaper|band|charity|agency|river`.replaceAll(
    /\s/g,
    "",
  );
/** "The Danish philosopher Kierkegaard", and "the town of Zundert". */
const ROLE = new RegExp(
  String.raw`\b((?:(?<=\b(?:[Tt]he|by|with|and|of) )\p{Lu}\p{Ll}+(?:ish|an|ese|ch) )?(?:${ROLES})) $`,
  "u",
);
const KIND_OF_PLACE = /\b[Tt]he (city|town|village|port|island|county|state|province) of $/;

export function namingAt(text: string, { start, end }: Stretch): Naming {
  const from = Math.max(0, start - REACH);
  const around = text.slice(from, end + REACH);
  const own = sentencesOf(around).filter((sentence) => from + sentence.end > start && from + sentence.start < end);
  const [first, last] = [own.at(0)?.start ?? 0, own.at(-1)?.end ?? around.length];
  const before = around.slice(first, start - from).replaceAll(/\s+/g, " ");
  const after = around.slice(end - from, last).replaceAll(/\s+/g, " ");
  return {
    before: first === 0 && from > 0 ? before.replace(/^\S*/, "…") : before,
    name: text.slice(start, end),
    after: last === around.length && end + REACH < text.length ? after.replace(/\S*$/, "…") : after,
  };
}

function withArticle(noun: string): string {
  return `${/^[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;
}

/** What the sentence says in passing that the named thing is, such as "an art dealer". */
function saidInPassing({ before, after }: Naming): string | undefined {
  const apposition = NO_APPOSITION.test(before) ? undefined : APPOSITION.exec(after.replaceAll(BRACKETS, ""))?.[1];
  const noun = /^['’]s/.test(after) ? undefined : (ROLE.exec(before) ?? KIND_OF_PLACE.exec(before))?.[1];
  return apposition ?? (noun && withArticle(noun));
}

export function worthOf(naming: Naming): number {
  const { before, after } = naming;
  const isSubject = OPENS.test(before);
  if (isSubject && DEFINES.test(after.replaceAll(BRACKETS, ""))) return WORTH.defines;
  if (saidInPassing(naming)) return WORTH.saysInPassing;
  if (new RegExp(IS_A).test(before + after)) return WORTH.definesAnother;
  return isSubject ? WORTH.isSubject : WORTH.mentions;
}

/**
 * Extraction takes a description's first "is a" for the entity's. So the description opens with what is known of that,
 * and leaves out the sentences that say what something else is.
 */
export function descriptionFrom(
  { name, type, language }: { name: string; type?: NameType; language: string },
  namings: readonly Naming[],
): string | undefined {
  const ranked = namings.map((naming) => ({ ...naming, worth: worthOf(naming) })).sort((a, b) => b.worth - a.worth);
  const best = ranked.at(0);
  const kind = type && KINDS[type];
  const what = (best && saidInPassing(best)) ?? (kind && withArticle(kind));
  const needsOpening = what && best?.worth !== WORTH.defines && baseLanguage(language) === "en";
  const least = Math.max(WORTH.mentions, Math.min(WORTH.isSubject, best?.worth ?? 0));
  // Dates and pronunciations in brackets would part the name from what it is.
  const sentences = ranked
    .filter(({ worth }) => worth >= least)
    .map((one) =>
      onOneLine(one.before + one.name + (one.worth === WORTH.defines ? one.after.replaceAll(BRACKETS, "") : one.after)),
    );
  const opening = needsOpening ? [`${name} is ${what}.`] : [];
  return [...opening, ...unique(sentences).slice(0, MAX_SENTENCES)].join(" ") || undefined;
}
