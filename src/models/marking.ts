// Keeps the marks of every graph's documents up with its changes. The linking is done in a model's process.
import pLimit from "p-limit";
import { log } from "../common/log.js";
import { messageOf } from "../common/refusal.js";
import { type Database, type Graph, refreshStatistics, type Sql } from "../db/database.js";
import type { Notifications } from "../db/notifications.js";
import { loadLinkables } from "../graph/mentions/linkables.js";
import { storeMarks } from "../graph/mentions/marks.js";
import {
  type Attempt,
  finishMarking,
  LEASE_SECONDS,
  MARKING_TOPIC,
  releaseMarking,
  renewLease,
  takeMarkings,
} from "../graph/mentions/pending.js";
import { documentBatches, isTouched, linkablesSince, namesEdited, thingsEdited } from "../graph/mentions/touched.js";
import type { ModelRuntime } from "./runtime.js";

const GRAPHS_AT_ONCE = 4;
/** One batch is read or stored while another is being linked. */
const BATCHES_AT_ONCE = 2;
/** With more edited names, marking everything is quicker than searching for them. */
const MAX_SEARCHED_NAMES = 100;
/** Enough new marks to change how they are best read. */
const MANY_BATCHES = 3;
const RENEWALS_PER_LEASE = 3;

interface MarkingServices {
  db: Database;
  models: ModelRuntime;
  notifications: Notifications;
}

/** Runs until `stopping` aborts. A marking that fails is tried again when its lease has run out. */
export async function keepMarking(services: MarkingServices, stopping: AbortSignal): Promise<void> {
  const { db, notifications } = services;
  const underWay = new Set<Promise<unknown>>();
  const warn = (error: unknown): void => log.warn({ reason: messageOf(error) }, "marking failed");

  async function run(attempt: Attempt): Promise<void> {
    const renewing = setInterval(
      () => void renewLease(db, attempt).catch(warn),
      (1000 * LEASE_SECONDS) / RENEWALS_PER_LEASE,
    );
    try {
      await mark(services, attempt, stopping);
      await finishMarking(db, attempt);
    } catch (error) {
      if (stopping.aborted) await releaseMarking(db, attempt);
      else if (await renewLease(db, attempt)) throw error;
    } finally {
      clearInterval(renewing);
    }
  }

  for await (const _ of notifications.wakeUps(MARKING_TOPIC, stopping)) {
    if (underWay.size === GRAPHS_AT_ONCE) await Promise.race(underWay);
    // While the database is away, wait for the next wake-up.
    for (const attempt of await takeMarkings(db, GRAPHS_AT_ONCE - underWay.size).catch(() => [])) {
      const running: Promise<unknown> = run(attempt)
        .catch(warn)
        .finally(() => underWay.delete(running));
      underWay.add(running);
    }
  }
}

async function mark(services: MarkingServices, attempt: Attempt, signal: AbortSignal): Promise<void> {
  const { db, models } = services;
  const graph = await db.graph.findUniqueOrThrow({ where: { id: attempt.graphId } });
  const batches = await documentBatches(db, graph.id, await documentsToMark(services, graph, attempt, signal));
  const source = { key: models.keyOf(null, graph), language: graph.language, revision: attempt.latest };
  const calls = {
    linkablesSince: (revision?: number) =>
      revision === undefined ? loadLinkables(db, graph) : linkablesSince(db, graph, revision),
  };
  const host = models.neverBusy().serving("LINKER", graph.id);
  const limit = pLimit(BATCHES_AT_ONCE);
  try {
    await limit.map(batches, async (ids) => {
      const documents = await db.$queryRaw<{ id: number; text: string }[]>`
        SELECT id, text FROM documents WHERE id = ANY(${ids}::int[])`;
      const links = await host.run("linkTexts", { source, texts: documents.map(({ text }) => text) }, calls, signal);
      const marked = documents.map((document, index) => ({ ...document, links: links[index] }));
      if (!(await storeMarks(db, attempt, marked))) throw new Error("Another marking has taken over.");
    });
  } finally {
    limit.clearQueue();
  }
  if (batches.length >= MANY_BATCHES) await refreshStatistics(db, ["marks"]);
}

/** Undefined for all of them. */
async function documentsToMark(
  { db, models }: MarkingServices,
  graph: Graph,
  { since: revision }: Attempt,
  signal: AbortSignal,
): Promise<Sql | undefined> {
  if (revision === null) return undefined;
  const since = { graphId: graph.id, revision };
  const edited = await thingsEdited(db, since);
  if (edited.concept.length + edited.entity.length > MAX_SEARCHED_NAMES) return undefined;
  const names = await namesEdited(db, graph, since, edited);
  if (names.length > MAX_SEARCHED_NAMES) return undefined;
  const host = models.neverBusy().serving("LINKER", graph.id);
  const pattern =
    names.length > 0 ? await host.run("patternOfNames", { names, language: graph.language }, {}, signal) : "";
  return isTouched(db, since, edited, pattern);
}
