// Which words stand for each other in a graph's own synonyms, as "cerebral" does for "brain".
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import type { Name } from "../taxonomy/terms.js";

/** Of one concept. Every two of them are compared. */
const MAX_NAMES = 12;
/** One concept's synonyms may differ so by chance. */
const LEAST_PRECEDENTS = 2;

export class Rewordings {
  /** By stem, and by the stem that replaces it: the concepts that have two names which differ just so. */
  readonly #precedents = new Map<string, Map<string, Set<TaxonomyNode>>>();

  add(node: TaxonomyNode, names: readonly Name[]): void {
    for (const [stem, other] of pairsAmong(names)) {
      const byOther = this.#precedents.get(stem) ?? new Map<string, Set<TaxonomyNode>>();
      this.#precedents.set(stem, byOther.set(other, (byOther.get(other) ?? new Set()).add(node)));
    }
  }

  remove(node: TaxonomyNode, names: readonly Name[]): void {
    for (const [stem, other] of pairsAmong(names)) this.#precedents.get(stem)?.get(other)?.delete(node);
  }

  of(stem: string, hidden: ReadonlySet<TaxonomyNode>): string[] {
    return [...(this.#precedents.get(stem) ?? [])]
      .filter(([, nodes]) => [...nodes].filter((node) => !hidden.has(node)).length >= LEAST_PRECEDENTS)
      .map(([other]) => other);
  }
}

function pairsAmong(allNames: readonly Name[]): [string, string][] {
  const names = allNames.slice(0, MAX_NAMES);
  const onlyIn = (name: Name, other: Name): string[] => name.stems.filter((stem) => !other.stems.includes(stem));
  return names.flatMap((name) =>
    names.flatMap((other): [string, string][] => {
      const [own, theirs] = [onlyIn(name, other), onlyIn(other, name)];
      return own.length === 1 && theirs.length === 1 ? [[own[0], theirs[0]]] : [];
    }),
  );
}
