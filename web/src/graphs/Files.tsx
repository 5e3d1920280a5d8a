import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { commit } from "../api/actions";
import { DeleteGraphDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { Field, type Fields, FormDialog } from "../ui/forms";
import { Page } from "../ui/Shell";
import { Import } from "./Import";

const EXPORTS = {
  csv: "CSV",
  paths: "Paths",
  turtle: "SKOS Turtle",
  jsonld: "SKOS JSON-LD",
  queue: "Review queue",
  archive: "Whole archive",
};

export function Files(): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const [isDeleting, setDeleting] = useState(false);

  async function remove(field: Fields): Promise<void> {
    if (field("key") !== graph) throw new Error("That is not the graph's key.");
    await commit(DeleteGraphDocument, { graph });
    await navigate("/");
  }

  return (
    <Page
      title="Import and export"
      lead="Importing a file again updates the graph by key, and makes no copies."
      actions={
        <button className="danger" onClick={() => setDeleting(true)}>
          Delete graph
        </button>
      }
    >
      <Import />
      <section className="card stack">
        <h2>Export</h2>
        <div className="row">
          {Object.entries(EXPORTS).map(([format, title]) => (
            <a key={format} className="button" download href={`/graphs/${graph}/export?format=${format}`}>
              {title}
            </a>
          ))}
        </div>
      </section>
      {isDeleting && (
        <FormDialog title="Delete this graph" verb="Delete" submit={remove} onClose={() => setDeleting(false)}>
          <p>Its history and models go too. This cannot be undone.</p>
          <Field label={`Type “${graph}” to confirm`}>
            <input name="key" autoComplete="off" />
          </Field>
        </FormDialog>
      )}
    </Page>
  );
}
