// What a source had, and its new file leaves out, is not deleted: a column's values stay, and a concept is deprecated.
import { inversesOf, relationsOf, withoutRelation } from "../../common/concept-properties.js";
import type { ConceptText } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { readAll, sql } from "../../db/database.js";
import type { Warnings } from "../../formats/records.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { giveWay } from "../../processes/turns.js";
import { type ConceptState, textName } from "../facts.js";
import { isSameSlot } from "../properties/attribute-values.js";
import { readDeclarations } from "../properties/declarations.js";
import type { Writer } from "../write.js";
import type { States } from "./source-states.js";

const MAX_EXAMPLES = 5;

export interface Sides {
  base: States;
  ours: States;
  /** The concepts of the file. It gains what the file leaves out. */
  theirs: States;
}

const slotOf = ({ kind, language }: Omit<ConceptText, "value">): string => `${kind}@${language ?? ""}`;

/** Gives the file's concepts the values that the source had in columns that the file lacks. */
export async function keepLackingColumns(
  writer: Writer,
  { records, reading, coverage, fields = [] }: TaxonomyFile,
  { base, theirs }: Sides,
  warnings: Warnings,
): Promise<void> {
  const { columns } = reading;
  if (!columns) return;
  const textSlots = new Set((coverage.textColumns ?? []).map(slotOf));
  // A column of links speaks of both of their ends.
  const inverses = inversesOf((await readDeclarations(writer)).relationTypes);
  const linkNames = new Set(
    fields.flatMap(({ role, name }) => (role === "relation" ? [name, inverses.get(name)] : [])),
  );
  // Some values come from no column of their own, such as the labels of a path.
  for (const { texts, relations = [] } of records) {
    for (const text of texts) textSlots.add(slotOf(text));
    for (const { name } of relations) linkNames.add(name);
  }
  const hasSuccessors = columns.some(({ role }) => role === "replacedBy");
  const hasStatus = hasSuccessors || columns.some(({ role }) => role === "deprecated");

  const lacking = new Set<string>();
  for (const [key, state] of theirs) {
    await giveWay();
    const former = base.get(key);
    if (!former) continue;
    const texts = former.texts.filter((text) => !textSlots.has(slotOf(text)));
    const values = former.attributes.filter(
      (value) => !fields.some((field) => field.role === "attribute" && isSameSlot(field, value)),
    );
    const links = former.relations.filter(({ name }) => !linkNames.has(name));
    state.texts = [...state.texts, ...texts];
    state.attributes = [...state.attributes, ...values];
    state.relations = [...state.relations, ...links];
    for (const { kind, language } of texts) lacking.add(textName(kind) + (language ? ` (${language})` : ""));
    for (const { name } of [...values, ...links]) lacking.add(name);

    if (coverage.parents === "none" && former.parentKeys.length > 0) {
      state.parentKeys = former.parentKeys;
      lacking.add("parent");
    }
    // One that was deprecated only for being absent is back.
    if (former.isDropped) continue;
    if (!hasStatus) state.deprecated = former.deprecated;
    if (!hasSuccessors && state.deprecated) state.replacedBy = former.replacedBy;
  }
  if (lacking.size === 0) return;
  const names = new Intl.ListFormat("en-GB", { type: "disjunction" }).format([...lacking].map(quoted));
  warnings.note(undefined, `The file has no column for ${names}, which the source had before. Those values stay.`);
}

/** Adds the concepts that the source has dropped, as deprecated. Returns the keys of those that are still in use here. */
export function keepDroppedConcepts({ records }: TaxonomyFile, { base, ours, theirs }: Sides): Set<string> {
  const successors = new Map(records.flatMap(({ key, formerKeys = [] }) => formerKeys.map((former) => [former, key])));
  const dropped = [...base].filter(([key]) => !theirs.has(key) && ours.has(key));
  const newlyDropped = new Set<string>();
  for (const [key, former] of dropped) {
    // A link has two ends, so it goes if the other concept's row no longer has it.
    const linksBack = (other?: ConceptState): boolean => !other || relationsOf(other).some((link) => link.key === key);
    const ended = relationsOf(former).filter((link) => !linksBack(theirs.get(link.key)));
    const state = ended.reduce(withoutRelation, former);
    if (former.deprecated || ours.get(key)?.deprecated) {
      theirs.set(key, state);
      continue;
    }
    theirs.set(key, { ...state, deprecated: true, replacedBy: successors.get(key) ?? null, isDropped: true });
    newlyDropped.add(key);
  }
  return newlyDropped;
}

export async function warnOfDropped(
  { tx, graph }: Writer,
  keys: ReadonlySet<string>,
  warnings: Warnings,
): Promise<void> {
  if (keys.size === 0) return;
  const concepts = await readAll<{ label: string; entities: number; documents: number }>(
    tx,
    sql`
      SELECT label, (SELECT count(*)::int FROM memberships WHERE concept_id = concepts.id) AS entities,
        (SELECT count(*)::int FROM taggings WHERE concept_id = concepts.id) AS documents
      FROM concepts WHERE graph_id = ${graph.id} AND key = ANY(${[...keys]}::text[]) ORDER BY id`,
  );
  const examples = concepts.slice(0, MAX_EXAMPLES).map(({ label }) => quoted(label));
  const names = `${keys.size > MAX_EXAMPLES ? "such as " : ""}${examples.join(", ")}`;
  const dropped = counted(keys.size, "concept is", "concepts are");
  warnings.note(undefined, `${dropped} no longer in the source, and so deprecated: ${names}.`);
  for (const { label, entities, documents } of concepts) {
    const tagged = counted(documents, "document stays", "documents stay");
    if (documents > 0) warnings.note(undefined, `${tagged} tagged with the deprecated ${quoted(label)}.`);
    if (entities === 0) continue;
    const filed = counted(entities, "entity stays", "entities stay");
    warnings.note(undefined, `${filed} filed under the deprecated ${quoted(label)}.`);
  }
}
