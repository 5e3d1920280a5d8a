const list = (text: string) => text.split(/,\s+/);

export const GERMAN = list(`Küche, Bratpfannen, Küchenmesser, Schneidebretter, Garten, Rasenmäher, Gießkannen, Möbel,
  Bürostühle, Couchtische, Bekleidung, Damenschuhe, Spielzeug, Staubsauger, Kühlschränke, Bettwäsche, Vorhänge, Werkzeuge`);
export const ENGLISH = list(`Kitchen, Frying pans, Kitchen knives, Cutting boards, Garden, Lawn mowers, Watering cans,
  Furniture, Office chairs, Coffee tables, Clothing, Shoes, Toys, Vacuum cleaners, Refrigerators, Bedding, Curtains, Tools`);
export const FRENCH =
  list(`Cuisine, Poêles à frire, Couteaux de cuisine, Planches à découper, Jardin, Tondeuses à gazon,
  Arrosoirs, Meubles, Chaises de bureau, Vêtements, Chaussures pour femmes, Jouets, Aspirateurs, Linge de lit, Oreillers`);
export const CHINESE = list(
  "厨房, 煎锅, 菜刀, 砧板, 花园, 割草机, 家具, 办公椅, 服装, 女鞋, 玩具, 吸尘器, 冰箱, 床上用品",
);

/** An English taxonomy could hold any of these. */
export const NOT_FOREIGN = {
  "Latin names": list(`Quercus robur, Fagus sylvatica, Betula pendula, Pinus sylvestris, Canis lupus, Vulpes vulpes,
    Passer domesticus, Rosa canina, Urtica dioica, Salmo trutta, Apis mellifera, Lavandula angustifolia, Rosaceae`),
  brands: list(
    "Nike, Adidas, Gucci, Samsung, Bosch, Miele, Volkswagen, Peugeot, Ikea, Nestlé, L'Oréal, Huawei, Lavazza",
  ),
  codes: Array.from({ length: 40 }, (_, index) => `DIN-${index * 97}a`),
  "borrowed words": list(
    "Spaghetti, Penne, Tagliatelle, Linguine, Rigatoni, Lasagne, Ravioli, Tortellini, Gnocchi, Ricotta",
  ),
  "a mixed list": GERMAN.flatMap((label, index) => [label, ENGLISH[index]]),
  "a few words": ["Gift", "Kindergarten", "Rucksack"],
};
