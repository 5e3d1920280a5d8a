// Preloaded into a server, this makes expansion encode one sequence at a time and keep no score. Its answers stay the same.
if (process.send) {
  const { MaskedModel } = await import("../dist/ml/encoder/masked-model.js");
  const { Shortlist } = await import("../dist/ml/sets/shortlist.js");
  for (const method of ["vectors", "fill"]) {
    const batched = MaskedModel.prototype[method];
    MaskedModel.prototype[method] = async function (clozes, ...rest) {
      const results = [];
      for (const cloze of clozes) results.push(...(await batched.call(this, [cloze], ...rest)));
      return results;
    };
  }
  Shortlist.remember = (compute) => compute;
}
