import { z } from "zod";
import { canonicalLanguage } from "../common/languages.js";
import { Refusal } from "../common/refusal.js";
import { isStorable } from "../common/text.js";
import { ReadingOptions } from "../formats/taxonomy/options.js";
import { inWording, isControl, optionName, WordingOption } from "../formats/wording.js";
import { MAX_REQUESTS } from "../suggestions/bulk-plan.js";

export const IMPORT_KINDS = ["taxonomy", "entities", "documents", "terms", "mappings", "archive"] as const;

const MERGED_KINDS = ["taxonomy", "entities"];

const idList = z
  .string()
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .optional();

const wholeNumber = z.string().regex(/^\d+$/, "give a whole number").transform(Number);

const ImportOptions = z
  .strictObject({
    ...ReadingOptions.shape,
    kind: z.enum(IMPORT_KINDS).default("taxonomy"),
    filename: z.string().max(255).default("upload"),
    wording: WordingOption,
    /** For a graph with no concepts whose language nobody has stated. */
    language: z
      .string()
      .transform((tag) => canonicalLanguage(tag))
      .optional(),
    train: z.stringbool().default(true),
    strict: z.stringbool().default(false),
    dryRun: z.stringbool().default(false),
    prune: z.stringbool().default(false),
    /** The file is refused unless the graph is still at this revision, which a dry run reports. */
    expectedRevision: wholeNumber.optional(),
    /** Whether a concept keeps the parents that the file does not give it. */
    parents: z.enum(["add", "replace"]).default("replace"),
    /** The name of where it comes from. The next taxonomy from there is merged with the edits made here, and a feed prunes only its own. */
    source: z.string().trim().min(1).max(200).optional(),
    /** The conflicts of such a merge that each side wins, by id, and who wins the others. */
    ours: idList,
    theirs: idList,
    conflicts: z.enum(["ours", "theirs"]).optional(),
    /** Of terms: whether they may be each other's parents. */
    nest: z.stringbool().default(false),
    /** Of terms, and with `through`: the budget for the language model. */
    maxRequests: wholeNumber.pipe(z.number().max(MAX_REQUESTS)).optional(),
    /** Of entities and documents: the header of the column that names their concepts. */
    conceptColumn: z.string().optional(),
    /** Of entities and documents: `all`, or the headers of the other columns to keep as attributes, separated by commas. */
    attributes: z.string().trim().optional(),
    /** Whether an entity or a document that is found by its key keeps the concepts that its row does not name. */
    links: z.enum(["add", "replace"]).default("replace"),
    /** Of entities: the key of the supplier's graph, whose concepts their categories are. */
    through: z.string().trim().min(1).optional(),
    /** Of mappings: the key of the graph that they lead to. */
    target: z.string().trim().min(1).optional(),
  })
  .refine(({ kind, through }) => kind === "entities" || !through, "through applies to entities only")
  .refine(({ kind, target }) => kind === "mappings" || !target, "target applies to the kind mappings only")
  .refine(({ kind, parents }) => kind === "taxonomy" || parents === "replace", "parents applies to taxonomies only")
  .refine(
    ({ kind, prune }) => MERGED_KINDS.includes(kind) || kind === "mappings" || !prune,
    "prune applies to taxonomies, entities and mappings only",
  )
  .refine(
    ({ kind, source }) => MERGED_KINDS.includes(kind) || !source,
    "source applies to taxonomies and entities only",
  )
  .refine(
    ({ kind, attributes }) => kind === "entities" || kind === "documents" || !attributes,
    "attributes applies to entities and documents only",
  )
  .refine(
    ({ kind, source, prune }) => kind !== "taxonomy" || !source || !prune,
    "prune does not go with source, whose merge deprecates what is gone upstream",
  )
  .refine(
    ({ kind, source, ours, theirs, conflicts }) =>
      (kind === "taxonomy" && source !== undefined) || !(ours ?? theirs ?? conflicts),
    "conflicts are decided only with source",
  )
  .refine(({ ours, theirs }) => !ours?.some((id) => theirs?.includes(id)), "a conflict is in both ours and theirs")
  .refine(({ kind, nest }) => kind === "terms" || !nest, "nest applies to terms only")
  .refine(
    ({ kind, through, maxRequests }) => kind === "terms" || through !== undefined || maxRequests === undefined,
    "maxRequests applies to terms only, or goes with through",
  );

export type ImportOptions = z.output<typeof ImportOptions>;

/** What an import's job is given. It runs with no key, so it is told whether the one that asked could read other graphs. */
export type ImportInput = ImportOptions & { readsOtherGraphs?: boolean };

/** `parameters` are text, as in a URL. */
export function importOptions(parameters: unknown): ImportOptions {
  return checkedOptions(ImportOptions, parameters, "import");
}

export function checkedOptions<Options extends object>(
  schema: z.ZodType<Options>,
  parameters: unknown,
  operation: string,
): Options {
  const isStorableThroughout = (options: Options): boolean =>
    Object.values(options).every((value) => isStorable(String(value)));
  const options = schema.refine(isStorableThroughout, "one contains a NUL character").safeParse(parameters);
  if (options.success) return options.data;
  const { wording } = z.object({ wording: WordingOption }).safeParse(parameters).data ?? {};
  const faults = inWording(wording, () =>
    options.error.issues.map(({ path, message }) =>
      [...path.map((name) => (isControl(name) ? optionName(name) : name)), message].join(": "),
    ),
  );
  throw new Refusal("INVALID", `The ${operation}'s options are wrong. ${faults.join("; ")}.`);
}
