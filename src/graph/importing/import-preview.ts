// What a dry run would do to a taxonomy. It compares the graph before and after the real import, so it cannot disagree with it.
import { append, reachable } from "../../common/collections.js";
import type { ConceptText } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import type { ConceptRecord } from "../../formats/records.js";
import { giveWay } from "../../processes/turns.js";
import { contentFacts, differencesOf, type Fact, textName } from "../facts.js";
import { edgesOfGraph } from "./import-edges.js";
import type { StoredConcept } from "./import-scope.js";
import { conceptsOfGraph } from "./import-taxonomy.js";
import { namesAmong } from "../named-concepts.js";
import type { Writer } from "../write.js";

const MAX_EXAMPLES = 10;
/** Of the parents or the edits in one example. */
const MAX_DETAILS = 3;
/** The size of the sample tree. Below the roots, only the first of each list of siblings is opened. */
const SAMPLE = { roots: 5, openedRoots: 2, children: 3, depth: 5 };

// Types rather than interfaces, so that they count as JSON.
export type ConceptChanges = { count: number; examples: { key: string; label: string; description: string }[] };
export type SampledConcept = { key: string; label: string; depth: number; childCount: number; isNew: boolean };
export type ImportPreview = Record<"created" | "changed" | "moved" | "removed", ConceptChanges> & {
  tree: SampledConcept[];
  rootCount: number;
};

export interface TaxonomyState {
  concepts: Map<number, StoredConcept>;
  parentIds: Map<number, number[]>;
}

export async function taxonomyState(writer: Writer): Promise<TaxonomyState> {
  const concepts = new Map((await conceptsOfGraph(writer)).map((concept) => [concept.id, concept]));
  const parentIds = new Map<number, number[]>();
  for (const { childId, parentId } of await edgesOfGraph(writer)) append(parentIds, childId, parentId);
  return { concepts, parentIds };
}

export async function previewOf(
  before: TaxonomyState,
  after: TaxonomyState,
  records: ConceptRecord[],
): Promise<ImportPreview> {
  const none = (): ConceptChanges => ({ count: 0, examples: [] });
  const changes = { created: none(), changed: none(), moved: none(), removed: none() };
  const tally = (group: ConceptChanges, { key, label }: StoredConcept, describe: () => string): void => {
    group.count++;
    if (group.count <= MAX_EXAMPLES) group.examples.push({ key, label, description: describe() });
  };
  for (const [id, concept] of after.concepts) {
    await giveWay();
    const former = before.concepts.get(id);
    if (!former) {
      tally(changes.created, concept, () => placeOf(id, after));
      continue;
    }
    const edits = [
      ...textEdits(former.texts, concept.texts),
      ...propertyEdits(former, concept),
      ...deprecationEdits(former, concept, after),
    ];
    if (edits.length > 0) tally(changes.changed, concept, () => abridged(edits).join("; "));
    if (!haveSameItems(before.parentIds.get(id), after.parentIds.get(id)))
      tally(changes.moved, concept, () => moveOf(id, before, after));
  }
  for (const [id, concept] of before.concepts)
    if (!after.concepts.has(id)) tally(changes.removed, concept, () => `was ${placeOf(id, before)}`);
  await giveWay();
  return { ...changes, ...sampleTree(before, after, records) };
}

function haveSameItems(a: number[] = [], b: number[] = []): boolean {
  return a.length === b.length && new Set([...a, ...b]).size === a.length;
}

function abridged(items: string[]): string[] {
  return items.length > MAX_DETAILS ? [...items.slice(0, MAX_DETAILS), `${items.length - MAX_DETAILS} more`] : items;
}

function parentsOf(id: number, { concepts, parentIds }: TaxonomyState): StoredConcept[] {
  return (parentIds.get(id) ?? []).flatMap((parentId) => concepts.get(parentId) ?? []);
}

function moveOf(id: number, before: TaxonomyState, after: TaxonomyState): string {
  const shown = [...parentsOf(id, before), ...parentsOf(id, after)];
  return `was ${placeOf(id, before, shown)}, now ${placeOf(id, after, shown)}`;
}

/** A parent also gets its key if another of those `shown` has its label. */
function placeOf(id: number, state: TaxonomyState, shown = parentsOf(id, state)): string {
  const own = parentsOf(id, state);
  // Its own come last, so that a parent that is renamed has its label of that time.
  const labels = new Map([...shown, ...own].map(({ key, label }) => [key, label]));
  const nameOf = namesAmong([...labels.keys()], (key) => labels.get(key));
  const parents = own.map(({ key }) => quoted(nameOf(key))).sort();
  return parents.length > 0 ? `under ${new Intl.ListFormat("en-GB").format(abridged(parents))}` : "at the top";
}

function slotOf({ kind, language }: ConceptText): string {
  return textName(kind) + (language ? ` (${language})` : "");
}

function propertyEdits(former: StoredConcept, concept: StoredConcept): string[] {
  const propertiesOf = ({ attributes, relations }: StoredConcept): Fact[] =>
    contentFacts({ texts: [], attributes: attributes ?? [], relations: relations ?? [] });
  return differencesOf(propertiesOf(former), propertiesOf(concept)).map(({ name, after }) =>
    after.length > 0 ? `${name} becomes ${abridged(after.map(quoted)).join(", ")}` : `loses ${name}`,
  );
}

function textEdits(before: ConceptText[], after: ConceptText[]): string[] {
  const without = (texts: ConceptText[], others: ConceptText[]): ConceptText[] =>
    texts.filter(
      ({ kind, language, value }) =>
        !others.some((other) => other.value === value && other.kind === kind && other.language === language),
    );
  const lost = without(before, after);
  const edits = without(after, before).map((text) => {
    const index = lost.findIndex((other) => slotOf(other) === slotOf(text));
    if (index < 0) return `gains the ${slotOf(text)} ${quoted(text.value)}`;
    const [replaced] = lost.splice(index, 1);
    return `the ${slotOf(text)} ${quoted(replaced.value)} becomes ${quoted(text.value)}`;
  });
  return [...edits, ...lost.map((text) => `loses the ${slotOf(text)} ${quoted(text.value)}`)];
}

function deprecationEdits(former: StoredConcept, concept: StoredConcept, { concepts }: TaxonomyState): string[] {
  if (former.deprecated === concept.deprecated && former.replacedById === concept.replacedById) return [];
  if (!concept.deprecated) return ["is no longer deprecated"];
  const successor = concepts.get(concept.replacedById ?? 0);
  return [successor ? `is deprecated, and replaced by ${quoted(successor.label)}` : "is deprecated, with no successor"];
}

/** The top of the tree that the file's concepts and their ancestors make, and a few ways down it. */
function sampleTree(
  before: TaxonomyState,
  { concepts, parentIds }: TaxonomyState,
  records: ConceptRecord[],
): Pick<ImportPreview, "tree" | "rootCount"> {
  const fileKeys = new Set(records.map(({ key }) => key));
  const fileIds = [...concepts.values()].filter(({ key }) => fileKeys.has(key)).map(({ id }) => id);
  const shownIds = reachable(fileIds, (id) => parentIds.get(id) ?? []);
  /** By the parent's id. The roots are under undefined. */
  const children = new Map<number | undefined, StoredConcept[]>();
  for (const [id, concept] of concepts) {
    if (!shownIds.has(id)) continue;
    for (const parentId of parentIds.get(id) ?? [undefined]) append(children, parentId, concept);
  }

  const tree: SampledConcept[] = [];
  function list(siblings: StoredConcept[], depth: number): void {
    // Branches come first, since a sample of leaves would show nothing of the hierarchy.
    const branches = siblings.filter(({ id }) => children.has(id));
    const leaves = siblings.filter(({ id }) => !children.has(id));
    const listed = [...branches, ...leaves].slice(0, depth === 0 ? SAMPLE.roots : SAMPLE.children);
    for (const [index, { id, key, label }] of listed.entries()) {
      const below = children.get(id) ?? [];
      tree.push({ key, label, depth, childCount: below.length, isNew: !before.concepts.has(id) });
      const isOpened = index < (depth === 0 ? SAMPLE.openedRoots : 1);
      if (isOpened && depth + 1 < SAMPLE.depth) list(below, depth + 1);
    }
  }
  const roots = children.get(undefined) ?? [];
  list(roots, 0);
  return { tree, rootCount: roots.length };
}
