import { range } from "../../common/collections.js";
import { BYTE_ORDER_MARK, csvRows } from "../csv-output.js";
import type { ExportedConcept, ExportedTaxonomy } from "../records.js";
import { textHeader } from "./sheet-headers.js";

/** A column for each kind and language of text. A concept takes as many rows as it has parents, or texts in one column. */
export async function* writeTaxonomySheet({
  concepts,
  textSlots,
  hasDeprecated,
}: ExportedTaxonomy): AsyncGenerator<string> {
  const headers = [
    ...new Set(["label", "definition", ...textSlots.map(({ kind, language }) => textHeader(kind, language))]),
  ];
  const rowsOf = ({
    key,
    parentKeys,
    texts,
    deprecated,
    replacedBy,
  }: ExportedConcept): (string | null | undefined)[][] => {
    const columns = headers.map((header) =>
      texts.filter(({ kind, language }) => textHeader(kind, language) === header).map(({ value }) => value),
    );
    return range(Math.max(1, parentKeys.length, ...columns.map(({ length }) => length))).map((row) => [
      key,
      parentKeys.at(row),
      ...columns.map((values, column) => values.at(column === 0 ? 0 : row)),
      ...(hasDeprecated ? [deprecated ? "true" : "", replacedBy] : []),
    ]);
  };
  yield (
    BYTE_ORDER_MARK + csvRows([["id", "parent", ...headers, ...(hasDeprecated ? ["deprecated", "replacedBy"] : [])]])
  );
  for await (const batch of concepts()) yield csvRows(batch.flatMap(rowsOf));
}
