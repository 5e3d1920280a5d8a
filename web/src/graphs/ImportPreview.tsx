import type { ReactNode } from "react";
import type { ChangedConceptsFragment, TrialPreviewFragment } from "../api/generated/graphql";
import { counted, shortened } from "../ui/format";

const INDENT_PX = 20;
const SHOWN_LABEL_LENGTH = 120;

export function ImportPreview({ preview }: { preview: TrialPreviewFragment }): ReactNode {
  const { created, changed, moved, removed, tree, rootCount } = preview;
  const changesNothing = [created, changed, moved, removed].every(({ count }) => count === 0);
  return (
    <div className="columns">
      <section>
        <h3>
          A sample of the tree <span className="muted">({counted(rootCount, "concept")} at the top)</span>
        </h3>
        <ul className="sampled-tree" aria-label="A sample of the tree">
          {tree.map(({ label, depth, childCount, isNew }, index) => (
            <li key={index} aria-level={depth + 1} style={{ paddingLeft: depth * INDENT_PX }}>
              {shortened(label, SHOWN_LABEL_LENGTH)}{" "}
              {childCount > 0 && <span className="muted">({counted(childCount, "child", "children")})</span>}{" "}
              {isNew && <span className="badge good">new</span>}
            </li>
          ))}
        </ul>
      </section>
      <div className="stack">
        <ChangeExamples title="Removed" changes={removed} />
        <ChangeExamples title="Moved" changes={moved} />
        <ChangeExamples title="Changed" changes={changed} />
        <ChangeExamples title="New" changes={created} />
        {changesNothing && <p className="muted">This file would change nothing.</p>}
      </div>
    </div>
  );
}

function ChangeExamples({ title, changes }: { title: string; changes: ChangedConceptsFragment }): ReactNode {
  const { count, examples } = changes;
  if (count === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <ul className="changes" aria-label={title}>
        {examples.map(({ key, label, description }) => (
          <li key={key} title={key}>
            {shortened(label, SHOWN_LABEL_LENGTH)}: <span className="muted">{description}</span>
          </li>
        ))}
        {count > examples.length && <li className="muted">and {(count - examples.length).toLocaleString()} more</li>}
      </ul>
    </section>
  );
}
