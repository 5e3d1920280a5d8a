import type { ReactNode } from "react";
import type { TrainingStatusSubscription } from "../api/generated/graphql";

/** The edges of the plot, within the SVG's `viewBox`. The margins hold the labels. */
const PLOT = { left: 44, right: 390, top: 10, bottom: 110 };

/** In order of preference. An extractor has no F1 until some of its suggestions have been rejected. */
const VALIDATION_TITLES = [
  { figure: "mrr", title: "Ranking score of its first stage alone (higher is better)" },
  { figure: "f1", title: "F1 of its first stage alone (higher is better)" },
  { figure: "recall", title: "Recall of its first stage alone (higher is better)" },
] as const;

type Epochs = TrainingStatusSubscription["trainingStatus"]["epochs"];

export function ValidationCurve({ epochs }: { epochs: Epochs }): ReactNode {
  for (const { figure, title } of VALIDATION_TITLES) {
    const values = epochs.flatMap(({ validation }) => validation[figure] ?? []);
    if (values.length > 0) return <Curve title={title} values={values} />;
  }
  return null;
}

/** One value for each epoch. */
export function Curve({ title, values }: { title: string; values: number[] }): ReactNode {
  const low = Math.min(...values);
  const high = Math.max(...values);
  const lastEpoch = Math.max(1, values.length - 1);
  const xOf = (epoch: number): number => PLOT.left + ((PLOT.right - PLOT.left) * epoch) / lastEpoch;
  function yOf(value: number): number {
    // A flat curve is drawn halfway up.
    const shareOfHeight = high > low ? (value - low) / (high - low) : 0.5;
    return PLOT.bottom - (PLOT.bottom - PLOT.top) * shareOfHeight;
  }
  return (
    <figure className="curve">
      <figcaption>
        {title} <b>{values[values.length - 1].toFixed(3)}</b>
      </figcaption>
      <svg viewBox="0 0 400 130" role="img" aria-label={`${title} over ${values.length} epochs`}>
        {[...new Set([low, high])].map((value) => (
          <g key={value}>
            <line x1={PLOT.left} x2={PLOT.right} y1={yOf(value)} y2={yOf(value)} />
            <text x={PLOT.left - 8} y={yOf(value) + 4} textAnchor="end">
              {value.toFixed(2)}
            </text>
          </g>
        ))}
        <polyline points={values.map((value, epoch) => `${xOf(epoch)},${yOf(value)}`).join(" ")} />
        {values.map((value, epoch) => (
          <circle key={epoch} cx={xOf(epoch)} cy={yOf(value)} r="2.500" />
        ))}
        <text x={PLOT.right} y="127" textAnchor="end">
          epoch {values.length}
        </text>
      </svg>
    </figure>
  );
}
