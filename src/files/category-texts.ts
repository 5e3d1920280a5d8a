// The concepts that an item of a shop's category cell names. It may be escaped, or be a list with commas.
import { memoised, range, unique } from "../common/collections.js";
import { withoutEntities } from "../common/html.js";
import { quoted } from "../common/refusal.js";
import type { Queryable } from "../db/database.js";
import { escapedLabel } from "../formats/taxonomy/path-tree.js";
import { ConceptReferences, type Meaning, type Referent } from "../graph/entities/concept-references.js";
import { mapInTurns } from "../processes/turns.js";

/** A category whose own commas are not escaped is looked for across so many pieces of a list. */
const MAX_RUN = 4;
/** Magento puts this above a shop's own categories. */
const SHOP_ROOT = /^Default Category\s*[/>]\s*/;
/** As Akeneo spells "Safety Boots": `safety_boots`. */
const SLUG = /^\p{Ll}+([_-]\p{Ll}+)+$/u;

const piecesOf = (text: string): string[] => withoutEntities(text).split(/(?<!\\)[,，]/);

/** Without what WooCommerce (`\,`) and Magento (`\/`) put before a separator that is part of a label. */
function unescaped(text: string): string {
  const plain = text.replaceAll("\\,", ",").trim();
  if (!plain.includes("\\/")) return plain;
  const labels = plain.split(/(?<!\\)\//).map((label) => label.replaceAll("\\/", "/"));
  return labels.length > 1 ? labels.map(escapedLabel).join(" > ") : labels[0];
}

function spellingsOf(text: string): string[] {
  const plain = unescaped(withoutEntities(text));
  return [text, plain, plain.replace(SHOP_ROOT, ""), SLUG.test(plain) ? plain.replaceAll(/[_-]/g, " ") : plain];
}

/** The longest comes first. */
function runsFrom(pieces: readonly string[], start: number): string[] {
  const longest = Math.min(MAX_RUN, pieces.length - start);
  return range(longest).map((shorter) =>
    pieces
      .slice(start, start + longest - shorter)
      .join()
      .trim(),
  );
}

export class CategoryTexts {
  readonly meaningOf: (text: string) => Meaning;

  private constructor(private readonly references: ConceptReferences) {
    this.meaningOf = memoised((text: string) => references.meaningOf(text));
  }

  /** `graphId` is that of the graph whose concepts are named. */
  static async load(tx: Queryable, graphId: number, texts: Iterable<string>): Promise<CategoryTexts> {
    const readings = await mapInTurns(unique(texts), (text) => {
      const pieces = piecesOf(text);
      const runs = pieces.length > 1 ? pieces.flatMap((_, start) => runsFrom(pieces, start)) : [];
      return [text, ...runs].flatMap(spellingsOf);
    });
    return new CategoryTexts(await ConceptReferences.load(tx, graphId, readings.flat()));
  }

  /** Of a text that was loaded: the references in it. Many labels have a comma, so it is split only where that finds a concept. */
  readonly partsOf = memoised((text: string): string[] => {
    const whole = this.#known(text);
    if (whole) return [whole];
    const pieces = piecesOf(text);
    const parts: string[] = [];
    for (let start = 0; start < pieces.length && pieces.length > 1;) {
      const runs = runsFrom(pieces, start);
      const found = runs.findIndex((run) => this.#known(run));
      const run = runs.at(found) as string;
      if (run) parts.push(this.#known(run) ?? spellingsOf(run)[1]);
      start += found < 0 ? 1 : runs.length - found;
    }
    return parts.some((part) => this.isKnown(part)) ? parts : [this.plain(text)];
  });

  plain(text: string): string {
    return spellingsOf(text)[1];
  }

  /** The same, without the root that a shop puts above its own categories. */
  inShop(text: string): string {
    return spellingsOf(text)[2];
  }

  isKnown(text: string): boolean {
    return this.meaningOf(text).concepts.length > 0;
  }

  /** Of a text that names no concept: a sentence about the one that only its accents keep it from naming. */
  nearMissOf(text: string): string | undefined {
    const concept = spellingsOf(text)
      .map((spelling) => this.references.nearMissOf(spelling))
      .find(Boolean);
    return concept && `The graph has ${quoted(concept.label)}, but the accents of ${quoted(text)} make another word.`;
  }

  /** The one concept in use that these come to, if there is just one. */
  soleSuccessor(concepts: readonly Referent[]): Referent | undefined {
    const successors = unique(concepts.map((concept) => this.references.successorOf(concept)));
    return successors.length === 1 ? successors[0] : undefined;
  }

  #known(text: string): string | undefined {
    return spellingsOf(text).find((spelling) => this.isKnown(spelling));
  }
}
