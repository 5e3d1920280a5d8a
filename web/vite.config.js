import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = `http://127.0.0.1:${process.env.PORT ?? 4000}`;

export default defineConfig({
  plugins: [react()],
  build: { outDir: "../dist-web", emptyOutDir: true, chunkSizeWarningLimit: 800 },
  server: { proxy: { "/graphql": { target: server, ws: true }, "/graphs": server } },
});
