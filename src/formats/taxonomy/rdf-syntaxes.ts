// Turtle, N-Triples, RDF/XML and JSON-LD, each to plain triples. Nothing that a file refers to is ever fetched.
import { EventEmitter } from "node:events";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import jsonld from "jsonld";
import { Parser, type Quad } from "n3";
import { RdfXmlParser } from "rdfxml-streaming-parser";
import { quoted, Refusal } from "../../common/refusal.js";
import { refusalAt, type Warnings } from "../records.js";
import type { SourceFile } from "../source-file.js";
import { checkNesting, isLanguageMap, jsonText, MAX_NESTING, syntaxRefusal } from "./json-values.js";
import { PREFIXES, STAND_IN_CONTEXT } from "./vocabulary.js";

const MAX_ENTITY_CHARACTERS = 500;
const ENTITY_DECLARATION = /<!ENTITY\s+(\S+)\s+([^>]*)/g;
/** In quotes, with no markup and no other entity in it. */
const PLAIN_ENTITY_VALUE = /^["'][^&%<]*["']\s*$/;
/** The terms of JSON-LD whose values are texts. */
const TEXT_TERM = /(label|note|definition|example|comment)$/i;
/** For a file whose IRIs are relative, and which names no base. */
export const BASE = "http://example.org/imported";

export interface Triple {
  /** A blank node starts with "_:". */
  subject: string;
  predicate: string;
  object: string;
  isLiteral: boolean;
  language?: string;
  datatype?: string;
  line?: number;
}

export type RdfSyntax = (file: SourceFile, take: (triple: Triple) => void, warnings: Warnings) => Promise<void>;

function tripleOf({ subject, predicate, object }: Quad, line: number): Triple {
  const name = ({ termType, value }: Quad["object"]): string => (termType === "BlankNode" ? `_:${value}` : value);
  const isLiteral = object.termType === "Literal";
  return {
    subject: name(subject),
    predicate: predicate.value,
    object: name(object),
    isLiteral,
    language: isLiteral ? object.language : undefined,
    datatype: isLiteral ? object.datatype.value : undefined,
    line,
  };
}

export function unreadOwlSyntax(syntax: string): Refusal {
  const remedy = 'Save it as RDF/XML or Turtle, with "Save as" in Protégé or with "robot convert".';
  return new Refusal("INVALID", `The file is in ${syntax}, which is not read. ${remedy}`);
}

export const parseTurtle: RdfSyntax = async (file, take) => {
  const input = new EventEmitter();
  let line = 1;
  new Parser({ baseIRI: BASE }).parse(input, (error: Error | null, quad: Quad | null) => {
    if (error) throw syntaxRefusal("Turtle", error);
    if (quad) take(tripleOf(quad, line));
  });
  // A line at a time, because the parser does not say where a triple stood.
  for await (const piece of file.text()) {
    for (const part of piece.split(/(?<=\n)/)) {
      input.emit("data", part);
      if (part.endsWith("\n")) line++;
    }
  }
  input.emit("end");
};

/** Refuses deep nesting, entities that could expand, and XML that is not RDF. It also gives each triple its line. */
class GuardedXmlParser extends RdfXmlParser {
  #depth = 0;
  #text = "";

  constructor(private readonly onTriple: (triple: Triple) => void) {
    super({ baseIRI: BASE, validateUri: false, allowDuplicateRdfIds: true, trackPosition: true });
  }

  get isCutShort(): boolean {
    return this.#depth > 0;
  }

  get #line(): number {
    return (this as unknown as { saxParser: { line: number } }).saxParser.line;
  }

  protected override onDoctype(doctype: string): void {
    for (const [, name, value] of doctype.matchAll(ENTITY_DECLARATION)) {
      if (PLAIN_ENTITY_VALUE.test(value) && value.length <= MAX_ENTITY_CHARACTERS) continue;
      const rule = `Only plain text of up to ${MAX_ENTITY_CHARACTERS} characters is allowed.`;
      throw new Refusal("INVALID", `The XML entity ${quoted(name)} is external, nested or too long. ${rule}`);
    }
    super.onDoctype(doctype);
  }

  protected override onTag(tag: Parameters<RdfXmlParser["onTagResource"]>[0]): void {
    if (++this.#depth > MAX_NESTING)
      throw refusalAt(this.#line, `The XML is past the limit of ${MAX_NESTING} levels of nesting.`);
    if (this.#depth === 1 && tag.local === "Ontology") throw unreadOwlSyntax("OWL/XML");
    if (this.#depth === 1 && tag.local !== "RDF" && !Object.values(tag.ns).includes(PREFIXES.skos)) {
      throw new Refusal(
        "INVALID",
        `The file is XML with the root ${quoted(tag.name)}, not RDF/XML. Save it as RDF/XML or Turtle.`,
      );
    }
    this.#passText();
    super.onTag(tag);
  }

  /** CDATA and comments cut a text into pieces, of which the parser would keep only the last. */
  protected override onText(piece: string): void {
    this.#text += piece;
  }

  #passText(): void {
    if (this.#text) super.onText(this.#text);
    this.#text = "";
  }

  protected override onCloseTag(): void {
    this.#depth--;
    this.#passText();
    super.onCloseTag();
  }

  protected override emitTriple(subject: unknown, predicate: unknown, object: unknown): void {
    this.onTriple(tripleOf({ subject, predicate, object } as Quad, this.#line));
  }
}

export const parseRdfXml: RdfSyntax = async (file, take) => {
  const parser = new GuardedXmlParser(take);
  await pipeline(Readable.from(file.text()), parser.resume()).catch((error: unknown) => {
    throw syntaxRefusal("RDF/XML", error);
  });
  if (parser.isCutShort)
    throw new Refusal("INVALID", "The file is not valid RDF/XML: it ends before its tags are closed.");
};

type JsonNode = Record<string, unknown> & {
  "@id"?: string;
  "@type"?: string[];
  "@value"?: string | number | boolean;
  "@language"?: string;
};

export const parseJsonLd: RdfSyntax = async (file, take, warnings) => {
  const text = await jsonText(file, "JSON-LD");
  const documentLoader = (url: string): Promise<{ documentUrl: string; document: object }> => {
    warnings.note(undefined, `The remote context ${quoted(url)} is not fetched. Its terms are read as those of SKOS.`);
    return Promise.resolve({ documentUrl: url, document: { "@context": STAND_IN_CONTEXT } });
  };
  let blanks = 0;
  const walk = (node: JsonNode): string => {
    const subject = node["@id"] ?? `_:json${blanks++}`;
    for (const object of node["@type"] ?? [])
      take({ subject, predicate: `${PREFIXES.rdf}type`, object, isLiteral: false });
    for (const [predicate, values] of Object.entries(node["@reverse"] ?? {}) as [string, JsonNode[]][]) {
      for (const value of values) take({ subject: walk(value), predicate, object: subject, isLiteral: false });
    }
    for (const [predicate, values] of Object.entries(node)) {
      if (predicate === "@type" || !Array.isArray(values)) continue;
      const items = (values as JsonNode[]).flatMap((item) => (item["@list"] as JsonNode[] | undefined) ?? [item]);
      for (const value of items) {
        const isLiteral = "@value" in value;
        const object = isLiteral ? String(value["@value"]) : walk(value);
        const datatype = isLiteral ? value["@type"]?.toString() : undefined;
        if (!predicate.startsWith("@"))
          take({ subject, predicate, object, isLiteral, language: value["@language"], datatype });
      }
    }
    return subject;
  };
  try {
    const document = JSON.parse(text) as object;
    checkNesting(document);
    spellOutLanguageMaps(document);
    const hasContext = text.includes('"@context"');
    const options = { documentLoader, base: null, ...(!hasContext && { expandContext: STAND_IN_CONTEXT }) };
    for (const node of (await jsonld.expand(document, options as object)) as JsonNode[]) walk(node);
  } catch (error) {
    throw syntaxRefusal("JSON-LD", error);
  }
};

export const RDF_SYNTAXES = { turtle: parseTurtle, rdfxml: parseRdfXml, jsonld: parseJsonLd };

/** Only a context can say that `{"en": "Tea"}` is a text in a language, and the file's own may be remote. */
function spellOutLanguageMaps(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  for (const [term, inner] of Object.entries(value) as [string, unknown][]) {
    if (term === "@context") continue;
    if (TEXT_TERM.test(term) && isLanguageMap(inner)) {
      (value as JsonNode)[term] = Object.entries(inner).flatMap(([language, texts]) =>
        [texts].flat().map((text) => ({ "@value": text, ...(language !== "@none" && { "@language": language }) })),
      );
    } else spellOutLanguageMaps(inner);
  }
}
