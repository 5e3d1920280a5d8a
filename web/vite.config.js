import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { packagesOf, writeNotices } from "../scripts/notices.js";

const server = `http://127.0.0.1:${process.env.PORT ?? 4000}`;

/** Vite's own `build.license` gives no text for a package that ships none. */
const notices = {
  name: "notices",
  writeBundle: ({ dir }, files) =>
    writeNotices(dir, packagesOf(Object.values(files).flatMap(({ moduleIds = [] }) => moduleIds))),
};

export default defineConfig({
  plugins: [react(), notices],
  build: {
    outDir: "../dist-web",
    emptyOutDir: true,
    chunkSizeWarningLimit: 800,
    rollupOptions: {
      input: ["index.html", "src/graphiql.ts"].map((path) => fileURLToPath(new URL(path, import.meta.url))),
      // GraphiQL's page is not built here, so it needs a name that stays the same.
      output: {
        entryFileNames: ({ name }) => (name === "graphiql" ? "graphiql/fetcher.js" : "assets/[name]-[hash].js"),
      },
    },
  },
  server: { proxy: { "/graphql": { target: server, ws: true }, "/graphs": server } },
});
