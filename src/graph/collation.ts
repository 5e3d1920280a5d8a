import type { SortKey } from "../db/listing.js";
import { type Queryable, raw, type Sql, sql } from "../db/database.js";

/** A collation's name holds the locale, and Postgres cuts names at 63 bytes. */
const MAX_LOCALE_LENGTH = 40;
/** The extension of a locale that sorts "2" before "10". */
const NUMERIC_ORDER = "-u-kn-true";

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
  return { value: sql`${text} COLLATE ${collation(language)}`, type: "text" };
}
