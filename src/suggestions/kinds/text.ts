import { groupBy } from "../../common/collections.js";
import { checkedTextCount, type ConceptText } from "../../common/concept-texts.js";
import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel, cleanProse } from "../../common/text.js";
import { jsonRows, type Queryable, queryRows, ROW_BY_ROW, type Sql, sql } from "../../db/database.js";
import { type Concept, conceptsById, fatesOf, replaceTexts } from "../../graph/concepts.js";
import { languageOfEdit } from "../../graph/editing/concept-edits.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import { digest } from "../identity.js";
import type { Amendments, KindHandler } from "./handler.js";
import { proposedId } from "./references.js";

const NOUNS = { DEFINITION: "definition", ALTERNATIVE_LABEL: "synonym", PREFERRED_LABEL: "label" };

/** Give the concept `conceptId` a text that it lacks. */
export type TextProposal = {
  kind: "TEXT";
  conceptId: number;
  textKind: keyof typeof NOUNS;
  language: string;
  value: string;
};

type Drafted = Approved<TextProposal>;

/**
 * SQL for whether the row `concepts` has a text of a kind in a language. A label is asked for by its tag, so one in `pt`
 * does not do for `pt-BR`. For any other text, every region does.
 */
export function hasTextIn(kind: Sql, language: Sql): Sql {
  const wanted = sql`CASE ${kind} WHEN 'PREFERRED_LABEL' THEN ${language} ELSE split_part(${language}, '-', 1) END`;
  const tag = sql`coalesce(own ->> 'language', (SELECT language FROM graphs WHERE graphs.id = concepts.graph_id))`;
  return sql`EXISTS (
    SELECT FROM jsonb_array_elements(concepts.texts) AS own
    WHERE own ->> 'kind' = ${kind} AND starts_with(lower(${tag}) || '-', lower(${wanted}) || '-')
  )`;
}

const decomposed = (text: Sql): Sql => sql`normalize(lower(${text} COLLATE "und-x-icu"), NFD)`;
const DRAFTED = decomposed(sql`(item.proposal ->> 'value')`);
const UNACCENTED = sql`regexp_replace(${DRAFTED}, ${"[\u0300-\u036f]"}, '', 'g')`;
/** Where a name folds as the draft does: one of the two has no accents, or both have the same. "Pâtés" is not "Pâtes". */
const AGREES_IN_ACCENTS = sql`(${DRAFTED} = ${UNACCENTED} OR EXISTS (
  SELECT FROM jsonb_array_elements(concepts.texts) AS own
  WHERE own ->> 'kind' LIKE '%LABEL' AND ${decomposed(sql`(own ->> 'value')`)} IN (${DRAFTED}, ${UNACCENTED})
))`;

/** A concept can have many synonyms, so only the same name takes the place of one. */
const IS_STILL_LACKING = sql`EXISTS (
  SELECT FROM concepts WHERE id = ${proposedId("conceptId")} AND NOT deprecated AND NOT
    CASE item.proposal ->> 'textKind' WHEN 'ALTERNATIVE_LABEL' THEN item.folded = ANY(names) AND ${AGREES_IN_ACCENTS}
    ELSE ${hasTextIn(sql`(item.proposal ->> 'textKind')`, sql`(item.proposal ->> 'language')`)} END
  ${ROW_BY_ROW}
)`;

export const textHandler: KindHandler<TextProposal> = {
  identity({ conceptId, textKind, language, value }) {
    const folded = foldName(value);
    const subject = digest("TEXT", conceptId, textKind, language, textKind === "ALTERNATIVE_LABEL" && folded);
    return { subject, fingerprint: digest(subject, value), folded };
  },
  rivalry: { allowsSeveral: false, settles: () => true, settling: stillThere, approvedAs: "another text" },
  idFields: { conceptId: "concepts" },
  concernedConcept: sql`item.proposal ->> 'conceptId'`,
  stillApplies: IS_STILL_LACKING,
  words: ({ textKind, language, value }, conceptLabel) => ({
    subject: conceptLabel ?? value,
    suggestion: `${NOUNS[textKind]} (${language}): ${value}`,
  }),
  takes: () => ["text"],
  commit: approveTexts,
  standing: async (db, approvals, { text }) =>
    (await stillThere(db, approvals)).filter(
      ({ proposal, outcome }) => text == null || cleanedText(proposal.textKind, text) === outcome.text,
    ),
};

/** By the rules for what a user types. */
export function cleanedText(kind: TextProposal["textKind"], value: string): string {
  return kind === "DEFINITION" ? cleanProse(value, "text") : cleanLabel(value, "text");
}

async function approveTexts(
  writer: Writer,
  items: readonly Item<TextProposal>[],
  { text }: Amendments,
): Promise<(Drafted | Refusal)[]> {
  const { tx, graph } = writer;
  if (text != null && items.length > 1)
    throw new Refusal("INVALID", "Another text can be given to one draft at a time.", ["text"]);
  const proposals = items.map(({ proposal }) =>
    text == null ? proposal : { ...proposal, value: cleanedText(proposal.textKind, text) },
  );
  const ids = proposals.map(({ conceptId }) => conceptId);
  const concepts = await conceptsById(tx, ids);
  const fateOf = await fatesOf(tx, ids);
  const lacking = await placesStillLacking(tx, proposals);
  const results = items.map((item, place) => {
    const { conceptId, textKind, language, value } = proposals[place];
    if (lacking.has(place)) return { ...item, outcome: { conceptId, text: value } };
    const fate = fateOf(conceptId);
    if (fate) return new Refusal("STALE", `The concept that this ${NOUNS[textKind]} is for ${fate}.`, item.field);
    const held =
      textKind === "ALTERNATIVE_LABEL" ? `the name ${quoted(value)}` : `a ${NOUNS[textKind]} in ${quoted(language)}`;
    return new Refusal(
      "STALE",
      `${quoted((concepts.get(conceptId) as Concept).label)} has ${held} already.`,
      item.field,
    );
  });

  const accepted = proposals.filter((_, place) => lacking.has(place));
  const edited = [...groupBy(accepted, ({ conceptId }) => conceptId)].map(([id, own]) => {
    const concept = concepts.get(id) as Concept;
    const added = own.map((proposal) => textFor(concept, proposal, graph.language));
    return { ...concept, texts: checkedTextCount(concept, [...concept.texts, ...added]) };
  });
  await replaceTexts(writer, edited);
  return results;
}

async function placesStillLacking(db: Queryable, proposals: readonly TextProposal[]): Promise<Set<number>> {
  const given = proposals.map((proposal, place) => ({ place, proposal, folded: foldName(proposal.value) }));
  const rows = await queryRows<{ place: number }>(
    db,
    sql`
      SELECT place FROM (SELECT * FROM ${jsonRows(given, "place int, proposal jsonb, folded text")}) AS item
      WHERE ${IS_STILL_LACKING}`,
  );
  return new Set(rows.map(({ place }) => place));
}

/** In the graph's own language, it is tagged as an edit would tag it. */
function textFor({ texts }: Concept, proposal: TextProposal, graphLanguage: string): ConceptText {
  const { textKind: kind, value } = proposal;
  const language = proposal.language === graphLanguage ? languageOfEdit(texts, kind, graphLanguage) : proposal.language;
  return { kind, value, ...(language && { language }) };
}

/** The approvals whose concept still has the text that was approved. */
async function stillThere(db: Queryable, approvals: readonly Drafted[]): Promise<Drafted[]> {
  const concepts = await conceptsById(
    db,
    approvals.map(({ proposal }) => proposal.conceptId),
  );
  return approvals.filter(({ proposal, outcome }) =>
    concepts
      .get(proposal.conceptId)
      ?.texts.some(({ kind, value }) => kind === proposal.textKind && value === outcome.text),
  );
}
