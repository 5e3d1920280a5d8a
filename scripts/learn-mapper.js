// Learns the mapper's weights that ship, from the trees in crosswalks/, and prints how they do on held-out subjects.
// Usage, after a build: node scripts/learn-mapper.js english|multilingual
import { mean, range, sum } from "../dist/common/collections.js";
import { answersOf } from "../dist/ml/mappings/answers.js";
import { Consensus, NO_BELIEF } from "../dist/ml/mappings/consensus.js";
import { pairingOf } from "../dist/ml/mappings/pairing.js";
import { beliefOf, optionOf, playRound, RoundNetwork, unlistedOption } from "../dist/ml/mappings/rounds.js";
import { TermEncoder } from "../dist/ml/parents/taxonomy/terms.js";
import { Random } from "../dist/ml/random.js";
import { startBackend } from "../dist/ml/tensor/backend.js";
import { mappingEncodingFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { pairsOf, readCrosswalks } from "./crosswalks.js";
import { scalingOf, storeInMemory } from "./learning.js";
import { weightsOf, writeWeights } from "./taxonomy-files.js";

const ROUNDS = 4;
const WIDTH = 24;
const EPOCHS = 4;
/** One subject in this many is not learnt from. */
const HELD_OUT = 6;
const SURE = 0.8;

function exampleOf({ relation, targetIds, narrowerIds = [] }, shortlist) {
  const { targets } = shortlist;
  const optionsOf = (name, ids) =>
    targets.flatMap(({ id }, row) => (ids.includes(id) ? optionOf(name, row, targets) : []));
  const listed = [...optionsOf(relation, targetIds), ...optionsOf("NARROW", narrowerIds)];
  const right = listed.length > 0 ? listed : [unlistedOption(relation === "NONE" ? "none" : "missed", targets)];
  return { ...shortlist, right, offsets: new Float32Array(unlistedOption("missed", targets) + 1) };
}

function examplesOf({ pair, pairing, consensus }) {
  const known = pairing.source.taxonomy.nodes.filter(({ slot }) => pair.source[slot].relation);
  return known.map((own) => exampleOf(pair.source[own.slot], pairing.shortlistOf(own, consensus)));
}

/** Plays a round over a pair, and says how each best answer did. */
async function advance(game, network) {
  const { pair, pairing } = game;
  const verdicts = await playRound(network, game, pairing.source.taxonomy.nodes, (verdict) => verdict);
  game.consensus = await Consensus.of(verdicts.map(beliefOf), pairing.source, pairing.target);
  return pair.source.flatMap(({ relation, targetIds, narrowerIds }, slot) => {
    if (!relation) return [];
    const [best] = answersOf(verdicts[slot], []);
    if (best.relation === "NARROW" && narrowerIds?.includes(best.targetId))
      return { confidence: best.confidence, hasTarget: 1, isRight: 1 };
    const hasTarget = relation === "NONE" ? best.relation === "NONE" : targetIds.includes(best.targetId);
    const hasRelation = best.relation === relation || (best.relation === "CLOSE" && relation === "EXACT");
    return { confidence: best.confidence, hasTarget: Number(hasTarget), isRight: Number(hasTarget && hasRelation) };
  });
}

function figuresOf(answers) {
  const sure = answers.filter(({ confidence }) => confidence >= SURE);
  const figures = {
    rightTarget: mean(answers.map(({ hasTarget }) => hasTarget)),
    right: mean(answers.map(({ isRight }) => isRight)),
    sure: sure.length / answers.length,
    promised: mean(sure.map(({ confidence }) => confidence)),
    delivered: sum(sure.map(({ isRight }) => isRight)) / sure.length,
  };
  return Object.entries(figures).map(([name, value]) => `${name} ${value.toFixed(3)}`);
}

async function learn(isEnglish, encoder) {
  const random = new Random(1);
  const subjects = readCrosswalks();
  const games = [];
  for (const [place, subject] of subjects.entries()) {
    const isHeldOut = place % HELD_OUT === 0;
    const others = subjects.filter((other) => other !== subject);
    for (const pair of pairsOf(subject, others, isEnglish, new Random(place))) {
      const pairing = await pairingOf(pair, encoder);
      const beliefs = pair.source.map(() => NO_BELIEF);
      games.push({ pair, pairing, isHeldOut, consensus: await Consensus.of(beliefs, pairing.source, pairing.target) });
    }
  }

  const rounds = [];
  for (const round of range(ROUNDS)) {
    const examples = games.filter(({ isHeldOut }) => !isHeldOut).flatMap(examplesOf);
    const scaling = scalingOf(examples, ({ targets }) => targets.length, random);
    const network = new RoundNetwork(scaling, WIDTH, round);
    await network.fit(examples, { epochs: EPOCHS }, random);
    rounds.push({ scaling, weights: weightsOf(network) });

    const heldOut = [];
    for (const game of games) {
      const answers = await advance(game, network);
      if (game.isHeldOut) heldOut.push(...answers);
    }
    console.log(`Round ${round + 1}, from ${examples.length} examples:`, figuresOf(heldOut).join(", "));
  }
  return rounds;
}

const [, , name] = process.argv;
if (!["english", "multilingual"].includes(name))
  throw new Error('Say which weights to learn: "english" or "multilingual".');
const context = { hub: readConfig(process.env).hub, vectorStore: storeInMemory() };
await startBackend();
const encoder = await TermEncoder.load(mappingEncodingFor([name === "english" ? "en" : "mul"], {}), context);
writeWeights("mappings", await learn(name === "english", encoder), name);
