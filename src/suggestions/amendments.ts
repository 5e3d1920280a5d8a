// What a reviewer changes in suggestions while approving them.
import { quoted, Refusal } from "../common/refusal.js";
import { type Item, itemOf } from "./decisions.js";
import type { Amendment, Amendments } from "./kinds/handler.js";
import { handlerOf } from "./kinds/registry.js";

const ADOPTING = "a placement under the parent that was suggested";

/** Each ends the sentence "It is for …". */
const USES: Record<Amendment, string> = {
  parentId: "a term or a concept to be placed, and does not go with sameAsId",
  sameAsId: "a term of a list. To join two concepts, use mergeConcept",
  conceptId: "a member, a filing or a tag. For a term, give parentId or sameAsId",
  label:
    "a new term, a synonym, an extracted concept, a new entity, or a member's class when there is no conceptId. To rename a concept, use updateConcept",
  text: "a drafted definition, synonym or translation. For a new term, give label",
  description: "an extracted concept or a filing",
  adopt: ADOPTING,
  adoptIds: ADOPTING,
  relation: "a mapping",
  targetKey: "a mapping whose relation is not NONE",
};

/** What a reviewer puts in a suggestion's place is another proposal, and no model's. */
export function amended(items: readonly Item[], amendments: Amendments): Item[] {
  const replaced = items.map((item) => {
    const proposal = handlerOf(item.proposal).amended?.(item.proposal, amendments);
    return proposal ? itemOf({ graphId: item.graphId, modelId: null, proposal }, item.field) : item;
  });
  return [...new Map(replaced.map((item) => [item.fingerprint, item])).values()];
}

/** Refuses the whole call, since approving without an amendment would commit what the reviewer did not mean. */
export function checkAmendments(items: readonly Item[], amendments: Amendments): void {
  const given = (Object.keys(USES) as Amendment[]).filter((name) => asksForSomething(amendments[name]));
  if (given.length === 0) return;
  for (const { proposal } of amended(items, amendments)) {
    const handler = handlerOf(proposal);
    const unused = given.find((name) => !handler.takes(proposal, amendments).includes(name));
    if (!unused) continue;
    const subject = quoted(handler.words(proposal).subject);
    const message = `${unused} does not apply to the suggestion about ${subject}. It is for ${USES[unused]}.`;
    throw new Refusal("INVALID", message, [unused]);
  }
}

function asksForSomething(value: Amendments[Amendment]): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}
