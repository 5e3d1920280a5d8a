import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link, useLocation, useNavigate } from "react-router";
import { useAccess } from "../api/access";
import { WholeEntityDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { AskLanguageModel } from "../language-model/AskLanguageModel";
import { ConceptLink } from "../ui/concepts";
import { Field, Form } from "../ui/forms";
import { Page } from "../ui/Page";
import { Empty, Pending } from "../ui/states";
import { ClassifySheet } from "./ClassifySheet";
import { FileUnfiled } from "./FileUnfiled";
import { Filings } from "./Filings";
import { TypedFilings } from "./TypedFilings";

export function Classify(): ReactNode {
  const [params] = useUrlState();
  const { canEdit } = useAccess();
  const entityId = params.get("entity");
  return (
    <Page title="Classify" lead="Find the concept that an item belongs under.">
      {entityId ? (
        <StoredItem key={entityId} id={entityId} />
      ) : (
        <>
          <TypedItem />
          <FileUnfiled />
          {canEdit && <ClassifySheet />}
        </>
      )}
    </Page>
  );
}

function TypedItem(): ReactNode {
  const navigate = useNavigate();
  // A description can be longer than a server accepts in a URL, so it stays in the fragment.
  const { search, hash } = useLocation();
  const typed = new URLSearchParams(hash.slice(1));
  const name = typed.get("name");
  const description = typed.get("description");
  const category = typed.get("category");
  const [judge, setJudge] = useState(false);
  return (
    <>
      <Form
        key={hash}
        className="card stack"
        onSubmit={(field) => {
          const item = new URLSearchParams({ name: field("name"), description: field("description") });
          if (field("category").trim()) item.set("category", field("category"));
          void navigate({ search, hash: item.toString() });
        }}
      >
        <Field label="Name">
          <input name="name" required placeholder="Stoneware coffee mug, 350 ml" defaultValue={name ?? ""} />
        </Field>
        <Field label="Description (optional)">
          <textarea name="description" rows={3} defaultValue={description ?? ""} />
        </Field>
        <Field label="Supplier’s category (optional)">
          <input name="category" placeholder="Kitchen > Cups" defaultValue={category ?? ""} />
        </Field>
        <div className="row end">
          <AskLanguageModel checked={judge} onChange={setJudge} />
          <button className="primary">Classify</button>
        </div>
      </Form>
      {name && (
        <TypedFilings
          key={`concepts for ${hash}`}
          item={{ name, description: description?.trim() ? description : undefined }}
          category={category ?? undefined}
          judge={judge}
        />
      )}
    </>
  );
}

function StoredItem({ id }: { id: string }): ReactNode {
  const graph = useGraphKey();
  const query = useQuery(WholeEntityDocument, { variables: { id }, fetchPolicy: "cache-and-network" });
  const [judge, setJudge] = useState(false);
  const entity = query.data?.node;
  if (entity === undefined) return <Pending of={query} />;
  const unfiledLink = <Link to={graphPath(graph, "entities?unfiled=true")}>See the unfiled entities</Link>;
  if (entity?.__typename !== "Entity") return <Empty title="There is no such entity">{unfiledLink}</Empty>;
  const concepts = entity.concepts.nodes;
  return (
    <>
      <section className="card stack">
        <h2>
          {entity.name} {entity.key && <code className="muted">{entity.key}</code>}
        </h2>
        {entity.description && <p className="muted description">{entity.description}</p>}
        {entity.category && <p className="muted">In its feed: {entity.category}</p>}
        <ul className="chips" aria-label="Its concepts">
          {concepts.map((concept) => (
            <li key={concept.id}>
              <ConceptLink concept={concept} />
            </li>
          ))}
          {concepts.length === 0 && <li className="unfiled">Unfiled</li>}
        </ul>
        <AskLanguageModel checked={judge} onChange={setJudge} />
      </section>
      <Filings item={{ entityId: id }} filedUnder={concepts} judge={judge} />
      <p>{unfiledLink}</p>
    </>
  );
}
