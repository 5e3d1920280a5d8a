// Which parts of a graph a taxonomy file covers. The rest is neither changed nor reported as missing from the file.
import type { ConceptText } from "../../common/concept-texts.js";
import { baseLanguage } from "../../common/languages.js";
import type { ConceptRecord } from "../../formats/records.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import type { Concept } from "../concepts.js";

export type StoredConcept = Pick<
  Concept,
  "id" | "key" | "label" | "texts" | "deprecated" | "replacedById" | "attributes" | "relations"
>;

export interface ImportRules {
  /** Whether the file's parents join those that a concept has, or take their place. */
  parents: "add" | "replace";
  /** Whether to remove what the file no longer has. */
  prune: boolean;
  /** The records are the outcome of a merge, whose own report says what goes. */
  isMerged?: boolean;
}

export class ImportScope {
  readonly #hasLinks: boolean;
  readonly #onlyUpdates: boolean;

  /** The file's texts must have been through `reconcileTexts`. */
  constructor(
    private readonly file: TaxonomyFile,
    graphLanguage: string,
  ) {
    this.#hasLinks = file.records.some(({ parents }) => parents.length > 0);
    this.#onlyUpdates =
      file.coverage.updatesOnly === true || addsDescriptions(file) || addsTranslations(file, graphLanguage);
  }

  /** Whether the file would list this concept, if it were meant to stay. */
  coversConcept(concept: StoredConcept): boolean {
    return !this.#onlyUpdates && this.coversParent(concept);
  }

  /** Whether the file would name this concept as a parent. The `paths` export has no deprecated ones. */
  coversParent({ deprecated }: StoredConcept): boolean {
    return !(deprecated && this.file.reading.format === "paths");
  }

  coversText({ kind, language }: ConceptText): boolean {
    return this.file.coverage.textSlots?.some((slot) => slot.kind === kind && slot.language === language) ?? true;
  }

  get coversSuccessors(): boolean {
    return this.file.reading.columns?.some(({ role }) => role === "replacedBy") ?? true;
  }

  /**
   * Whether the record says where its concept belongs. Having no parents says "at the top", but not of a concept that
   * is only mentioned as another's parent, nor in a file such as a SKOS translation, which places no concept at all.
   */
  places({ parents, texts, isOnlyMentioned }: ConceptRecord): boolean {
    if (parents.length > 0) return true;
    if (isOnlyMentioned) return false;
    return this.file.reading.format === "sheet" || (this.#hasLinks && texts.length > 0);
  }
}

/** A sheet of ids and descriptions is a whole list of concepts only if those descriptions are, in the main, labels. */
function addsDescriptions({ records, coverage }: TaxonomyFile): boolean {
  if (!coverage.fallbackLabelHeader || coverage.parents === "stated") return false;
  const labelled = records.filter(({ texts }) => texts.some(({ kind }) => kind === "PREFERRED_LABEL"));
  return 2 * labelled.length <= records.length;
}

/** A sheet with no parents, and labels only in other languages than the graph's, need not list every concept. */
function addsTranslations({ coverage }: TaxonomyFile, graphLanguage: string): boolean {
  const labels = coverage.textSlots?.filter(({ kind }) => kind === "PREFERRED_LABEL") ?? [];
  if (coverage.parents !== "none" || labels.length === 0) return false;
  return labels.every(({ language }) => language && baseLanguage(language) !== baseLanguage(graphLanguage));
}
