uniform vec3 eye;
uniform vec2 picture_size;
uniform float pixel_scale;

// Keeps a line that lies on the surface out of it, by a few pixels' worth of depth. Pushing the surface back instead
// would let back faces show along silhouettes.
vec3 lifted(vec3 place) {
    return mix(place, eye, clamp(2.2 * pixel_scale / min(picture_size.x, picture_size.y), 0.0025, 0.01));
}
