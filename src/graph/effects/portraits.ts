// What a person needs to know of a row, for each table of the history.
import type { ConceptText } from "../../common/concept-texts.js";
import type { TextSpan } from "../../common/names.js";
import type { Image } from "./past-rows.js";

/** One thing that a row says. Several can share a name, as synonyms do. */
export interface Fact {
  name: string;
  language?: string;
  /** Absent where the row does not say it. */
  value?: string | null;
}

export type Reference = [table: "concepts" | "entities", id: number | null | undefined];

export interface Portrayer<Row extends Image = Image> {
  /** The rows that it names. */
  references?(row: Row): Reference[];
  /** `names` are those of the references, in order and as they were at the time. */
  portray(row: Row, names: (string | undefined)[]): { title: string; facts: Fact[] };
}

const GONE = "(deleted)";
const TEXT_NAMES: Partial<Record<string, string>> = { PREFERRED_LABEL: "label", ALTERNATIVE_LABEL: "synonym" };

type ConceptRow = {
  key: string;
  label: string;
  texts: ConceptText[];
  deprecated: boolean;
  replaced_by_id: number | null;
};

const concepts: Portrayer<ConceptRow> = {
  references: (row) => [["concepts", row.replaced_by_id]],
  portray: ({ key, label, texts, deprecated }, [replacement]) => ({
    title: label,
    facts: [
      ...texts.map(({ kind, language, value }) => ({
        name: TEXT_NAMES[kind] ?? kind.toLowerCase().replaceAll("_", " "),
        language,
        value,
      })),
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

const entities: Portrayer<{ key?: string | null; name: string; description: string | null }> = {
  portray: ({ key, name, description }) => ({
    title: name,
    facts: [
      { name: "name", value: name },
      { name: "description", value: description },
      { name: "key", value: key },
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

const exclusivePairs: Portrayer<{ first: string; second: string }> = {
  portray: ({ first, second }) => ({ title: `${first} or ${second}`, facts: [] }),
};

const documents: Portrayer<{ key: string; title: string | null; text: string; text_length: number }> = {
  portray: ({ key, title, text, text_length: length }) => ({
    title: title ?? key,
    facts: [
      { name: "title", value: title },
      { name: "text", value: Array.from(text).length < length ? `${text}…` : text },
      { name: "characters", value: String(length) },
    ],
  }),
};

/** By table. Suggestions are portrayed in their own folder, which this one may not import. */
export const GRAPH_PORTRAYERS: Record<string, Portrayer> = {
  concepts,
  edges,
  entities,
  memberships,
  exclusive_pairs: exclusivePairs,
  documents,
};
