import pluralize from "pluralize";

const TAKES_ES = /(?:..[sxzo]|[cs]h)$/;
/** As in "lenses" and "irises", but not in "uses". */
const ES_AFTER_S = /(?<=...s)es$/;

/** An English word in its other numbers. `pluralize` gives one singular and one plural, and many words have a second: "persons", "indexes", "smoothie". */
export function numbersOf(word: string): string[] {
  const singular = pluralize.singular(word);
  // "News" is a word of its own, and not the plural of "new".
  const plurals = [pluralize.plural(singular), `${singular}s`].filter((form) => pluralize.singular(form) !== form);
  const singulars = singular === word ? [] : [singular, word.replace(/(?<=ie|ve)s$/, ""), word.replace(ES_AFTER_S, "")];
  return [...singulars, ...plurals, ...(TAKES_ES.test(word) ? [`${word}es`] : [])];
}
