// An import that names its source: what changed upstream is applied, and what was edited here stays.
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import type { ConceptRecord, ImportCounts, Warnings } from "../../formats/records.js";
import type { FileField } from "../../formats/taxonomy/property-fields.js";
import { FULL_COVERAGE, type TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { giveWay } from "../../processes/turns.js";
import { defaultLabel } from "../concepts.js";
import { allExportedConcepts } from "../export-taxonomy.js";
import { importTaxonomy } from "../importing/import-taxonomy.js";
import type { Writer } from "../write.js";
import { recordOf } from "./merged-records.js";
import { keepDroppedConcepts, keepLackingColumns, warnOfDropped } from "./omissions.js";
import { formerStates, rememberStates, type States, statesInFile } from "./source-states.js";
import { labelledValues, type MergeItem, mergeVersions, type Outcome, type Side, type Values } from "./three-way.js";

const MAX_LISTED: Record<Outcome, number> = { applied: 100, kept: 100, conflict: 1000 };
/** A definition can be long, and a report lists three for each item. */
const SHOWN_LENGTH = 300;

export interface MergeOptions {
  source: string;
  dryRun: boolean;
  /** The ids of the conflicts that each side wins. */
  ours: string[];
  theirs: string[];
  /** Who wins the others. */
  conflicts?: Side;
}

// Types rather than interfaces, so that they count as JSON.
export type Listed = {
  count: number;
  items: (MergeItem & { label: string; labelled?: Values; winner: Side | null })[];
};
export type MergeReport = { source: string; applied: Listed; kept: Listed; conflicts: Listed; undecided: number };

/** The file must have been through `prepareProperties`. In a dry run, a conflict that nobody decided stays as it is here. */
export async function mergeSource(
  writer: Writer,
  file: TaxonomyFile,
  warnings: Warnings,
  options: MergeOptions,
): Promise<ImportCounts & { merge: MergeReport }> {
  if (file.coverage.updatesOnly)
    throw new Refusal("INVALID", "A sheet with no labels cannot stand for a whole source. Import it without one.");
  const base = await formerStates(writer, options.source);
  const present = await allExportedConcepts(writer.tx, { graphId: writer.graph.id });
  const ours: States = new Map(present.map((concept) => [concept.key, concept]));
  const theirs = await statesInFile(file.records, { base, ours }, warnings);
  await keepLackingColumns(writer, file, { base, ours, theirs }, warnings);
  const dropped = keepDroppedConcepts(file, { base, ours, theirs });
  const builtOnUpstream = new Set(keysBuiltOn(theirs, base));

  const tally = new Tally(options, (key) => {
    const state = ours.get(key) ?? theirs.get(key) ?? base.get(key);
    return state && defaultLabel(key, state.texts, writer.graph.language);
  });
  const merged: States = new Map();
  for (const key of new Set([...theirs.keys(), ...ours.keys()])) {
    await giveWay();
    const versions = {
      key,
      base: base.get(key),
      ours: ours.get(key),
      theirs: theirs.get(key),
      isBuiltOn: builtOnUpstream.has(key),
    };
    const state = mergeVersions(versions, (item, outcome) => tally.decide(item, outcome));
    if (state) merged.set(key, state);
  }
  tally.refuseIfUndecided();

  const isFirstImport = base.size === 0;
  const given = new Map(file.records.map((record) => [record.key, record]));
  const records = [...merged].map(([key, state]): ConceptRecord => {
    const { line, slug, positions, parents = [] } = given.get(key) ?? {};
    const record = recordOf(key, state, { ours, theirs, merged, dropped });
    // Slugs and orders are not merged, so a source sets them only where they cannot have been edited.
    if (isFirstImport && !ours.has(key))
      return { ...record, line, slug, positions, parents: withLines(record, parents) };
    return { ...record, line, slug: ours.has(key) ? undefined : slug };
  });
  // An attribute or a relation type that was removed here comes back only with a value.
  const fields = file.fields?.filter((field) => isFirstImport || isUsed(field, merged));
  const wanted: TaxonomyFile = { records, fields, reading: { format: "json" }, coverage: FULL_COVERAGE };
  const counts = await importTaxonomy(writer, wanted, warnings, { prune: true, parents: "replace", isMerged: true });
  await rememberStates(writer, options.source, base, theirs);
  await warnOfDropped(writer, dropped, warnings);
  return { ...counts, merge: tally.report };
}

/** The concepts that the source has given a child, or has made the successor of another. */
function* keysBuiltOn(theirs: States, base: States): Generator<string> {
  for (const [key, { parentKeys, replacedBy }] of theirs) {
    const former = base.get(key);
    yield* parentKeys.filter((parentKey) => !former?.parentKeys.includes(parentKey));
    if (replacedBy && replacedBy !== former?.replacedBy) yield replacedBy;
  }
}

function isUsed({ role, name }: FileField, states: States): boolean {
  for (const { attributes, relations } of states.values())
    if ((role === "attribute" ? attributes : relations).some((own) => own.name === name)) return true;
  return false;
}

function withLines({ parents }: ConceptRecord, given: ConceptRecord["parents"]): ConceptRecord["parents"] {
  return parents.map((parent) => given.find(({ key }) => key === parent.key) ?? parent);
}

function shortened({ base, ours, theirs }: Values): Values {
  const short = (value: string): string =>
    value.length > SHOWN_LENGTH ? `${value.slice(0, SHOWN_LENGTH).toWellFormed()}…` : value;
  return { base: base.map(short), ours: ours.map(short), theirs: theirs.map(short) };
}

/** Decides each difference as the options say, and counts them. */
class Tally {
  readonly report: MergeReport;
  /** By a conflict's id: the side that the options choose. Each is taken out when its conflict is met. */
  readonly #chosen = new Map<string, Side>();

  constructor(
    private readonly options: MergeOptions,
    private readonly labelOf: (key: string) => string | undefined,
  ) {
    const none = (): Listed => ({ count: 0, items: [] });
    this.report = { source: options.source, applied: none(), kept: none(), conflicts: none(), undecided: 0 };
    for (const id of options.ours) this.#chosen.set(id, "ours");
    for (const id of options.theirs) this.#chosen.set(id, "theirs");
  }

  decide(item: MergeItem, outcome: Outcome): Side {
    const settled = {
      applied: "theirs",
      kept: "ours",
      conflict: this.#chosen.get(item.id) ?? this.options.conflicts,
    } as const;
    const winner = settled[outcome] ?? null;
    if (outcome === "conflict") this.#chosen.delete(item.id);
    if (!winner) this.report.undecided++;
    const listed = this.report[outcome === "conflict" ? "conflicts" : outcome];
    listed.count++;
    if (listed.count <= MAX_LISTED[outcome]) {
      const labelled = labelledValues(item, this.labelOf);
      listed.items.push({
        ...item,
        ...shortened(item),
        label: this.labelOf(item.key) ?? item.key,
        labelled: labelled && shortened(labelled),
        winner,
      });
    }
    return winner ?? "ours";
  }

  refuseIfUndecided(): void {
    const { conflicts, undecided } = this.report;
    if (this.options.dryRun) return;
    const unknownId = [...this.#chosen.keys()].at(0);
    if (unknownId !== undefined) {
      const message = `There is no conflict ${quoted(unknownId)}. The graph or the file may have changed since the preview.`;
      throw new Refusal("CONFLICT", message);
    }
    if (undecided === 0) return;
    const first = conflicts.items.find(({ winner }) => !winner);
    const example = first ? `, such as the ${first.field} of ${quoted(first.label)}` : "";
    throw new Refusal(
      "CONFLICT",
      `${counted(undecided, "thing was", "things were")} changed both here and upstream${example}. Nothing was imported. ` +
        "A dry run lists them. Decide each with the options ours and theirs, or all with conflicts.",
    );
  }
}
