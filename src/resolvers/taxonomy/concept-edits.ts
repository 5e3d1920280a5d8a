import { Ctx, Mutation, Resolver } from "type-graphql";
import { optionalRowId, rowId, rowIds } from "../../common/global-id.js";
import { updateConcept } from "../../graph/editing/concept-edits.js";
import { createConcept } from "../../graph/concepts.js";
import { deprecateConcept, reinstateConcept } from "../../graph/editing/deprecation.js";
import { deleteConcept, moveConcept } from "../../graph/editing/hierarchy.js";
import { mergeConcept } from "../../graph/editing/merge.js";
import { orderSiblings } from "../../graph/properties/sibling-order.js";
import { setConceptSlug } from "../../graph/properties/slugs.js";
import { setConceptTexts } from "../../graph/editing/set-texts.js";
import { CreateConceptInput, CreateConceptPayload } from "../../schema/concept.js";
import * as types from "../../schema/concept-edits.js";
import type { Context } from "../request/context.js";
import { editOf, Input, type MutationPayload, payload } from "../request/payload.js";

@Resolver()
export class ConceptEditResolver {
  @Mutation(() => CreateConceptPayload)
  createConcept(
    @Input(CreateConceptInput) input: CreateConceptInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      createConcept(context, { ...input, parentIds: rowIds("Concept", input.parentIds, "parentIds") }),
    );
  }

  @Mutation(() => types.ConceptPayload)
  updateConcept(
    @Input(types.UpdateConceptInput) input: types.UpdateConceptInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => updateConcept(context, editOf(input)));
  }

  @Mutation(() => types.ConceptPayload, {
    description: "Replaces `Concept.texts`: the labels, definitions and notes in every language, as one change.",
  })
  setConceptTexts(
    @Input(types.SetConceptTextsInput) input: types.SetConceptTextsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setConceptTexts(context, editOf(input)));
  }

  @Mutation(() => types.ConceptPayload)
  setConceptSlug(
    @Input(types.SetConceptSlugInput) input: types.SetConceptSlugInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setConceptSlug(context, editOf(input)));
  }

  @Mutation(() => types.OrderSiblingsPayload, {
    description: "Puts a concept's children, or the roots, in a manual order.",
  })
  orderSiblings(
    @Input(types.OrderSiblingsInput) input: types.OrderSiblingsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      orderSiblings(context, {
        ...input,
        parentId: optionalRowId("Concept", input.parentId, "parentId"),
        conceptIds: rowIds("Concept", input.conceptIds, "conceptIds"),
      }),
    );
  }

  @Mutation(() => types.ConceptPayload)
  moveConcept(
    @Input(types.MoveConceptInput) input: types.MoveConceptInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      moveConcept(context, {
        ...editOf(input),
        parentId: optionalRowId("Concept", input.parentId, "parentId"),
        fromParentId: optionalRowId("Concept", input.fromParentId, "fromParentId"),
      }),
    );
  }

  @Mutation(() => types.ConceptPayload, {
    description:
      "Hands a concept's texts, edges and entities to another, which is returned. It stays behind, deprecated.",
  })
  mergeConcept(
    @Input(types.MergeConceptInput) input: types.MergeConceptInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => mergeConcept(context, { ...editOf(input), intoId: rowId("Concept", input.intoId, "intoId") }));
  }

  @Mutation(() => types.ConceptPayload, {
    description: "Takes a concept out of lists, searches and suggestions. Its id and key still resolve.",
  })
  deprecateConcept(
    @Input(types.DeprecateConceptInput) input: types.DeprecateConceptInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      deprecateConcept(context, {
        ...editOf(input),
        replacementId: optionalRowId("Concept", input.replacementId, "replacementId"),
      }),
    );
  }

  @Mutation(() => types.ConceptPayload, { description: "Ends a deprecation." })
  reinstateConcept(
    @Input(types.ReinstateConceptInput) input: types.ReinstateConceptInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      reinstateConcept(context, { ...editOf(input), parentId: optionalRowId("Concept", input.parentId, "parentId") }),
    );
  }

  @Mutation(() => types.ConceptPayload)
  deleteConcept(
    @Input(types.DeleteConceptInput) input: types.DeleteConceptInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => deleteConcept(context, editOf(input)));
  }
}
