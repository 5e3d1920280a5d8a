import { useQuery } from "@apollo/client/react";
import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "react-router";
import { useAction } from "../api/actions";
import { type ConceptDetailsFragment, ConceptEntitiesDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { ConceptDocuments } from "../documents/ConceptDocuments";
import { EntityLink } from "../entities/EntityLink";
import { ConceptChanges } from "../history/History";
import { Picture } from "../picture/Picture";
import { ConceptAttributes } from "../properties/ConceptAttributes";
import { ConceptMappings } from "../properties/ConceptMappings";
import { ConceptRelations } from "../properties/ConceptRelations";
import { ActionButton } from "../ui/ActionButton";
import { Breadcrumbs, ConceptLink } from "../ui/concepts";
import { Failure, Pending } from "../ui/states";
import { ConceptEdits, EditButton, ParentEdits } from "./edits/ConceptEdits";
import { MAPPINGS } from "./edits/text-drafts";
import { Neighbourhood } from "./Neighbourhood";
import { kindName } from "./text-names";

/** Each visit reads the first page anew. Later pages are then added to it in the cache. */
const FRESH_PAGES = { fetchPolicy: "network-only", nextFetchPolicy: "cache-first" } as const;

export function ConceptPage({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  const { id, key, slug, label, definition, deprecated, replacedBy, paths } = concept;
  // A "related" link within the graph is shown among the relations. One to another vocabulary is only a text.
  const relatedKeys = concept.related.nodes.map((link) => link.concept.key);
  const texts = concept.texts.filter(({ kind, value }) =>
    kind === "RELATED" ? !relatedKeys.includes(value) : !MAPPINGS.includes(kind),
  );
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // The link that led here may have been far down the last page.
    heading.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <>
      <div>
        {paths.map((path, index) => (
          <div key={index} className="path">
            {index > 0 && <span className="muted">and</span>}
            <Breadcrumbs path={path.slice(0, -1)} />
          </div>
        ))}
        <h1 ref={heading}>
          {label} {deprecated && <span className="badge warn">deprecated</span>}
        </h1>
        {replacedBy && (
          <p>
            Replaced by <ConceptLink concept={replacedBy} />.
          </p>
        )}
        {definition && <p className="muted definition">{definition}</p>}
      </div>
      <ConceptEdits concept={concept} />
      <section className="card stack neighbours">
        <h2>Neighbourhood</h2>
        <ParentEdits concept={concept} />
        <Neighbourhood concept={concept} />
      </section>
      <Picture id={id} />
      <div className="columns">
        <section className="card stack">
          <div className="row">
            <h2 className="grow">Labels and notes</h2>
            <EditButton concept={concept} name="Change the slug" />
          </div>
          <dl className="texts">
            <dt>Key</dt>
            <dd>
              <code>{key}</code>
            </dd>
            <dt>Slug</dt>
            <dd>
              <code>{slug}</code>
            </dd>
            {texts.flatMap(({ kind, value, language }, index) => [
              <dt key={`kind${index}`}>{kindName(kind)}</dt>,
              <dd key={index} lang={language ?? undefined}>
                {value} {language && <span className="badge">{language}</span>}
              </dd>,
            ])}
          </dl>
        </section>
        <ConceptAttributes concept={concept} />
      </div>
      <div className="columns">
        <ConceptRelations concept={concept} />
        <ConceptEntities id={id} />
      </div>
      <ConceptDocuments id={id} />
      <ConceptMappings concept={concept} />
      <ConceptHistory id={id} />
    </>
  );
}

function ConceptEntities({ id }: { id: string }): ReactNode {
  const graph = useGraphKey();
  const query = useQuery(ConceptEntitiesDocument, { variables: { id }, ...FRESH_PAGES });
  const { run, busy, error } = useAction();
  const entities = query.data?.node?.__typename === "Concept" ? query.data.node.entities : undefined;
  return (
    <section className="card stack">
      <div className="row">
        <h2 className="grow">Entities {entities && <span className="badge">{entities.totalCount}</span>}</h2>
        {entities?.edges[0] && <Link to={graphPath(graph, `expand?concept=${id}`)}>Find more</Link>}
      </div>
      <Pending of={query} />
      {entities?.totalCount === 0 && <p className="muted">No entity is an instance of this concept.</p>}
      <ul className="chips">
        {entities?.edges.map(({ node }) => (
          <li key={node.id}>
            <EntityLink entity={node} />
          </li>
        ))}
      </ul>
      {entities?.pageInfo.hasNextPage && (
        <ActionButton
          inactive={busy}
          onClick={() => run(() => query.fetchMore({ variables: { after: entities.pageInfo.endCursor } }))}
        >
          Show more
        </ActionButton>
      )}
      <Failure error={error} />
    </section>
  );
}

function ConceptHistory({ id }: { id: string }): ReactNode {
  return (
    <section className="card stack">
      <h2>History</h2>
      <ConceptChanges id={id} />
    </section>
  );
}
