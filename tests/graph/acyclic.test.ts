import fc from "fast-check";
import { expect, it } from "vitest";
import { reachable } from "../../src/common/collections.js";
import { cycleClosers } from "../../src/graph/acyclic.js";
import { SEEDED } from "../support/arbitraries.js";

it("drops exactly the links that would close a cycle when added one by one", () => {
  const links = fc
    .array(fc.record({ parentId: fc.nat(12), childId: fc.nat(12) }), { maxLength: 30, size: "max" })
    .map((all) => all.filter((link) => link.parentId !== link.childId));
  const property = fc.property(links, (added) => {
    const kept = [];
    const parentsOf = (id) => kept.filter((link) => link.childId === id).map((link) => link.parentId);
    for (const link of added) if (!reachable([link.parentId], parentsOf).has(link.childId)) kept.push(link);
    expect([...cycleClosers([], added)]).toEqual(added.filter((link) => !kept.includes(link)));
  });
  fc.assert(property, SEEDED);
});
