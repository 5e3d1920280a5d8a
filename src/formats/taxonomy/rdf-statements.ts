// Gathers a file's triples, and counts those that an import has no place for.
import { append, memoised } from "../../common/collections.js";
import { Refusal } from "../../common/refusal.js";
import type { Warnings } from "../records.js";
import type { SourceFile } from "../source-file.js";
import type { Statements } from "./rdf-schema.js";
import type { RdfSyntax, Triple } from "./rdf-syntaxes.js";
import { compact } from "./vocabulary.js";

const MAX_TRIPLES = 5_000_000;
const MAX_LISTED_PREDICATES = 200;

export async function readStatements(
  parse: RdfSyntax,
  file: SourceFile,
  warnings: Warnings,
  add = (statements: Statements, triple: Triple): void => append(statements, triple.subject, triple),
): Promise<Statements> {
  const bySubject: Statements = new Map();
  const shorten = memoised(compact);
  let count = 0;
  await parse(
    file,
    (triple) => {
      if (++count > MAX_TRIPLES)
        throw new Refusal("TOO_LARGE", `The file is past the limit of ${MAX_TRIPLES} triples.`);
      const predicate = shorten(triple.predicate);
      const object = predicate === "rdf:type" ? shorten(triple.object) : triple.object;
      add(bySubject, { ...triple, predicate, object });
    },
    warnings,
  );
  return bySubject;
}

export class DroppedStatements {
  readonly #counts = new Map<string, number>();

  add({ predicate }: Triple): void {
    this.#counts.set(predicate, (this.#counts.get(predicate) ?? 0) + 1);
  }

  warn(warnings: Warnings): void {
    const listed = [...this.#counts]
      .sort(([, a], [, b]) => b - a)
      .map(([predicate, count]) => `${predicate} (${count})`);
    if (listed.length > 0)
      warnings.note(undefined, `These statements are not kept: ${listed.slice(0, MAX_LISTED_PREDICATES).join(", ")}.`);
  }
}
