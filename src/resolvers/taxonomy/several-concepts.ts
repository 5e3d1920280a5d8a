import { Ctx, Mutation, Resolver } from "type-graphql";
import { optionalRowId, rowId } from "../../common/global-id.js";
import * as several from "../../graph/editing/several.js";
import * as types from "../../schema/several-concepts.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

/** The input, with the rows' ids for the API's. */
function severalOf<T extends types.ConceptsEditInput>(input: T): Omit<T, "concepts"> & several.SeveralEdit {
  const concepts = input.concepts.map(({ conceptId, version }, index) => ({
    conceptId: rowId("Concept", conceptId, "concepts", index, "conceptId"),
    version,
  }));
  return { ...input, concepts };
}

@Resolver()
export class SeveralConceptsResolver {
  @Mutation(() => types.ConceptsPayload, { description: "Moves several concepts, as one change." })
  moveConcepts(
    @Input(types.MoveConceptsInput) input: types.MoveConceptsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      several.moveConcepts(context, {
        ...severalOf(input),
        parentId: optionalRowId("Concept", input.parentId, "parentId"),
      }),
    );
  }

  @Mutation(() => types.ConceptsPayload, { description: "Deprecates several concepts, as one change." })
  deprecateConcepts(
    @Input(types.DeprecateConceptsInput) input: types.DeprecateConceptsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      several.deprecateConcepts(context, {
        ...severalOf(input),
        replacementId: optionalRowId("Concept", input.replacementId, "replacementId"),
      }),
    );
  }

  @Mutation(() => types.ConceptsPayload, { description: "Gives several concepts the same values, as one change." })
  setAttributeValuesOfConcepts(
    @Input(types.SetAttributeValuesOfConceptsInput) input: types.SetAttributeValuesOfConceptsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => several.setAttributeValuesOfConcepts(context, severalOf(input)));
  }
}
