// The console's words for each kind of model, and for its figures.
import type { ModelKind, VersionFragment } from "../api/generated/graphql";
import { percent } from "../ui/format";

export interface Figure {
  name: string;
  /** What it is called in papers and on the command line. */
  term?: string;
  meaning: string;
  read: (version: VersionFragment) => string | undefined;
}

export interface ModelDescription {
  kind: ModelKind;
  title: string;
  purpose: string;
  /** What a bulk approval settles, if not terms. */
  subjects?: string;
  figures: Figure[];
  /** Set if the figures are of made-up examples, and so promise nothing of real input. It says so. */
  caveat?: string;
}

const share = (value?: number | null): string => (value == null ? "unknown" : percent(value));
const score = (value?: number | null): string => value?.toFixed(2) ?? "unknown";

/** Of a model that ranks answers, such as parents. */
function rankingFigures(answer: string): Figure[] {
  return [
    {
      name: "Right first time",
      term: "Hit@1",
      meaning: `How often the first ${answer} that it suggests is a right one.`,
      read: ({ validation }) => share(validation.hit1),
    },
    {
      name: "Right within five",
      term: "Hit@5",
      meaning: `How often a right ${answer} is among the first five.`,
      read: ({ validation }) => share(validation.hit5),
    },
    {
      name: "Ranking score",
      term: "MRR",
      meaning: `A right ${answer} scores 1 in first place, a half in second, a third in third. This is the average.`,
      read: ({ validation }) => score(validation.mrr),
    },
    {
      name: "Confidence is off by",
      term: "calibration error",
      meaning: "The usual gap between how sure it says it is and how often it is right. Lower is better.",
      read: ({ validation: { calibrationError: gap } }) =>
        gap == null ? "unknown" : `${(100 * gap).toFixed(1)} points`,
    },
  ];
}

export const MODEL_KINDS: ModelDescription[] = [
  {
    kind: "PARENT_RANKER",
    title: "Placement",
    purpose: "Learns from the taxonomy's edges.",
    figures: rankingFigures("parent"),
    caveat:
      "These figures are for the taxonomy's own concepts, hidden and placed again. They serve to compare versions. A list in other people's words will usually do worse: to learn how well one does, spot-check it under Review.",
  },
  {
    kind: "CLASSIFIER",
    title: "Classification",
    purpose: "Learns from the entities that are filed, and from your decisions.",
    subjects: "Items",
    figures: rankingFigures("concept"),
  },
  {
    kind: "TAGGER",
    title: "Tagging",
    purpose: "Learns from the documents that have concepts, and from your decisions.",
    subjects: "Documents",
    figures: [
      ...rankingFigures("concept"),
      {
        name: "All tags together",
        term: "F1",
        meaning: "Of the tags from a confidence of 50%: 1 if they are all right and none is missing, and 0 at worst.",
        read: ({ validation }) => score(validation.f1),
      },
    ],
  },
  {
    kind: "CONCEPT_EXTRACTOR",
    title: "Extraction",
    purpose: "Learns from entities' concepts, and from your decisions.",
    figures: [
      {
        name: "Right when it suggests",
        term: "precision",
        meaning: "Of its suggestions that someone has judged, the share that was right.",
        read: ({ validation }) => share(validation.precision),
      },
      {
        name: "Concepts found",
        term: "recall",
        meaning: "Of the concepts that the entities are known to have, the share that it found.",
        read: ({ validation }) => share(validation.recall),
      },
      {
        name: "Both together",
        term: "F1",
        meaning: "One score from 0 to 1, which is high only if both of those are.",
        read: ({ validation }) => score(validation.f1),
      },
    ],
  },
  {
    kind: "SET_EXPANDER",
    title: "Expansion",
    purpose: "Indexes the documents. Only what is new is encoded again.",
    figures: [
      {
        name: "Documents",
        meaning: "The documents that it has read.",
        read: ({ index }) => index?.documents.toLocaleString(),
      },
      {
        name: "Mentions",
        meaning: "The places in them where a name stands. It compares names by the words around these.",
        read: ({ index }) => index?.mentions.toLocaleString(),
      },
      {
        name: "Names",
        meaning: "The entities, and the other names in the documents, that it can suggest.",
        read: ({ index }) => index?.candidates.toLocaleString(),
      },
    ],
  },
];
