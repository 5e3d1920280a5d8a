const DEPARTMENTS = {
  Drinkware:
    "Wine Glasses, Beer Glasses, Shot Glasses, Coffee Mugs, Teacups, Teapots, Water Bottles, Tumblers, Bottle Caps",
  Cookware: "Frying Pans, Saucepans, Stock Pots, Woks, Grill Pans, Dutch Ovens, Pressure Cookers, Pot Lids",
  Bakeware: "Cake Pans, Bread Pans, Pie Dishes, Baking Sheets, Cookie Cutters, Rolling Pins, Baking Mats, Mixing Bowls",
  "Kitchen Tools":
    "Bread Knives, Paring Knives, Can Openers, Garlic Presses, Salt & Pepper Mills, Whisks, Ladles, Graters",
  Lighting:
    "Table Lamps, Floor Lamps, Ceiling Lights, Wall Lights, Night Lights, Light Bulbs, Lamp Shades, Chandeliers",
  Bedding: "Duvets, Duvet Covers, Pillows, Pillowcases, Bed Sheets, Blankets, Quilts, Mattress Protectors",
  "Garden Tools": "Rakes, Spades, Garden Hoses, Watering Cans, Pruning Shears, Wheelbarrows, Trowels, Lawn Mowers",
  Cleaning: "Brooms, Mops, Dustpans, Sponges, Scrub Brushes, Buckets, Dusters, Vacuum Cleaners",
  "Vacuum Cleaner Accessories":
    "Vacuum Cleaner Bags, Vacuum Cleaner Filters, Vacuum Cleaner Hoses, Vacuum Cleaner Belts",
};

/** 79 concepts of a shop. Each key is also the label. */
export const HOUSEWARES = [
  "id,parent,label",
  "Home,,Home",
  ...Object.entries(DEPARTMENTS).flatMap(([department, goods]) => [
    `${department},Home,${department}`,
    ...goods.split(", ").map((item) => `${item},${department},${item}`),
  ]),
].join("\n");
