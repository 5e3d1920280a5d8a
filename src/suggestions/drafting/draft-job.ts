// The job in which the language model drafts the texts and the children that concepts lack.
import { chunks } from "../../common/collections.js";
import { languageName } from "../../common/languages.js";
import { foldName } from "../../common/names.js";
import type { Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import type { Graph } from "../../db/database.js";
import { type Concept, conceptsNamed, goesBy } from "../../graph/concepts.js";
import { whyUnavailable } from "../../llm/consultation.js";
import { type BulkPlan, TERMS_PER_STEP } from "../bulk-plan.js";
import { storedAbout } from "../decisions.js";
import { conceptCards, topLabels } from "../judging/concept-cards.js";
import { identityOf, type ParentProposal, type Suggestion, type TextProposal } from "../proposal.js";
import type { Caller } from "../services.js";
import { examineTerms, judgedAlone } from "../term-answers.js";
import { draftPrompt } from "./draft-prompt.js";
import type { DraftTask } from "./draft-request.js";
import { type Gap, gapsOf } from "./gaps.js";

/** Nothing says how likely a draft is to be right, so no threshold above 0 takes one. */
const NO_CONFIDENCE = 0;

export async function draftingPlan(caller: Caller, graph: Graph, task: DraftTask): Promise<BulkPlan<Suggestion>> {
  const { db, llm } = caller;
  if (!llm) throw whyUnavailable(caller, graph) as Refusal;
  const gaps = await gapsOf(db, graph, task);
  await llm.expect(gaps.length);
  const about = { taxonomy: await topLabels(db, graph), language: languageName(graph.language) };
  const opinion = { model: llm.server.model };
  const dropped = { unfit: 0, known: 0 };

  const draftSome = async (some: readonly Gap[]): Promise<Suggestion[]> => {
    const cardOf = await conceptCards(
      db,
      graph,
      some.map(({ conceptId }) => conceptId),
    );
    const texts: TextProposal[] = [];
    const children: ParentProposal[] = [];
    const drafts = await Promise.all(
      some.map(async (gap) => {
        const card = cardOf(gap.conceptId);
        return card && (await llm.ask(draftPrompt(about, card, gap)));
      }),
    );
    for (const [index, draft] of drafts.entries()) {
      const { conceptId } = some[index];
      for (const { language = graph.language, ...text } of draft?.texts ?? [])
        texts.push({ kind: "TEXT", conceptId, language, ...text });
      for (const label of draft?.children ?? []) children.push({ kind: "PARENT", label, parentId: conceptId });
      dropped.unfit += draft?.unfitCount ?? 0;
    }
    const fresh = [...(await withoutTakenNames(caller, graph, texts)), ...(await newChildren(caller, graph, children))];
    dropped.known += texts.length + children.length - fresh.length;
    const unscored = { graphId: graph.id, modelId: null, confidence: NO_CONFIDENCE, calibrated: false, opinion };
    return fresh.map((proposal) => ({ ...unscored, proposal }));
  };

  const warnings = gaps.length === 0 ? ["No concept lacks what was asked for."] : [];
  const countDropped = (): Promise<Suggestion[]> => {
    const { unfit, known } = dropped;
    if (unfit > 0) warnings.push(`Dropped ${counted(unfit, "draft")} for being too long or having unfit characters.`);
    if (known > 0) warnings.push(`Dropped ${counted(known, "draft")} that the graph or its queue has already.`);
    return Promise.resolve([]);
  };
  const steps = [...chunks(gaps, TERMS_PER_STEP)].map((some) => () => draftSome(some));
  return { steps: [...steps, countDropped], warnings, conclude: (suggestions) => suggestions };
}

function isTaken(name: string, named: ReadonlyMap<string, Concept[]>): boolean {
  return (named.get(foldName(name)) ?? []).some((concept) => goesBy(concept, name));
}

/** A synonym that another concept goes by would make that name ambiguous. */
async function withoutTakenNames({ db }: Caller, graph: Graph, texts: TextProposal[]): Promise<TextProposal[]> {
  const isSynonym = ({ textKind }: TextProposal): boolean => textKind === "ALTERNATIVE_LABEL";
  const names = texts.filter(isSynonym).map(({ value }) => foldName(value));
  const taken = await conceptsNamed(db, graph.id, names);
  return texts.filter((text) => !isSynonym(text) || !isTaken(text.value, taken));
}

/** Leaves out what the graph probably has under any name, and a listed term, whose waiting answers a draft would replace. */
async function newChildren(caller: Caller, graph: Graph, children: ParentProposal[]): Promise<ParentProposal[]> {
  const { db } = caller;
  const names = children.map(({ label }) => foldName(label));
  const taken = await conceptsNamed(db, graph.id, names);
  const stored = [...(await storedAbout(db, graph.id, children.map(identityOf))).values()];
  const listed = new Set(
    stored.flatMap(({ status, confidence, subject }) =>
      status === "PENDING" && confidence > NO_CONFIDENCE ? subject : [],
    ),
  );
  const unknown = children.filter((child) => !isTaken(child.label, taken) && !listed.has(identityOf(child).subject));
  const fresh: ParentProposal[] = [];
  for (const some of chunks(unknown, TERMS_PER_STEP)) {
    const terms = some.map(({ label }) => ({ label }));
    const verdicts = (await examineTerms(caller, graph, terms, { limit: 1 })).map((one) => judgedAlone(one).verdict);
    fresh.push(...some.filter((_, index) => verdicts[index].novelty + verdicts[index].dismissal.confidence > 0.5));
  }
  return fresh;
}
