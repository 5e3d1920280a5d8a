// Whether a class that states no parent goes under the classes that define it, as "a boat that has a sail" does under Boat.
import { quoted } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import type { ConceptRecord } from "../records.js";
import { setting } from "../wording.js";
import type { ConceptRecords } from "./concept-records.js";
import type { ReadingOptions } from "./options.js";

/** An ontology that states more of its hierarchy than this is taken to leave its few defined classes to a reasoner. */
const MOSTLY_STATED = 0.8;

/** `definitions` gives the named classes in each `owl:equivalentClass` or `intersection_of`. */
export function addDefinedParents(
  records: ConceptRecords,
  definitions: Map<ConceptRecord, ConceptRecord["parents"]>,
  { definedParents }: ReadingOptions,
): void {
  // Where parents are stated, those of the definition are mostly their ancestors.
  const defined = [...definitions].filter(([record, parents]) => record.parents.length === 0 && parents.length > 0);
  if (defined.length === 0) return;
  const stated = records.all.filter(({ parents }) => parents.length > 0).length;
  const reads = definedParents ? definedParents === "read" : stated <= MOSTLY_STATED * (stated + defined.length);
  if (reads) for (const [record, parents] of defined) record.parents = parents;
  if (definedParents) return;
  const [example] = defined[0];
  const classes = `${counted(defined.length, "class", "classes")}, such as ${quoted(example.key)}`;
  const outcome = reads
    ? `They are read. With ${setting("definedParents", "ignore")}, such classes stay at the top.`
    : `Such classes stay at the top, since the file states most other parents. With ${setting("definedParents", "read")}, they go under them.`;
  records.warnings.note(undefined, `Only a definition names the parents of ${classes}. ${outcome}`);
}
