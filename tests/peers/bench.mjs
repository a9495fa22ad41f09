// Runs tbnscope and its peers side by side, and prints Markdown tables. Each figure is the median of several runs.
// Usage: node bench.mjs BUILD_FOLDER [SECTION...]     Sections: textured, monkey, maps, shapes, growth. The default is all.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { MeshoptTangents } from "meshoptimizer";
import { readObjects } from "./glb.mjs";
import { writeAse, writeAwkward, writeFan, writeTori } from "./inputs.mjs";

await MeshoptTangents.ready;
const [build, ...sections] = process.argv.slice(2);
const folder = join(build, "bench-inputs");
mkdirSync(folder, { recursive: true });
const at = (name) => join(folder, name);
const [tbnscope, library] = [join(build, "tbnscope"), join(build, "bench_library")];

function input(name, write) {
    if (!existsSync(at(name))) {
        write(at(`new-${name}`));
        renameSync(at(`new-${name}`), at(name));
    }
    return at(name);
}

function run(...command) {
    const start = performance.now();
    const done = spawnSync("/usr/bin/time", ["-f", "%M %P", "-o", at("memory"), ...command], { encoding: "utf8", maxBuffer: 1 << 28 });
    if (done.status !== 0) throw new Error(`${command.join(" ")}: ${done.stderr}`);
    const [kilobytes, busy] = readFileSync(at("memory"), "utf8").split(" ").map(parseFloat);
    return { whole: performance.now() - start, megabytes: kilobytes / 1024, cores: busy / 100, text: done.stdout };
}

function ours(...words) {
    const whole = run(tbnscope, ...words, "--force", "--timings", at("timings.json"));
    return { ...whole, ...JSON.parse(readFileSync(at("timings.json"))) };
}

/** The median of each number over some runs. */
function median(count, measure) {
    const runs = Array.from({ length: count }, measure);
    return Object.fromEntries(Object.keys(runs[0]).map((key) => [key, runs.map((one) => one[key]).sort((a, b) => a - b)[count >> 1]]));
}

const check = (count, model, ...flags) => median(count, () => ours("check", model, "--json", "--fail-on", "never", ...flags));
const shot = (count, model, ...flags) => median(count, () => ours("shot", model, "-o", at("ours.png"), "--size", "1280x720", ...flags));
// One X server serves all of F3D's runs, and its start is not counted.
const f3d = (count, model) => median(count, () => run("f3d", model, "--output", at("f3d.png"), "--resolution", "1280,720"));

/** It is given the welded, indexed mesh, which spares it work that `frames` includes. */
function meshoptimizer(count, model) {
    run(tbnscope, "export", model, "-o", at("peer.glb"), "--force", "--tangents", "sized");
    const objects = readObjects(at("peer.glb"));
    return median(count, () => {
        const start = performance.now();
        for (const o of objects) MeshoptTangents.generateTangents(o.indices, o.positions, 3, o.normals, 3, o.uvs, 2, ["Compatible"]);
        return { time: performance.now() - start };
    }).time;
}

const round = (number) => number.toLocaleString("en", { maximumFractionDigits: number < 20 ? 1 : 0 });
const row = (...cells) => console.log(`| ${cells.map((cell) => (typeof cell === "number" ? round(cell) : cell)).join(" | ")} |`);
const times = (ratio) => `${ratio.toFixed(1)}x`;
function table(...heads) {
    console.log();
    row(...heads);
    console.log(`|${"---|".repeat(heads.length)}`);
}

const corpus = new URL("../../../shared/corpus/textured/", import.meta.url).pathname;

/** A torus with a colour, a normal and a roughness map of this size, whose noise packs about as badly as a painted map. */
function texturedTorus(side) {
    const noise = (name, ...steps) => input(`${name}${side}.png`, (path) => run("convert", "-seed", "1", "-size", `${side / 4}x${side / 4}`, "plasma:", "-resize", "400%", ...steps, "-depth", "8", path));
    const [color, rough] = [noise("color"), noise("rough", "-negate")];
    const normal = noise("normal", "-channel", "RG", "+level", "40%,60%", "-channel", "B", "-evaluate", "set", "100%", "+channel");
    const maps = [`color=${color}`, `normal=${normal}`, `orm=${rough}`].flatMap((map) => ["--bind", `*:${map}`]);
    return input(`torus${side}.glb`, (path) => run(tbnscope, "export", tori("triangles-20000", { triangles: 2e4 }), ...maps, "-o", path));
}

function textured() {
    const models = existsSync(corpus) ? readdirSync(corpus).map((name) => [name, join(corpus, name, `${name}.gltf`)]) : [];
    table("Model", "F3D, ms", "`shot`, ms", "Ratio", "`shot --mode studio`, ms", "Ratio", "F3D, MB", "`shot`, MB", "`studio`, MB");
    for (const [name, model] of [...models, ["A torus with three 4096x4096 maps", texturedTorus(4096)]]) {
        const [theirs, lit, studio] = [f3d(7, model), shot(7, model), shot(7, model, "--mode", "studio")];
        row(name, theirs.whole, lit.whole, times(theirs.whole / lit.whole), studio.whole, times(theirs.whole / studio.whole), theirs.megabytes, lit.megabytes, studio.megabytes);
    }
}

function monkey() {
    const inBlender = (levels) => JSON.parse(/TIMES (.*)/.exec(run("blender", "-b", "-P", new URL("in_blender.py", import.meta.url).pathname, "--", `${levels}`, at(`monkey${levels}.obj`)).text)[1]);
    const [small, large, fbx] = [at("monkey3.obj"), at("monkey5.obj"), at("monkey5.fbx")];
    if (!existsSync(small)) inBlender(3);
    const blender = inBlender(5);
    const ase = input("monkey5.ase", (path) => writeAse(path, large));
    const glb = input("monkey5.glb", (path) => run(tbnscope, "export", large, "-o", path, "--tangents", "sized"));
    const versus = (work, mine, peer, theirs) => row(work, mine, peer, theirs, times(theirs / mine));
    const assimp = (model) => median(5, () => run("assimp", "info", model, "-r")).whole;
    table("Task and unit", "tbnscope", "Compared with", "Its figure", "Ratio");
    const mikktspace = check(7, large, "--tangents", "mikktspace", "--thickness", "on");
    versus("Computing MikkTSpace tangents, ms", mikktspace.frames, "meshoptimizer's npm package", meshoptimizer(7, large));
    versus("Computing MikkTSpace tangents, ms", mikktspace.frames, "Blender", blender.tangents);
    for (const [name, model] of [["1,007,616", large], ["62,976", small]]) {
        const [mine, theirs] = [shot(5, model), f3d(5, model)];
        versus(`Rendering ${name} triangles from OBJ to PNG, ms`, mine.whole, "F3D", theirs.whole);
        versus(`Rendering ${name} triangles, peak memory in MB`, mine.megabytes, "F3D", theirs.megabytes);
    }
    const gltfpack = new URL("node_modules/gltfpack/cli.js", import.meta.url).pathname;
    versus("From GLB to GLB with new tangents, ms", median(5, () => ours("export", glb, "-o", at("ours.glb"), "--tangents", "mikktspace")).whole,
        "`gltfpack -gt -noq -kv` from npm", median(5, () => run("node", gltfpack, "-i", glb, "-o", at("gltfpack.glb"), "-gt", "-noq", "-kv")).whole);
    versus("Reading the binary FBX file, ms", check(5, fbx).load, "`assimp info -r`", assimp(fbx));
    versus("Reading the ASE file, ms", check(5, ase).load, "`assimp info -r`", assimp(ase));
    versus("Reading the OBJ file, ms", mikktspace.load, "tinyobjloader", median(3, () => JSON.parse(run(library, large).text)).tinyobjloader);
    versus("Baking thickness, ms", mikktspace.thickness, "Blender's Raycast node", blender.raycast);
}

function maps() {
    const convert = (model, ...flags) => median(5, () => ours("convert", model, "-o", at("converted.png"), ...flags)).whole;
    table("Size of the normal map", "`convert --b-green down`, ms", "`convert --b-tangents crytek`, ms", "`check`, ms", "Its `images` stage, ms");
    for (const side of [1024, 2048, 4096]) {
        const [model, checked] = [texturedTorus(side), check(5, texturedTorus(side))];
        row(`${side}x${side}`, convert(model, "--b-green", "down"), convert(model, "--b-tangents", "crytek"), checked.whole, checked.images);
    }
    if (!existsSync(corpus)) return;
    const folder = check(5, join(corpus, "../real"));
    console.log(`\nA check of the folder of artists' maps: ${round(folder.whole)} ms on ${round(folder.cores)} cores. Its threads spent ${round(folder.images)} ms on images and ${round(folder.findings)} ms on findings.`);
}

const tori = (name, shape) => input(`${name}.obj`, (path) => writeTori(path, shape));

function shapes() {
    table("Model", "tbnscope's tangents (`frames`), ms", "meshoptimizer's tangents, ms", "Ratio", "`load` stage, ms", "Whole `check`, ms", "Whole `shot`, ms");
    for (const [name, shape] of Object.entries({
        "5,000 triangles": { triangles: 5e3 },
        "1 million triangles, smooth": { triangles: 1e6 },
        "1 million triangles, with hard edges": { triangles: 1e6, hard: true },
        "1 million triangles, in random order": { triangles: 1e6, shuffled: true },
        "1 million triangles in 20,000 objects": { triangles: 1e6, objects: 20000 },
        "10 million triangles, smooth": { triangles: 1e7 },
    })) {
        const model = tori(Object.entries(shape).flat().join("-"), shape);
        const count = shape.triangles > 1e6 ? 3 : 7;
        const [mine, theirs] = [check(count, model, "--tangents", "mikktspace"), meshoptimizer(count, model)];
        row(name, mine.frames, theirs, times(theirs / mine.frames), mine.load, mine.whole, shot(3, model).whole);
    }
}

function growth() {
    const stages = ["load", "frames", "vertices", "edges", "charts", "findings", "thickness"];
    table("Ten times the input multiplies", ...stages.map((stage) => `\`${stage}\``), "`check` memory", "`shot`", "Larger `shot`, MB");
    const toriOf = (shape) => tori(Object.entries(shape).flat().join("-"), shape);
    for (const [name, ...models] of [
        ["1 to 10 million triangles", toriOf({ triangles: 1e6 }), toriOf({ triangles: 1e7 })],
        ["2,000 to 20,000 objects", toriOf({ triangles: 1e5, objects: 2000 }), toriOf({ triangles: 1e6, objects: 20000 })],
        ["30,000 to 300,000 faces at a vertex", ...[3e4, 3e5].map((count) => input(`fan${count}.obj`, (path) => writeFan(path, count)))],
        ...["charts", "materials", "slivers", "coincident", "degenerate"].map((kind) => [
            `30,000 to 300,000: ${kind}`, ...[3e4, 3e5].map((count) => input(`${kind}${count}.obj`, (path) => writeAwkward(path, count, kind)))]),
    ]) {
        const [small, large] = models.map((model) => check(3, model, "--thickness", "on"));
        const pictures = models.map((model) => shot(3, model));
        row(name, ...[...stages, "megabytes"].map((key) => times(large[key] / small[key])), times(pictures[1].whole / pictures[0].whole), pictures[1].megabytes);
    }
}

console.log(`${cpus()[0].model}, ${cpus().length} cores`);
for (const [name, section] of Object.entries({ textured, monkey, maps, shapes, growth }))
    if (sections.length === 0 || sections.includes(name)) section();
