import type { ReactNode } from "react";
import { Link } from "react-router";
import type { MarkedMentionFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { nameOf } from "../ui/concepts";

type Target = Pick<MarkedMentionFragment, "concept" | "entity">;

/** What a span names, and the page about that. */
export function targetOf({ concept, entity }: Target): { kind: string; name: string; page: string } {
  if (concept) return { kind: "concept", name: nameOf(concept), page: `browse/${concept.id}` };
  return { kind: "entity", name: entity?.name ?? "", page: `entities/${entity?.id}` };
}

/** Such as "“Bohr” names the entity Niels Bohr", with a link. */
export function Meaning({ of: mention }: { of: MarkedMentionFragment }): ReactNode {
  const graph = useGraphKey();
  const target = targetOf(mention);
  return (
    <>
      “{mention.span.text}” names the {target.kind} <Link to={graphPath(graph, target.page)}>{target.name}</Link>{" "}
      {mention.isCorrected && <span className="badge">corrected</span>}
    </>
  );
}
