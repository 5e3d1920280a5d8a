// Full-text search. Triggers keep `search_passages`, and their migration says how a text is folded and stemmed.
import { unique } from "../../common/collections.js";
import { Refusal } from "../../common/refusal.js";
import { checkedText, MAX_LENGTH } from "../../common/text.js";
import { ROW_BY_ROW, type Sql, sql } from "../../db/database.js";
import { joinsWords } from "../search/compounds.js";

const MAX_TERMS = 32;
/** A phrase in quotes, or a word. */
const TERM = /["“„«][^"“”„«»]+["“”»]|\S+/g;
/** Where compounds are one word, a word of this length also finds those that it begins. */
const FIRST_PART = /^\p{L}{4,}$/u;
/** What each e-fold of passages adds. A passage's own rank is up to 0.1, or from 0.6 with the title. */
const WEIGHT_OF_SPREAD = 0.03;

/** A query for the `document_id` and `score` of the graph's documents that have every term of the search, anywhere. */
export function documentsFound(graphId: Sql, language: string, search: string): Sql {
  const pieces = checkedText(search, "search", MAX_LENGTH.label).normalize().match(TERM) ?? [];
  const terms = unique(pieces.filter((piece) => /[\p{L}\p{N}]/u.test(piece)));
  if (terms.length > MAX_TERMS)
    throw new Refusal("INVALID", `The search has ${terms.length} words, and the limit is ${MAX_TERMS}.`, ["search"]);
  const areBeginnings = terms.map((term) => term.endsWith("*") || (joinsWords(language) && FIRST_PART.test(term)));
  return sql`
    SELECT document_id, sum(score) AS score
    FROM unnest(${terms}::text[], ${areBeginnings}::boolean[]) AS given(term, is_beginning),
      phraseto_tsquery(stemming_of(${language}), searchable(term)) AS whole,
      CAST(nullif(whole::text, '') || CASE WHEN is_beginning THEN ':*' ELSE '' END AS tsquery) AS wanted,
      LATERAL (
        SELECT document_id,
          max(ts_rank(words, whole) + ts_rank(words, wanted)) / 2 + ${WEIGHT_OF_SPREAD}::float8 * ln(count(*)) AS score
        FROM search_passages WHERE graph_id = ${graphId} AND words @@ wanted GROUP BY document_id ${ROW_BY_ROW}
      ) AS found
    GROUP BY document_id HAVING count(*) = ${terms.length}::int`;
}
