import { z } from "zod";

/** How to read a taxonomy file, where its content does not say or says wrongly. */
export const ReadingOptions = z.object({
  format: z.enum(["sheet", "paths", "turtle", "rdfxml", "jsonld", "obo"]).optional(),
  /** What makes two entries of a path list or of level columns the same concept, when they have no ids. */
  identity: z.enum(["path", "label"]).default("path"),
  /** Which to trust in a sheet that has both. */
  hierarchy: z.enum(["parents", "levels"]).default("parents"),
  sheet: z.string().optional(),
  idColumn: z.string().optional(),
  parentColumn: z.string().optional(),
  labelColumn: z.string().optional(),
  definitionColumn: z.string().optional(),
  pathColumn: z.string().optional(),
  /** Separated by commas. */
  levelColumns: z.string().optional(),
});

export type ReadingOptions = z.output<typeof ReadingOptions>;
