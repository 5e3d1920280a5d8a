// The attributes that a feed's other columns stand for.
import { unique } from "../common/collections.js";
import { ATTRIBUTE_TYPES, type AttributeDeclaration, type AttributeType } from "../common/concept-properties.js";
import { type DateOrder, dateOrderOf } from "../common/dates.js";
import { quoted, Refusal } from "../common/refusal.js";
import { ATTRIBUTE_HEADER, type EntityRecord, type Warnings } from "../formats/records.js";
import { choiceKey, isUrl } from "../graph/properties/attribute-values.js";
import { saveAttribute } from "../graph/properties/attributes.js";
import { cleanName, MAX_DECLARATIONS, MAX_NAME_LENGTH, readAttributes } from "../graph/properties/declarations.js";
import { type DecimalMark, decimalMarkOf, isAmbiguous } from "../graph/properties/numbers.js";
import type { Writer } from "../graph/write.js";
import { giveWay } from "../processes/turns.js";

const ALL_COLUMNS = "all";
/** Digits after a zero, or as many as a barcode has, are a code. */
const PLAIN_NUMBERS: Record<DecimalMark, RegExp> = {
  ".": /^-?(0|[1-9]\d{0,6})(\.\d{1,8})?$/,
  ",": /^-?(0|[1-9]\d{0,6})(,\d{1,8})?$/,
};

export type ValuedRow = Pick<EntityRecord, "line" | "otherCells">;

export interface FeedColumn {
  header: string;
  attribute: AttributeDeclaration;
  /** Of numbers, where the cells show it. */
  mark?: DecimalMark;
  /** Of dates, likewise. */
  order?: DateOrder;
}

/** Declares an attribute for each chosen column that has values and no attribute yet. */
export async function declareColumns(
  writer: Writer,
  records: readonly ValuedRow[],
  choice: string,
  warnings: Warnings,
  holder: "ENTITY" | "DOCUMENT" = "ENTITY",
): Promise<FeedColumn[]> {
  const declared = await readAttributes(writer, holder);
  const columns: FeedColumn[] = [];
  for (const header of chosenHeaders(records, choice)) {
    await giveWay();
    const [, givenName = header, givenType = ""] = ATTRIBUTE_HEADER.exec(header) ?? [];
    const name = warnings.orFlaw(undefined, () =>
      cleanName(givenName.replaceAll(/[:,@\s]+/g, " ").slice(0, MAX_NAME_LENGTH)),
    );
    if (!name) continue;
    const cells = unique(records.map((record) => cellOf(record, header) ?? "")).filter(Boolean);
    let attribute = declared.find((own) => own.name === name);
    const stated = ATTRIBUTE_TYPES.find((type) => type === givenType.toUpperCase());
    // The export names each attribute exactly, even two that differ only in case.
    if (!stated) attribute ??= declared.find((own) => choiceKey(own.name) === choiceKey(name));
    const rival = columns.find((column) => column.attribute === attribute);
    if (rival) {
      warnings.flaw(
        undefined,
        `The columns ${quoted(rival.header)} and ${quoted(header)} name one attribute.`,
        "The first is kept.",
      );
      continue;
    }
    if (!attribute) {
      if (cells.length === 0) continue;
      if (declared.length >= MAX_DECLARATIONS) {
        warnings.flaw(
          undefined,
          `${holder === "ENTITY" ? "Entities" : "Documents"} can have up to ${MAX_DECLARATIONS} attributes.`,
          `${quoted(header)} is not kept.`,
        );
        continue;
      }
      const type = stated ?? typeOf(cells);
      const choices = type === "CHOICE" ? cells : [];
      attribute = await saveAttribute(writer, { holder, name, type, choices, inherited: false });
      declared.push(attribute);
    }
    const mark = attribute.type === "NUMBER" ? decimalMarkOf(cells) : undefined;
    columns.push({ header, attribute, mark, order: attribute.type === "DATE" ? dateOrderOf(cells) : undefined });
  }
  return columns;
}

/** Undefined where the row has no such field. */
export function cellOf({ otherCells }: ValuedRow, header: string): string | undefined {
  return otherCells && Object.hasOwn(otherCells, header) ? otherCells[header] : undefined;
}

function chosenHeaders(records: readonly ValuedRow[], choice: string): string[] {
  const found = new Set<string>();
  for (const { otherCells = {} } of records) for (const header of Object.keys(otherCells)) found.add(header);
  const headers = [...found];
  const names = choice.split(",").filter((name) => name.trim());
  if (choiceKey(choice) === ALL_COLUMNS || names.length === 0 || records.length === 0) return headers;
  return unique(
    names.map((name) => {
      const header = headers.find((own) => choiceKey(ATTRIBUTE_HEADER.exec(own)?.[1] ?? own) === choiceKey(name));
      if (header) return header;
      const others = headers.length > 0 ? ` These can be kept: ${headers.slice(0, 30).map(quoted).join(", ")}.` : "";
      throw new Refusal("INVALID", `The file has no column ${quoted(name.trim())} that is not read already.${others}`);
    }),
  );
}

/** Text, unless another type loses nothing of any cell. */
function typeOf(cells: readonly string[]): AttributeType {
  if (cells.every(isUrl)) return "URL";
  if (cells.every((cell) => /^(true|false)$/i.test(cell))) return "BOOLEAN";
  if (!Object.values(PLAIN_NUMBERS).some((plain) => cells.every((cell) => plain.test(cell)))) return "TEXT";
  return decimalMarkOf(cells) !== undefined || !cells.some(isAmbiguous) ? "NUMBER" : "TEXT";
}
