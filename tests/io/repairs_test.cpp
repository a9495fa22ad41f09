// What each reader mends, and the finding that says so.

#include "tests/io/helpers.hpp"

namespace tbn::test {
namespace {

const std::string ase_triangle = R"(*3DSMAX_ASCIIEXPORT 200
*GEOMOBJECT { *NODE_NAME "part"
*NODE_TM { *TM_ROW0 1 0 0 *TM_ROW1 0 0 1 *TM_ROW2 0 -1 0 *TM_ROW3 0 0 0 }
*MESH { *MESH_NUMVERTEX 3 *MESH_NUMFACES 1
*MESH_VERTEX_LIST { *MESH_VERTEX 0 0 0 0 *MESH_VERTEX 1 1 0 0 *MESH_VERTEX 2 0 0 1 }
*MESH_FACE_LIST { *MESH_FACE 0: A: 0 B: 1 C: 2 }
MORE } }
)";

std::string ase_normals(const std::string& normal) {
    return replaced(replaced(ase_triangle, "MORE",
                             "*MESH_NORMALS { *MESH_FACENORMAL 0 DIRECTION *MESH_VERTEXNORMAL 0 DIRECTION "
                             "*MESH_VERTEXNORMAL 1 DIRECTION *MESH_VERTEXNORMAL 2 DIRECTION }"),
                    "DIRECTION", normal);
}

/// Accessor 0 is a triangle, 1 three UVs, 2 three UVs with a NaN, and 3 only two UVs.
std::string gltf_triangle(const std::string& attributes, const std::string& node = "") {
    return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0)" + node + R"(}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0)" +
           attributes + R"(}}]}],
        "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3},
                      {"bufferView": 0, "type": "VEC2", "componentType": 5126, "count": 3},
                      {"bufferView": 0, "byteOffset": 24, "type": "VEC2", "componentType": 5126, "count": 3},
                      {"bufferView": 0, "type": "VEC2", "componentType": 5126, "count": 2}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"byteLength": 48, "uri":
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAADAfwAAAAAAAAAA"}]})";
}

TEST(Repairs, EachHasItsFindingAndNoOther) {
    std::string nine_sets;
    for (int set = 0; set < 9; ++set)
        nine_sets += ", \"TEXCOORD_" + std::to_string(set) + "\": 1";
    const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (const auto& [id, name, text] : std::vector<std::array<std::string, 3>>{
             {"zero-normal", "a.obj", corners + "vn 0 0 0\nf 1//1 2//1 3//1\n"},
             {"non-finite", "a.obj", corners + "vn nan 0 0\nf 1//1 2//1 3//1\n"},
             {"missing-normals", "a.obj", corners + "vn 0 0 1\nf 1//1 2//1 3//2\n"},
             {"missing-uvs", "a.obj", corners + "vt 0 0\nf 1/1 2/1 3\n"},
             {"short-face", "a.obj", obj_triangle + "f 1 2\n"},
             {"unknown-statement", "a.obj", obj_triangle + "paint it red\n"},
             {"missing-colors", "a.ase",
              replaced(ase_triangle, "MORE",
                       "*MESH_CVERTLIST { *MESH_VERTCOL 0 1 0 0 } *MESH_CFACELIST { *MESH_CFACE 0 0 0 7 }")},
             {"normals-transformed", "a.ase", ase_normals("0 0 1")},
             {"normals-rebuilt", "a.ase", ase_normals("1 0 0")},
             {"unclosed-block", "a.ase", replaced(ase_triangle, "MORE } }", "}")},
             {"non-finite-spare-uvs", "a.gltf", gltf_triangle(R"(, "TEXCOORD_0": 1, "TEXCOORD_1": 2)")},
             {"attribute-dropped", "a.gltf", gltf_triangle(R"(, "TEXCOORD_0": 3)")},
             {"too-many-uv-sets", "a.gltf", gltf_triangle(nine_sets)}})
        EXPECT_THAT(ids_of(load_text(name, text).repairs), ElementsAre(id));
    EXPECT_THAT(load_text("a.ase", ase_normals("0 -1 0")).repairs, IsEmpty());
}

TEST(Gltf, EachGpuInstanceIsAnObjectInItsOwnPlace) {
    const Mesh mesh = load_text("a.gltf", gltf_triangle("", R"(, "translation": [0, 0, 5], "extensions":
        {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}})"))
                          .mesh;
    ASSERT_EQ(mesh.objects.size(), 3U);
    EXPECT_EQ(mesh.face_count(), 3U);
    const std::array places{vec3(0, 0, 5), vec3(1, 0, 5), vec3(0, 1, 5)};
    for (std::size_t i = 0; i < places.size(); ++i)
        EXPECT_TRUE(near(vec3(mesh.objects[i].transform[3]), places[i]));
}

} // namespace
} // namespace tbn::test
