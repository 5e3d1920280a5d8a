// Where the set expander found names, as of its last indexing. They are derived, so they are no part of the history.
import { foldName, unitsOf } from "../../common/names.js";
import { type Document, type Mention, type Queryable, sql } from "../../db/database.js";
import type { Listing } from "../../db/listing.js";

const MENTIONS_PER_STATEMENT = 50_000;
const NUMBERS_PER_MENTION = 4;
const LOOKUP_LIMITS = { documents: 64, bytes: 1_000_000 };

export interface FoundMentions {
  names: string[];
  /** Four numbers for each mention: its place in `names`, its document's id, its start and its end. */
  numbers: Int32Array;
}

/** Its owner is the graph. */
export function mentionsOfName(name: string): Listing<Mention> {
  return { from: sql`mentions AS item WHERE item.graph_id = owner.id AND item.name = ${name}`, order: [] };
}

/** Call with the graph's lock. Documents that were written after `revision`, while the mentions were being found, get none. */
export async function replaceMentions(
  tx: Queryable,
  graphId: number,
  revision: number,
  { names, numbers }: FoundMentions,
): Promise<void> {
  await tx.$executeRaw`DELETE FROM mentions WHERE graph_id = ${graphId}`;
  const mentionCount = numbers.length / NUMBERS_PER_MENTION;
  for (let first = 0; first < mentionCount; first += MENTIONS_PER_STATEMENT) {
    const batch = numbers.subarray(NUMBERS_PER_MENTION * first, NUMBERS_PER_MENTION * (first + MENTIONS_PER_STATEMENT));
    /** One of the numbers of every mention, as the text of a Postgres array. */
    const column = (offset: number): string =>
      `{${batch.filter((_, index) => index % NUMBERS_PER_MENTION === offset).join()}}`;
    await tx.$executeRaw`
      INSERT INTO mentions (graph_id, id, name, document_id, start, "end")
      SELECT ${graphId}, ${first} + found.place, names.name, document_id, start, "end"
      FROM unnest(${column(0)}::text::int[], ${column(1)}::text::int[], ${column(2)}::text::int[], ${column(3)}::text::int[])
        WITH ORDINALITY AS found(name, document_id, start, "end", place)
      JOIN unnest(${names}::text[]) WITH ORDINALITY AS names(name, place) ON names.place = found.name + 1
      WHERE NOT EXISTS (
        SELECT FROM changes JOIN change_effects ON change_id = changes.id, unnest(row_ids) AS written
        WHERE graph_id = ${graphId} AND revision > ${revision} AND table_name = 'documents' AND written = document_id
      )`;
  }
}

/** The first documents in which a name may stand, for a name that the index has no mentions of. Their size is bounded. */
export function documentsNaming(
  db: Queryable,
  graphId: number,
  name: string,
): Promise<Pick<Document, "id" | "text">[]> {
  return db.$queryRaw`
    SELECT id, text FROM (
      SELECT id, text, sum(octet_length(text)) OVER (ORDER BY id) - octet_length(text) AS offset_bytes
      FROM (
        SELECT id, text FROM documents WHERE graph_id = ${graphId} AND text ~* ${patternOf(name)}
        ORDER BY id LIMIT ${LOOKUP_LIMITS.documents}
      ) AS matching
    ) AS page WHERE offset_bytes < ${LOOKUP_LIMITS.bytes}`;
}

/** A regular expression that finds the name whatever its accents and spacing, but not inside a longer word. */
function patternOf(name: string): string {
  const spelling = unitsOf(name)
    .map(({ start, end }) => Array.from(name.slice(start, end).normalize(), characterPattern).join(""))
    .join(String.raw`\s*`);
  const folded = foldName(name);
  const before = /^[a-z\d]/.test(folded) ? "(^|[^a-z0-9])" : "";
  const after = /[a-z\d]$/.test(folded) ? "($|[^a-z0-9])" : "";
  return before + spelling + after;
}

function characterPattern(character: string): string {
  const folded = foldName(character);
  // The plain letter or any accented Latin one, and then any combining accents.
  if (/^[a-z]$/.test(folded)) return String.raw`[${folded}\u00c0-\u024f\u1e00-\u1eff][\u0300-\u036f]*`;
  if (folded === "'") return "['’]";
  return character.replace(/[$()*+.?[\\\]^{|}]/, String.raw`\$&`);
}
