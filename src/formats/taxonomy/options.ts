import { z } from "zod";
import { parseRole, ROLES } from "./column-roles.js";

export const FORMATS = [
  "sheet",
  "paths",
  "outline",
  "json",
  "yaml",
  "relations",
  "turtle",
  "rdfxml",
  "jsonld",
  "obo",
] as const;
export type Format = (typeof FORMATS)[number];

/** Where a sheet's parents come from: a parent column, level columns, a path, a depth, the codes, or indented labels. */
export const HIERARCHIES = ["parents", "levels", "path", "depth", "codes", "indentation", "none"] as const;
export type Hierarchy = (typeof HIERARCHIES)[number];

/** How to read a taxonomy file, where its content does not say or says wrongly. */
export const ReadingOptions = z.object({
  format: z.enum(FORMATS).optional(),
  /** Of a text file of any kind of import, such as `windows-1252`. */
  encoding: z.string().max(40).optional(),
  /** What makes two entries of a path list or of level columns the same concept, when they have no ids. By default, the path. */
  identity: z.enum(["path", "label"]).optional(),
  /** Between the labels of a path. */
  pathSeparator: z.enum([">", "/"]).optional(),
  hierarchy: z.enum(HIERARCHIES).optional(),
  /** Of OWL and OBO: whether a class that states no parent goes under the classes that define it. */
  definedParents: z.enum(["read", "ignore"]).optional(),
  sheet: z.string().optional(),
  /** From 1. With 0, the sheet has no header, and `columns` says what it holds. */
  headerRow: z.coerce.number().int().min(0).max(1000).optional(),
  /** The role of each column in order, as `spellRole` writes it: `id,ignored,label@de`. A blank one is recognised. */
  columns: z
    .string()
    .refine(
      (list) => list.split(",").every((role) => !role.trim() || parseRole(role)),
      `give each column one of ${ROLES.join(", ")}, as in id,label@de,level1,attribute:weight:number`,
    )
    .optional(),
  idColumn: z.string().optional(),
  parentColumn: z.string().optional(),
  labelColumn: z.string().optional(),
  definitionColumn: z.string().optional(),
  pathColumn: z.string().optional(),
  /** Separated by commas. */
  levelColumns: z.string().optional(),
});

/** `header` is as `headerKey` spells it, and `role` as `spellRole` does. */
export type HeadedRole = { header: string; role: string };

export type ReadingOptions = z.output<typeof ReadingOptions> & {
  /** The roles that were chosen for the source's earlier files. The other options come before them. */
  headedRoles?: HeadedRole[];
};
