import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import type { ExclusivePair, Graph, Queryable } from "../../db/database.js";
import { requireGraph } from "../graphs.js";
import { type Author, writeGraph, type Written } from "../write.js";

const MAX_PAIRS = 1000;

export function exclusivePairsOf(db: Queryable, graphId: number): Promise<ExclusivePair[]> {
  return db.exclusivePair.findMany({ where: { graphId }, orderBy: { id: "asc" } });
}

/** Adds the pair, or removes it. Its order does not matter, and doing either twice changes nothing. */
export async function setExclusivePair(
  author: Author,
  input: { graph: string; first: string; second: string },
  isExclusive: boolean,
): Promise<Written<{ graph: Graph }>> {
  const [first, second] = [cleanLabel(input.first, "first"), cleanLabel(input.second, "second")].map(foldName).sort();
  if (first === second) throw new Refusal("INVALID", "A concept cannot exclude itself.", ["second"]);
  const { id: graphId } = await requireGraph(author.db, input.graph);
  const { change } = await writeGraph(author, graphId, "EDIT", async (writer) => {
    const pairs = writer.tx.exclusivePair;
    if (isExclusive) await pairs.createMany({ data: { graphId, first, second }, skipDuplicates: true });
    else await pairs.deleteMany({ where: { graphId, first, second } });
    if ((await pairs.count({ where: { graphId } })) > MAX_PAIRS) {
      throw new Refusal("INVALID", `A graph can have ${MAX_PAIRS} exclusive pairs.`, ["graph"]);
    }
    writer.summarise(`${isExclusive ? "Added" : "Removed"} the exclusive pair ${quoted(first)}, ${quoted(second)}`);
    return {};
  });
  return { change, graph: await requireGraph(author.db, input.graph) };
}
