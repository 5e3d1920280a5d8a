import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { useAction } from "../api/actions";
import { download, TAXONOMY_FORMATS } from "../api/download";
import { ExportTargetsDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { Field } from "../ui/forms";
import { Failure } from "../ui/states";
import { Dropdown } from "./reading-inputs";

const EXPORTS = {
  ...TAXONOMY_FORMATS,
  entities: "Entities",
  "entities-turtle": "Entities in Turtle",
  "entities-jsonld": "Entities in JSON-LD",
  documents: "Documents",
  queue: "Review queue",
  archive: "Whole archive",
};

export function Export(): ReactNode {
  const graph = useGraphKey();
  const exporting = useAction();
  const { data } = useQuery(ExportTargetsDocument, { variables: { graph } });
  const targets = data?.graph?.crosswalks.flatMap(({ target }) => target?.key ?? []) ?? [];
  const [chosen, setChosen] = useState<string>();
  const target = chosen ?? targets.at(0);
  const button = (format: string, title: string, options?: { target?: string }): ReactNode => (
    <ActionButton
      key={format}
      inactive={exporting.busy}
      onClick={() => exporting.run(() => download(graph, format, options))}
    >
      {title}
    </ActionButton>
  );

  return (
    <section className="card stack">
      <h2>Export</h2>
      <div className="row">{Object.entries(EXPORTS).map(([format, title]) => button(format, title))}</div>
      {target && (
        <div className="row bottom">
          <Field label="For a mapped graph">
            <Dropdown
              choices={Object.fromEntries(targets.map((key) => [key, key]))}
              value={target}
              onChoose={setChosen}
            />
          </Field>
          {button("entities", "Products with its ids and paths", { target })}
          {button("sssom", "Only the mappings to it", { target })}
        </div>
      )}
      <Failure error={exporting.error} retry={exporting.retry} />
    </section>
  );
}
