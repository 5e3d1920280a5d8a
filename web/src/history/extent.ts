import type { EffectKind } from "../api/generated/graphql";
import { counted } from "../ui/format";

export const EFFECT_NOUNS: Record<EffectKind, [one: string, several?: string]> = {
  CONCEPT: ["concept"],
  EDGE: ["edge"],
  ENTITY: ["entity", "entities"],
  MEMBERSHIP: ["membership"],
  ENTITY_RELATION: ["relation"],
  EXCLUSIVE_PAIR: ["exclusive pair"],
  DOCUMENT: ["document"],
  TAG: ["tag"],
  MENTION: ["corrected span"],
  SUGGESTION: ["suggestion"],
  ATTRIBUTE: ["attribute"],
  RELATION_TYPE: ["relation type"],
  SIBLING_ORDER: ["manual order"],
  SOURCE: ["source"],
  SOURCE_CONCEPT: ["upstream concept"],
  RELEASE: ["release"],
};

/** Such as "44 concepts and 43 edges". */
export function extentText(extent: { kind: EffectKind; count: number }[]): string {
  return new Intl.ListFormat("en-GB").format(extent.map(({ kind, count }) => counted(count, ...EFFECT_NOUNS[kind])));
}
