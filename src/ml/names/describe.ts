// A description of an entity, out of the sentences that name it. The patterns are English; elsewhere the first sentences do.
import { unique } from "../../common/collections.js";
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

/** Nothing but an article, a title or a quote stands before the name. */
const OPENS = /^\P{L}*((The|Sir|Dame|Lord|Lady|Saint|Dr|Prof|Professor)\.? )?$/u;
const ASIDES = String.raw`(\s*\([^()]*\)|,[^,]*,|\s\p{Lu}+\b)*`;
const IS_A = String.raw`(is|was|are|were) (an?|the|one of) `;
const DEFINES = new RegExp(`^${ASIDES},? ${IS_A}`, "u");
const APPOSITION = new RegExp(String.raw`^(\s*\([^()]*\))?, ((which|who) ${IS_A}|an? )`, "u");
const ROLE = /\b(?!(?:under|after|over|for|other|later|whether)\b)\p{Ll}{2,}(ist|er|or|ian|ect|man|company|firm) $/u;
const KIND_OF_PLACE = /\b(city|town|village|port|island|state|province|region|county|kingdom) of $/;

export function namingAt(text: string, { start, end }: Stretch): Naming {
  const from = Math.max(0, start - REACH);
  const around = text.slice(from, end + REACH);
  const own = sentencesOf(around).filter((sentence) => from + sentence.end > start && from + sentence.start < end);
  const [first, last] = [own.at(0)?.start ?? 0, own.at(-1)?.end ?? around.length];
  const before = around.slice(first, start - from);
  const after = around.slice(end - from, last);
  return {
    before: first === 0 && from > 0 ? before.replace(/^\S*/, "…") : before,
    name: text.slice(start, end),
    after: last === around.length && end + REACH < text.length ? after.replace(/\S*$/, "…") : after,
  };
}

/** How much a sentence tells of what the named thing is, from 0 to 3. */
export function worthOf({ before, after }: Naming): number {
  if (OPENS.test(before) && DEFINES.test(after)) return 3;
  if (APPOSITION.test(after) || ROLE.test(before) || KIND_OF_PLACE.test(before)) return 2;
  return OPENS.test(before) ? 1 : 0;
}

export function descriptionFrom(namings: readonly Naming[]): string | undefined {
  const best = namings.toSorted((a, b) => worthOf(b) - worthOf(a));
  const sentences = unique(best.map(({ before, name, after }) => onOneLine(before + name + after)));
  return sentences.slice(0, MAX_SENTENCES).join(" ") || undefined;
}
