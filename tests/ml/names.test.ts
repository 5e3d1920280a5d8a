import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { locateName, unitsOf } from "../../src/common/names.js";
import { sentencesOf } from "../../src/common/sentences.js";
import { decodeNames } from "../../src/ml/names/decode.js";
import { descriptionFrom, namingAt } from "../../src/ml/names/describe.js";
import { NameGatherer } from "../../src/ml/names/gather.js";
import { resolveNames } from "../../src/ml/names/text-names.js";
import { SEEDED } from "../support/arbitraries.js";

const TYPES = { p: "PERSON", l: "PLACE", o: "ORGANIZATION" };

/** Takes texts whose names are marked, as in "[p Niels Bohr] left [l Paris]". */
function gather(marked, { known, title = null } = {}) {
  const gatherer = new NameGatherer();
  marked.forEach((source, id) => {
    const found = [];
    const text = source.replaceAll(/\[(.) (.*?)\]/g, (_, type, name, place) => {
      const start = place - 4 * found.length;
      found.push({ start, end: start + name.length, type: TYPES[type], probability: 0.999 });
      return name;
    });
    gatherer.add(
      { id, title: id === 0 ? title : null, text },
      resolveNames(text, found, id === 0 ? (title ?? undefined) : undefined),
    );
  });
  return gatherer.gather(known);
}

const summary = (...input) =>
  gather(...input)
    .map(({ name, aliases, count }) => `${[name, ...aliases.toSorted()].join(" = ")} ${count}`)
    .sort();

describe("sentences", () => {
  const cut = (text) => sentencesOf(text).map(({ start, end }) => text.slice(start, end));

  it("go on after a title, an initial or a wrapped line, and end at a heading", () => {
    const wrapped = "A text that somebody has wrapped by hand may well break Niels\nBohr in two.";
    const sentences = ["Life", "Dr. J. R. Smith left St. Louis.", "“Why?”", wrapped, "他走了。", "她来了"];
    expect(cut(`Life\n${sentences[1]} ${sentences[2]}\n\n${wrapped} 他走了。她来了`)).toEqual(sentences);
  });

  it("hold all of the text but its white space, in order", () => {
    const pieces = fc.array(fc.constantFrom("A", "b", "Dr", ".", "?", " ", "\n", "\r\n", "😀", "”", "。"));
    const bare = (text) => text.replaceAll(/\s/g, "");
    fc.assert(
      fc.property(pieces, (some) => bare(cut(some.join("")).join("")) === bare(some.join(""))),
      SEEDED,
    );
  });
});

it("decodes any labels into names that are whole words, in order and apart", () => {
  const labels = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"];
  const logits = fc.float32Array({ minLength: 5, maxLength: 5, min: -9, max: 9, noNaN: true });
  const words = fc.array(fc.tuple(fc.constantFrom("Bohr ", "U", ".", "-", "'", "😀", "Zoe\u0308 ", ", "), logits));
  fc.assert(
    fc.property(words, (some) => {
      const text = some.map(([word]) => word).join("");
      const units = unitsOf(text);
      const names = decodeNames(
        units,
        units.map((_, index) => some[index][1]),
        labels,
      );
      names.forEach(({ start, end, probability }, index) => {
        expect(units.map((unit) => unit.start)).toContain(start);
        expect(units.map((unit) => unit.end)).toContain(end);
        expect(text[start]).toMatch(/\p{L}/u);
        expect(start).toBeGreaterThanOrEqual(names[index - 1]?.end ?? 0);
        expect(probability).toBeGreaterThanOrEqual(0);
      });
    }),
    SEEDED,
  );
});

describe("gathering", () => {
  it("joins a surname and initials to the full name, in any document", () => {
    expect(summary(["[p Niels Bohr] came. [p Niels] left.", "[p Bohr] and [p N. Bohr]."])).toEqual([
      "Niels Bohr = Bohr = N. Bohr 4",
    ]);
  });

  it("keeps two people of one surname apart, and counts a surname only where it is plain whose it is", () => {
    const texts = ["[p Niels Bohr]. [p Bohr].", "[p Aage Bohr] and [p Niels Bohr]. [p Bohr].", "[p Bohr]."];
    expect(summary(texts)).toEqual(["Aage Bohr 1", "Niels Bohr = Bohr 3"]);
    expect(summary(["[p Niels Bohr].", "[p Bohr]."], { known: ["Aage Bohr"] })).toEqual(["Niels Bohr 1"]);
  });

  it.each([
    ["[p John Adams].", "[p John Quincy Adams]."],
    ["[p George W. Bush].", "[p George H. W. Bush]."],
    ["[p Martin Luther King Jr].", "[p Martin Luther King Sr]."],
    ["[p Elizabeth I].", "[p Elizabeth II]."],
    ["[p Aage Niels Bohr] left. [p Niels Bohr] came.", ""],
    ["[p John Quincy Adams] was the son of [p John Adams].", ""],
    ["[l York].", "[l New York]."],
    ["[p Paris Hilton] was in [l Paris].", ""],
    ["[p John Adams] and [p John Quincy Adams]; [p John Adams] and [p John Quincy Adams].", ""],
    ["The [o Department of Energy] ([l USA]).", ""],
  ])("tells apart %s %s", (...texts) => {
    expect(gather(texts).map(({ aliases }) => aliases)).toEqual([[], []]);
  });

  it("leaves a place its name, although that is a surname too", () => {
    expect(summary(["[p George Washington]. [p Washington] won.", "In [l Washington]."])).toEqual([
      "George Washington 2",
      "Washington 1",
    ]);
  });

  it("joins the acronyms that a text defines, spellings and legal forms", () => {
    const texts = [
      "The [o World Health Organization] ([o WHO]) in the [l U.S.]",
      "[o WHO] and [o Acme Inc] in the [l US]",
    ];
    expect(summary([...texts, "[o Acme], [o Acme]."])).toEqual([
      "Acme = Acme Inc 3",
      "US = U.S. 2",
      "World Health Organization = WHO 3",
    ]);
  });

  it("calls a person what their article's title does", () => {
    const texts = ["[p Niels Henrik David Bohr] was a physicist. [p Bohr] left.", "[p Niels Bohr] came."];
    expect(summary(texts, { title: "Niels Bohr" })).toEqual(["Niels Bohr = Bohr = Niels Henrik David Bohr 3"]);
  });

  it("gives a surname to the person whom the article is about, whose name the model may have cut", () => {
    const text = "[o Isambard] [p Kingdom] [p Brunel] was the son of [p Marc Brunel]. [p Brunel] told the [o Board].";
    expect(summary([text], { title: "Isambard Kingdom Brunel" })).toEqual([
      "Isambard Kingdom Brunel = Brunel 2",
      "Marc Brunel 1",
    ]);
  });

  it("never gives two people one name", () => {
    const texts = ["[p John Adam Smith] came. [p John Smith] left.", "[p John Brian Smith] came. [p John Smith] left."];
    expect(gather(texts).map(({ name }) => name)).toEqual(["John Adam Smith", "John Brian Smith"]);
  });

  it("puts first the example that says what it is", () => {
    const [{ examples, documentCount }] = gather(["We saw [l Oslo].", "[l Oslo] is the capital."]);
    expect([documentCount, ...examples.map(({ documentId }) => documentId)]).toEqual([2, 1, 0]);
  });
});

it.each([
  ["Oslo (Christiania) [1] is the capital of Norway.", "Oslo is the capital of Norway."],
  ["We met Oslo, a poet, there.", "Oslo is a poet. We met Oslo, a poet, there."],
  ["We saw the city of Oslo.", "Oslo is a city. We saw the city of Oslo."],
  ["In Oslo, a man waits.", "Oslo is a place. In Oslo, a man waits."],
  ["Munch, who died in Oslo, was a painter.", "Oslo is a place."],
])("describes Oslo from: %s", (sentence, description) => {
  const text = `It rained. ${sentence} It snowed.`;
  const naming = namingAt(text, locateName("Oslo", text));
  expect(descriptionFrom({ name: "Oslo", type: "PLACE", language: "en" }, [naming])).toBe(description);
});

it("keeps a double surname whole where the text has it in a full name", () => {
  const namesIn = (text) => gather([text]).map(({ name }) => name);
  expect(namesIn("[p Daniel Day-Lewis] acts. [p Day]-[p Lewis] won.")).toEqual(["Daniel Day-Lewis"]);
  expect(namesIn("The [p Bohr]-[p Einstein] debates.").sort()).toEqual(["Bohr", "Einstein"]);
});
