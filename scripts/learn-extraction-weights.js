// Learns the weights of the untrained extractor from the invented items in extraction-examples/.
// Usage, after a build: node scripts/learn-extraction-weights.js
import { readFileSync, writeFileSync } from "node:fs";
import { foldName, foldUnits } from "../dist/common/names.js";
import { readItem } from "../dist/ml/concepts/item.js";
import { PassageEncoder } from "../dist/ml/concepts/passage.js";
import { phrasesEndingAt } from "../dist/ml/concepts/untrained/evidence.js";
import { headsOf } from "../dist/ml/concepts/untrained/heads.js";
import { modifierEvidence } from "../dist/ml/concepts/untrained/modifiers.js";
import { nameHeadEvidence, nameHeads } from "../dist/ml/concepts/untrained/name-head.js";
import { loadLanguage } from "../dist/ml/language/supported.js";
import { fitChoices } from "../dist/ml/probability/choice-model.js";
import { readerFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";

/** Chinese has fewer examples, so its weights stay near the English ones. */
const PRIOR_STRENGTH = { en: 0.7, zh: 1.5 };

function unmarked(marked) {
  const concepts = [...marked.matchAll(/\[(.*?)\]/g)].flatMap(([, phrase]) =>
    phrase.split("^").map((_, start, pieces) => foldName(pieces.slice(start).join(""))),
  );
  return { text: marked.replaceAll(/[[\]^]/g, ""), concepts };
}

function examplesIn(code) {
  const lines = readFileSync(new URL(`extraction-examples/${code}.txt`, import.meta.url), "utf8").split("\n");
  return lines.filter((line) => line && !line.startsWith("#")).map((line) => line.split(" :: ").map(unmarked));
}

/** Each example is seen in an empty graph, and in one with the others' concepts. Every third finds its own there too. */
async function casesIn(code) {
  const language = await loadLanguage(code);
  const encoder = await PassageEncoder.load(readerFor(code, {}), language, { hub: readConfig(process.env).hub });
  const examples = examplesIn(code);
  const cases = [];
  for (const [index, example] of examples.entries()) {
    const [name, description] = example;
    const title = readItem(name.text, name.text, language);
    const passage = description && (await encoder.encode(name.text, description.text));
    const inGraph = examples.filter((other) => other !== example || index % 3 === 0);
    const labels = new Set(inGraph.flat().flatMap(({ concepts }) => concepts));
    const isInGraph = (phrase) => language.wording.forms(phrase).some((form) => labels.has(form));
    for (const isLabel of [() => false, isInGraph])
      cases.push({ wording: language.wording, name, description, title, passage, isLabel });
  }
  return cases;
}

const yesOrNo = (evidence, isRight) => ({ options: [evidence], right: isRight ? [0] : [] });

function isHead(words, index, concepts) {
  return phrasesEndingAt(words, index).some((phrase) => concepts.includes(foldUnits(phrase)));
}

function nameHeadChoice({ wording, name, title, isLabel }) {
  const options = nameHeadEvidence(title.words, wording, isLabel);
  return {
    options: options.map(({ evidence }) => evidence),
    right: options.flatMap(({ index }, option) => (isHead(title.words, index, name.concepts) ? option : [])),
  };
}

function judgedHeads({ wording, description, passage, isLabel }, nameHeadWeights) {
  if (!passage) return [];
  const witnesses = {
    nameHeads: nameHeads(passage.nameWords, wording, isLabel, nameHeadWeights),
    answers: passage.answers,
    isLabel,
  };
  return headsOf(passage, witnesses).map((head) => ({
    ...head,
    isRight: head.mentions.some(({ index }) => isHead(passage.words, index, description.concepts)),
  }));
}

function modifierChoices({ name, description, title, passage, isLabel }, heads) {
  const at = (item, index, mention, concepts) =>
    phrasesEndingAt(item.words, index)
      .slice(1)
      .map((phrase) =>
        yesOrNo(modifierEvidence(item, phrase, mention ?? index, isLabel), concepts.includes(foldUnits(phrase))),
      );
  const mentions = heads.filter(({ isRight }) => isRight).flatMap((head) => head.mentions);
  return [
    ...title.words.flatMap((_, index) =>
      isHead(title.words, index, name.concepts) ? at(title, index, undefined, name.concepts) : [],
    ),
    ...mentions.flatMap((mention) => at(passage, mention.index, mention, description.concepts)),
  ];
}

function fit(choices, strength, start = {}) {
  const names = Object.keys(choices[0].options[0]);
  const numeric = choices.map(({ options, right }) => ({
    options: options.map((evidence) => names.map((name) => Number(evidence[name]))),
    right,
  }));
  const weights = fitChoices(numeric, { mean: names.map((name) => start[name] ?? 0), strength });
  return Object.fromEntries(names.map((name, index) => [name, Number(weights[index].toFixed(2))]));
}

async function learn(code, start) {
  const [cases, strength] = [await casesIn(code), PRIOR_STRENGTH[code]];
  const nameHead = fit(cases.map(nameHeadChoice), strength, start?.nameHead);
  const heads = cases.map((one) => judgedHeads(one, nameHead));
  const headChoices = heads.flat().map(({ evidence, isRight }) => yesOrNo(evidence, isRight));
  const phraseChoices = cases.flatMap((one, index) => modifierChoices(one, heads[index]));
  return {
    nameHead,
    head: fit(headChoices, strength, start?.head),
    modifiers: fit(phraseChoices, strength, start?.modifiers),
  };
}

const en = await learn("en");
const weights = { en, zh: await learn("zh", en) };
writeFileSync("src/ml/concepts/untrained/usual-weights.json", `${JSON.stringify(weights, null, 2)}\n`);
