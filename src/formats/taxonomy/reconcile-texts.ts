// What a file means by a label or a definition can depend on what the concept has already.
import { bestText, type ConceptText, distinctTexts, type TextKind } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { fitOf } from "../../common/languages.js";
import { counted } from "../../common/text.js";
import type { ConceptRecord, Warnings } from "../records.js";
import { optionName } from "../wording.js";
import { DEMOTED } from "./concept-records.js";
import type { TaxonomyFile } from "./reading.js";

/** Rewrites the texts of the records whose concepts exist. `storedTexts` gives undefined for a new key. */
export function reconcileTexts(
  { records, reading, coverage }: TaxonomyFile,
  storedTexts: (key: string) => readonly ConceptText[] | undefined,
  graphLanguage: string,
  warnings: Warnings,
): void {
  let described = 0;
  for (const record of records) {
    const stored = storedTexts(record.key);
    if (!stored) continue;
    if (reading.format !== "sheet") {
      keepUntagged(record, stored, graphLanguage);
      continue;
    }
    if (coverage.fallbackLabelHeader && turnLabelsIntoDefinitions(record, stored)) described++;
    adoptShownLanguage(record, stored, graphLanguage);
    if (record.rivalTexts) preferEditedTexts(record, stored, warnings);
  }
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

/** Of several labels for one language, the edited one is that which the concept has never had. The others are demoted. */
function preferEditedTexts(record: ConceptRecord, stored: readonly ConceptText[], warnings: Warnings): void {
  for (const first of record.texts) {
    const rivals = record.rivalTexts?.filter((text) => inSameSlot(text, first)) ?? [];
    const demotedKind = DEMOTED[first.kind];
    if (rivals.length === 0 || !demotedKind) continue;
    const isStoredAs = (kind: TextKind, text: ConceptText): boolean =>
      stored.some((other) => inSameSlot(other, { ...text, kind }) && other.value === text.value);
    const candidates = [first, ...rivals];
    const current = candidates.find((text) => isStoredAs(text.kind, text));
    const edited = candidates.find((text) => text !== current && !isStoredAs(demotedKind, text));
    const winner = current ? (edited ?? current) : first;
    const losers = candidates.filter((text) => text !== winner).map((text) => ({ ...text, kind: demotedKind }));
    const isWinnerDemoted = (text: ConceptText): boolean =>
      inSameSlot(text, { ...winner, kind: demotedKind }) && text.value === winner.value;
    const others = record.texts.filter((text) => text !== first && !isWinnerDemoted(text));
    record.texts = distinctTexts([winner, ...others, ...losers]);
    if (current && winner !== current && winner !== first)
      warnings.note(record.line, `${quoted(winner.value)} is new, so it replaces ${quoted(current.value)}.`);
  }
}
