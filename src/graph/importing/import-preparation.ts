// Makes a file's attributes and links fit the graph, before anything is compared with them. It writes nothing.
import { groupBy, unique } from "../../common/collections.js";
import {
  type AttributeDeclaration,
  type AttributeValue,
  inversesOf,
  RELATED,
} from "../../common/concept-properties.js";
import { distinctTexts } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { readAll, sql } from "../../db/database.js";
import type { ConceptRecord, Warnings } from "../../formats/records.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { giveWay } from "../../processes/turns.js";
import { adoptDeclaredNames, declarationsWith, warnOfMismatches } from "./import-fields.js";
import { checkedValue, choiceKey, isSameSlot } from "../properties/attribute-values.js";
import { readDeclarations } from "../properties/declarations.js";
import { decimalMarkOf, isAmbiguous, readNumber } from "../properties/numbers.js";
import type { Writer } from "../write.js";

type Cells = NonNullable<ConceptRecord["attributes"]>;

const KEY_SEPARATOR = /[;|,\n；]/;

/** Each value takes its stored form, and each link gets both of its ends. */
export async function prepareProperties(
  writer: Writer,
  file: TaxonomyFile,
  warnings: Warnings,
  { isSource }: { isSource: boolean },
): Promise<void> {
  const declared = await readDeclarations(writer);
  adoptDeclaredNames(file, declared);
  warnOfMismatches(file, declared, warnings);
  const { attributes, relationTypes } = declarationsWith(file, declared, isSource);
  const columns = groupBy(
    file.records.flatMap((record) => record.attributes ?? []),
    ({ name }) => name,
  );
  for (const attribute of attributes) {
    const cells = columns.get(attribute.name) ?? [];
    if (attribute.type === "NUMBER") settleAmbiguousNumbers(cells, file, warnings);
    if (attribute.type === "CHOICE" && !declared.attributes.some(({ name }) => name === attribute.name))
      warnOfJoinedChoices(cells, attribute, warnings);
  }
  const attributesByName = new Map(attributes.map((attribute) => [attribute.name, attribute]));
  for (const record of file.records) {
    if (!record.attributes) continue;
    await giveWay();
    checkValues(record, attributesByName, warnings);
  }

  const linked = file.records.filter(
    ({ texts, relations }) => relations ?? texts.some(({ kind }) => kind === "RELATED"),
  );
  if (linked.length === 0) return;
  const byKey = new Map(file.records.map((record) => [record.key, record]));
  if (file.reading.format === "sheet") await splitListsOfKeys(writer, linked, byKey);
  await addOtherEnds(linked, byKey, inversesOf(relationTypes));
}

/** "1.250" means 1250 in a column that also has "12,5", and where Excel wrote semicolons because it has a decimal comma. */
function settleAmbiguousNumbers(cells: Cells, { reading }: TaxonomyFile, warnings: Warnings): void {
  const ambiguous = cells.filter(({ value }) => isAmbiguous(value));
  if (ambiguous.length === 0) return;
  const shown = decimalMarkOf(cells.map(({ value }) => value));
  const dotted = ambiguous.filter(({ value }) => value.includes("."));
  const mark = shown ?? (reading.delimiter === ";" && dotted.length === ambiguous.length ? "," : undefined);
  if (!mark) {
    // An export writes no zero at the end of a fraction.
    const doubted = reading.delimiter && dotted.find(({ value }) => value.endsWith("0"));
    if (!doubted) return;
    const { line, value } = doubted;
    return warnings.note(
      line,
      `${quoted(value)} is read as ${readNumber(value, ".")}. If its point sets thousands apart, write ${readNumber(value, ",")}.`,
    );
  }
  const example = ambiguous.find(({ value }) => !value.includes(mark));
  if (example) {
    const reason = shown
      ? `other values of ${quoted(example.name)} have a decimal ${mark === "." ? "point" : "comma"}`
      : "a sheet with semicolons usually has a decimal comma";
    warnings.note(
      example.line,
      `${quoted(example.value)} is read as ${readNumber(example.value, mark)}, since ${reason}.`,
    );
  }
  for (const cell of ambiguous) cell.value = String(readNumber(cell.value, mark));
}

function warnOfJoinedChoices(cells: Cells, { name, choices }: AttributeDeclaration, warnings: Warnings): void {
  for (const [value, [{ line }]] of groupBy(cells, (cell) => cell.value)) {
    const choice = !choices.includes(value) && choices.find((other) => choiceKey(other) === choiceKey(value));
    if (choice)
      warnings.note(
        line,
        `${quoted(value)} is read as the choice ${quoted(choice)}. To keep both, declare them for ${quoted(name)} first.`,
      );
  }
}

function checkValues(record: ConceptRecord, attributes: Map<string, AttributeDeclaration>, warnings: Warnings): void {
  const values: AttributeValue[] = [];
  for (const { name, value: given, language, line } of record.attributes ?? []) {
    const attribute = attributes.get(name);
    const value = attribute && warnings.orFlaw(line, () => checkedValue(attribute, given, language));
    const rival = value && values.find((other) => isSameSlot(other, value));
    if (!value) {
      record.unreadAttributes ??= [];
      record.unreadAttributes.push({ name, language });
    } else if (!rival) {
      values.push(value);
    } else if (rival.value !== value.value) {
      const problem = `${quoted(record.key)} has ${quoted(value.value)} as well as ${quoted(rival.value)} for ${quoted(name)}.`;
      warnings.flaw(line, problem, "The first is kept.");
    }
  }
  record.attributes = values;
}

/** A cell such as "a; b" is a list if it is no key itself, and some piece of it is. */
async function splitListsOfKeys(
  { tx, graph }: Writer,
  linked: readonly ConceptRecord[],
  byKey: Map<string, ConceptRecord>,
): Promise<void> {
  const piecesOf = (cell: string): string[] => cell.split(KEY_SEPARATOR).flatMap((piece) => piece.trim() || []);
  const lists = linked
    .flatMap(({ texts, relations = [] }) => [
      ...texts.filter(({ kind }) => kind === "RELATED").map(({ value }) => value),
      ...relations.map(({ key }) => key),
    ])
    .filter((cell) => KEY_SEPARATOR.test(cell) && !byKey.has(cell));
  if (lists.length === 0) return;
  const candidates = unique([...lists, ...lists.flatMap(piecesOf)]);
  const stored = await readAll<{ key: string }>(
    tx,
    sql`SELECT key FROM concepts WHERE graph_id = ${graph.id} AND key = ANY(${candidates}::text[])`,
  );
  const storedKeys = new Set(stored.map(({ key }) => key));
  const isKey = (text: string): boolean => byKey.has(text) || storedKeys.has(text);
  const keysIn = (cell: string): string[] => (!isKey(cell) && piecesOf(cell).some(isKey) ? piecesOf(cell) : [cell]);
  for (const record of linked) {
    await giveWay();
    record.texts = distinctTexts(
      record.texts.flatMap((text) =>
        text.kind === "RELATED" ? keysIn(text.value).map((value) => ({ ...text, value })) : text,
      ),
    );
    record.relations &&= record.relations.flatMap((link) => keysIn(link.key).map((key) => ({ ...link, key })));
  }
}

/** A file may state a link from one end only. Its other end must not then count as missing from the file. */
async function addOtherEnds(
  linked: readonly ConceptRecord[],
  byKey: Map<string, ConceptRecord>,
  inverses: Map<string, string>,
): Promise<void> {
  const ends = linked.flatMap(({ key: from, texts, relations = [] }) => [
    ...texts.flatMap(({ kind, value }) =>
      kind === "RELATED" ? { from, name: RELATED, key: value, line: undefined } : [],
    ),
    ...relations.map((relation) => ({ from, ...relation })),
  ]);
  const present = new Set(ends.map(({ from, name, key }) => [from, name, key].join("\0")));
  for (const { from, name, key, line } of ends) {
    await giveWay();
    const other = byKey.get(key);
    const inverse = inverses.get(name) ?? name;
    const identity = [key, inverse, from].join("\0");
    if (!other || key === from || present.has(identity)) continue;
    present.add(identity);
    if (name === RELATED) {
      other.texts.push({ kind: "RELATED", value: from });
    } else {
      other.relations ??= [];
      other.relations.push({ name: inverse, key: from, line });
    }
  }
}
