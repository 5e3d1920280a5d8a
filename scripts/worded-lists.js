// The taxonomies and lists in worded-lists/, and the ways in which they are varied to make examples for the matcher.
import { readdirSync, readFileSync } from "node:fs";
import { respell } from "./respell.js";

const FOLDER = new URL("worded-lists/", import.meta.url);
const KINDS = { "<": "new", "=": "same", "~": "same", "!": "foreign" };

/** Each subject's `concepts`, and its `terms`. A term has its kind as `is`, and the concepts that are right as `ids`. */
export function readSubjects() {
  let nextId = 0;
  const files = readdirSync(FOLDER).filter((name) => name.endsWith(".txt"));
  return files.sort().map((file) => {
    const [outline, list] = readFileSync(new URL(file, FOLDER), "utf8").trimEnd().split("\n---\n");
    const above = [];
    const concepts = outline.split("\n").map((line) => {
      const depth = line.search(/\S/) / 2;
      const [names, definition] = line.trim().split(" :: ");
      const [label, ...synonyms] = names.split(" | ");
      above[depth] = nextId;
      return { id: nextId++, label, synonyms, definition, parentIds: depth > 0 ? [above[depth - 1]] : [] };
    });
    const terms = list.split("\n").map((line) => {
      const [, label, definition, mark, answers] = line.match(/^(.+?)(?: :: (.+?))? ([<=~!])(?: (.+))?$/);
      const ids = (answers?.split(" ; ") ?? []).map((answer) => concepts.find((one) => one.label === answer).id);
      return { label, definition, is: KINDS[mark], ids };
    });
    return { name: file.replace(".txt", ""), concepts, terms };
  });
}

/** Most graphs have labels only. */
export function bare({ concepts, terms }) {
  const labelOnly = (term) => ({ ...term, definition: undefined, synonyms: [] });
  return { concepts: concepts.map(labelOnly), terms: terms.map(labelOnly) };
}

/** A large graph has more that is like any term. A few of one subject's foreign terms belong to another, which errs toward caution. */
export function merged(subjects) {
  return { concepts: subjects.flatMap(({ concepts }) => concepts), terms: subjects.flatMap(({ terms }) => terms) };
}

/** An earlier state of the taxonomy, without some leaves. The terms that named them, or went under them, go under their parents. */
export function younger({ concepts, terms }, share, random) {
  const parentIds = new Set(concepts.flatMap((concept) => concept.parentIds));
  const leaves = concepts.filter(({ id, parentIds: above }) => above.length > 0 && !parentIds.has(id));
  const gone = new Map(random.sample(leaves, Math.round(share * leaves.length)).map((leaf) => [leaf.id, leaf]));
  const moved = (term) => ({ ...term, is: "new", ids: term.ids.flatMap((id) => gone.get(id)?.parentIds ?? id) });
  return {
    concepts: concepts.filter(({ id }) => !gone.has(id)),
    terms: terms.map((term) => (term.ids.some((id) => gone.has(id)) ? moved(term) : term)),
  };
}

/** Gives a third of the terms a path as another taxonomy might: in other words where the list has some, coarser, or elsewhere. */
export function withPaths({ concepts, terms }, random) {
  const byId = new Map(concepts.map((concept) => [concept.id, concept]));
  const otherNames = new Map(terms.filter(({ is }) => is === "same").map(({ ids, label }) => [ids[0], label]));
  const pathTo = (id) =>
    byId.has(id) ? [...pathTo(byId.get(id).parentIds[0]), otherNames.get(id) ?? byId.get(id).label] : [];
  const strangers = terms.filter(({ is }) => is === "foreign");
  const pathOf = ({ is, ids }) => {
    const strays = random.next() < 0.2;
    if (is === "foreign" && !strays) return random.sample(strangers, 2).map(({ label }) => label);
    const path = pathTo(strays ? random.sample(concepts, 1)[0].id : ids[0]);
    return path.slice(0, path.length - Number(is === "same") - random.below(2));
  };
  return {
    concepts,
    terms: terms.map((term) => (random.next() < 1 / 3 ? { ...term, path: pathOf(term).join(" > ") } : term)),
  };
}

/** The lists have few respellings, and those can be made by rule. */
export function withRespellings({ concepts, terms }, random) {
  const respelt = random
    .sample(concepts, Math.round(terms.length / 8))
    .map(({ id, label }) => ({ label: respell(label, random), is: "same", ids: [id] }));
  return { concepts, terms: [...terms, ...respelt] };
}
