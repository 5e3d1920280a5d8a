// The names of groups, which an LDAP directory writes as `CN=Taxonomists,OU=Groups,DC=example,DC=com`.

const UNESCAPED_COMMA = /(?<!\\),/;
/** The attributes of RFC 4514. */
const STARTS_LDAP_PART = /^\s*(cn|ou|dc|o|c|l|st|street|uid)=/i;

/** Splits `ops=admin,CN=Staff,DC=com=reader` into its pairs. An LDAP name goes on until a part has a second `=`. */
export function pairsIn(list: string): string[] {
  const pairs: string[] = [];
  let parts: string[] = [];
  for (const part of list.split(UNESCAPED_COMMA)) {
    parts.push(part);
    if (STARTS_LDAP_PART.test(part) && part.split("=").length === 2) continue;
    pairs.push(parts.join());
    parts = [];
  }
  // A name that was given no role stands as an empty pair, or its last part could be taken for one.
  return parts.length > 0 ? [...pairs, ""] : pairs;
}

/** To LDAP, case and the spaces around commas make no difference. Any other name must match exactly. */
export function comparableGroup(name: string): string {
  if (!STARTS_LDAP_PART.test(name)) return name;
  const parts = name.toLowerCase().split(UNESCAPED_COMMA);
  return parts.map((part) => part.trim()).join();
}
