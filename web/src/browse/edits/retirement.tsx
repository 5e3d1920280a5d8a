// The dialogs that take a concept out of use.
import type { ReactNode } from "react";
import * as api from "../../api/generated/graphql";
import { ConceptPicker, excluding, picked } from "../../ui/ConceptPicker";
import { namesOf } from "../../ui/concepts";
import { counted } from "../../ui/format";
import { type Option, RadioGroup } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import type { Edit } from "./useEdit";
import { useShownBranch } from "./useShownBranch";

type Concept = api.ConceptDetailsFragment;

const parentsInUse = ({ parents }: Concept): api.NamedFragment[] =>
  parents.nodes.filter(({ deprecated }) => !deprecated);

export function Merge({ edit }: { edit: Edit }): ReactNode {
  const { concept } = edit;
  return (
    <EditDialog
      edit={edit}
      title={`Merge “${concept.label}”`}
      verb="Merge"
      submit={(base, field) =>
        commitUndoable(api.MergeConceptDocument, { input: { ...base, intoId: picked(field("into")) } })
      }
      nextConceptId={(field) => field("into")}
    >
      <p className="muted">The other concept gains its labels, parents, children and entities.</p>
      <ConceptPicker
        name="into"
        label="Merge into"
        objection={excluding([concept], "A concept cannot be merged into itself.")}
      />
    </EditDialog>
  );
}

export function Deprecate({ edit }: { edit: Edit }): ReactNode {
  const { concept } = edit;
  const branch = useShownBranch(edit);
  return (
    <EditDialog
      edit={edit}
      title={`Deprecate “${concept.label}”`}
      verb="Deprecate"
      submit={(base, field) => {
        const children = (field("children") || "KEEP") as api.ChildrenOfDeprecated;
        const replacementId = field("replacement") || null;
        return branch.write((seenRevision) =>
          commitUndoable(api.DeprecateConceptDocument, { input: { ...base, children, replacementId, seenRevision } }),
        );
      }}
    >
      {branch.notice}
      <p className="muted">It leaves the tree, searches and suggestions. Its key still resolves.</p>
      <ChildrenChoice
        concept={concept}
        options={[
          moveUpOption(concept),
          { value: "TO_REPLACEMENT", label: "Move them to the replacement" },
          { value: "DEPRECATE", label: "Deprecate the whole branch", hint: branch.hint },
          {
            value: "KEEP",
            label: "Leave them",
            hint: "Those with no other parent show as roots until it is reinstated.",
          },
        ]}
      />
      <ConceptPicker
        name="replacement"
        label="Replaced by (optional)"
        objection={excluding([concept], "A concept cannot replace itself.")}
      />
    </EditDialog>
  );
}

export function Delete({ edit }: { edit: Edit }): ReactNode {
  const { concept } = edit;
  const branch = useShownBranch(edit);
  const parent = parentsInUse(concept).at(0);
  const detachOption = { value: "DETACH", label: "Make them roots", hint: "Those with another parent stay there." };
  return (
    <EditDialog
      edit={edit}
      title={`Delete “${concept.label}”`}
      verb="Delete"
      danger
      submit={(base, field) => {
        // With no choice on the screen, any children are deprecated ones.
        const children = (field("children") || "REATTACH") as api.ChildHandling;
        return branch.write((seenRevision) =>
          commitUndoable(api.DeleteConceptDocument, { input: { ...base, children, seenRevision } }),
        );
      }}
      nextConceptId={() => parent?.id ?? ""}
    >
      {branch.notice}
      <p className="muted">
        Its key stops resolving, and its entities lose it. If other systems use the key, deprecate it instead. A
        deletion can be undone in History.
      </p>
      <ChildrenChoice
        concept={concept}
        options={[
          moveUpOption(concept),
          ...(parent ? [detachOption] : []),
          { value: "DELETE", label: "Delete the whole branch", hint: branch.hint },
        ]}
      />
    </EditDialog>
  );
}

/** It has no default: what becomes of a branch is worth a decision. */
function ChildrenChoice({ concept, options }: { concept: Concept; options: Option[] }): ReactNode {
  if (concept.childCount === 0) return null;
  const label = `What becomes of its ${counted(concept.childCount, "child", "children")}?`;
  return <RadioGroup name="children" label={label} options={options} />;
}

function moveUpOption(concept: Concept): Option {
  const parents = parentsInUse(concept);
  return { value: "REATTACH", label: parents.length > 0 ? `Move them up to ${namesOf(parents)}` : "Make them roots" };
}
