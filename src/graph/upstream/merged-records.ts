// Each concept is merged on its own, so one may name another that is gone or replaced. This makes them fit together.
import { reachable, unique } from "../../common/collections.js";
import { type Relation, relationsOf, withoutRelation, withRelation } from "../../common/concept-properties.js";
import type { ConceptRecord } from "../../formats/records.js";
import type { ConceptState } from "../facts.js";
import type { States } from "./source-states.js";

export interface MergedGraph {
  ours: States;
  theirs: States;
  /** Of the concepts that are to stay. */
  merged: States;
  /** The keys of those that this merge deprecates, since the source has dropped them. */
  dropped: ReadonlySet<string>;
}

export function recordOf(key: string, state: ConceptState, graph: MergedGraph): ConceptRecord {
  const { texts, relations } = withFittingLinks(key, state, graph);
  const { attributes, deprecated, replacedBy } = state;
  return {
    key,
    texts,
    attributes: attributes.length > 0 ? attributes : undefined,
    relations: relations.length > 0 ? relations : undefined,
    parents: fittingParents(key, state, graph).map((parentKey) => ({ key: parentKey })),
    deprecated,
    replacedBy: replacedBy && graph.merged.has(replacedBy) ? replacedBy : undefined,
  };
}

/** What the source newly attaches to a concept that was merged away here goes to its successor. */
function heirOf(key: string, { theirs, merged }: MergedGraph): string {
  const successor = theirs.get(key)?.deprecated ? undefined : merged.get(key)?.replacedBy;
  return successor && merged.has(successor) ? successor : key;
}

/** A concept that loses all its parents goes up to their nearest ancestors that stay. A dropped parent is lost to one in use. */
function fittingParents(key: string, { parentKeys, deprecated }: ConceptState, graph: MergedGraph): string[] {
  const { ours, theirs, merged, dropped } = graph;
  const stays = (parentKey: string): boolean => merged.has(parentKey) && (deprecated || !dropped.has(parentKey));
  const aboveIfGone = (parentKey: string): string[] =>
    stays(parentKey) ? [] : ((ours.get(parentKey) ?? theirs.get(parentKey))?.parentKeys ?? []);
  const candidates = parentKeys.some(stays) ? parentKeys : [...reachable(parentKeys, aboveIfGone)];
  const present = ours.get(key)?.parentKeys ?? [];
  const parents = candidates
    .filter(stays)
    .map((parentKey) => (present.includes(parentKey) ? parentKey : heirOf(parentKey, graph)));
  return unique(parents).filter((parentKey) => parentKey !== key);
}

function withFittingLinks(key: string, state: ConceptState, graph: MergedGraph): ConceptState {
  const { ours, theirs, merged } = graph;
  const links = relationsOf(state);
  if (links.length === 0) return state;
  const identityOf = (link: Relation): string => `${link.name}:${link.key}`;
  const own = ours.get(key);
  const present = new Set(own && relationsOf(own).map(identityOf));
  // A key that neither side has is in another vocabulary.
  const isGone = (other: string): boolean => !merged.has(other) && (ours.has(other) || theirs.has(other));
  let fitted = state;
  for (const link of links) {
    const isNew = !present.has(identityOf(link));
    const target = isNew ? heirOf(link.key, graph) : link.key;
    // The successor gets the link from its other end.
    const isHandedOver = isNew && heirOf(key, graph) !== key;
    if (target === link.key && !isGone(target) && !isHandedOver) continue;
    fitted = withoutRelation(fitted, link);
    if (target !== key && !isGone(target) && !isHandedOver) fitted = withRelation(fitted, { ...link, key: target });
  }
  return fitted;
}
