// A slug names a concept among its siblings, in a URL. The database makes the first one from the label.
import { quoted, Refusal } from "../../common/refusal.js";
import { checkedText } from "../../common/text.js";
import { jsonRows } from "../../db/database.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "../editing/concept-edits.js";
import type { Author, Writer } from "../write.js";

const MAX_SLUG_LENGTH = 200;
/** A character that a path would have to escape, or dots alone, as in "..". */
const UNFIT_FOR_URL = /[\s\p{Cc}/?#%\\]|^\.+$/u;

/** A slug as it is stored, and as one from a URL is looked for. */
export function foldSlug(slug: string): string {
  return slug.trim().toLowerCase().normalize();
}

export function cleanSlug(given: string): string {
  const slug = foldSlug(checkedText(given, "slug", MAX_SLUG_LENGTH));
  if (!UNFIT_FOR_URL.test(slug)) return slug;
  throw new Refusal("INVALID", `${quoted(given)} cannot stand in a URL. Use letters, digits and hyphens.`, ["slug"]);
}

export function setConceptSlug(author: Author, edit: ConceptEdit & { slug: string }): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, { id, graphId, label }) => {
    const slug = cleanSlug(edit.slug);
    const holders = await writer.tx.$queryRaw<{ label: string }[]>`
      SELECT label FROM concepts WHERE graph_id = ${graphId} AND slug = ${slug} AND id <> ${id} AND NOT deprecated AND (
        EXISTS (SELECT FROM edges JOIN edges AS own USING (parent_id) WHERE edges.child_id = concepts.id AND own.child_id = ${id})
        OR (SELECT count(*) FROM roots WHERE concept_id IN (concepts.id, ${id})) = 2
      )`;
    const holder = holders.at(0);
    if (holder)
      throw new Refusal("DUPLICATE", `The sibling ${quoted(holder.label)} has the slug ${quoted(slug)}.`, ["slug"]);
    await saveSlugs(writer, [{ id, slug }]);
    writer.summarise(`Gave ${quoted(label)} the slug ${quoted(slug)}`);
  });
}

/** The slugs that they had still lead to them. Returns the ids of the concepts that changed. */
export async function saveSlugs({ tx }: Writer, slugs: readonly { id: number; slug: string }[]): Promise<number[]> {
  if (slugs.length === 0) return [];
  const saved = await tx.$queryRaw<{ id: number }[]>`
    UPDATE concepts SET slug = given.slug, former_slugs = (coalesce(former_slugs, '[]') - given.slug) || to_jsonb(concepts.slug)
    FROM ${jsonRows(slugs, "id int, slug text")} WHERE concepts.id = given.id AND concepts.slug <> given.slug
    RETURNING concepts.id`;
  return saved.map(({ id }) => id);
}
