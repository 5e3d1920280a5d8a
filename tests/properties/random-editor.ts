// Edits drawn by chance. They go straight to the graph's functions, since a property test makes hundreds.
import fc from "fast-check";
import { orRefusal, Refusal } from "../../src/common/refusal.js";
import { Warnings } from "../../src/formats/records.js";
import { updateConcept } from "../../src/graph/editing/concept-edits.js";
import { createConcept } from "../../src/graph/concepts.js";
import { deprecateConcept, reinstateConcept } from "../../src/graph/editing/deprecation.js";
import { addEdge, deleteConcept, moveConcept } from "../../src/graph/editing/hierarchy.js";
import { prepareProperties } from "../../src/graph/importing/import-preparation.js";
import { importTaxonomy } from "../../src/graph/importing/import-taxonomy.js";
import { mergeConcept } from "../../src/graph/editing/merge.js";
import { removeAttribute, setAttributeValues } from "../../src/graph/properties/attributes.js";
import * as relations from "../../src/graph/properties/relations.js";
import { setConceptSlug } from "../../src/graph/properties/slugs.js";
import { undoChange } from "../../src/graph/history/undo.js";
import { mergeSource } from "../../src/graph/upstream/merge-source.js";
import { writeGraph } from "../../src/graph/write.js";
import { readText } from "../support/read-text.js";

const LABELS = ["Pans", "Lids", "Woks"];
const TYPES = ["related", "fits", "takes"];

/** `pick` chooses from a list by the step's own chance. */
const EDITS = {
  create: (author, { graph, otherId, pick }) =>
    createConcept(author, { graph, key: pick([..."abcdefgh"]), label: pick(LABELS), parentIds: [otherId] }),
  rename: (author, { conceptId, pick }) => updateConcept(author, { conceptId, label: pick(LABELS) }),
  slug: (author, { conceptId, pick }) => setConceptSlug(author, { conceptId, slug: pick(LABELS) }),
  move: (author, { conceptId, otherId, pick }) =>
    moveConcept(author, { conceptId, parentId: pick([otherId, otherId, undefined]) }),
  attach: (author, { conceptId, otherId }) => addEdge(author, { childId: conceptId, parentId: otherId }),
  merge: (author, { conceptId, otherId }) => mergeConcept(author, { conceptId, intoId: otherId }),
  remove: (author, { conceptId, pick }) =>
    deleteConcept(author, { conceptId, children: pick(["REATTACH", "DETACH", "DELETE"]) }),
  deprecate: (author, { conceptId, otherId, pick }) =>
    deprecateConcept(author, { conceptId, replacementId: pick([otherId, undefined]) }),
  reinstate: (author, { conceptId }) => reinstateConcept(author, { conceptId }),
  relate: (author, { conceptId, otherId, pick }) =>
    relations.relateConcepts(author, { conceptId, otherId, type: pick(TYPES) }),
  unrelate: (author, { conceptId, otherId, pick }) =>
    relations.unrelateConcepts(author, { conceptId, otherId, type: pick(TYPES) }),
  declareType: (author, { graph, pick }) =>
    relations.declareRelationType(author, { graph, name: "fits", inverse: pick(["takes", null]) }),
  removeType: (author, { graph }) => relations.removeRelationType(author, { graph, name: "fits" }),
  weigh: (author, { conceptId, pick }) =>
    setAttributeValues(author, { conceptId, values: [{ name: "weight", value: pick(["7", null]) }] }),
  removeWeight: (author, { graph }) => removeAttribute(author, { graph, name: "weight" }),
  undo: (author, { changeIds, pick }) => undoChange(author, pick(changeIds), (_, work) => work()),
};

export function edits(lengths) {
  const anyKind = fc.constantFrom(...Object.keys(EDITS));
  const kind = fc.oneof({ arbitrary: anyKind, weight: 3 }, { arbitrary: fc.constant("undo"), weight: 1 });
  return fc.array(fc.noBias(fc.record({ kind, first: fc.nat(99), second: fc.nat(99), chance: fc.nat(99) })), lengths);
}

export class RandomEditor {
  constructor(
    readonly db,
    readonly graph,
    readonly graphId,
  ) {}

  static async create(api) {
    const { db } = api.services;
    const { id, key } = await db.graph.findUniqueOrThrow({ where: { key: await api.createGraph() } });
    return new RandomEditor(db, key, id);
  }

  get author() {
    return { db: this.db, actor: null };
  }

  /** With `merge`, the sheet is from a source. */
  async import(sheet, merge?) {
    const file = await readText("file.csv", sheet);
    const warnings = new Warnings();
    return writeGraph(this.author, this.graphId, "IMPORT", async (writer) => {
      await prepareProperties(writer, file, warnings, { isSource: merge !== undefined });
      if (!merge) return importTaxonomy(writer, file, warnings, { parents: "add", prune: false });
      return mergeSource(writer, file, warnings, { source: "vendor", dryRun: false, ours: [], theirs: [], ...merge });
    });
  }

  /** Says whether the step was allowed. An undoing is of one of the last few changes, and never of the first. */
  async attempt({ kind, first, second, chance }) {
    const where = { graphId: this.graphId };
    const concepts = await this.db.concept.findMany({ where, orderBy: { id: "asc" } });
    const changes = await this.db.change.findMany({ where, orderBy: { id: "asc" }, skip: 1 });
    if ((kind === "undo" ? changes : concepts).length === 0) return false;
    const subject = {
      graph: this.graph,
      conceptId: concepts[first % concepts.length]?.id,
      otherId: concepts[second % concepts.length]?.id,
      changeIds: changes.slice(-4).map(({ id }) => id),
      pick: (choices) => choices[chance % choices.length],
    };
    return !((await orRefusal(() => EDITS[kind](this.author, subject))) instanceof Refusal);
  }
}
