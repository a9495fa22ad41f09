// Runs tbnscope and its peers side by side, and prints Markdown tables. Each figure is the best of several runs.
// Usage: node bench.mjs BUILD_FOLDER [SECTION...]     Sections: monkey, shapes, growth. The default is all.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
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
    const done = spawnSync("/usr/bin/time", ["-f", "%M", "-o", at("memory"), ...command], { encoding: "utf8", maxBuffer: 1 << 28 });
    if (done.status !== 0) throw new Error(`${command.join(" ")}: ${done.stderr}`);
    return { whole: performance.now() - start, megabytes: readFileSync(at("memory"), "utf8") / 1024, text: done.stdout };
}

function ours(...words) {
    const whole = run(tbnscope, ...words, "--force", "--timings", at("timings.json"));
    return { ...whole, ...JSON.parse(readFileSync(at("timings.json"))) };
}

/** The least of each number over some runs. */
function best(count, measure) {
    const runs = Array.from({ length: count }, measure);
    return Object.fromEntries(Object.keys(runs[0]).map((key) => [key, Math.min(...runs.map((one) => one[key]))]));
}

const check = (count, model, ...flags) => best(count, () => ours("check", model, "--json", "--fail-on", "never", ...flags));
const shot = (count, model) => best(count, () => ours("shot", model, "-o", at("ours.png"), "--size", "1280x720"));

/** It is given the welded, indexed mesh, which spares it work that `frames` includes. */
function meshoptimizer(count, model) {
    run(tbnscope, "export", model, "-o", at("peer.glb"), "--force", "--tangents", "sized");
    const objects = readObjects(at("peer.glb"));
    return best(count, () => {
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

function monkey() {
    const inBlender = (levels) => JSON.parse(/TIMES (.*)/.exec(run("blender", "-b", "-P", new URL("in_blender.py", import.meta.url).pathname, "--", `${levels}`, at(`monkey${levels}.obj`)).text)[1]);
    const [small, large] = [at("monkey3.obj"), at("monkey5.obj")];
    if (!existsSync(small)) inBlender(3);
    const blender = inBlender(5);
    const ase = input("monkey5.ase", (path) => writeAse(path, large));
    const baked = input("object4096.png", (path) => run(tbnscope, "shot", large, "-o", path, "--normal-map", "domes", "--space", "uv", "--bare", "--mode", "shading-normal", "--size", "4096x4096"));
    const map = input("normal4096.png", (path) => run(tbnscope, "convert", large, "--normal-map", baked, "--object-space", "on", "-o", path));
    const versus = (work, mine, peer, theirs) => row(work, mine, peer, theirs, times(theirs / mine));
    table("Work", "tbnscope", "Peer", "Its figure", "Ratio");
    const mikktspace = check(7, large, "--tangents", "mikktspace", "--thickness", "on");
    versus("MikkTSpace frames, ms", mikktspace.frames, "meshoptimizer, npm", meshoptimizer(7, large));
    versus("the same", mikktspace.frames, "Blender", blender.tangents);
    versus("`crytek` frames, ms", check(7, large, "--tangents", "crytek").frames, "our `mikktspace`", mikktspace.frames);
    const inLibrary = best(3, () => JSON.parse(run(library, large).text));
    versus("Flipping a rule, to new vertices, ms", inLibrary.flip, "our first computation", inLibrary.first);
    for (const [name, model] of [["1,007,616", large], ["62,976", small]]) {
        const mine = shot(5, model);
        // One X server serves all of f3d's runs, and its start is not counted.
        const f3d = best(5, () => run("f3d", model, "--output", at("f3d.png"), "--resolution", "1280,720"));
        versus(`File to PNG, ${name} triangles, ms`, mine.whole, "f3d", f3d.whole);
        versus("the same, peak MB", mine.megabytes, "f3d", f3d.megabytes);
    }
    versus("Reading it as ASE, ms", check(5, ase).load, "`assimp info -r`", best(3, () => run("assimp", "info", ase, "-r")).whole);
    versus("Reading the OBJ, ms", mikktspace.load, "tinyobjloader", inLibrary.tinyobjloader);
    versus("the same", mikktspace.load, "ours on one thread", inLibrary.load_on_one_thread);
    versus("Thickness, ms", mikktspace.thickness, "Blender's Raycast node", blender.raycast);
    const all = check(5, large, "--normal-map", map);
    versus("All of `check` with a 4096x4096 map, ms", all.whole, "our `load` and `images`", all.load + all.images);
}

const tori = (name, shape) => input(`${name}.obj`, (path) => writeTori(path, shape));

function shapes() {
    table("Tori", "Our frames, ms", "meshoptimizer, ms", "Ratio", "`load`, ms", "`check`, ms", "`shot`, ms");
    for (const [name, shape] of Object.entries({
        "5,000 triangles": { triangles: 5e3 },
        "1 million, smooth": { triangles: 1e6 },
        "1 million, hard edges": { triangles: 1e6, hard: true },
        "1 million, shuffled": { triangles: 1e6, shuffled: true },
        "1 million in 20,000 objects": { triangles: 1e6, objects: 20000 },
        "10 million, smooth": { triangles: 1e7 },
    })) {
        const model = tori(Object.entries(shape).flat().join("-"), shape);
        const count = shape.triangles > 1e6 ? 3 : 7;
        const [mine, theirs] = [check(count, model, "--tangents", "mikktspace"), meshoptimizer(count, model)];
        row(name, mine.frames, theirs, times(theirs / mine.frames), mine.load, mine.whole, shot(2, model).whole);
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
        const pictures = models.map((model) => shot(2, model));
        row(name, ...[...stages, "megabytes"].map((key) => times(large[key] / small[key])), times(pictures[1].whole / pictures[0].whole), pictures[1].megabytes);
    }
}

console.log(`${cpus()[0].model}, ${cpus().length} cores`);
for (const [name, section] of Object.entries({ monkey, shapes, growth }))
    if (sections.length === 0 || sections.includes(name)) section();
