import type { ReactNode } from "react";
import type { MappingRelation, NamedFragment } from "../api/generated/graphql";
import { Opinion } from "../language-model/Opinion";
import { MATCH_NAMES } from "../properties/mapping-names";
import { CommandButtons } from "../review/CommandButtons";
import { KnownConfidence, Rivals } from "../review/Rivals";
import type { Commands } from "../review/useKeys";
import { ConceptLink, nameOf, pathText } from "../ui/concepts";
import { percent, shortened } from "../ui/format";
import { type OutlineNode, trailOf } from "./outline";
import { mappingClaim, RELATIONS, REPLACING } from "./relations";
import type { ShownConcept } from "./useCurrentConcept";

const SHOWN_DEFINITION_LENGTH = 240;
const RELATION_KEYS = Object.values(RELATIONS).flatMap(({ key }) => key ?? []);

interface CurrentConceptProps {
  node: OutlineNode;
  concept: ShownConcept;
  picked?: OutlineNode;
  commands: Commands;
  onPick?: (answerId: string) => void;
}

/** What is suggested or stored for a concept, the evidence, and a button for each command. */
export function CurrentConcept({ node, concept, picked, commands, onPick }: CurrentConceptProps): ReactNode {
  const { answers, mappings, definition, entities } = concept;
  const first = answers.at(0);
  const held = picked?.label ?? concept.targetLabel;
  const buttons = (keys: string[]): ReactNode => (
    <div className="row commands">
      <CommandButtons commands={commands} keys={keys} />
    </div>
  );
  return (
    <>
      <div className="subject" aria-live="polite">
        <small>{pathText(trailOf(node.parent)) || "At the top"}</small>
        <h2>
          <ConceptLink concept={node} />
        </h2>
        {first && (
          <Statement relation={first.relation} path={first.targetPath} isPending>
            <KnownConfidence value={first.confidence} />
          </Statement>
        )}
        {mappings.map((mapping) => (
          <Stored key={mapping.targetKey ?? ""} {...mapping} />
        ))}
        {!first && mappings.length === 0 && <p className="statement muted">Not mapped, and no answer waits.</p>}
      </div>
      {first?.replaces && <p className="notice">{REPLACING}</p>}
      {first && <Opinion of={first} />}
      {buttons(["a", "r", "d", "g", "n", "B"])}
      {commands.x && (
        <div>
          <h3 aria-live="polite">{held ? `Or say what it is to “${held}”` : "Or answer it yourself"}</h3>
          {buttons([...RELATION_KEYS, "c", "t"])}
        </div>
      )}
      <Rivals rivals={answers.slice(1)} onPick={onPick} />
      <Parent of={concept} />
      {definition && <p className="muted">{shortened(definition, SHOWN_DEFINITION_LENGTH)}</p>}
      {entities.totalCount > 0 && (
        <p className="muted">
          {entities.totalCount.toLocaleString()} filed here, such as{" "}
          {entities.nodes.map(({ name }) => `“${name}”`).join(", ")}.
        </p>
      )}
    </>
  );
}

interface StatementProps {
  relation: MappingRelation;
  path?: NamedFragment[];
  isPending?: boolean;
  children?: ReactNode;
}

function Statement({ relation, path = [], isPending, children }: StatementProps): ReactNode {
  return (
    <div className={isPending ? "statement pending" : "statement"}>
      <p title={MATCH_NAMES[relation]}>
        {RELATIONS[relation].title} <b>{path.at(-1)?.label}</b>
        {isPending && "?"}
        <small>{pathText(path.slice(0, -1))}</small>
      </p>
      {children}
    </div>
  );
}

function Stored(mapping: ShownConcept["mappings"][number]): ReactNode {
  const { relation, target, targetKey, isBroken, madeBy, model, confidence, release } = mapping;
  if (isBroken)
    return (
      <p className="statement notice">It was mapped to {targetKey ? `“${targetKey}”` : "a graph"}, which is gone.</p>
    );
  const record = [
    madeBy && `by ${madeBy}`,
    model && `on a suggestion${confidence == null ? "" : ` at ${percent(confidence)}`}`,
    release && `against release ${release}`,
  ].filter(Boolean);
  return (
    <Statement relation={relation} path={target?.paths[0]}>
      {record.length > 0 && <small title={model ?? undefined}>Mapped {record.join(", ")}</small>}
    </Statement>
  );
}

function Parent({ of: { parents } }: { of: ShownConcept }): ReactNode {
  const parent = parents.nodes.at(0);
  const mapping = parent?.mappings.at(0);
  if (!parent || !mapping) return null;
  const claim = mappingClaim(mapping.relation, mapping.target ? `“${nameOf(mapping.target)}”` : undefined);
  return (
    <p className="muted">
      Its parent, “{parent.label}”: {claim}.
    </p>
  );
}
