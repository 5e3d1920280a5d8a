import { unique } from "../../common/collections.js";
import type { NameType } from "../../common/name-types.js";
import { foldName, type TextSpan } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type Entity, ROW_BY_ROW, sql } from "../../db/database.js";
import { aliasesOf, externalIdsOf, saveIdentifiers } from "../../graph/entities/aliases.js";
import { entitiesById, entitiesCalled, insertEntities } from "../../graph/entities/entities.js";
import { CATEGORY_OF_TYPE } from "../../graph/entities/entity-types.js";
import type { Writer } from "../../graph/write.js";
import { descriptionFrom, type Naming } from "../../ml/names/describe.js";
import type { Approved, Item } from "../decisions.js";
import { digest } from "../identity.js";
import { namingsOf } from "../names/namings.js";
import type { Amendments, KindHandler } from "./handler.js";

/** Make an entity of a name that the documents use. */
export type EntityProposal = {
  kind: "ENTITY";
  name: string;
  type: NameType;
  aliases: string[];
  count: number;
  documentCount: number;
  /** Examples, the most telling first. Each is in the document at its place in `documentIds`. */
  spans: TextSpan[];
  documentIds: number[];
};

type Result = Approved<EntityProposal> | Refusal;

export const entityHandler: KindHandler<EntityProposal> = {
  identity({ name }) {
    const folded = foldName(name);
    const subject = digest("ENTITY", folded);
    return { subject, fingerprint: subject, folded };
  },
  idFields: { documentIds: "documents" },
  concernedConcept: sql`NULL`,
  stillApplies: sql`
    NOT EXISTS (SELECT FROM entities WHERE graph_id = item.graph_id AND folded = item.folded ${ROW_BY_ROW})
    AND NOT EXISTS (SELECT FROM entities WHERE graph_id = item.graph_id AND folded_aliases @> ARRAY[item.folded] ${ROW_BY_ROW})
    AND EXISTS (
      SELECT FROM documents WHERE id = ANY(ARRAY(SELECT jsonb_array_elements_text(item.proposal -> 'documentIds')::int)) ${ROW_BY_ROW}
    )`,
  words: ({ name, type }) => ({ subject: name, suggestion: type.toLowerCase() }),
  takes: () => ["label"],
  commit: approveEntities,
  async standing(db, approvals) {
    const entities = await entitiesById(
      db,
      approvals.flatMap(({ outcome }) => outcome.entityId ?? []),
    );
    return approvals.filter(({ outcome }) => entities.has(outcome.entityId ?? 0));
  },
};

export function examplesOf({ spans, documentIds }: EntityProposal): { documentId: number; span: TextSpan }[] {
  return spans.map((span, index) => ({ documentId: documentIds[index], span }));
}

/** Creates the entities. A label that the graph has already makes the names aliases of that entity. */
async function approveEntities(
  writer: Writer,
  items: readonly Item<EntityProposal>[],
  { label }: Amendments,
): Promise<Result[]> {
  const { tx, graph } = writer;
  if (label && items.length > 1)
    throw new Refusal("INVALID", "Another name can be given to one new entity at a time.", ["label"]);
  const known = await entitiesCalled(tx, graph.id, label ? [label] : items.map(({ proposal }) => proposal.name));
  if (label && known.size > 0) return [await addAliases(writer, items[0], [...known.values()][0])];

  const fresh = items.filter(({ folded }) => !known.has(folded));
  const refusals = items
    .filter(({ folded }) => known.has(folded))
    .map(({ proposal, field }) => new Refusal("STALE", `The graph has ${quoted(proposal.name)} by now.`, field));
  const namings = await namingsOf(
    tx,
    fresh.map(({ proposal }) => examplesOf(proposal)),
  );
  const ids = await insertEntities(
    writer,
    fresh.map(({ proposal: { name, aliases, type } }, index) => ({
      name: label ?? name,
      aliases: label && mendsBounds(label, name, namings[index]) ? aliases : [name, ...aliases],
      description: descriptionFrom({ name: label ?? name, type, language: graph.language }, namings[index]),
      category: CATEGORY_OF_TYPE[type],
    })),
  );
  return [...fresh.map((item, index) => ({ ...item, outcome: { entityId: ids[index] } })), ...refusals];
}

/** "Bank of" was cut wrongly from "Bank of England", and is no alias of it. "U.S." is one of "United States". */
function mendsBounds(label: string, name: string, namings: readonly Naming[]): boolean {
  const isInText = namings.some((naming) => (naming.before + naming.name + naming.after).includes(label));
  return isInText && (label.includes(name) || name.includes(label));
}

async function addAliases(writer: Writer, item: Item<EntityProposal>, namesakes: readonly Entity[]): Promise<Result> {
  const [entity] = namesakes;
  if (namesakes.length > 1) {
    const message = `${namesakes.length} entities have that name. Give one of them the alias ${quoted(item.proposal.name)} instead.`;
    return new Refusal("INVALID", message, ["label"]);
  }
  const aliases = unique([...aliasesOf(entity), item.proposal.name, ...item.proposal.aliases]);
  await saveIdentifiers(writer, [{ id: entity.id, name: entity.name, aliases, externalIds: externalIdsOf(entity) }]);
  return { ...item, outcome: { entityId: entity.id } };
}
