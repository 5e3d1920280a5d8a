// A model's process keeps the linkers of the graphs that it last marked, and brings one forward when its graph is edited.
import { RecentlyUsed } from "../../common/recently-used.js";
import { mapInTurns } from "../../processes/turns.js";
import type { TaskContext } from "../task.js";
import { type Link, type Linkable, Linker } from "./linker.js";

const GRAPHS_KEPT = 4;

export interface LinkerSource {
  /** What the linker is kept under. */
  key: string;
  language: string;
  revision: number;
}

export interface LinkerCalls {
  /** The things that have changed since a revision, or all of them. */
  linkablesSince(revision: number | undefined): Promise<Linkable[]>;
}

const linkers = new RecentlyUsed<string, { linker: Linker; revision?: number }>(GRAPHS_KEPT);

export async function linkTexts(
  { source: { key, language, revision }, texts }: { source: LinkerSource; texts: string[] },
  { caller }: TaskContext<LinkerCalls>,
): Promise<Link[][]> {
  const kept = linkers.get(key) ?? linkers.set(key, { linker: new Linker([], language) });
  if (kept.revision === undefined || kept.revision < revision) {
    await mapInTurns(await caller.linkablesSince(kept.revision), (thing) => kept.linker.set(thing));
    kept.revision = revision;
  }
  return mapInTurns(texts, (text) => kept.linker.link(text));
}
