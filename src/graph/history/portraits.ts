// A row's portrait is what the history shows of it: a title and some facts. Each table has a portrayer that makes them.
import type { ConceptMapping } from "../../common/concept-mappings.js";
import type {
  AttributeDeclaration,
  AttributeValue,
  Relation,
  RelationDeclaration,
} from "../../common/concept-properties.js";
import type { ConceptText } from "../../common/concept-texts.js";
import type { TextSpan } from "../../common/names.js";
import { type ConceptState, contentFacts, type Fact, factsOf, mappingFacts } from "../facts.js";
import type { SourceChoices } from "../upstream/source-choices.js";
import type { Image } from "./past-rows.js";

export type Reference = [
  table: "concepts" | "entities" | "relation_types" | "documents",
  id: number | null | undefined,
];

export interface Portrayer<Row extends Image = Image> {
  /** The rows that it names. */
  references?(row: Row): Reference[];
  /** `names` are those of the references, in order and as they were at the time. */
  portray(row: Row, names: (string | undefined)[]): { title: string; facts: Fact[] };
}

const GONE = "(deleted)";

type ConceptRow = {
  key: string;
  label: string;
  texts: ConceptText[];
  deprecated: boolean;
  replaced_by_id: number | null;
  /** These are absent from the rows that earlier versions recorded. */
  former_slugs?: string[] | null;
  slug?: string | null;
  attributes?: AttributeValue[] | null;
  relations?: Relation[] | null;
  mappings?: ConceptMapping[] | null;
};

const concepts: Portrayer<ConceptRow> = {
  references: (row) => [["concepts", row.replaced_by_id]],
  portray: ({ key, label, texts, deprecated, attributes, relations, mappings, slug, former_slugs }, [replacement]) => ({
    title: label,
    facts: [
      ...contentFacts({ texts, attributes: attributes ?? [], relations: relations ?? [] }),
      ...mappingFacts(mappings),
      // A slug that has never been changed merely follows from the label, and is not worth a line.
      { name: "slug", value: former_slugs && slug },
      { name: "key", value: key },
      { name: "status", value: deprecated ? "deprecated" : undefined },
      { name: "replaced by", value: replacement },
    ],
  }),
};

const edges: Portrayer<{ child_id: number; parent_id: number; origin: string }> = {
  references: (row) => [
    ["concepts", row.child_id],
    ["concepts", row.parent_id],
  ],
  portray: ({ origin }, [child = GONE, parent = GONE]) => ({
    title: `${child} under ${parent}`,
    facts: [
      { name: "child", value: child },
      { name: "parent", value: parent },
      { name: "origin", value: origin.toLowerCase() },
    ],
  }),
};

const entities: Portrayer<{
  key?: string | null;
  name: string;
  description: string | null;
  attributes?: AttributeValue[] | null;
  category?: string | null;
  feeds?: string[] | null;
  aliases?: string[] | null;
  external_ids?: string[] | null;
}> = {
  portray: ({ key, name, description, category, attributes, feeds, aliases, external_ids }) => ({
    title: name,
    facts: [
      { name: "name", value: name },
      { name: "description", value: description },
      { name: "key", value: key },
      { name: "category", value: category },
      ...(aliases ?? []).map((value) => ({ name: "alias", value })),
      ...(external_ids ?? []).map((value) => ({ name: "external id", value })),
      ...contentFacts({ texts: [], attributes: attributes ?? [], relations: [] }),
      ...(feeds ?? []).map((value) => ({ name: "source", value })),
    ],
  }),
};

const memberships: Portrayer<{ entity_id: number; concept_id: number; span: TextSpan | null }> = {
  references: (row) => [
    ["entities", row.entity_id],
    ["concepts", row.concept_id],
  ],
  portray: ({ span }, [entity = GONE, concept = GONE]) => ({
    title: `${entity} as an instance of ${concept}`,
    facts: [
      { name: "entity", value: entity },
      { name: "concept", value: concept },
      { name: "evidence", value: span?.text },
    ],
  }),
};

const entityRelations: Portrayer<{
  subject_id: number;
  type_id: number;
  object_id: number;
  document_id: number | null;
  span: TextSpan | null;
}> = {
  references: (row) => [
    ["entities", row.subject_id],
    ["relation_types", row.type_id],
    ["entities", row.object_id],
  ],
  portray: ({ document_id, span }, [subject = GONE, type = GONE, object = GONE]) => ({
    title: `${subject} ${type} ${object}`,
    facts: [{ name: "evidence", value: document_id ? span?.text : undefined }],
  }),
};

const attributes: Portrayer<AttributeDeclaration & { holder?: string | null }> = {
  portray: ({ name, type, choices, inherited, holder }) => ({
    title: name,
    facts: [
      { name: "type", value: type.toLowerCase() },
      ...choices.map((value) => ({ name: "choice", value })),
      holder
        ? { name: "held by", value: holder.toLowerCase() }
        : { name: "inherited", value: inherited ? "yes" : "no" },
    ],
  }),
};

const relationTypes: Portrayer<RelationDeclaration & { holder?: string | null }> = {
  portray: ({ name, inverse, holder }) => ({
    title: name,
    facts: [
      { name: "inverse", value: inverse },
      { name: "held by", value: holder?.toLowerCase() },
    ],
  }),
};

const siblingOrders: Portrayer<{ parent_id: number | null; keys: string[] }> = {
  references: (row) => [["concepts", row.parent_id]],
  portray: ({ parent_id, keys }, [parent = GONE]) => ({
    title: parent_id ? `under ${parent}` : "at the top",
    facts: [{ name: "order", value: keys.join(", ") }],
  }),
};

const sources: Portrayer<{ name: string; choices: SourceChoices }> = {
  portray: ({ name, choices: { headedRoles = [], ...options } }) => ({
    title: name,
    facts: [
      ...Object.entries(options).map(([option, value]) => ({ name: option, value: String(value) })),
      ...headedRoles.map(({ header, role }) => ({ name: `column ${header}`, value: role })),
    ],
  }),
};

const sourceConcepts: Portrayer<{ source: string; key: string; state: ConceptState }> = {
  portray: ({ source, key, state }) => ({ title: `${key} in ${source}`, facts: factsOf(state) }),
};

const releases: Portrayer<{ name: string; notes: string | null; published_in: number | null }> = {
  portray: ({ name, notes, published_in }) => ({
    title: name,
    facts: [
      { name: "notes", value: notes },
      { name: "published in revision", value: published_in?.toString() },
    ],
  }),
};

const exclusivePairs: Portrayer<{ first: string; second: string }> = {
  portray: ({ first, second }) => ({ title: `${first} or ${second}`, facts: [] }),
};

const documents: Portrayer<{
  key: string;
  title: string | null;
  text: string;
  text_length: number;
  attributes?: AttributeValue[] | null;
}> = {
  portray: ({ key, title, text, text_length: length, attributes }) => ({
    title: title ?? key,
    facts: [
      { name: "title", value: title },
      { name: "text", value: Array.from(text).length < length ? `${text}…` : text },
      { name: "characters", value: String(length) },
      { name: "key", value: key },
      ...contentFacts({ texts: [], attributes: attributes ?? [], relations: [] }),
    ],
  }),
};

const taggings: Portrayer<{ document_id: number; concept_id: number }> = {
  references: (row) => [
    ["documents", row.document_id],
    ["concepts", row.concept_id],
  ],
  portray: (_row, [document = GONE, concept = GONE]) => ({
    title: `${document} tagged with ${concept}`,
    facts: [
      { name: "document", value: document },
      { name: "concept", value: concept },
    ],
  }),
};

/** By table. Suggestions are portrayed in their own folder, which this one may not import. */
const mentionCorrections: Portrayer<{
  document_id: number;
  anchor: { words: string };
  concept_id: number | null;
  entity_id: number | null;
}> = {
  references: (row) => [
    ["documents", row.document_id],
    ["concepts", row.concept_id],
    ["entities", row.entity_id],
  ],
  portray: ({ anchor }, [document = GONE, concept, entity]) => ({
    title: `${anchor.words} in ${document}`,
    facts: [{ name: "names", value: concept ?? entity ?? "nothing" }],
  }),
};

export const GRAPH_PORTRAYERS: Record<string, Portrayer> = {
  concepts,
  edges,
  entities,
  memberships,
  entity_relations: entityRelations,
  attributes,
  relation_types: relationTypes,
  sibling_orders: siblingOrders,
  sources,
  source_concepts: sourceConcepts,
  releases,
  exclusive_pairs: exclusivePairs,
  documents,
  taggings,
  mention_corrections: mentionCorrections,
};
