// What a taxonomist would want to mend before a release.
import { createHash } from "node:crypto";
import { append, groupBy, reachable, unique } from "../common/collections.js";
import { baseLanguage } from "../common/languages.js";
import { foldName } from "../common/names.js";
import { isSameName } from "../common/same-name.js";
import { compareCodes, type Ordering } from "../common/paging.js";
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { type Graph, type Queryable, queryRows, sql } from "../db/database.js";
import type { ExportedConcept } from "../formats/records.js";
import { allExportedConcepts } from "../graph/export-taxonomy.js";
import { giveWay } from "../processes/turns.js";

/** In the order in which a report lists them. */
export const FINDING_KINDS = [
  "DUPLICATE_LABEL",
  "DEPRECATED_IN_USE",
  "REDUNDANT_EDGE",
  "RELATED_ANCESTOR",
  "WIDE_PARENT",
  "MISSING_TRANSLATION",
  "MISSING_DEFINITION",
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

/** More children than this are hard to choose among. */
const MAX_CHILDREN = 50;
/** A language counts as one of the graph's when this share of its concepts has a label in it. */
const TRANSLATED_SHARE = 0.1;
const FINDING_ID_LENGTH = 12;

export interface Finding {
  id: string;
  kind: FindingKind;
  conceptId: number;
  /** The duplicate to keep, the needless parent, the related ancestor, or the heir of a deprecated concept. */
  otherId?: number;
  language?: string;
  label: string;
  message: string;
  /** What mending it would do. Absent where only a person can. */
  remedy?: string;
}

export const FINDING_ORDER: Ordering<Finding> = {
  types: ["int", "text", "text"],
  valuesOf: ({ kind, label, id }) => [FINDING_KINDS.indexOf(kind), label, id],
  compareTexts: compareCodes,
};

type Concept = ExportedConcept;
type Held = { entityCount: number; documentCount: number };
type Found = Omit<Finding, "id" | "kind" | "conceptId" | "otherId" | "label"> & { other?: Concept };

/** In no order. Call it inside a snapshot. */
export async function findingsOf(tx: Queryable, graph: Graph): Promise<Finding[]> {
  const concepts = await allExportedConcepts(tx, { graphId: graph.id });
  const filed = await queryRows<{ conceptId: number } & Held>(
    tx,
    sql`
      SELECT id AS concept_id, (SELECT count(*)::int FROM memberships WHERE concept_id = concepts.id) AS entity_count,
        (SELECT count(*)::int FROM taggings WHERE concept_id = concepts.id) AS document_count
      FROM concepts WHERE graph_id = ${graph.id} AND deprecated`,
  );
  const inspector = new Inspector(
    concepts,
    new Map(filed.map(({ conceptId, ...held }) => [conceptId, held])),
    graph.language,
  );
  const findings: Finding[] = [];
  for (const concept of concepts) {
    await giveWay();
    for (const kind of FINDING_KINDS) {
      const isAboutDeprecated = kind === "DEPRECATED_IN_USE";
      if (concept.deprecated !== isAboutDeprecated) continue;
      for (const { other, ...found } of inspector.checks[kind](concept)) {
        const hash = createHash("sha256").update(JSON.stringify([kind, concept.key, other?.key, found.language]));
        const id = hash.digest("hex").slice(0, FINDING_ID_LENGTH);
        findings.push({ ...found, id, kind, conceptId: concept.id, otherId: other?.id, label: concept.label });
      }
    }
  }
  return findings;
}

class Inspector {
  readonly checks: Record<FindingKind, (concept: Concept) => Found[]> = {
    DUPLICATE_LABEL: (concept) => this.#duplicates(concept),
    DEPRECATED_IN_USE: (concept) => this.#leftovers(concept),
    REDUNDANT_EDGE: (concept) => this.#redundantEdges(concept),
    RELATED_ANCESTOR: (concept) => this.#relatedAncestors(concept),
    WIDE_PARENT: (concept) => this.#width(concept),
    MISSING_TRANSLATION: (concept) => this.#missingTranslations(concept),
    MISSING_DEFINITION: ({ texts, label }) =>
      texts.some(({ kind }) => kind === "DEFINITION") ? [] : [{ message: `${quoted(label)} has no definition.` }],
  };

  readonly #byKey: Map<string, Concept>;
  /** Those in use, by their parent's key. The roots are under null. */
  readonly #children = new Map<string | null, Concept[]>();
  /** By a parent's key and a child's folded label: the concepts that have it, oldest first. */
  readonly #namesakes = new Map<string | null, Map<string, Concept[]>>();
  readonly #languages: string[];

  constructor(
    concepts: readonly Concept[],
    private readonly held: Map<number, Held>,
    private readonly graphLanguage: string,
  ) {
    this.#byKey = new Map(concepts.map((concept) => [concept.key, concept]));
    const inUse = concepts.filter(({ deprecated }) => !deprecated).sort((a, b) => a.id - b.id);
    for (const concept of inUse) {
      for (const parentKey of concept.parentKeys) append(this.#children, parentKey, concept);
      if (this.#parentsOf(concept).length === 0) append(this.#children, null, concept);
    }
    const uses = groupBy(
      inUse.flatMap((concept) => this.#languagesOf(concept)),
      (language) => language,
    );
    this.#languages = [...uses]
      .filter(([, labels]) => labels.length >= TRANSLATED_SHARE * inUse.length)
      .map(([language]) => language);
  }

  /** Those in use. */
  #parentsOf({ parentKeys }: Concept): Concept[] {
    return parentKeys.flatMap((key) => this.#byKey.get(key) ?? []).filter(({ deprecated }) => !deprecated);
  }

  #ancestorsOf(concepts: readonly Concept[]): Set<Concept> {
    return reachable(
      concepts.flatMap((concept) => this.#parentsOf(concept)),
      (ancestor) => this.#parentsOf(ancestor),
    );
  }

  #languagesOf({ texts }: Concept): string[] {
    const labels = texts.filter(({ kind }) => kind === "PREFERRED_LABEL");
    return unique(labels.map(({ language }) => baseLanguage(language ?? this.graphLanguage)));
  }

  #duplicates(concept: Concept): Found[] {
    const parents = this.#parentsOf(concept);
    const parentKeys = parents.length > 0 ? parents.map(({ key }) => key) : [null];
    const firsts = parentKeys.flatMap((parentKey) => {
      const byLabel =
        this.#namesakes.get(parentKey) ?? groupBy(this.#children.get(parentKey) ?? [], ({ label }) => foldName(label));
      this.#namesakes.set(parentKey, byLabel);
      return byLabel.get(foldName(concept.label))?.find(({ label }) => isSameName(label, concept.label)) ?? [];
    });
    return unique(firsts)
      .filter((first) => first !== concept)
      .map((other) => ({
        other,
        message: `${quoted(concept.label)} (${concept.key}) has the label of its sibling ${quoted(other.label)} (${other.key}).`,
        remedy: "Merge it into that sibling",
      }));
  }

  #leftovers(concept: Concept): Found[] {
    const childCount = this.#children.get(concept.key)?.length ?? 0;
    const { entityCount = 0, documentCount = 0 } = this.held.get(concept.id) ?? {};
    if (childCount + entityCount + documentCount === 0) return [];
    const chain = reachable([concept], ({ deprecated, replacedBy }) => {
      const next = deprecated && replacedBy ? this.#byKey.get(replacedBy) : undefined;
      return next ? [next] : [];
    });
    const parents = this.#parentsOf(concept);
    const heir = [...chain].find(({ deprecated }) => !deprecated) ?? (parents.length === 1 ? parents[0] : undefined);
    const held = [
      ...(childCount > 0 ? [counted(childCount, "child", "children")] : []),
      ...(entityCount > 0 ? [counted(entityCount, "entity", "entities")] : []),
      ...(documentCount > 0 ? [counted(documentCount, "document")] : []),
    ];
    const withoutHeir = childCount > 0 ? "Move the children up" : undefined;
    return [
      {
        other: heir,
        message: `${quoted(concept.label)} is deprecated, but has ${held.join(" and ")}.`,
        remedy: heir ? `Move them to ${quoted(heir.label)}` : withoutHeir,
      },
    ];
  }

  #redundantEdges(concept: Concept): Found[] {
    const parents = this.#parentsOf(concept);
    const above = parents.length > 1 ? this.#ancestorsOf(parents) : undefined;
    return parents
      .filter((parent) => above?.has(parent))
      .map((other) => ({
        other,
        message: `${quoted(concept.label)} is directly under ${quoted(other.label)}, and under it through another parent too.`,
        remedy: "Remove the direct edge",
      }));
  }

  #relatedAncestors(concept: Concept): Found[] {
    const related = concept.texts.flatMap(({ kind, value }) =>
      kind === "RELATED" ? (this.#byKey.get(value) ?? []) : [],
    );
    const above = related.length > 0 ? this.#ancestorsOf([concept]) : undefined;
    return related
      .filter((other) => above?.has(other))
      .map((other) => ({
        other,
        message: `${quoted(concept.label)} is related to its own ancestor ${quoted(other.label)}.`,
        remedy: "Remove the link",
      }));
  }

  #width({ key, label }: Concept): Found[] {
    const count = this.#children.get(key)?.length ?? 0;
    return count > MAX_CHILDREN
      ? [{ message: `${quoted(label)} has ${count} children.`, remedy: "Suggest groups for them" }]
      : [];
  }

  #missingTranslations(concept: Concept): Found[] {
    const own = this.#languagesOf(concept);
    return this.#languages
      .filter((language) => !own.includes(language))
      .map((language) => ({ language, message: `${quoted(concept.label)} has no label in ${quoted(language)}.` }));
  }
}
