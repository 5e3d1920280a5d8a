import { describe, expect, it } from "vitest";
import { mean, range } from "../../src/common/collections.js";
import { calibrated, UNCORRECTED } from "../../src/ml/probability/calibration.js";
import { leastPrecisions, samplesById } from "../../src/ml/probability/precision-bound.js";
import { calibrationOfScores, recalibration } from "../../src/ml/probability/recalibration.js";
import { Random } from "../../src/ml/random.js";

const TRIALS = 300;
/** The bound may be too high 5% of the time. So few trials measure that to within two standard errors. */
const MOST_BROKEN = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / TRIALS);
const sigmoid = (logOdds) => 1 / (1 + Math.exp(-logOdds));

/** From the log odds that a model gives an answer, the chance that it is right. */
const MODELS = {
  "well calibrated": sigmoid,
  "too sure": (logOdds) => sigmoid(0.6 * logOdds - 0.3),
  "badly wrong": () => 0.06,
  "upside down": (logOdds) => sigmoid(-logOdds),
  "no better at the top": () => 0.9,
  "wrong only at the very top": (logOdds) => (logOdds > 3.5 ? 0 : 1),
};

/** Surest first. About a third are above 0.8. */
function jobOf(random, chanceOfRight, size = 500) {
  const logOdds = range(size).map(() => 0.4 + 2 * random.normal());
  return logOdds
    .sort((a, b) => b - a)
    .map((value, id) => ({ id, confidence: sigmoid(value), isRight: random.next() < chanceOfRight(value) }));
}

const idsOf = (answers) => answers.map(({ id }) => id);
const precisionOf = (answers) => mean(answers.map(({ isRight }) => Number(isRight)));
const sampleOf = (from, drawn, draws = 1) => ({ ranked: idsOf(from), drawn: idsOf(drawn), draws });

function boundsOf(answers, samples, decided) {
  const verdicts = new Map(decided.map(({ id, isRight }) => [id, isRight]));
  return leastPrecisions(idsOf(answers), samplesById(samples), verdicts);
}

/** Whether the bound is too high at any threshold, which is the worst that choosing one afterwards can do. */
function isBroken(answers, samples, decided) {
  const pending = answers.filter((answer) => !decided.includes(answer));
  let right = 0;
  return boundsOf(pending, samples, decided).some((bound, index) => {
    right += Number(pending[index].isRight);
    return bound > right / (index + 1);
  });
}

function rateOf(trial) {
  const random = new Random(1);
  return mean(range(TRIALS).map(() => Number(trial(random))));
}

describe.each(Object.entries(MODELS))("the bound, for a model that is %s", (_, model) => {
  it("holds at every threshold at once", () => {
    const broken = rateOf((random) => {
      const job = jobOf(random, model);
      const drawn = random.sample(job, 30 + random.below(71));
      return isBroken(job, [sampleOf(job, drawn)], drawn);
    });
    expect(broken).toBeLessThanOrEqual(MOST_BROKEN);
  });

  it("holds for any other filter and order, when the reviewer skips wrong answers and decides others of their own choice", () => {
    const broken = rateOf((random) => {
      const job = jobOf(random, model);
      const drawn = random.sample(job, 60);
      const chosen = job.filter((answer) => !drawn.includes(answer) && answer.isRight).slice(0, 30);
      const decided = [...chosen, ...drawn.filter(({ isRight }) => isRight || random.next() < 0.5)];
      const runnersUp = range(20).map((index) => ({ id: job.length + index, isRight: false }));
      const filtered = random.shuffled([...job.slice(0, 200).filter(() => random.next() < 0.8), ...runnersUp]);
      return isBroken(filtered, [sampleOf(job, drawn)], decided);
    });
    expect(broken).toBeLessThanOrEqual(MOST_BROKEN);
  });

  it("holds over two samples with different filters", () => {
    const broken = rateOf((random) => {
      const job = jobOf(random, model);
      const first = random.sample(job, 40);
      const sure = job.filter((answer) => answer.confidence > 0.8 && !first.includes(answer));
      const second = random.sample(sure, 40);
      return isBroken(job, [sampleOf(job, first), sampleOf(sure, second)], [...first, ...second]);
    });
    expect(broken).toBeLessThanOrEqual(MOST_BROKEN);
  });

  it("holds when the reviewer draws more until it reaches 0.9", () => {
    const broken = rateOf((random) => {
      const job = jobOf(random, model, 300);
      const shuffled = random.shuffled(job);
      for (let draws = 1; draws <= 4; draws++) {
        const drawn = shuffled.slice(0, 30 * draws);
        const pending = job.filter((answer) => !drawn.includes(answer));
        const count =
          boundsOf(pending, [sampleOf(job, drawn, draws)], drawn).findLastIndex((bound) => bound >= 0.9) + 1;
        if (count > 0) return precisionOf(pending.slice(0, count)) < 0.9;
      }
      return false;
    });
    expect(broken).toBeLessThanOrEqual(MOST_BROKEN);
  });
});

describe("the bound", () => {
  it.each([
    [30, 0, 0.88],
    [40, 2, 0.8],
    [75, 0, 0.95],
    [100, 2, 0.91],
    [150, 2, 0.94],
  ])("of %i decisions with %i wrong is at least %f", (size, wrong, least) => {
    const job = range(5000).map((id) => ({ id, isRight: id >= wrong }));
    const drawn = job.slice(0, size);
    expect(boundsOf(job.slice(size), [sampleOf(job, drawn)], drawn).at(-1)).toBeGreaterThanOrEqual(least);
  });

  it("counts what no sample was drawn from as wrong", () => {
    expect(leastPrecisions([7, 8], samplesById([{ ranked: [1], drawn: [1], draws: 1 }]), new Map([[1, true]]))).toEqual(
      [0, 0],
    );
  });
});

describe("recalibration on 40 decisions", () => {
  function afterCheck(random, model, fit = recalibration) {
    const shuffled = random.shuffled(jobOf(random, model));
    const calibration = fit(shuffled.slice(0, 40));
    const rest = shuffled.slice(40);
    const sure = rest.filter(({ confidence }) => calibrated(confidence, calibration) >= 0.8);
    const promised = mean(sure.map(({ confidence }) => calibrated(confidence, calibration)));
    return { overpromise: promised - precisionOf(sure), sureAndRight: (precisionOf(sure) * sure.length) / rest.length };
  }

  it("seldom spoils a model that was well calibrated", () => {
    const spoilt = rateOf((random) => {
      const { overpromise, sureAndRight } = afterCheck(random, MODELS["well calibrated"]);
      return overpromise > 0.06 || sureAndRight < 0.2;
    });
    expect(spoilt).toBeLessThan(0.12);
  });

  it.each(["too sure", "badly wrong", "upside down"])("takes back the promise of a model that is %s", (name) => {
    expect(rateOf((random) => afterCheck(random, MODELS[name], () => UNCORRECTED).overpromise)).toBeGreaterThan(0.12);
    expect(rateOf((random) => afterCheck(random, MODELS[name]).overpromise)).toBeLessThan(0.06);
  });

  it("makes probabilities of scores", () => {
    const overpromise = rateOf(
      (random) => afterCheck(random, (score) => sigmoid(2 * score + 2), calibrationOfScores).overpromise,
    );
    expect(Math.abs(overpromise)).toBeLessThan(0.05);
  });
});
