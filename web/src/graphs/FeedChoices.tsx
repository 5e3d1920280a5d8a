import type { ReactNode } from "react";
import { MAX_SOURCE_LENGTH } from "../api/limits";
import { Field } from "../ui/forms";
import { DeferredInput } from "./reading-inputs";
import type { Upload } from "./upload";

interface FeedChoicesProps {
  upload: Upload;
  onChange: (changes: Partial<Upload>) => void;
}

/** What a file of entities keeps beside their texts, and whether it is the whole truth. */
export function FeedChoices({ upload, onChange }: FeedChoicesProps): ReactNode {
  return (
    <div className="row bottom">
      <Field label="Keep as attributes">
        <DeferredInput
          placeholder="all, or such as price, link"
          value={upload.attributes}
          onDone={(attributes) => onChange({ attributes })}
        />
      </Field>
      <Field label="Feed, if there are several">
        <DeferredInput
          placeholder="None"
          maxLength={MAX_SOURCE_LENGTH}
          value={upload.feed}
          onDone={(feed) => onChange({ feed })}
        />
      </Field>
      <label className="check">
        <input type="checkbox" checked={upload.prune} onChange={({ target }) => onChange({ prune: target.checked })} />
        Remove what the file no longer has
      </label>
    </div>
  );
}
