import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { MadeByChangeDocument, type MadeByFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { nameOf } from "../ui/concepts";

const MAX_LINKS = 3;

interface Destination {
  name: string;
  page: string;
}

const conceptPage = (id: string): string => `browse/${id}`;

/** What it created. An approval that created nothing has added to concepts that were there. */
function destinationsOf({ kind, effects, concepts }: MadeByFragment): Destination[] {
  const created = effects.nodes
    .filter(({ action }) => action === "CREATED")
    .flatMap(({ kind, title, concept }) => {
      if (kind === "ENTITY") return { name: title, page: `entities?search=${encodeURIComponent(title)}` };
      return kind === "CONCEPT" && concept ? { name: title, page: conceptPage(concept.id) } : [];
    });
  if (created.length > 0 || kind !== "APPROVE") return created;
  return concepts.nodes.map((concept) => ({ name: nameOf(concept), page: conceptPage(concept.id) }));
}

/** Links from a result to the first few things that its change made. */
export function Made({ changeId }: { changeId: string }): ReactNode {
  const graph = useGraphKey();
  const { conceptId: openId = "" } = useParams();
  const { data } = useQuery(MadeByChangeDocument, { variables: { id: changeId }, fetchPolicy: "no-cache" });
  if (data?.node?.__typename !== "Change") return null;
  return destinationsOf(data.node)
    .filter(({ page }) => page !== conceptPage(openId))
    .slice(0, MAX_LINKS)
    .map(({ name, page }, index) => (
      <Link key={index} to={graphPath(graph, page)}>
        Open “{name}”
      </Link>
    ));
}
