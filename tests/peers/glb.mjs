// Reads what `tbnscope export` writes, and nothing more general.
import { readFileSync } from "node:fs";

const arrays = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const widths = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };

function joined(Type, parts) {
    const all = new Type(parts.reduce((sum, part) => sum + part.length, 0));
    parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
    return all;
}

/** One indexed mesh for each object, across its materials, with V up. Faces without UVs are left out. */
export function readObjects(path) {
    const bytes = readFileSync(path);
    const jsonLength = bytes.readUInt32LE(12);
    const json = JSON.parse(bytes.subarray(20, 20 + jsonLength));
    const read = (number) => {
        const { bufferView, byteOffset = 0, componentType, count, type } = json.accessors[number];
        const start = bytes.byteOffset + 28 + jsonLength + (json.bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
        const Type = arrays[componentType];
        return new Type(bytes.buffer.slice(start, start + count * widths[type] * Type.BYTES_PER_ELEMENT));
    };
    return json.meshes.flatMap((mesh) => {
        const primitives = mesh.primitives.filter(({ attributes }) => "TEXCOORD_0" in attributes);
        const attribute = (name) => joined(Float32Array, primitives.map(({ attributes }) => read(attributes[name])));
        let base = 0;
        const indices = primitives.map((primitive) => {
            const own = Uint32Array.from(read(primitive.indices), (index) => index + base);
            base += json.accessors[primitive.attributes.POSITION].count;
            return own;
        });
        if (primitives.length === 0) return [];
        return [{
            indices: joined(Uint32Array, indices),
            positions: attribute("POSITION"),
            normals: attribute("NORMAL"),
            uvs: attribute("TEXCOORD_0").map((value, i) => (i % 2 ? -value : value)),
            tangents: attribute("TANGENT"),
        }];
    });
}

/** An attribute's value on every corner. */
export function perCorner({ indices }, values, width) {
    const out = new Float32Array(indices.length * width);
    indices.forEach((vertex, corner) => {
        for (let k = 0; k < width; k++) out[corner * width + k] = values[vertex * width + k];
    });
    return out;
}
