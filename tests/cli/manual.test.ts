import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { blocksOf, startReading } from "./manual-page.js";

const IMPORT_SHOP = "import kitchen docs/tutorial.csv --no-train";

it("leads from the tutorial's spreadsheet to a published release", async () => {
  const { api, follow } = await startReading();
  await follow(blocksOf("tutorial.md"));
  expect(await api.graph("kitchen", 'publishedRelease { name } concept(key: "stockpots") { label }')).toEqual({
    publishedRelease: { name: "1.0" },
    concept: { label: "Soup pots" },
  });
});

it.each(["attributes.md", "documents.md", "quality.md", "upstream.md"])("does what %s shows", async (page) => {
  const { printed, type, follow } = await startReading();
  await type(IMPORT_SHOP);
  await follow(blocksOf(page));
  expect(printed.size).toBeGreaterThan(1);
});

it("does what releases.md shows, and sends a request that its receiver accepts", async () => {
  const requests = [];
  const receiver = createServer(async (request, response) => {
    requests.push({ headers: request.headers, body: await readText(request) });
    response.end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => receiver.close());
  await once(receiver, "listening");
  const url = `http://127.0.0.1:${receiver.address().port}/`;
  const blocks = blocksOf("releases.md").map((block) => ({
    ...block,
    text: block.text.replaceAll(/https?:\/\/\S+/g, url),
  }));

  const { printed, type, follow } = await startReading({ TAXOGRAFT_PRIVATE_WEBHOOKS: "true" });
  await type(IMPORT_SHOP);
  await follow(blocks);

  await expect.poll(() => requests).toHaveLength(1);
  const [{ headers, body }] = requests;
  const shownBody = JSON.parse(blocks.find(({ text }) => text.includes("release.published")).text);
  expect(JSON.parse(body)).toEqual({
    ...shownBody,
    timestamp: expect.any(String),
    data: { ...shownBody.data, sequence: expect.any(Number) },
  });

  const source = blocks.find(({ language }) => language === "js").text;
  const { isFromTaxograft } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const secret = printed.get(`webhooks add kitchen ${url}`).trim();
  expect(isFromTaxograft(secret, headers, body)).toBe(true);
  expect(isFromTaxograft(secret, headers, body.replace("1.1", "1.0"))).toBe(false);
});
