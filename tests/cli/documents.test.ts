import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { refused, useCommands } from "./use-commands.js";

const api = useServer();
const { home, file, run, json } = useCommands(api);

it("imports a folder, and lists, searches, shows, tags and deletes its documents", async () => {
  const graph = await api.createGraph("id,label,parent\ndrink,Drink,\ntea,Tea,drink");
  const folder = join(home, "articles");
  for (const inner of ["2024", ".git"]) mkdirSync(join(folder, inner), { recursive: true });
  file("articles/2024/tea.md", "---\ntitle: Tea\nauthor: Lu Yu\ndate: someday\n---\nGreen *leaves*.");
  file("articles/coffee.html", "<title>Coffee</title><nav>Home</nav><p>Roasted beans.</p>");
  file("articles/empty.txt", "");
  file("articles/photo.png", "…");
  file("articles/.git/notes.txt", "Hidden.");

  expect(await run("import", graph, folder)).toMatchObject(refused("--kind documents"));
  const report = await json("import", graph, folder, "--kind", "documents", "--no-train");
  expect(report.warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('2 hidden or other files are left out: ".git", "photo.png".'),
    "empty.txt: The file is empty. The file is left out.",
    expect.stringMatching(/^2024\/tea.md: "date" takes a date/),
  ]);

  await run("documents", "tag", graph, "2024/tea.md", "tea", "drink");
  await run("documents", "untag", graph, "2024/tea.md", "drink");
  const [under, found, shown] = await Promise.all([
    json("documents", "list", graph, "--under", "drink"),
    json("documents", "search", graph, "bean"),
    run("documents", "show", graph, "2024/tea.md"),
  ]);
  expect([...under.nodes, ...found.nodes].map(({ key }) => key)).toEqual(["2024/tea.md", "coffee.html"]);
  expect(shown.stdout).toBe("Tea (2024/tea.md)\nauthor: Lu Yu\nconcept: Tea (tea)\n\nGreen leaves.\n");
  expect((await run("documents", "delete", graph, "coffee.html")).stdout).toMatch(/^Deleted 1 document/);
});
