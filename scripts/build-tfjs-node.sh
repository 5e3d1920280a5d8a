#!/usr/bin/env bash
# Builds @tensorflow/tfjs-node for tests/native, against conda-forge's libtensorflow. It needs Linux, micromamba and g++.
# The package's own installer downloads libtensorflow from Google, which fails where only registries can be reached.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(node -p 'require("./package.json").optionalDependencies["@tensorflow/tfjs-node"]')
# No import finds it here, so the other tests train on whatever npm installed.
folder=$PWD/node_modules/.cache/tfjs-node
package=$folder/node_modules/@tensorflow/tfjs-node
stamp="$version $(sha256sum <scripts/build-tfjs-node.sh)"
[[ -f $folder/.built && $(<"$folder/.built") == "$stamp" ]] && exit

echo "Building tfjs-node…" >&2
rm -rf "$folder"
mkdir -p "$folder"
micromamba create --quiet --yes --prefix "$folder/tensorflow" --channel conda-forge "libtensorflow=2.19.1=cpu*"
npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel=error "@tensorflow/tfjs-node@$version"
# It then shares the project's copy, as it does in a user's installation.
rm -r "$folder/node_modules/@tensorflow/tfjs-core"

mkdir -p "$package/lib/napi-v8"
g++ -std=c++17 -O1 -w -shared -fPIC -DNAPI_VERSION=8 "$package"/binding/*.cc -o "$package/lib/napi-v8/tfjs_binding.node" \
  -I"$(node -p 'path.resolve(fs.realpathSync(process.execPath), "../../include/node")')" -I"$folder/tensorflow/include" \
  -L"$folder/tensorflow/lib" -Wl,-rpath,"$folder/tensorflow/lib" -ltensorflow -ltensorflow_framework
echo "$stamp" >"$folder/.built"
