import type { SortKey } from "../db/listing.js";
import { type Queryable, raw, type Sql, sql } from "../db/database.js";

/** A collation's name holds the locale, and Postgres cuts names at 63 bytes. */
const MAX_LOCALE_LENGTH = 40;
/** The extension of a locale that sorts "2" before "10". */
const NUMERIC_ORDER = "-u-kn-true";

/**
 * Postgres and Node each bring their own ICU, and only newer ones sort a curly quotation mark with the straight one.
 * So both are given the straight one.
 */
const CURLY_QUOTES = "‘’‚‛׳“”„‟״〝〞〟";
const STRAIGHT_QUOTES = `'''''""""""""`;
const CURLY_QUOTE = new RegExp(`[${CURLY_QUOTES}]`, "g");

/** Only letters, digits and hyphens, so it is safe inside SQL. */
function locale(language: string): string {
  return new Intl.Locale(language).baseName.slice(0, MAX_LOCALE_LENGTH).replace(/-$/, "");
}

function collation(language: string): Sql {
  return raw(`"taxograft-${locale(language)}"`);
}

/** Call inside a transaction, before anything is sorted in the language. */
export async function createCollation(tx: Queryable, language: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('taxograft:collation'))`;
  const numeric = raw(`'${locale(language)}${NUMERIC_ORDER}'`);
  await tx.$executeRaw`CREATE COLLATION IF NOT EXISTS ${collation(language)} (provider = icu, locale = ${numeric})`;
}

/** Orders text as the language does, with numbers in numeric order. */
export function alphabetically(text: Sql, language: string): SortKey {
  // Translating is slow, and most texts are ASCII.
  const straightened = sql`CASE WHEN octet_length(${text}) = length(${text}) THEN ${text}
    ELSE translate(${text}, ${CURLY_QUOTES}, ${STRAIGHT_QUOTES}) END`;
  return { value: sql`(${straightened}) COLLATE ${collation(language)}`, type: "text" };
}

/** What `alphabetically` sorts a text by, for lists in memory. */
export function sortText(text: string): string {
  return text.replace(CURLY_QUOTE, (mark) => STRAIGHT_QUOTES[CURLY_QUOTES.indexOf(mark)]);
}
