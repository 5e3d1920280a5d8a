import { expect, it } from "vitest";
import { englishWords } from "../../src/ml/language/english-words.js";
import { namesWorthShowing } from "../../src/ml/parents/spelling/worth-showing.js";

const isWord = await englishWords();
const pairs = (text) => text.split(/,\s+/).map((pair) => pair.split(" = "));

it.each(
  pairs(`Soap Dsihes = Soap Dishes, Saop Dish = Soap Dishes, Soap Dishess = Soap Dishes, Soap Dishez = Soap Dishes,
    Refrigerater = Refrigerators, Tomatos = Tomatoes, Soap Dsih Holder = Soap Dishes, Fridegs = Refrigerators,
    Kuberentes = Kubernetes, Soap Dish = Soap Dishes, Tea Pots = Teapots, T Shirts = T-Shirts, Mouse = Mice,
    Pots and Pans = Pots & Pans, Toastres = Toasters`),
)("hides %s beside %s", (name, label) => {
  expect(namesWorthShowing([name], [label], isWord)).toEqual([]);
});

it.each(
  pairs(`Fridges = Refrigerators, Hair Colour = Hair Color, Hair Color = Hair Colour, Tyres = Tires, Grey Paint = Gray Paint,
    Moisturisers = Moisturizers, Microfibre Cloths = Microfiber Cloths, Yoghurt = Yogurt, Aluminium Foil = Aluminum Foil,
    Jewellery = Jewelry, Soap Dishes = Soap Dsihes, Iced Tea = Ice Tea, MP4 Players = MP3 Players, Hoodies = Sweatshirts,
    TVs = Televisions, Doonas = Duvets`),
)("shows %s beside %s", (name, label) => {
  expect(namesWorthShowing([name], [label], isWord)).toEqual([name]);
});

it("shows the right one of two spellings, whichever comes first", () => {
  expect(namesWorthShowing(["Coutch", "Couch", "Couches"], ["Sofas"], isWord)).toEqual(["Couch"]);
});

it("hides what is one slip from a name, where there is no dictionary", () => {
  expect(namesWorthShowing(["Seifenshalen", "Seifenablagen"], ["Seifenschalen"])).toEqual(["Seifenablagen"]);
});
