import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import { EntitiesNamedDocument, type NamedEntityFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { namesOf } from "../ui/concepts";
import { useAddEntity } from "../entities/useAddEntity";
import { ActionButton } from "../ui/ActionButton";
import { asStoredName } from "../ui/format";
import { Failure, Pending } from "../ui/states";
import { Filings } from "./Filings";

interface TypedItem {
  name: string;
  description?: string;
}

interface TypedFilingsProps {
  item: TypedItem;
  /** It is evidence only, and is not stored with the item. */
  category?: string;
  judge: boolean;
}

/** The concepts for an item that is typed. If a stored entity has its name, it asks which is meant. Give it a `key`. */
export function TypedFilings({ item, category, judge }: TypedFilingsProps): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const query = useQuery(EntitiesNamedDocument, { variables: { graph, name: item.name }, fetchPolicy: "no-cache" });
  const stored = (query.data ?? query.previousData)?.graph;
  const [earlierIds, setEarlierIds] = useState<string[]>();
  if (stored && !earlierIds) setEarlierIds(stored.entities.nodes.map(({ id }) => id));

  // An approval here stores the item, and that is no other entity.
  const isTheItem = ({ id, key, name, description }: NamedEntityFragment): boolean =>
    !earlierIds?.includes(id) &&
    !key &&
    name === asStoredName(item.name) &&
    (description ?? "") === (item.description ?? "");
  const namesakes = canEdit ? (stored?.entities.nodes.filter((entity) => !isTheItem(entity)) ?? []) : [];
  return (
    <>
      {query.error && <Pending of={query} />}
      {stored && namesakes.length > 0 && <WhichItem item={item} namesakes={namesakes} revision={stored.revision} />}
      <Filings
        item={{ ...item, category }}
        judge={judge}
        canDecide={Boolean(stored) && namesakes.length === 0}
        seenRevision={stored?.revision}
      />
    </>
  );
}

interface WhichItemProps {
  item: TypedItem;
  namesakes: NamedEntityFragment[];
  revision: number;
}

function WhichItem({ item, namesakes, revision }: WhichItemProps): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const add = useAddEntity(revision);
  const { run, busy, error, retry } = useAction();
  const pathOf = (entityId = ""): string => graphPath(graph, `classify?entity=${entityId}`);
  async function addAnother(): Promise<void> {
    await navigate(pathOf((await add(item)).entity?.id));
  }
  return (
    <div className="notice stack" role="group" aria-label="Which entity">
      <p>The graph has “{namesakes[0].name}” already. Say which entity is meant, and then decide.</p>
      {namesakes.map(({ id, key, name, concepts }) => (
        <div key={id} className="row">
          <span className="grow">
            <b>{name}</b> {key && <code>{key}</code>}{" "}
            {concepts.nodes.length > 0 ? `is filed under ${namesOf(concepts.nodes)}.` : "is unfiled."}
          </span>
          <Link className="button" to={pathOf(id)}>
            Classify this one
          </Link>
        </div>
      ))}
      <div className="row end">
        <ActionButton inactive={busy} onClick={() => run(addAnother)}>
          Add a second entity
        </ActionButton>
      </div>
      <Failure error={error} retry={retry} />
    </div>
  );
}
