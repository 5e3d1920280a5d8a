// Files the entities of an import under the concepts that their rows name.
import { append, memoised } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { Warnings } from "../formats/records.js";
import { setting } from "../formats/wording.js";
import type { Referent } from "../graph/entities/concept-references.js";
import { obtainConcepts } from "../graph/concepts.js";
import { insertMemberships } from "../graph/entities/memberships.js";
import type { Writer } from "../graph/write.js";
import { giveWay } from "../processes/turns.js";
import { CategoryTexts } from "./category-texts.js";
import { Filings, type StoredLink } from "./filings.js";
import type { ImportOptions } from "./import-options.js";
import type { LastRow } from "./last-rows.js";
import type { MatchedRow, Matches } from "./match-entities.js";

const MAX_LISTED_CANDIDATES = 5;

export interface EntityLink {
  entityId: number;
  conceptId: number;
  /** The concept in words, where the row may have given a key or a path. */
  phrase: string;
}

/** Returns each row's links, and the ids of the entities whose links changed. */
export async function linkEntities(
  writer: Writer,
  { rows, created, digests }: Matches & { digests: ReadonlyMap<number, LastRow> },
  options: Pick<ImportOptions, "links" | "through">,
  warnings: Warnings,
): Promise<{ links: EntityLink[][]; changed: Set<number> }> {
  const { tx, graph } = writer;
  const texts = await CategoryTexts.load(
    tx,
    graph.id,
    rows.flatMap(({ concepts = [] }) => concepts),
  );
  const { meaningOf } = texts;
  /** Where an unknown label becomes a concept, "Paris, Texas" is one, even if the graph has Texas. */
  const wholeOrKnown = (text: string): string[] =>
    texts.partsOf(text).every((part) => texts.isKnown(part)) ? texts.partsOf(text) : [texts.plain(text)];
  const textsOf = ({ concepts = [], isFromCategories }: MatchedRow): string[] =>
    concepts.flatMap(isFromCategories ? texts.partsOf : wholeOrKnown);
  const isNewLabel = (text: string): boolean =>
    meaningOf(text).form === "label" && meaningOf(text).concepts.length === 0;
  const newLabels = new Set(rows.flatMap((row) => (row.isFromCategories ? [] : textsOf(row).filter(isNewLabel))));
  const newIdOf = memoised(await obtainConcepts(writer, [...newLabels]));

  const oldIds = rows.flatMap(({ entityId, concepts }) => (concepts && !created.has(entityId) ? entityId : []));
  const filings = await Filings.load(writer, oldIds);

  const links: EntityLink[][] = [];
  const outdated: StoredLink[] = [];
  /** The entities whose rows are as before, and which people have filed otherwise since. */
  const upheld = new Set<number>();
  const unresolved = new Map<string, MatchedRow[]>();
  const replaced = new Map<string, MatchedRow[]>();
  for (const row of rows) {
    const { entityId } = row;
    const formerLinks = filings.linksOf(entityId);
    const rowLinks = textsOf(row).flatMap((text): EntityLink | [] => {
      if (newLabels.has(text)) return { entityId, conceptId: newIdOf(text), phrase: text };
      const { form, concepts } = meaningOf(text);
      // A link that the entity has settles what is meant, even if its concept has been deprecated since.
      const linked = concepts.find(({ id }) => filings.has(entityId, id));
      const concept = linked ?? texts.soleSuccessor(concepts);
      if (!concept) {
        append(unresolved, text, row);
        return [];
      }
      if (!concepts.includes(concept)) append(replaced, text, row);
      return { entityId, conceptId: concept.id, phrase: form === "label" ? text : concept.label };
    });
    // A slip in the file must not cost an entity the concepts that it has.
    const isComplete = row.concepts && !row.isPartial && rowLinks.length === textsOf(row).length;
    const isReplacing = options.links === "replace" && row.isKnownByKey && isComplete;
    const conceptIds = rowLinks.map(({ conceptId }) => conceptId);
    const lost = isReplacing ? formerLinks.filter(({ conceptId }) => !conceptIds.includes(conceptId)) : [];
    const unlinked = rowLinks.filter(({ conceptId }) => filings.wasUnlinked(entityId, conceptId));
    const handFiled = lost.filter(({ origin }) => origin !== "IMPORTED");
    // A row from an export has no digest: it is itself a person's edit.
    const said = digests.get(entityId);
    const overrules = said && unlinked.length + handFiled.length > 0;
    if (overrules && filings.isRepeated(entityId, said, conceptIds)) {
      upheld.add(entityId);
      // A crosswalk may have changed under the same row. That moves what it had filed, and adds nothing to a person's choice.
      const remapped = options.through ? lost.filter(({ origin }) => origin === "IMPORTED") : [];
      const isAdding = !options.through || remapped.length > 0;
      links.push(isAdding ? rowLinks.filter((link) => !unlinked.includes(link)) : []);
      outdated.push(...remapped);
    } else {
      if (overrules) warnOfOverruling(row, { handFiled, unlinked }, warnings);
      links.push(rowLinks);
      outdated.push(...lost);
    }
    await giveWay();
  }

  for (const [text, affected] of unresolved) warnOfUnresolved(text, texts, affected, warnings);
  for (const label of newLabels) {
    const nearMiss = texts.nearMissOf(label);
    if (nearMiss) warnings.note(undefined, `${nearMiss} It becomes a new concept.`);
  }
  for (const [text, [{ line }]] of replaced) {
    const { label } = texts.soleSuccessor(meaningOf(text).concepts) as Referent;
    warnings.note(line, `The concept ${quoted(text)} has been replaced by ${quoted(label)}, which is linked instead.`);
  }
  if (upheld.size > 0) {
    const entities = counted(upheld.size, "entity stays", "entities stay");
    warnings.note(undefined, `${entities} as filed by hand, since the file names the same concepts as before.`);
  }
  if (outdated.length > 0) {
    await tx.$executeRaw`DELETE FROM memberships WHERE id = ANY(${outdated.map(({ id }) => id)}::int[])`;
    const lost = counted(outdated.length, "link");
    warnings.note(
      undefined,
      `Entities lose ${lost} to concepts that their rows do not name. To keep them, import with ${setting("links", "add")}.`,
    );
  }
  const changed = await insertMemberships(
    writer,
    rows.flatMap(({ entityId, isFromExport }, index) => {
      const origin = isFromExport && !created.has(entityId) ? "EDITED" : "IMPORTED";
      return links[index].map(({ conceptId }) => ({ entityId, conceptId, origin }));
    }),
  );
  for (const { entityId } of outdated) changed.add(entityId);
  return { links, changed };
}

function warnOfOverruling(
  { line, key, name }: MatchedRow,
  { handFiled, unlinked }: { handFiled: readonly StoredLink[]; unlinked: readonly EntityLink[] },
  warnings: Warnings,
): void {
  const effects = [
    ...handFiled.map(({ label }) => `leaves ${quoted(label)}`),
    ...unlinked.map(({ phrase }) => `returns to ${quoted(phrase)}`),
  ];
  const entity = key ? `${quoted(name)} (${quoted(key)})` : quoted(name);
  const outcome = new Intl.ListFormat("en-GB").format(effects);
  warnings.note(line, `${entity} was filed by hand, but its row has changed, so it ${outcome}.`);
}

/** Once for each text, at the first of its rows. */
function warnOfUnresolved(text: string, texts: CategoryTexts, rows: readonly MatchedRow[], warnings: Warnings): void {
  const [{ line, isFromCategories }] = rows;
  const problem = problemOf(text, texts);
  const remedy = rows.length > 1 ? `It is not linked, in ${rows.length} rows.` : "It is not linked.";
  if (isFromCategories) warnings.note(line, `${problem} ${remedy}`);
  else warnings.flaw(line, problem, remedy);
}

export function problemOf(text: string, texts: CategoryTexts): string {
  const { form, concepts } = texts.meaningOf(text);
  if (concepts.length === 1) return `The concept ${quoted(text)} has been deprecated.`;
  if (concepts.length > 1) {
    const keys = concepts.slice(0, MAX_LISTED_CANDIDATES).map(({ key }) => quoted(key));
    const others = concepts.length > MAX_LISTED_CANDIDATES ? " and others" : "";
    return `${quoted(text)} is ambiguous: it could be the concepts ${keys.join(", ")}${others}. Give a key or a whole path.`;
  }
  const hint = form === "label" ? ', and only a column called "concepts" creates one' : "";
  return texts.nearMissOf(text) ?? `No concept has the ${form} ${quoted(text)}${hint}.`;
}
