import { expect, it } from "vitest";
import { modifies } from "../../src/ml/parents/audit/modifies.js";
import { groupSpellings } from "../../src/ml/parents/spelling/group-spellings.js";

it.each([
  ["Wine Glass", "wine glasses", "WINE-GLASSES", "Wineglasses"],
  ["Knife & Fork Sets", "Knives and Forks Set"],
  ["Crêpe Pans", "crepe pan"],
  ["Wine Chillers", "Wine Chilelrs", "Wine Chilers"],
  ["Самовары", "самвоары"],
  ["红酒杯", "红 酒杯"],
])("takes %s and its other spellings for one term", (...labels) => {
  expect(groupSpellings(labels)).toEqual([[...labels.keys()]]);
});

it.each([
  ["Caps", "Capes"],
  ["Ricers", "Dicers"],
  ["Planers", "Planters"],
  ["Trail Packs", "Trial Packs"],
  ["Milk Chocolate", "Chocolate Milk"],
  ["C", "C++", "C#"],
  ["2.5 mm Screws", "25 mm Screws"],
  ["Model AB1234", "Model AB1243"],
  ["蜜蜂", "蜂蜜"],
  ["?", "!"],
])("keeps %s apart from what only looks like it", (...labels) => {
  expect(groupSpellings(labels)).toHaveLength(labels.length);
});

it.each([
  ["Grills", "Grill Accessories", true],
  ["Grills", "Accessories for Grills", true],
  ["Coffee Makers", "Coffee Maker & Espresso Machine Accessories", true],
  ["Espresso Machines", "Coffee Maker & Espresso Machine Accessories", true],
  ["烤架", "烤架配件", true],
  ["Grills", "Grills & Smokers", false],
  ["Smokers", "Grills & Smokers", false],
  ["Grill Covers", "Grill Accessories", false],
])("knows whether %s only qualifies %s", (label, other, expected) => {
  expect(modifies(label, other)).toBe(expected);
});
