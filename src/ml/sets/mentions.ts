import { NameFinder, type NameMatch, type Stretch, unitsOf } from "../../common/names.js";

export interface Mention extends Stretch {
  /** Its place among the names that were searched for. */
  name: number;
}

/** Finds any number of names in one pass over a text, in spaced and unspaced scripts. */
export class MentionFinder {
  readonly #finder: NameFinder<number>;

  constructor(private readonly names: readonly string[]) {
    this.#finder = new NameFinder(names.map((name, index) => [name, index]));
  }

  /** Leftmost and longest, without overlaps: "New York Times" holds no mention of "York". */
  mentions(text: string): Mention[] {
    const units = unitsOf(text);
    const found: Mention[] = [];
    for (const match of this.#finder.matches(units)) {
      const start = units[match.first].start;
      const end = units[match.last].end;
      const previous = found.at(-1);
      const startsInsidePrevious = previous && start > previous.start && start < previous.end;
      if (startsInsidePrevious) continue;
      const name = this.#nameMeant(match, text.slice(start, end));
      if (name === undefined) continue;
      // A longer name at the same place replaces the shorter.
      if (previous?.start === start) found.pop();
      found.push({ start, end, name });
    }
    return found;
  }

  /** Case tells "Turkey" from "turkey". A name may gain capitals in a text, but does not lose them all. */
  #nameMeant({ values }: NameMatch<number>, written: string): number | undefined {
    const isLowerCase = (text: string): boolean => text === text.toLowerCase();
    return (
      values.find((index) => this.names[index] === written) ??
      values.find((index) => isLowerCase(this.names[index]) || !isLowerCase(written))
    );
  }
}
