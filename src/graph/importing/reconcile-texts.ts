// What a file means by a label or a definition can depend on what the concept has already.
import { groupBy } from "../../common/collections.js";
import { bestText, type ConceptText, distinctTexts, type TextKind } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { fitOf } from "../../common/languages.js";
import { counted } from "../../common/text.js";
import { readAll, sql } from "../../db/database.js";
import type { ConceptRecord, Warnings } from "../../formats/records.js";
import { DEMOTED, demotion, rivalry } from "../../formats/taxonomy/concept-records.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { optionName } from "../../formats/wording.js";
import type { StoredConcept } from "./import-scope.js";
import type { Writer } from "../write.js";

/** Rewrites the texts of the records whose concepts exist. `concepts` are by key. */
export async function reconcileTexts(
  writer: Writer,
  { records, reading, coverage }: TaxonomyFile,
  concepts: Map<string, StoredConcept>,
  warnings: Warnings,
): Promise<void> {
  const graphLanguage = writer.graph.language;
  const disputed: [ConceptRecord, StoredConcept][] = [];
  let described = 0;
  for (const record of records) {
    const concept = concepts.get(record.key);
    if (!concept) continue;
    const stored = concept.texts;
    keepDatatypes(record, stored);
    if (reading.format !== "sheet") {
      keepUntagged(record, stored, graphLanguage);
      continue;
    }
    if (coverage.fallbackLabelHeader && turnLabelsIntoDefinitions(record, stored)) described++;
    adoptShownLanguage(record, stored, graphLanguage);
    if (record.rivalTexts) disputed.push([record, concept]);
  }
  const former = await formerTexts(
    writer,
    disputed.map(([, { id }]) => id),
  );
  for (const [record, { id, texts }] of disputed)
    preferEditedTexts(record, texts, former.get(id)?.flatMap((version) => version.texts) ?? [], warnings);
  if (described > 0)
    warnings.note(
      reading.headerRow,
      `The column ${quoted(coverage.fallbackLabelHeader ?? "")} could hold labels or definitions. The labels of ` +
        `${counted(described, "concept")} are kept, and it is read as their definition. To replace them, name it with ${optionName("labelRole")}.`,
    );
}

/** A slot is one kind of text in one language. */
const inSameSlot = (a: ConceptText, b: ConceptText): boolean => a.kind === b.kind && a.language === b.language;

/** Says whether there were any. A label that the concept has stays one, so that importing twice changes nothing. */
function turnLabelsIntoDefinitions(record: ConceptRecord, stored: readonly ConceptText[]): boolean {
  const labels = stored.filter(({ kind }) => kind === "PREFERRED_LABEL").map(({ value }) => value);
  const isDescription = ({ kind, value }: ConceptText): boolean =>
    kind === "PREFERRED_LABEL" && labels.length > 0 && !labels.includes(value);
  if (!record.texts.some(isDescription)) return false;
  const hasDefinition = record.texts.some(({ kind }) => kind === "DEFINITION");
  const kind: TextKind = hasDefinition ? "NOTE" : "DEFINITION";
  record.texts = record.texts.map((text) => (isDescription(text) ? { ...text, kind } : text));
  return true;
}

/** SKOS exports give untagged text the graph's language. When it comes back, it is the same text and not a translation. */
function keepUntagged(record: ConceptRecord, stored: readonly ConceptText[], graphLanguage: string): void {
  const hasCounterpart = (texts: readonly ConceptText[], text: ConceptText): boolean =>
    texts.some((other) => inSameSlot(other, text) && (text.kind in DEMOTED || other.value === text.value));
  if (!stored.some(({ language }) => !language)) return;
  record.texts = record.texts.map((text) => {
    if (text.language !== graphLanguage || hasCounterpart(stored, text)) return text;
    const untagged = { kind: text.kind, value: text.value };
    return hasCounterpart(stored, untagged) && !hasCounterpart(record.texts, untagged) ? untagged : text;
  });
}

/** Untagged text would be hidden behind that in the graph's language, so it stands for that text. */
function adoptShownLanguage(record: ConceptRecord, stored: readonly ConceptText[], graphLanguage: string): void {
  for (const plain of record.texts.filter(({ kind, language }) => DEMOTED[kind] && !language)) {
    const language = bestText(stored, plain.kind, [graphLanguage])?.language;
    if (!language || fitOf(language, graphLanguage) === 0) continue;
    if (stored.some((text) => inSameSlot(text, plain))) continue;
    const tagged = { ...plain, language };
    const given = record.texts.find((text) => inSameSlot(text, tagged));
    record.texts = [...record.texts.filter((text) => text !== plain), ...(given ? [] : [tagged])];
    if (given && given.value !== plain.value) record.rivalTexts = [...(record.rivalTexts ?? []), tagged];
  }
}

/** Only RDF can state the datatype of a notation, so other files leave it as it is. */
function keepDatatypes(record: ConceptRecord, stored: readonly ConceptText[]): void {
  if (!stored.some(({ datatype }) => datatype)) return;
  record.texts = record.texts.flatMap((text) => {
    const same = stored.filter((other) => inSameSlot(other, text) && other.value === text.value);
    return text.datatype || same.length === 0 ? text : same;
  });
}

/** By concept: the versions of its texts that the history holds. */
async function formerTexts({ tx }: Writer, ids: number[]): Promise<Map<number, { texts: ConceptText[] }[]>> {
  if (ids.length === 0) return new Map();
  const versions = await readAll<{ id: number; texts: ConceptText[] }>(
    tx,
    sql`
      SELECT former.id, former.texts FROM change_effects, jsonb_to_recordset(before) AS former(id int, texts jsonb)
      WHERE table_name = 'concepts' AND concept_ids && ${ids}::int[] AND former.id = ANY(${ids}::int[]) AND former.texts IS NOT NULL`,
  );
  return groupBy(versions, ({ id }) => id);
}

/**
 * Of several labels for one language, the edited one is that which the concept has never had. Those that were its label
 * are dropped, so the same file changes nothing a second time. The others are demoted.
 */
function preferEditedTexts(
  record: ConceptRecord,
  stored: readonly ConceptText[],
  former: readonly ConceptText[],
  warnings: Warnings,
): void {
  const has = (texts: readonly ConceptText[], text: ConceptText): boolean =>
    texts.some((other) => inSameSlot(other, text) && other.value === text.value);
  for (const first of record.texts) {
    const rivals = record.rivalTexts?.filter((text) => inSameSlot(text, first)) ?? [];
    const demotedKind = DEMOTED[first.kind];
    if (rivals.length === 0 || !demotedKind) continue;
    const demoted = (text: ConceptText): ConceptText => ({ ...text, kind: demotedKind });
    const candidates = [first, ...rivals];
    const current = candidates.find((text) => has(stored, text));
    const outdated = candidates.filter((text) => has([...stored, ...former], text) && !has(stored, demoted(text)));
    const edited = candidates.find((text) => !outdated.includes(text) && !has(stored, demoted(text)));
    const winner = current ? (edited ?? current) : first;
    const losers = candidates.filter((text) => text !== winner && !outdated.includes(text)).map(demoted);
    const others = record.texts.filter((text) => text !== first && !has(candidates.map(demoted), text));
    record.texts = distinctTexts([winner, ...others, ...losers]);
    const dropped = outdated.find((text) => text !== winner);
    if (winner === first && !dropped) continue;
    // The reader of the file had to suppose that the first would win.
    for (const { value } of rivals) warnings.withdraw(rivalry(record, value, first.value));
    const outcome = dropped
      ? `${quoted(winner.value)} is the newer, so it replaces ${quoted(dropped.value)}, which is not kept.`
      : `${quoted(winner.value)} is kept.`;
    warnings.note(record.line, [outcome, ...losers.map(({ value, kind }) => demotion(value, kind))].join(" "));
  }
}
