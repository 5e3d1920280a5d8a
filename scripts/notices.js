// The licence notices of the packages that the build copies from, which must travel with the copies.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const NOTICES_FILE = "THIRD-PARTY-NOTICES.md";

const read = (path) => readFileSync(path, "utf8");

/** For a package that names its licence, and ships no text of it. */
const USUAL_TEXTS = {
  MIT: () => read("LICENSE").replace(/^.*(?=Permission is hereby granted)/s, ""),
  "Apache-2.0": () => read("node_modules/@prisma/client/LICENSE"),
};

/** The packages that these files belong to. */
export function packagesOf(paths) {
  return [...new Set(paths.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []))];
}

/** The packages that a ready-made bundle was built from, if it has a source map. */
export function packagesIn(bundle) {
  return existsSync(`${bundle}.map`) ? packagesOf(JSON.parse(read(`${bundle}.map`)).sources) : [];
}

/** `copyrights` has the copyright line of each package that ships no licence text. */
export function writeNotices(folder, packages, copyrights = {}) {
  const names = [...new Set(packages)].sort();
  const installed = names.filter((name) => existsSync(`node_modules/${name}/package.json`));
  const sections = installed.map((name) => noticeOf(name, copyrights[name]));
  const others = names.filter((name) => !installed.includes(name));
  if (others.length > 0) {
    sections.push(
      "## Others\n\nThe makers of the packages above built these into them. Each is under the licence in its own npm package.",
      others.map((name) => `- ${name}`).join("\n"),
    );
  }
  const heading = "# Third-party notices\n\nThis folder holds code from the following packages.";
  writeFileSync(join(folder, NOTICES_FILE), `${[heading, ...sections].join("\n\n")}\n`);
}

function noticeOf(name, copyright) {
  const folder = join("node_modules", name);
  const { license, author } = JSON.parse(read(join(folder, "package.json")));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice|third-?party)/i.test(file));
  if (files.length === 0 && !USUAL_TEXTS[license]) throw new Error(`${name} has no licence text to pass on.`);
  const texts =
    files.length > 0
      ? files.map((file) => read(join(folder, file)))
      : [copyright ?? `Copyright (c) ${author?.name ?? author ?? `the authors of ${name}`}`, USUAL_TEXTS[license]()];
  return [`## ${name}`, ...texts.map((text) => text.trim())].join("\n\n");
}
