// Compares exported tangents with those of the npm packages mikktspace and meshoptimizer.
// Usage: node oracles.mjs PROGRAM FOLDER_OF_OBJ_FILES
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MeshoptTangents } from "meshoptimizer";
import { perCorner, readObjects } from "./glb.mjs";

const mikktspace = createRequire(import.meta.url)("mikktspace");
await MeshoptTangents.ready;

// MikkTSpace can miss an edge between a mesh's last triangles, and then splits a frame there that it shares if any
// triangle follows. So one unrelated triangle is appended, whose result is not read.
function withSpare(values, spare) {
    const all = new Float32Array(values.length + spare.length);
    all.set(values);
    all.set(spare, values.length);
    return all;
}

const oracles = [
    {
        preset: "mikktspace", degrees: 0.1, share: 0.999,
        tangents: (o) => mikktspace.generateTangents(
            withSpare(perCorner(o, o.positions, 3), [7, 7, 7, 8, 7, 7, 7, 8, 7]),
            withSpare(perCorner(o, o.normals, 3), [0, 0, 1, 0, 0, 1, 0, 0, 1]),
            withSpare(perCorner(o, o.uvs, 2), [7, 7, 8, 7, 7, 8])),
    },
    {
        // Its arc cosine is approximate, and it joins faces with no UV area by another rule.
        preset: "sized", degrees: 1, share: 0.99,
        tangents: (o) => MeshoptTangents.generateTangents(o.indices, o.positions, 3, o.normals, 3, o.uvs, 2, ["ZeroFallback"]),
    },
];

function tally(object, oracle, counts) {
    const theirs = oracle.tangents(object);
    object.indices.forEach((vertex, corner) => {
        const [x, y, z, w] = theirs.subarray(4 * corner, 4 * corner + 4);
        const dot = (values, width) => x * values[width * vertex] + y * values[width * vertex + 1] + z * values[width * vertex + 2];
        const length = Math.hypot(x, y, z);
        // Where it has nothing to go by, MikkTSpace returns its initial value, whatever the normal.
        const isInitial = x === 1 && y === 0 && z === 0 && w === -1;
        const agrees = dot(object.tangents, 4) / length > Math.cos((oracle.degrees * Math.PI) / 180) && w === object.tangents[4 * vertex + 3];
        if (!(Math.abs(length - 1) < 0.01 && Math.abs(dot(object.normals, 3)) < 0.01) || (isInitial && !agrees)) return;
        counts.valid++;
        counts.equal += agrees;
    });
}

const [program, folder] = process.argv.slice(2);
const work = mkdtempSync(join(tmpdir(), "tbnscope-oracles-"));
const models = readdirSync(folder, { recursive: true }).filter((name) => /\.obj$/i.test(name)).sort();
for (const oracle of oracles) {
    const shares = [];
    for (const model of models) {
        const output = join(work, "out.glb");
        const run = spawnSync(program, ["export", join(folder, model), "-o", output, "--force", "--tangents", oracle.preset], { encoding: "utf8" });
        if (run.status !== 0) throw new Error(run.stderr);
        const counts = { valid: 0, equal: 0 };
        for (const object of readObjects(output)) tally(object, oracle, counts);
        if (counts.valid === 0) continue;
        shares.push(counts.equal / counts.valid);
        if (shares.at(-1) <= oracle.share) console.log(`FAILED ${oracle.preset}, ${model}: ${counts.equal} of ${counts.valid} corners agree`);
    }
    const worst = Math.min(...shares);
    console.log(`${oracle.preset}: ${shares.length} models; on the worst, ${(100 * worst).toFixed(3)}% of corners are within ${oracle.degrees} degrees and of equal sign`);
    if (shares.length === 0 || worst <= oracle.share) process.exitCode = 1;
}
rmSync(work, { recursive: true });
