// Merges one concept: as its source last had it (the base), as it is here (ours), and as the source has it now (theirs).
import { createHash } from "node:crypto";
import { groupBy } from "../../common/collections.js";
import type { AttributeValue, Relation } from "../../common/concept-properties.js";
import type { ConceptText } from "../../common/concept-texts.js";
import { type ConceptState, haveSameValues, textName } from "../facts.js";
import { holdsKeys, namesAmong } from "../named-concepts.js";

export type Side = "ours" | "theirs";

/** A field that differs between here and the source. The values are for people to read. */
export type MergeItem = {
  /** Names it in the options that decide a conflict. It is another once either side has changed again. */
  id: string;
  key: string;
  field: string;
  language?: string;
  base: string[];
  ours: string[];
  theirs: string[];
};

export type Values = Pick<MergeItem, "base" | "ours" | "theirs">;

/** `applied` changed only upstream, `kept` changed only here, and a `conflict` changed on both sides. */
export type Outcome = "applied" | "kept" | "conflict";

/** Is told of each difference, and says which side wins it. */
export type Referee = (item: MergeItem, outcome: Outcome) => Side;

export interface Versions {
  key: string;
  base?: ConceptState;
  ours?: ConceptState;
  /** A concept that the source has dropped is deprecated in this, so only we can have deleted one. */
  theirs?: ConceptState;
  /** Whether the source has put concepts under it. */
  isBuiltOn: boolean;
}

/** One value of a concept, with the part of its state that holds it. */
interface Entry {
  field: string;
  language?: string;
  value: string;
  /** A list, such as the synonyms, takes the additions and removals of both sides. Any other field is won whole. */
  isListed: boolean;
  part: {
    text?: ConceptText;
    attribute?: AttributeValue;
    relation?: Relation;
    parentKey?: string;
    successor?: string | null;
  };
}

/** What a report shows for a side that has the concept, where another lacks it. */
const EXISTS = ["exists"];
/** A status that starts with this goes on with the successor's key. */
const REPLACED_BY = "replaced by ";
const ITEM_ID_LENGTH = 10;

/** Undefined if the concept is to be gone. */
export function mergeVersions(versions: Versions, referee: Referee): ConceptState | undefined {
  const { key, base, ours, theirs, isBuiltOn } = versions;
  if (ours && theirs) return mergeFields(versions, referee);
  const survivor = ours ?? theirs;
  if (!survivor) return undefined;
  const shown = { base: base ? EXISTS : [], ours: ours ? EXISTS : [], theirs: theirs ? EXISTS : [] };
  const item = itemOf({ key, field: "concept", ...shown });
  let outcome: Outcome;
  if (!base) {
    // The side that has it has added it.
    outcome = ours ? "kept" : "applied";
  } else if (!areSameStates(base, survivor) || isBuiltOn) {
    // We have deleted what the source has changed or built on.
    outcome = "conflict";
  } else {
    outcome = "kept";
  }
  const winner = referee(item, outcome);
  return versions[winner];
}

/** The item's values, with other concepts by their labels. Undefined if its field names none. */
export function labelledValues(item: MergeItem, labelOf: (key: string) => string | undefined): Values | undefined {
  const { field, base, ours, theirs } = item;
  if (field !== "status" && !holdsKeys(field)) return undefined;
  const lead = field === "status" ? REPLACED_BY : "";
  const keyIn = (value: string): string[] => (value.startsWith(lead) ? [value.slice(lead.length)] : []);
  const nameOf = namesAmong([...base, ...ours, ...theirs].flatMap(keyIn), labelOf);
  const labelled = (value: string): string =>
    keyIn(value)
      .map((key) => lead + nameOf(key))
      .at(0) ?? value;
  return { base: base.map(labelled), ours: ours.map(labelled), theirs: theirs.map(labelled) };
}

export function areSameStates(a: ConceptState, b: ConceptState): boolean {
  const spelt = (state: ConceptState): string[] => entriesOf(state).map((entry) => `${slotOf(entry)} ${entry.value}`);
  return haveSameValues(spelt(a), spelt(b));
}

function mergeFields({ key, ...versions }: Versions, referee: Referee): ConceptState {
  const slotsOf = (state?: ConceptState): Map<string, Entry[]> => groupBy(state ? entriesOf(state) : [], slotOf);
  const slots = { base: slotsOf(versions.base), ours: slotsOf(versions.ours), theirs: slotsOf(versions.theirs) };
  const merged: Entry[] = [];
  for (const [slot, [{ field, language }]] of new Map([...slots.ours, ...slots.theirs])) {
    const valuesOf = (side: keyof typeof slots): string[] =>
      (slots[side].get(slot) ?? []).map(({ value }) => value).sort();
    const values = { base: valuesOf("base"), ours: valuesOf("ours"), theirs: valuesOf("theirs") };
    let winner: Side = "ours";
    if (!haveSameValues(values.ours, values.theirs)) {
      winner = referee(itemOf({ key, field, language, ...values }), outcomeOf(values));
    }
    merged.push(...(slots[winner].get(slot) ?? []));
  }
  return stateOf(merged);
}

/** Of a field on which the two sides differ. */
function outcomeOf({ base, ours, theirs }: Values): Outcome {
  if (haveSameValues(base, ours)) return "applied";
  return haveSameValues(base, theirs) ? "kept" : "conflict";
}

function itemOf(item: Omit<MergeItem, "id">): MergeItem {
  const { key, field, language, ours, theirs } = item;
  const hash = createHash("sha256").update(JSON.stringify([key, field, language, ours, theirs]));
  return { id: hash.digest("hex").slice(0, ITEM_ID_LENGTH), ...item };
}

/** Each value of a list is a slot of its own, so lists never conflict. */
function slotOf({ field, language, value, isListed }: Entry): string {
  return JSON.stringify([field, language, isListed ? value : null]);
}

function entriesOf({ texts, attributes, relations, parentKeys, deprecated, replacedBy }: ConceptState): Entry[] {
  const status = replacedBy ? REPLACED_BY + replacedBy : "deprecated";
  return [
    ...texts.map((text) => ({
      field: textName(text.kind),
      language: text.language,
      value: text.value,
      isListed: text.kind !== "PREFERRED_LABEL" && text.kind !== "DEFINITION",
      part: { text },
    })),
    ...attributes.map((attribute) => ({
      field: `attribute:${attribute.name}`,
      language: attribute.language,
      value: attribute.value,
      isListed: false,
      part: { attribute },
    })),
    ...relations.map((relation) => ({
      field: `relation:${relation.name}`,
      value: relation.key,
      isListed: true,
      part: { relation },
    })),
    ...parentKeys.map((parentKey) => ({ field: "parent", value: parentKey, isListed: false, part: { parentKey } })),
    ...(deprecated ? [{ field: "status", value: status, isListed: false, part: { successor: replacedBy } }] : []),
  ];
}

function stateOf(entries: readonly Entry[]): ConceptState {
  const parts = entries.map(({ part }) => part);
  const status = parts.find(({ successor }) => successor !== undefined);
  return {
    texts: parts.flatMap(({ text }) => text ?? []),
    attributes: parts.flatMap(({ attribute }) => attribute ?? []),
    relations: parts.flatMap(({ relation }) => relation ?? []),
    parentKeys: parts.flatMap(({ parentKey }) => parentKey ?? []),
    deprecated: status !== undefined,
    replacedBy: status?.successor ?? null,
  };
}
