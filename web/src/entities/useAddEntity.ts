import { useRef, useState } from "react";
import { commit } from "../api/actions";
import { Refused } from "../api/failures";
import {
  CreateEntityDocument,
  type EntityValueInput,
  type MadeChangeFragment,
  UpdateEntityDocument,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";

export interface EntityFields {
  name: string;
  key?: string | null;
  description?: string | null;
  aliases?: string[];
  externalIds?: string[];
  conceptIds?: string[];
  attributes?: EntityValueInput[];
}

interface Added {
  entity?: { id: string } | null;
  change?: MadeChangeFragment | null;
}

/** Adds one entity, however many tries that takes. `revision` is the graph's on the screen. */
export function useAddEntity(revision: number): (fields: EntityFields) => Promise<Added> {
  const graph = useGraphKey();
  // Every try names the same revision, so that the server gives back what an earlier one made.
  const [seenRevision] = useState(revision);
  const unanswered = useRef<EntityFields>(undefined);
  const made = useRef<Added["entity"]>(undefined);

  async function create(fields: EntityFields): Promise<Added> {
    unanswered.current = fields;
    try {
      return await commit(CreateEntityDocument, { input: { graph, seenRevision, ...fields } });
    } catch (error) {
      if (error instanceof Refused) unanswered.current = undefined;
      throw error;
    }
  }

  return async (fields) => {
    const earlier = unanswered.current;
    const isRepeat = !made.current && JSON.stringify(earlier) === JSON.stringify(fields);
    if (!earlier || isRepeat) return create(fields);
    // The form was corrected after a try that may have gone through. So finish that one, and correct what it made.
    made.current ??= await create(earlier).then(
      ({ entity }) => entity,
      (error: unknown) => {
        if (!(error instanceof Refused)) throw error;
        return undefined;
      },
    );
    const entity = made.current;
    if (!entity) return create(fields);
    const corrected = await commit(UpdateEntityDocument, { input: { entityId: entity.id, ...fields } });
    return { ...corrected, entity };
  };
}
