import { Fragment, type ReactNode } from "react";
import { iriOfExternalId } from "../../../src/common/external-ids";
import type { WholeEntityFragment } from "../api/generated/graphql";
import { Value } from "../properties/ConceptAttributes";

export function EntityFacts({ entity }: { entity: WholeEntityFragment }): ReactNode {
  return (
    <section className="card stack" aria-label="Names and values">
      <h2>Names and values</h2>
      <FactList entity={entity} />
    </section>
  );
}

export function FactList({ entity }: { entity: WholeEntityFragment }): ReactNode {
  const { key, aliases, externalIds, category, attributes } = entity;
  const none = <span className="muted">None</span>;
  return (
    <dl className="texts properties">
      <dt>Key</dt>
      <dd>{key ? <code>{key}</code> : none}</dd>
      <dt>Aliases</dt>
      <dd>{aliases.join("\n") || none}</dd>
      <dt>External ids</dt>
      <dd>{externalIds.length > 0 ? externalIds.map((id) => <ExternalId key={id} id={id} />) : none}</dd>
      {category && (
        <>
          <dt>In its feed</dt>
          <dd>{category}</dd>
        </>
      )}
      {attributes.map((attribute) => (
        <Fragment key={attribute.name}>
          <dt>{attribute.name}</dt>
          <dd>
            <Value {...attribute} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** An id can have any scheme, and only the web's are safe to follow. */
function ExternalId({ id }: { id: string }): ReactNode {
  const iri = iriOfExternalId(id);
  return (
    <div>
      {/^https?:\/\//i.test(iri) ? (
        <a href={iri} rel="noreferrer">
          {id}
        </a>
      ) : (
        id
      )}
    </div>
  );
}
