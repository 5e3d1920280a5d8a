// A release holds the editorial and change notes, but a viewer reads it as if it did not.
import { isReadableFact } from "../access/other-graphs.js";
import type { Principal } from "../access/permissions.js";
import { type ConceptText, INTERNAL_KINDS } from "../common/concept-texts.js";
import type { ExportedTaxonomy } from "../formats/records.js";
import { textName } from "../graph/facts.js";
import type { DiffEntry } from "./diff.js";

const INTERNAL_NAMES = INTERNAL_KINDS.map(textName);

function seesNotes(principal: Principal): boolean {
  return principal?.role !== "VIEWER";
}

export function readableTexts<Text extends Pick<ConceptText, "kind">>(principal: Principal, texts: Text[]): Text[] {
  return seesNotes(principal) ? texts : texts.filter(({ kind }) => !INTERNAL_KINDS.includes(kind));
}

export function readableTaxonomy(principal: Principal, taxonomy: ExportedTaxonomy): ExportedTaxonomy {
  if (seesNotes(principal)) return taxonomy;
  return {
    ...taxonomy,
    textSlots: readableTexts(principal, taxonomy.textSlots),
    async *concepts() {
      for await (const batch of taxonomy.concepts())
        yield batch.map((concept) => ({ ...concept, texts: readableTexts(principal, concept.texts) }));
    },
  };
}

/** An entry that is only about such notes, or about mappings that the caller may not read, is left out, and so is not counted either. */
export function readableDiff(principal: Principal, entries: DiffEntry[]): DiffEntry[] {
  if (seesNotes(principal) && principal?.graph == null) return entries;
  const isReadable = (fact: { name: string }): boolean =>
    isReadableFact(principal, fact) && (seesNotes(principal) || !INTERNAL_NAMES.includes(fact.name));
  return entries.flatMap((entry) => {
    const differences = entry.differences.filter(isReadable);
    return differences.length > 0 ? { ...entry, differences } : [];
  });
}
