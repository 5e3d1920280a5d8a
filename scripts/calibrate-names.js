// node scripts/calibrate-names.js TEXTS.jsonl, where each line is { text, names: [[name, type], ...] }.
// Gathers the texts' names as the job does. Prints how good the present confidences are, and the calibrations that fit.
import { readFileSync } from "node:fs";
import { NameGatherer } from "../dist/ml/names/gather.js";
import { NameReader } from "../dist/ml/names/name-reader.js";
import { resolveNames } from "../dist/ml/names/text-names.js";
import { calibrationError, fitCalibration, precisionCurve, UNCORRECTED } from "../dist/ml/probability/calibration.js";
import { nameModelFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";

const { hub, pretrained } = readConfig(process.env);
const reader = await NameReader.load(nameModelFor("en", pretrained), { hub });
const rows = readFileSync(process.argv[2], "utf8").trim().split("\n").map(JSON.parse);
const right = new Set(rows.flatMap(({ names }) => names.map(String)));

const gatherers = [new NameGatherer(), new NameGatherer([UNCORRECTED, UNCORRECTED])];
for (const [id, { text }] of rows.entries()) {
  const names = resolveNames(text, await reader.read(text));
  for (const gatherer of gatherers) gatherer.add({ id, title: null, text }, names);
}
const [present, raw] = gatherers.map((gatherer) =>
  gatherer.gather().map((found) => ({ ...found, isRight: right.has(`${found.name},${found.type}`) })),
);

console.log(
  `${present.length} names. Calibration error ${calibrationError(present)}, and ${calibrationError(raw)} uncorrected.`,
);
console.table(precisionCurve(present));
console.log("Once:", fitCalibration(raw.filter(({ count }) => count === 1)));
console.log("Recurring:", fitCalibration(raw.filter(({ count }) => count > 1)));
