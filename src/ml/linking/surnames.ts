// "Bohr" names Niels Bohr in a text that has given his full name.
import type { Linkable } from "../../common/linkable.js";
import { wordSet } from "../language/wording.js";
import { usualTag } from "./english-nouns.js";
import { PLACE_WORDS } from "./fit.js";
import type { Passage, Run } from "./passage.js";
import type { Match } from "./senses.js";

/** Given names or initials, perhaps a particle, and a surname. */
const PERSONAL_NAME =
  /^(?:\p{Lu}[\p{L}.'’-]* ){1,3}(?:(?:van|von|de|der|den|da|di|du|la|bin) )*\p{Lu}\p{Ll}[\p{L}\p{M}]+$/u;
/** "The University" is short for a name, but is no surname. */
const ARTICLES = wordSet("the a an der die das dem den le la les el los il");

export class Surnames {
  readonly #bearers = new Map<string, Set<Linkable>>();

  constructor(
    private readonly passage: Passage,
    private readonly language: string,
  ) {}

  note(match: Match): void {
    const entities = match.options.map(({ thing }) => thing).filter(({ kind }) => kind === "entity");
    if (entities.length === 0 || !this.#isPersonal(match)) return;
    const surname = this.passage.written(match.last);
    this.#bearers.set(surname, new Set([...(this.#bearers.get(surname) ?? []), ...entities]));
  }

  /** It goes before anything else that is called so. */
  at(index: number): Match | undefined {
    const things = this.#bearers.size > 0 && this.#bearers.get(this.passage.written(index));
    if (!things || ARTICLES.has(this.passage.folded(index - 1))) return undefined;
    const options = Array.from(things, (thing) => ({ thing, evidence: 0, isDoubtful: false }));
    return { first: index, last: index, options };
  }

  #isPersonal({ first, last }: Run): boolean {
    const { passage } = this;
    if (!PERSONAL_NAME.test(passage.written(first, last).replaceAll(/\s+/g, " "))) return false;
    if (PLACE_WORDS.has(passage.folded(first)) || ARTICLES.has(passage.folded(first - 1))) return false;
    if (this.language !== "en") return true;
    // "Bill Clinton" and "James Cook" are people, and "Boy Scout" and "British English" are not.
    const [given, family] = [first, last].map((index) => usualTag(passage.folded(index)));
    return (
      given === "NAME" || (given !== "ADJECTIVE" && family !== "ADJECTIVE" && !(given === "NOUN" && family === "NOUN"))
    );
  }
}
