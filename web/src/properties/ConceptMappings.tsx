import type { ReactNode } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import {
  type ConceptDetailsFragment,
  MappingsOfConceptDocument,
  RemoveMappingDocument,
  type ShownMappingFragment,
} from "../api/generated/graphql";
import { graphPath } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { EditButton } from "../browse/edits/ConceptEdits";
import { ActionButton } from "../ui/ActionButton";
import { nameOf } from "../ui/concepts";
import { percent } from "../ui/format";
import { Failure, Pending } from "../ui/states";
import { commitUndoable } from "../ui/UndoNotice";
import { MATCH_NAMES } from "./mapping-names";

function targetName({ target, targetKey, targetGraph, iri }: ShownMappingFragment): string {
  return target ? nameOf(target) : (iri ?? targetKey ?? targetGraph ?? "");
}

/** What a concept corresponds to in other graphs and vocabularies. */
export function ConceptMappings({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  const { canEdit } = useAccess();
  const query = useLiveQuery(MappingsOfConceptDocument, { id: concept.id });
  const { run, busy, error, retry } = useAction();
  const mappings = query.data?.node?.__typename === "Concept" ? query.data.node.mappings : undefined;

  function remove({ targetGraph, targetKey, iri }: ShownMappingFragment): void {
    const target = iri === null ? { targetGraph, targetKey } : { iri };
    // With no key, all the mappings to that graph would go, also one that somebody has just made.
    const version = iri === null && targetKey === null ? concept.version : null;
    run(() => commitUndoable(RemoveMappingDocument, { input: { conceptId: concept.id, version, ...target } }));
  }

  return (
    <section className="card stack" aria-label="Mappings">
      <div className="row">
        <h2 className="grow">Mappings</h2>
        <EditButton concept={concept} name="Add a mapping" />
      </div>
      <Pending of={query} />
      {mappings?.length === 0 && <p className="muted">This concept is mapped to nothing.</p>}
      <ul className="rows wrapping" hidden={!mappings?.length}>
        {mappings?.map((mapping) => (
          <li key={JSON.stringify([mapping.relation, mapping.targetGraph, mapping.targetKey, mapping.iri])}>
            <MappingLine mapping={mapping} />
            {canEdit && (
              <ActionButton
                aria-label={`Remove the mapping to ${targetName(mapping)}`}
                inactive={busy}
                onClick={() => remove(mapping)}
              >
                Remove
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
      <Failure error={error} retry={retry} />
    </section>
  );
}

function MappingLine({ mapping }: { mapping: ShownMappingFragment }): ReactNode {
  const { relation, target, targetGraph, release, madeBy, model, confidence, isBroken } = mapping;
  const origin = [
    release && `against the release ${release}`,
    model && `suggested by ${model}`,
    confidence !== null && `${percent(confidence)} sure`,
    madeBy && `${model ? "approved" : "made"} by ${madeBy}`,
  ].filter(Boolean);
  return (
    <div className="grow">
      <span className="badge">{MATCH_NAMES[relation]}</span>{" "}
      {target && targetGraph ? (
        <Link to={graphPath(targetGraph, `browse/${target.id}`)}>{nameOf(target)}</Link>
      ) : (
        relation !== "NONE" && <code>{targetName(mapping)}</code>
      )}
      {targetGraph && ` in ${targetGraph}`} {isBroken && <span className="badge warn">target is gone</span>}
      {origin.length > 0 && <p className="muted">{origin.join(" · ")}</p>}
    </div>
  );
}
