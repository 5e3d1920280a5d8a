import { range, unique } from "../../common/collections.js";
import { BYTE_ORDER_MARK, type Cell, csvRows } from "../csv-output.js";
import type { ExportedConcept, ExportedTaxonomy } from "../records.js";
import { spellRole, textRole } from "./column-roles.js";
import { attributeField, choiceList, relationField } from "./property-fields.js";

interface Column {
  header: string;
  /** One for each of the concept's rows. */
  cellsOf(concept: ExportedConcept): Cell[];
  /** Whether its first cell stands in every row. */
  repeats?: boolean;
}

/** A concept takes as many rows as it has parents, or values in one column. */
export async function* writeTaxonomySheet(taxonomy: ExportedTaxonomy): AsyncGenerator<string> {
  const columns: Column[] = [
    { header: "id", cellsOf: ({ key }) => [key], repeats: true },
    { header: "parent", cellsOf: ({ parentKeys }) => parentKeys },
    ...textColumns(taxonomy),
    ...(taxonomy.hasDeprecated ? STATUS_COLUMNS : []),
    ...propertyColumns(taxonomy),
    ...(taxonomy.hasChosenSlugs ? [SLUG_COLUMN] : []),
    ...(taxonomy.orders.size > 0 ? [positionColumn(taxonomy)] : []),
  ];
  function rowsOf(concept: ExportedConcept): Cell[][] {
    const cells = columns.map((column) => column.cellsOf(concept));
    return range(Math.max(...cells.map(({ length }) => length))).map((row) =>
      cells.map((own, place) => own.at(columns[place].repeats ? 0 : row)),
    );
  }
  yield BYTE_ORDER_MARK + csvRows([columns.map(({ header }) => header)]);
  for await (const batch of taxonomy.concepts()) yield csvRows(batch.flatMap(rowsOf));
}

const STATUS_COLUMNS: Column[] = [
  { header: "deprecated", cellsOf: ({ deprecated }) => [deprecated ? "true" : ""], repeats: true },
  { header: "replacedBy", cellsOf: ({ replacedBy }) => [replacedBy], repeats: true },
];

const SLUG_COLUMN: Column = { header: "taxograft:slug", cellsOf: ({ slug }) => [slug] };

/** One for each kind and language of text. */
function textColumns({ textSlots }: ExportedTaxonomy): Column[] {
  const headerOf = ({ kind, language }: (typeof textSlots)[number]): string =>
    spellRole({ role: textRole(kind), language });
  return unique(["label", "definition", ...textSlots.map(headerOf)]).map((header) => ({
    header,
    cellsOf: ({ texts }) => texts.filter((text) => headerOf(text) === header).map(({ value }) => value),
    repeats: header === "label",
  }));
}

/** A link is written from one end only, by its type's own name. */
function propertyColumns({ attributes, relationTypes }: ExportedTaxonomy): Column[] {
  return [
    ...attributes.flatMap((attribute) =>
      attribute.languages.map((language): Column => ({
        header:
          attributeField(attribute) +
          (attribute.type === "CHOICE" ? `:${choiceList(attribute.choices)}` : "") +
          (language ? `@${language}` : ""),
        cellsOf: (concept) =>
          concept.attributes
            .filter((own) => own.name === attribute.name && own.language === language)
            .map(({ value }) => (attribute.type === "NUMBER" ? Number(value) : value)),
      })),
    ),
    ...relationTypes.map((type): Column => ({
      header: relationField(type),
      cellsOf: ({ relations }) => relations.filter(({ name }) => name === type.name).map(({ key }) => key),
    })),
  ];
}

function positionColumn({ orders }: ExportedTaxonomy): Column {
  return {
    header: "taxograft:position",
    cellsOf: ({ key, parentKeys }) =>
      (parentKeys.length > 0 ? parentKeys : [null]).map((parentKey) => {
        const index = orders.get(parentKey)?.indexOf(key) ?? -1;
        return index < 0 ? undefined : String(index + 1);
      }),
  };
}
