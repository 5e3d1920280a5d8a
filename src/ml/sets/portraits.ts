// A portrait is all that is known of a name, as vectors and bags of words to compare with those of other names.
import { mapInTurns } from "../../processes/turns.js";
import { addInto, meanDirection, normalise } from "../vectors.js";
import { EMPTY_BAG, Vocabulary, type WeighedBag, wordBag } from "./bags.js";
import type { Encoders } from "./encoders.js";
import type { IndexedName } from "./indexed-names.js";
import { clozeKey } from "./mask-vectors.js";

export interface CandidateEntity {
  /** Absent for a mined name. */
  entityId?: number;
  name: string;
  description?: string | null;
}

/** A name, with what was found of it in the documents. */
export interface Subject extends CandidateEntity {
  findings?: IndexedName;
}

/** A view is one field of a portrait. */
export type VectorView = "mentions" | "company" | "classes" | "text";
const BAG_VIEWS = ["patterns", "topics", "wording"] as const;
export type BagView = (typeof BAG_VIEWS)[number];

/** A vector is absent where there is nothing to make it from. */
export interface Portrait extends Subject {
  /** CGExpan's v: the mean of its mask vectors. */
  mentions?: Float32Array;
  /** The same for it and the names that it is listed with, which steadies a name with few mentions. */
  company?: Float32Array;
  /** The class that the masked model puts its name in. */
  classes?: Float32Array;
  /** The sentence vector of its name and description. */
  text: Float32Array;
  /** The words right beside its mentions. */
  patterns: WeighedBag;
  /** The words further around them. */
  topics: WeighedBag;
  /** The words of its name and description. */
  wording: WeighedBag;
}

export function ownText({ name, description }: CandidateEntity): string {
  return description ? `${name}: ${description}` : name;
}

type Vectors = (Float32Array | undefined)[];

/** Makes portraits. The first batch of names sets the mean vectors and the rarity of words, for later ones too. */
export class Portraitist {
  readonly #centres = new Map<VectorView, Float32Array>();
  readonly #vocabularies = new Map<BagView, Vocabulary>();
  readonly #mentionsByName = new Map<string, Float32Array | undefined>();
  #isFirstBatch = true;

  constructor(
    readonly encoders: Encoders,
    private readonly index: readonly IndexedName[],
  ) {}

  /** Encodes the names and descriptions that the index lacks. */
  async portray(subjects: readonly Subject[], checkpoint: () => Promise<void>): Promise<Portrait[]> {
    const { encoders } = this;
    const probes = subjects.map(({ name }) => encoders.classProbes(name));
    await encoders.masks.learn(probes.flat(), checkpoint);
    // Later batches are a query's seeds.
    const keep = this.#isFirstBatch;
    const textVectors = await encoders.texts.encode(subjects.map(ownText), { keep, onProgress: checkpoint });
    const texts = this.#centred("text", textVectors);
    const classVectors = await mapInTurns(probes, (clozes) => this.#meanMask(clozes.map(clozeKey)));
    const classes = this.#centred("classes", classVectors);
    const mentionVectors = await mapInTurns(subjects, ({ findings }) => this.#meanMask(findings?.windows ?? []));
    const mentions = this.#centred("mentions", mentionVectors);
    if (this.#isFirstBatch) {
      for (const [place, { findings }] of subjects.entries()) {
        if (findings) this.#mentionsByName.set(findings.name, mentions[place]);
      }
    }
    const companyVectors = await mapInTurns(subjects, ({ findings }, place) =>
      this.#companyOf(mentions[place], findings),
    );
    const company = this.#centred("company", companyVectors);

    const bags = {
      patterns: subjects.map(({ findings }) => findings?.patterns ?? EMPTY_BAG),
      topics: subjects.map(({ findings }) => findings?.topics ?? EMPTY_BAG),
      wording: await mapInTurns(subjects, (subject) => wordBag(ownText(subject))),
    };
    if (this.#isFirstBatch) for (const view of BAG_VIEWS) this.#vocabularies.set(view, new Vocabulary(bags[view]));
    this.#isFirstBatch = false;
    return mapInTurns(subjects, (subject, place) => ({
      ...subject,
      mentions: mentions[place],
      company: company[place],
      classes: classes[place],
      text: texts[place] as Float32Array,
      patterns: this.vocabulary("patterns").weigh(bags.patterns[place]),
      topics: this.vocabulary("topics").weigh(bags.topics[place]),
      wording: this.vocabulary("wording").weigh(bags.wording[place]),
    }));
  }

  vocabulary(view: BagView): Vocabulary {
    return this.#vocabularies.get(view) as Vocabulary;
  }

  /** All of a transformer's vectors lean one way, which says nothing about any of them. */
  centre(view: VectorView, vector: Float32Array): Float32Array {
    const centre = this.#centres.get(view);
    return centre ? normalise(addInto(vector.slice(), centre, -1)) : vector;
  }

  /** The first batch also sets the centre. */
  #centred(view: VectorView, vectors: Vectors): Vectors {
    const present = vectors.filter((vector) => vector !== undefined);
    if (this.#isFirstBatch && present.length > 0) {
      const centre = new Float32Array(present[0].length);
      for (const vector of present) addInto(centre, vector, 1 / present.length);
      this.#centres.set(view, centre);
    }
    return vectors.map((vector) => vector && this.centre(view, vector));
  }

  #meanMask(keys: readonly number[]): Float32Array | undefined {
    return keys.length > 0 ? meanDirection(keys.map((key) => this.encoders.masks.get(key))) : undefined;
  }

  #companyOf(own: Float32Array | undefined, findings: IndexedName | undefined): Float32Array | undefined {
    if (!own || !findings) return undefined;
    const company = own.slice();
    for (const [place, count] of findings.listedWith) {
      const other = this.#mentionsByName.get(this.index[place].name);
      if (other) addInto(company, other, Math.sqrt(count));
    }
    return normalise(company);
  }
}
