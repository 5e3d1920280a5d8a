/** Which files of which model on the hub are meant. */
export interface Pin {
  name: string;
  /** A commit, a tag or a branch. */
  revision: string;
  /** Known for the default models. */
  weightsSha256?: string;
}

/** Trained models name these without a commit, so an entry must never change. Other weights need another name. */
const DEFAULT_MODELS: Record<string, Omit<Pin, "name"> | undefined> = {
  "sentence-transformers/all-MiniLM-L6-v2": {
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    weightsSha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
  },
  "sentence-transformers/all-mpnet-base-v2": {
    revision: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    weightsSha256: "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
  },
  "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": {
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    weightsSha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
  },
  "sentence-transformers/paraphrase-multilingual-mpnet-base-v2": {
    revision: "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    weightsSha256: "b5722100700c48b74c9c199c5f39ff9493c94d1497f719e791d4bc3861d7714a",
  },
  "sentence-transformers/LaBSE": {
    revision: "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    weightsSha256: "77d8e1f2dbab6eb5d3c261ce9d3dbf1e3c69e02938c95f934f94f42c22dfa31f",
  },
  "distilbert/distilbert-base-uncased": {
    revision: "12040accade4e8a0f71eabdb258fecc2e7e948be",
    weightsSha256: "5e3f1108e3cb34ee048634875d8482665b65ac713291a7e32396fb18f6ff0063",
  },
  "distilbert/distilbert-base-cased-distilled-squad": {
    revision: "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
    weightsSha256: "f198de8ef6e40aeccd6eaa86e34dde73c3bb4bf0e54003cd182a18c29a1811db",
  },
  "dslim/bert-base-NER": {
    revision: "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    weightsSha256: "b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34",
  },
  "google-bert/bert-base-chinese": {
    revision: "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    weightsSha256: "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3",
  },
};

/** `model` is a name on the hub, which may end in `@` and a revision. */
export function pinOf(model: string): Pin {
  const [name, revision = "main"] = model.split("@");
  return { name, revision, ...DEFAULT_MODELS[model] };
}
