import { ApolloProvider } from "@apollo/client/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter, createRoutesFromElements, Link, Navigate, Route, RouterProvider } from "react-router";
import { client } from "./api/client";
import { Browse } from "./browse/Browse";
import { Classify } from "./classify/Classify";
import { Crosswalk } from "./crosswalks/Crosswalk";
import { Crosswalks } from "./crosswalks/Crosswalks";
import { DocumentPage } from "./documents/DocumentPage";
import { Documents } from "./documents/Documents";
import { Entities } from "./entities/Entities";
import { EntityPage } from "./entities/EntityPage";
import { Files } from "./graphs/Files";
import { GraphLayout } from "./graphs/GraphLayout";
import { Graphs } from "./graphs/Graphs";
import { History } from "./history/History";
import { Models } from "./models/Models";
import { Declarations } from "./properties/Declarations";
import { Quality } from "./quality/Quality";
import { Releases } from "./releases/Releases";
import { Review } from "./review/Review";
import { Expand } from "./suggest/Expand";
import { Extract } from "./suggest/Extract";
import { Place } from "./suggest/Place";
import { Shell } from "./ui/Shell";
import { Empty } from "./ui/states";
import "./ui/base.css";
import "./ui/screens.css";
import "./browse/browse.css";
import "./crosswalks/crosswalks.css";
import "./documents/documents.css";
import "./entities/entities.css";
import "./history/history.css";
import "./models/models.css";
import "./picture/picture.css";

const router = createBrowserRouter(
  createRoutesFromElements(
    <Route element={<Shell />}>
      <Route index element={<Graphs />} />
      <Route path="g/:graph" element={<GraphLayout />}>
        <Route index element={<Navigate to="browse" replace />} />
        <Route path="browse/:conceptId?" element={<Browse />} />
        <Route path="entities" element={<Entities />} />
        <Route path="documents" element={<Documents />} />
        <Route path="documents/:documentId" element={<DocumentPage />} />
        <Route path="entities/:entityId" element={<EntityPage />} />
        <Route path="place" element={<Place />} />
        <Route path="classify" element={<Classify />} />
        <Route path="extract" element={<Extract />} />
        <Route path="expand" element={<Expand />} />
        <Route path="crosswalks" element={<Crosswalks />} />
        <Route path="crosswalks/:target" element={<Crosswalk />} />
        <Route path="review" element={<Review />} />
        <Route path="models" element={<Models />} />
        <Route path="attributes" element={<Declarations />} />
        <Route path="quality" element={<Quality />} />
        <Route path="releases" element={<Releases />} />
        <Route path="history" element={<History />} />
        <Route path="files" element={<Files />} />
      </Route>
      <Route
        path="*"
        element={
          <main>
            <Empty title="There is no such page">
              <Link to="/">See all graphs</Link>
            </Empty>
          </main>
        }
      />
    </Route>,
  ),
);

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <ApolloProvider client={client}>
      <RouterProvider router={router} />
    </ApolloProvider>
  </StrictMode>,
);
