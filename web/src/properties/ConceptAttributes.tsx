import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import type { AttributeType, ConceptDetailsFragment } from "../api/generated/graphql";
import { graphPath } from "../api/routes";
import { EditButton } from "../browse/edits/ConceptEdits";
import { ConceptLink } from "../ui/concepts";
import { valueText } from "./attribute-types";

/** A concept's own values in every language, and those that it inherits. */
export function ConceptAttributes({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  const { graph, attributes, ownAttributes } = concept;
  const { canEdit } = useAccess();
  const ownAndInherited = [
    ...ownAttributes.map((own) => ({ ...own, inheritedFrom: null })),
    ...attributes.filter(({ inheritedFrom }) => inheritedFrom),
  ];
  const rows = graph.attributes.flatMap(({ name, type }) =>
    ownAndInherited.filter((value) => value.name === name).map((value) => ({ ...value, type })),
  );

  return (
    <section className="card stack" aria-label="Attributes">
      <div className="row">
        <h2 className="grow">Attributes</h2>
        {graph.attributes.length > 0 && <EditButton concept={concept} name="Edit attributes" />}
      </div>
      {graph.attributes.length === 0 && (
        <p className="muted">
          The graph declares none. {canEdit && <Link to={graphPath(graph.key, "attributes")}>Declare one</Link>}
        </p>
      )}
      {graph.attributes.length > 0 && rows.length === 0 && <p className="muted">This concept has no values.</p>}
      {rows.length > 0 && (
        <dl className="texts properties">
          {rows.map(({ name, type, value, language, inheritedFrom }, index) => (
            <Fragment key={index}>
              <dt>{name}</dt>
              <dd>
                <Value type={type} value={value} language={language} />
                {inheritedFrom && (
                  <small>
                    Inherited from <ConceptLink concept={inheritedFrom} />
                  </small>
                )}
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
    </section>
  );
}

export function Value({
  type,
  value,
  language,
}: {
  type: AttributeType;
  value: string;
  language?: string | null;
}): ReactNode {
  if (type === "URL")
    return (
      <a href={value} rel="noreferrer">
        {value}
      </a>
    );
  return (
    <>
      <span lang={language ?? undefined}>{valueText(type, value)}</span>{" "}
      {language && <span className="badge">{language}</span>}
    </>
  );
}
