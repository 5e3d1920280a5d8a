import type { ReactNode } from "react";
import type { MappingRelation, NamedFragment } from "../api/generated/graphql";
import { MATCH_NAMES } from "../properties/mapping-names";
import { ConceptPicker, pickedKey } from "../ui/ConceptPicker";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import type { Choice } from "./choices";
import { RELATIONS } from "./relations";

interface ChooseTargetProps {
  name: string;
  targetGraph: string;
  /** The answers and mappings whose targets are listed until something is typed. The first starts out as the choice. */
  offered: { relation: MappingRelation; targetPath: NamedFragment[] }[];
  onChoose: (choice: Choice) => Promise<unknown>;
  onClose: () => void;
}

/** Maps a concept to one that the person finds in the other graph. */
export function ChooseTarget({ name, targetGraph, offered, onChoose, onClose }: ChooseTargetProps): ReactNode {
  const paths = offered.map(({ targetPath }) => targetPath).filter((path) => path.length > 0);
  async function choose(field: ReadField): Promise<void> {
    await onChoose({ relation: field("relation") as MappingRelation, targetKey: await pickedKey(field("target")) });
  }
  return (
    <FormDialog title={`Choose a target for “${name}”`} verb="Map" submit={choose} onClose={onClose}>
      <Field label="Relation">
        <select name="relation" defaultValue={offered.find(({ targetPath }) => targetPath.length > 0)?.relation}>
          {Object.entries(RELATIONS)
            .filter(([relation]) => relation !== "NONE")
            .map(([relation, { title }]) => (
              <option key={relation} value={relation}>
                {title} ({MATCH_NAMES[relation as MappingRelation].toLowerCase()})
              </option>
            ))}
        </select>
      </Field>
      <ConceptPicker
        name="target"
        label={`Concept of ${targetGraph}`}
        graph={targetGraph}
        offered={[...new Map(paths.map((path) => [path.at(-1)?.id, path])).values()]}
        autoFocus
      />
    </FormDialog>
  );
}
