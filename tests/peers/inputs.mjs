// Writes the benchmark's models.
import { closeSync, openSync, readFileSync, writeSync } from "node:fs";

function writeLines(path, lines) {
    const file = openSync(path, "w");
    let pending = [];
    for (const line of lines)
        if (pending.push(line) === 50000) {
            writeSync(file, pending.join("\n") + "\n");
            pending = [];
        }
    writeSync(file, pending.join("\n") + "\n");
    closeSync(file);
}

/** The numbers below `count`, in order or in a seeded shuffle. */
function order(count, shuffled) {
    const numbers = Uint32Array.from({ length: count }, (_, i) => i);
    for (let i = count - 1, state = 1; shuffled && i > 0; i--) {
        state = (state * 48271) % 2147483647;
        const j = state % (i + 1);
        [numbers[i], numbers[j]] = [numbers[j], numbers[i]];
    }
    return numbers;
}

const fixed = (values) => values.map((value) => value.toFixed(6)).join(" ");

/** Tori with normals and UVs. `hard` gives each quad its own normal; `shuffled` reorders vertices and faces. */
export function writeTori(path, { triangles, objects = 1, hard = false, shuffled = false }) {
    const side = Math.round(Math.sqrt(triangles / objects / 2));
    const count = side * side;
    const across = Math.ceil(Math.cbrt(objects));
    const normal = (u, v) => [Math.cos(u) * Math.cos(v), Math.sin(v), -Math.sin(u) * Math.cos(v)];
    const angles = (node, offset = 0) => [node % side, Math.floor(node / side)].map((step) => (2 * Math.PI * (step + offset)) / side);
    const nodes = order(count, shuffled);
    const places = new Uint32Array(count);
    nodes.forEach((node, place) => (places[node] = place));
    function* lines() {
        for (let object = 0; object < objects; object++) {
            const shift = [object % across, Math.floor(object / across) % across, Math.floor(object / across / across)];
            yield `o torus${object}`;
            for (const node of nodes) {
                const [u, v] = angles(node);
                yield `v ${fixed(normal(u, v).map((n, k) => 0.4 * n + normal(u, 0)[k] + 3 * shift[k]))}`;
            }
            for (let y = 0; y <= side; y++) for (let x = 0; x <= side; x++) yield `vt ${fixed([x / side, y / side])}`;
            for (const node of nodes) yield `vn ${fixed(normal(...angles(node, hard ? 0.5 : 0)))}`;
            for (const face of order(2 * count, shuffled)) {
                const quad = face >> 1;
                const corner = ([dx, dy]) => {
                    const [x, y] = [(quad % side) + dx, Math.floor(quad / side) + dy];
                    const node = (y % side) * side + (x % side);
                    const number = (own) => object * count + places[own] + 1;
                    return `${number(node)}/${object * (side + 1) ** 2 + y * (side + 1) + x + 1}/${number(hard ? quad : node)}`;
                };
                yield `f ${(face & 1 ? [[0, 0], [1, 1], [0, 1]] : [[0, 0], [1, 0], [1, 1]]).map(corner).join(" ")}`;
            }
        }
    }
    writeLines(path, lines());
}

/** A cone whose faces all meet at one vertex. */
export function writeFan(path, triangles) {
    function* lines() {
        yield "v 0 1 0\nvt 0.5 0.5\ns 1";
        for (let i = 0; i < triangles; i++) {
            const [x, z] = [Math.cos((2 * Math.PI * i) / triangles), Math.sin((2 * Math.PI * i) / triangles)];
            yield `v ${x} 0 ${-z}\nvt ${0.5 + x / 2} ${0.5 + z / 2}`;
        }
        for (let i = 0; i < triangles; i++) yield `f 1/1 ${i + 2}/${i + 2} ${((i + 1) % triangles) + 2}/${((i + 1) % triangles) + 2}`;
    }
    writeLines(path, lines());
}

/** Loose triangles that are awkward in one way: "charts", "materials", "slivers", "coincident" or "degenerate". */
export function writeAwkward(path, triangles, kind) {
    const side = Math.ceil(Math.sqrt(triangles));
    const cornersOf = (i) => {
        const [x, y] = [(i % side) / side, Math.floor(i / side) / side];
        if (kind === "slivers") return [[0, i / triangles], [1, i / triangles], [1, (i + 0.9) / triangles]];
        if (kind === "coincident") return [[0, 0], [1, 0], [0, 1]];
        return [[x, y], [x + 0.9 / side, y], kind === "degenerate" && i % 2 ? [x, y] : [x, y + 0.9 / side]];
    };
    function* lines() {
        for (let i = 0; i < triangles; i++) {
            for (const [x, y] of cornersOf(i)) yield `v ${x.toFixed(8)} ${y.toFixed(8)} 0\nvt ${x.toFixed(8)} ${y.toFixed(8)}`;
            if (kind === "materials") yield `usemtl m${i}`;
            yield "f -3/-3 -2/-2 -1/-1";
        }
    }
    writeLines(path, lines());
}

/** A triangulated one-object OBJ as ASE with UVs and smoothing groups, in 3ds Max's layout. */
export function writeAse(path, objPath) {
    const rows = { v: [], vt: [], f: [] };
    for (const line of readFileSync(objPath, "latin1").split("\n")) {
        const [keyword, ...words] = line.split(" ");
        rows[keyword]?.push(words);
    }
    const pad = (number, width) => String(number).padStart(width);
    const index = (face, slot) => face.map((corner) => corner.split("/")[slot] - 1);
    function* list(name, items, line) {
        yield `\t\t*${name} {`;
        for (const [i, item] of items.entries()) yield `\t\t\t${line(item, i)}`;
        yield "\t\t}";
    }
    function* lines() {
        yield '*3DSMAX_ASCIIEXPORT\t200\n*GEOMOBJECT {\n\t*NODE_NAME "mesh"\n\t*MESH {';
        yield `\t\t*MESH_NUMVERTEX ${rows.v.length}\n\t\t*MESH_NUMFACES ${rows.f.length}`;
        yield* list("MESH_VERTEX_LIST", rows.v, (v, i) => `*MESH_VERTEX ${pad(i, 4)}\t${v.join("\t")}`);
        yield* list("MESH_FACE_LIST", rows.f, (face, i) => {
            const [a, b, c] = index(face, 0).map((number) => pad(number, 4));
            return `*MESH_FACE ${pad(i, 4)}:    A: ${a} B: ${b} C: ${c} AB:    1 BC:    1 CA:    1\t *MESH_SMOOTHING 1 \t*MESH_MTLID 0`;
        });
        yield `\t\t*MESH_NUMTVERTEX ${rows.vt.length}`;
        yield* list("MESH_TVERTLIST", rows.vt, (uv, i) => `*MESH_TVERT ${i}\t${uv.join("\t")}\t0.0000`);
        yield `\t\t*MESH_NUMTVFACES ${rows.f.length}`;
        yield* list("MESH_TFACELIST", rows.f, (face, i) => `*MESH_TFACE ${i}\t${index(face, 1).join("\t")}`);
        yield "\t}\n}";
    }
    writeLines(path, lines());
}
