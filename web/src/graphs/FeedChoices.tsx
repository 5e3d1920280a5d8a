import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { GraphsToMapToDocument } from "../api/generated/graphql";
import { MAX_SOURCE_LENGTH } from "../api/limits";
import { useGraphKey } from "../api/routes";
import { Field } from "../ui/forms";
import { DeferredInput, Dropdown } from "./reading-inputs";
import type { Upload } from "./upload";

interface FeedChoicesProps {
  upload: Upload;
  onChange: (changes: Partial<Upload>) => void;
}

/** What a file of entities keeps beside their texts, and whether it is the whole truth. */
export function FeedChoices({ upload, onChange }: FeedChoicesProps): ReactNode {
  return (
    <div className="row bottom">
      <OtherGraph label="Through a supplier’s graph" none="None" upload={upload} onChange={onChange} />
      <Field label="Keep as attributes">
        <DeferredInput
          placeholder="all, or such as price, link"
          value={upload.attributes}
          onDone={(attributes) => onChange({ attributes })}
        />
      </Field>
      <Field label="Feed, if there are several">
        <DeferredInput
          placeholder={upload.otherGraph || "None"}
          maxLength={MAX_SOURCE_LENGTH}
          value={upload.feed}
          onDone={(feed) => onChange({ feed })}
        />
      </Field>
      <Prune upload={upload} onChange={onChange} />
    </div>
  );
}

export function MappingChoices(props: FeedChoicesProps): ReactNode {
  return (
    <div className="row bottom">
      <OtherGraph label="Graph that the mappings lead to" none="As the file says" {...props} />
      <Prune {...props} />
    </div>
  );
}

function Prune({ upload, onChange }: FeedChoicesProps): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" checked={upload.prune} onChange={({ target }) => onChange({ prune: target.checked })} />
      Remove what the file no longer has
    </label>
  );
}

/** Absent where the key can read no other graph. */
function OtherGraph({ label, none, upload, onChange }: FeedChoicesProps & { label: string; none: string }): ReactNode {
  const graph = useGraphKey();
  const others = useQuery(GraphsToMapToDocument).data?.graphs.nodes.filter(({ key }) => key !== graph) ?? [];
  if (others.length === 0) return null;
  return (
    <Field label={label}>
      <Dropdown
        choices={{ "": none, ...Object.fromEntries(others.map(({ key }) => [key, key])) }}
        value={upload.otherGraph}
        onChoose={(otherGraph) => onChange({ otherGraph })}
      />
    </Field>
  );
}
