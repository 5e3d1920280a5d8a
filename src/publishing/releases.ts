// A release names a revision of a graph. Its rows are read back from the history, so making one copies nothing.
import { quoted, Refusal } from "../common/refusal.js";
import { checkedText, cleanLabel, isStorable, MAX_LENGTH, onOneLine } from "../common/text.js";
import { queryRows, type Release, type Sql, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { requireGraph } from "../graph/graphs.js";
import { withGraphLock } from "../graph/lock.js";
import type { UndoWrapper } from "../graph/history/undo.js";
import { type Author, writeGraph, type Writer, type Written } from "../graph/write.js";
import type { Jobs } from "../jobs/jobs.js";
import { announce } from "./webhooks.js";

/** Wherever a release is named, this stands for the one that is published. */
export const PUBLISHED = "published";
const MAX_NAME_LENGTH = 100;

type Publisher = Author & { jobs: Jobs };

/** A query for the release with the name, or for the published one. */
export function releaseNamed(graphId: number, name: string): Sql {
  if (name !== PUBLISHED) {
    const isNamed = isStorable(name) ? sql`name = ${onOneLine(name)}` : sql`false`;
    return sql`SELECT * FROM releases WHERE graph_id = ${graphId} AND ${isNamed}`;
  }
  return sql`SELECT * FROM releases WHERE graph_id = ${graphId} AND published_in IS NOT NULL ORDER BY published_in DESC LIMIT 1`;
}

export function noSuchRelease(graphKey: string, name: string, field = "release"): Refusal {
  const lacking = name === PUBLISHED ? "no published release" : `no release ${quoted(name)}`;
  return new Refusal("NOT_FOUND", `The graph ${quoted(graphKey)} has ${lacking}.`, [field]);
}

/** Newest first. */
export function releasesOfGraph({ publishedOnly }: { publishedOnly: boolean }): Listing<Release> {
  return {
    from: sql`releases AS item WHERE item.graph_id = owner.id AND (item.published_in IS NOT NULL OR NOT ${publishedOnly})`,
    order: [{ value: sql`-item.revision`, type: "int" }],
  };
}

export async function createRelease(
  publisher: Publisher,
  input: { graph: string; name: string; notes?: string | null; publish: boolean },
): Promise<Written<{ release: Release }>> {
  const name = cleanLabel(input.name, "name", MAX_NAME_LENGTH);
  if (name === PUBLISHED) {
    const message = `${quoted(PUBLISHED)} stands for whichever release is published. Choose another name.`;
    throw new Refusal("INVALID", message, ["name"]);
  }
  const notes = input.notes?.trim() ? checkedText(input.notes, "notes", MAX_LENGTH.definition).trim() : null;
  const { id: graphId } = await requireGraph(publisher.db, input.graph);
  return writeGraph(publisher, graphId, "RELEASE", async (writer) => {
    await refuseUsedName(writer, name);
    const { revision, language, conceptCount, edgeCount } = writer.graph;
    // This change has raised the revision already. The release names the state before it.
    const data = { graphId, name, notes, revision: revision - 1, language, conceptCount, edgeCount };
    const release = await writer.tx.release.create({ data });
    writer.summarise(`${input.publish ? "Made and published" : "Made"} the release ${quoted(name)}`);
    return { release: input.publish ? await publish(publisher.jobs, writer, release) : release };
  });
}

/** Consumers and their caches go by the name, so that of a release that was undone is not given out again either. */
async function refuseUsedName({ tx, graph }: Writer, name: string): Promise<void> {
  const [{ isUsed }] = await queryRows<{ isUsed: boolean }>(
    tx,
    sql`
      SELECT EXISTS (${releaseNamed(graph.id, name)}) OR EXISTS (
        SELECT FROM changes JOIN change_effects ON change_id = changes.id
        WHERE graph_id = ${graph.id} AND kind = 'UNDO' AND table_name = 'releases' AND before @> ${JSON.stringify([{ name }])}::jsonb
      ) AS is_used`,
  );
  if (isUsed)
    throw new Refusal("DUPLICATE", `A release has had the name ${quoted(name)}, and none is used twice.`, ["name"]);
}

/** Publishing an earlier release is how to go back to it. */
export async function publishRelease(
  publisher: Publisher,
  input: { graph: string; name: string },
): Promise<Written<{ release: Release }>> {
  const graph = await requireGraph(publisher.db, input.graph);
  return writeGraph(publisher, graph.id, "PUBLISH", async (writer) => {
    const release = await findRelease(writer, input.name);
    if (!release) throw noSuchRelease(graph.key, input.name, "name");
    writer.summarise(`Published the release ${quoted(release.name)}`);
    return { release: await publish(publisher.jobs, writer, release) };
  });
}

/** It keeps the time of its last publication, which tells it from a release that never had one. */
export async function withdrawRelease(
  publisher: Publisher,
  input: { graph: string; name: string },
): Promise<Written<{ release: Release }>> {
  const graph = await requireGraph(publisher.db, input.graph);
  return writeGraph(publisher, graph.id, "WITHDRAW", async (writer) => {
    const release = await findRelease(writer, input.name);
    if (!release) throw noSuchRelease(graph.key, input.name, "name");
    if (release.publishedIn === null) return { release };
    const previous = await findRelease(writer, PUBLISHED);
    const withdrawn = await writer.tx.release.update({ where: { id: release.id }, data: { publishedIn: null } });
    const published = await findRelease(writer, PUBLISHED);
    const wasPublished = previous?.id === release.id;
    if (wasPublished) await announce(publisher.jobs, writer, { release: published, previous });
    const outcome = wasPublished ? `, which leaves ${published ? quoted(published.name) : "none"} published` : "";
    writer.summarise(`Withdrew the release ${quoted(release.name)}${outcome}`);
    return { release: withdrawn };
  });
}

async function findRelease({ tx, graph }: Writer, name: string): Promise<Release | undefined> {
  return (await queryRows<Release>(tx, releaseNamed(graph.id, name))).at(0);
}

async function publish(jobs: Jobs, writer: Writer, release: Release): Promise<Release> {
  const previous = await findRelease(writer, PUBLISHED);
  if (previous?.id === release.id) return release;
  const data = { publishedIn: writer.graph.revision, publishedAt: new Date() };
  await announce(jobs, writer, { release, previous });
  return writer.tx.release.update({ where: { id: release.id }, data });
}

/** Undoing can change which release is published, and that is announced like any publication. */
export function announcing(jobs: Jobs): UndoWrapper {
  return async (writer, work) => {
    const previous = await findRelease(writer, PUBLISHED);
    await work();
    const release = await findRelease(writer, PUBLISHED);
    if (release?.id !== previous?.id) await announce(jobs, writer, { release, previous });
  };
}

/** Like a key, this belongs to the deployment, so it is in no history and no archive. */
export async function setPublicAccess({ db }: Author, graphKey: string, isPublic: boolean): Promise<object> {
  const { id } = await requireGraph(db, graphKey);
  return { graph: await withGraphLock(db, id, (tx) => tx.graph.update({ where: { id }, data: { isPublic } })) };
}
