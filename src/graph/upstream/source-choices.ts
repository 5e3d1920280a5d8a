// What the user has said about how to read a source's files. It holds for the next file too.
import { isDeepStrictEqual } from "node:util";
import type { Queryable } from "../../db/database.js";
import { headerKey } from "../../formats/sheet.js";
import type { ReadingOptions } from "../../formats/taxonomy/options.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import type { Writer } from "../write.js";

/** The encoding, the sheet's name and the header's row are left out, since they can differ from file to file. */
const LASTING = ["identity", "hierarchy", "pathSeparator", "definedParents"] as const;
/** With no header, a column is known only by its place. */
const LASTING_WITHOUT_HEADER = [...LASTING, "format", "headerRow", "columns"] as const;

export type SourceChoices = Pick<ReadingOptions, (typeof LASTING_WITHOUT_HEADER)[number] | "headedRoles">;

export async function formerChoices(db: Queryable, graphId: number, name: string): Promise<SourceChoices> {
  const source = await db.source.findUnique({ where: { graphId_name: { graphId, name } } });
  return (source?.choices ?? {}) as SourceChoices;
}

/** `options` are those that the file was read with. Writes only if they differ, so that an unchanged file makes no change. */
export async function rememberChoices(
  { tx, graph }: Writer,
  name: string,
  options: ReadingOptions,
  { reading, chosenRoles = [] }: TaxonomyFile,
): Promise<void> {
  const lasting = reading.headerRow === 0 ? LASTING_WITHOUT_HEADER : LASTING;
  const choices: SourceChoices = Object.fromEntries(
    lasting.filter((option) => options[option] !== undefined).map((option) => [option, options[option]]),
  );
  // A column that this file lacks may be back in the next.
  const present = new Set(reading.columns?.map(({ header }) => headerKey(header)));
  const absent = (options.headedRoles ?? []).filter(({ header }) => !present.has(header));
  const isFree = (role: string): boolean => role === "ignored" || !chosenRoles.some((chosen) => chosen.role === role);
  const roles = [...chosenRoles, ...absent.filter(({ role }) => isFree(role))];
  if (roles.length > 0) choices.headedRoles = roles.toSorted((a, b) => a.header.localeCompare(b.header));

  if (isDeepStrictEqual(choices, await formerChoices(tx, graph.id, name))) return;
  await tx.source.upsert({
    where: { graphId_name: { graphId: graph.id, name } },
    create: { graphId: graph.id, name, choices },
    update: { choices },
  });
}
