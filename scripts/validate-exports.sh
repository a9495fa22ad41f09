#!/usr/bin/env bash
# Exports models as .glb and checks each with Khronos' validator, which npm fetches into a temporary folder.
# An error that a glTF input has too is not counted.
# Usage: scripts/validate-exports.sh [MODEL...]
# With no model it takes every readable one in ../shared/corpus. TBNSCOPE names another build of the program.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
program=${TBNSCOPE:-$root/build/tbnscope}
corpus=$root/../shared/corpus

models=("$@")
if ((${#models[@]} == 0)); then
    [[ -f $corpus/EXPECTED.tsv ]] || { echo "There is no ../shared/corpus. Name the models to export." >&2; exit 2; }
    while IFS=$'\t' read -r file triangles _; do
        [[ $triangles == refuse ]] || models+=("$corpus/$file")
    done < <(tail -n +2 "$corpus/EXPECTED.tsv")
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
npm install --silent --no-save --prefix "$work" gltf-validator@2.0.0-dev.3.10
mkdir "$work/out"

# Once as it comes, and once with every optional attribute.
extras=(--tangents crytek --green down --thickness on --thickness-colors on --bones 6)
for i in "${!models[@]}"; do
    name=$work/out/$i-$(basename "${models[i]}")
    [[ ${models[i]} != *.gl* ]] || realpath "${models[i]}" >"$work/$i.input"
    "$program" export "${models[i]}" -o "$name.glb" >"$work/log" 2>&1 &&
        "$program" export "${models[i]}" -o "$name.extras.glb" "${extras[@]}" >"$work/log" 2>&1 ||
        { cat "$work/log" >&2; exit 1; }
done

cd "$work"
node - <<'JS'
const fs = require("fs");
const validator = require("gltf-validator");
const path = require("path");
async function errorsOf(model) {
    const read = (file) => new Uint8Array(fs.readFileSync(file));
    const externalResourceFunction = async (uri) => read(path.join(path.dirname(model), decodeURIComponent(uri)));
    const { issues } = await validator.validateBytes(read(model), { externalResourceFunction });
    return issues.messages.filter((issue) => issue.severity === 0).map((issue) => issue.code);
}
(async () => {
    const files = fs.readdirSync("out");
    let errors = 0;
    let warnings = 0;
    for (const file of files) {
        const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(`out/${file}`)));
        const input = `${parseInt(file)}.input`;
        const known = fs.existsSync(input) ? await errorsOf(fs.readFileSync(input, "utf8").trim()) : [];
        issues.messages = issues.messages.filter((issue) => !known.includes(issue.code));
        errors += issues.messages.filter((issue) => issue.severity === 0).length;
        warnings += issues.numWarnings;
        for (const { code, message, pointer } of issues.messages.filter((issue) => issue.severity < 2).slice(0, 5))
            console.log(`${file}: ${code} at ${pointer}: ${message}`);
    }
    console.log(`${files.length} files, ${errors} errors, ${warnings} warnings`);
    process.exitCode = errors > 0 ? 1 : 0;
})();
JS
