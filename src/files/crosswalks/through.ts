// Files a supplier's products by their own categories, through the mappings of the supplier's graph.
import { append, groupBy, unique } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import type { Graph } from "../../db/database.js";
import { type EntityRecord, Warnings } from "../../formats/records.js";
import { requireGraph } from "../../graph/graphs.js";
import { crosswalkOf, mappedTargets } from "../../graph/mappings/crosswalk.js";
import { writeOtherGraph, type Writer } from "../../graph/write.js";
import type { Jobs } from "../../jobs/jobs.js";
import type { ModelRuntime } from "../../models/runtime.js";
import { mapInTurns } from "../../processes/turns.js";
import { languageSample } from "../../models/language-detection.js";
import { queueMappings } from "../../suggestions/mapping/mapping-job.js";
import { settleLanguage } from "../file-language.js";
import type { MatchedRow } from "../match-entities.js";
import type { Upload } from "../parsing/parsers.js";
import { addCategories, type Category, readCategories } from "./supplier-categories.js";

const LISTED_EXAMPLES = 5;

/** What a category's products are filed under: a concept's key, or why there is none. */
type Outcome = { key: string } | "waiting" | "noMatch" | "tooBroad" | "unclear";

export class Crossing {
  /** By outcome: the rows, each with its category. */
  readonly #unfiled = new Map<Outcome, { row: MatchedRow; category: Category }[]>();

  private constructor(
    private readonly writer: Writer,
    private readonly supplier: Graph,
    private readonly upload: Upload,
    private readonly categories: Map<string, Category[]>,
    /** By the id of each of the supplier's concepts that has been decided. */
    private readonly outcomes: Map<number, Outcome>,
  ) {}

  static async load(
    writer: Writer,
    supplierKey: string,
    records: readonly EntityRecord[],
    upload: Upload,
  ): Promise<Crossing> {
    const { tx, graph } = writer;
    if (graph.conceptCount === 0)
      throw new Refusal("INVALID", "The graph has no concepts to file the products under. Import its taxonomy first.");
    const supplier = await requireGraph(tx, supplierKey);
    const texts = unique(records.flatMap(({ concepts = [] }) => concepts));
    const categories = await readCategories(tx, supplier.id, texts, upload.options, upload.warnings);

    const outcomes = new Map<number, Outcome>();
    for (const [id, mappings] of await crosswalkOf(tx, supplier, graph)) {
      if (mappings.some(({ isBroken }) => isBroken)) continue;
      outcomes.set(id, mappings.some(({ relation }) => relation === "NONE") ? "noMatch" : "tooBroad");
    }
    // Nothing is inherited: a supplier's "Kitchen > Gift cards" need not be ours, and nobody has looked at it.
    for (const [id, { holderId, target }] of await mappedTargets(tx, supplier, graph))
      if (holderId === id) outcomes.set(id, { key: target.key });
    return new Crossing(writer, supplier, upload, categories, outcomes);
  }

  /** The rows with the keys of the graph's concepts in place of their categories. */
  translate(rows: readonly MatchedRow[]): Promise<MatchedRow[]> {
    return mapInTurns(rows, (row) => {
      if (!row.concepts) return row;
      const outcomes = row.concepts
        .flatMap((text) => this.categories.get(text) ?? [])
        .map((category) => {
          const outcome = this.#outcomeOf(category);
          if (typeof outcome === "string") append(this.#unfiled, outcome, { row, category });
          return outcome;
        });
      const concepts = outcomes.flatMap((outcome) => (typeof outcome === "string" ? [] : outcome.key));
      const isPartial = outcomes.some((outcome) => typeof outcome === "string" && outcome !== "noMatch");
      return { ...row, concepts, isPartial, isFromCategories: true };
    });
  }

  /** Adds the new categories to the supplier's graph, and has those that lack a mapping queued. Call it last, as it locks that graph. */
  async finish(services: { jobs: Jobs; models: ModelRuntime }): Promise<{ waiting: number; suggestionJobId?: number }> {
    const { writer, supplier } = this;
    const waiting = this.#unfiled.get("waiting") ?? [];
    this.#warn();
    if (waiting.length === 0) return { waiting: 0 };
    if (waiting.some(({ category }) => "fresh" in category))
      await writeOtherGraph(writer, supplier.id, "IMPORT", (locked) => this.#addCategories(locked, services.models));
    const { maxRequests } = this.upload.options;
    const job = await queueMappings(
      services,
      { ...writer, graph: supplier },
      { target: writer.graph.key, maxRequests },
    );
    return { waiting: unique(waiting.map(({ row }) => row.entityId)).length, suggestionJobId: job.id };
  }

  #outcomeOf(category: Category): Outcome {
    if ("problem" in category) return "unclear";
    return ("concept" in category ? this.outcomes.get(category.concept.id) : undefined) ?? "waiting";
  }

  async #addCategories(locked: Writer, models: ModelRuntime): Promise<object> {
    const { options, warnings, signal } = this.upload;
    // They are read again under the lock, since somebody may have added some meanwhile.
    const present = await readCategories(
      locked.tx,
      locked.graph.id,
      [...this.categories.keys()],
      options,
      new Warnings(),
    );
    const fresh = [...present.values()].flat().flatMap((category) => ("fresh" in category ? category.fresh : []));
    const labels = await addCategories(locked, fresh);
    const added = counted(labels.length, "new category", "new categories");
    locked.summarise(`Added ${added} from ${quoted(options.filename)}`);
    const sample = (): { value: string }[] => languageSample(labels).map((value) => ({ value }));
    const { graph } = await settleLanguage({ models, signal }, locked, { sample, warnings: new Warnings() });
    const language = graph.language === locked.graph.language ? "" : ` Its language becomes ${graph.language}.`;
    if (labels.length > 0)
      warnings.note(undefined, `${quoted(graph.key)} gains ${added}: ${listed(labels)}.${language}`);
    return {};
  }

  #warn(): void {
    const { warnings } = this.upload;
    const note = (outcome: Outcome, why: string): void => {
      const own = this.#unfiled.get(outcome);
      if (!own) return;
      const rows = counted(unique(own.map(({ row }) => row)).length, "row is", "rows are");
      warnings.note(undefined, `${rows} not filed by ${listed(own.map(({ category }) => category.text))}. ${why}`);
    };
    const supplier = quoted(this.supplier.key);
    note(
      "waiting",
      `Their mappings are yet to be approved in the review queue of ${supplier}. The next import then files them.`,
    );
    note("noMatch", `In ${supplier}, that is mapped to nothing here.`);
    note(
      "tooBroad",
      `In ${supplier}, that is mapped only to narrower or related concepts, which need not hold each product.`,
    );
    for (const [category, own] of groupBy(this.#unfiled.get("unclear") ?? [], (entry) => entry.category)) {
      const remedy = `Nothing is filed by it, in ${counted(own.length, "row")}.`;
      if ("problem" in category) warnings.flaw(own[0].row.line, `In ${supplier}: ${category.problem}`, remedy);
    }
  }
}

function listed(texts: readonly string[]): string {
  const all = unique(texts);
  const others = all.length > LISTED_EXAMPLES ? ` and ${all.length - LISTED_EXAMPLES} more` : "";
  return all.slice(0, LISTED_EXAMPLES).map(quoted).join(", ") + others;
}
