"""Runs in Blender: writes its monkey as OBJ and FBX, and times its tangents and its Raycast node on that mesh.

Usage: blender -b -P in_blender.py -- LEVELS OUT.obj
"""
import json
import os
import sys
import time

import bpy

levels, path = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_monkey_add()
monkey = bpy.context.object
monkey.modifiers.new("finer", "SUBSURF").levels = int(levels)
monkey.modifiers.new("cut", "TRIANGULATE")
bpy.ops.object.convert(target="MESH")
bpy.ops.object.shade_smooth()
if not os.path.exists(path):
    bpy.ops.wm.obj_export(filepath=path, export_materials=False)
    bpy.ops.export_scene.fbx(filepath=path.replace(".obj", ".fbx"))


def median_of_three(work, undo):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
        undo()
    return sorted(times)[1]


def thickness_nodes():
    """One ray from each vertex against its normal, stored as an attribute. There is no blur."""
    tree = bpy.data.node_groups.new("thickness", "GeometryNodeTree")
    tree.inputs.new("NodeSocketGeometry", "Geometry")
    tree.outputs.new("NodeSocketGeometry", "Geometry")
    add, link = tree.nodes.new, tree.links.new
    mesh, normal = add("NodeGroupInput").outputs[0], add("GeometryNodeInputNormal").outputs[0]
    inward, start = add("ShaderNodeVectorMath"), add("ShaderNodeVectorMath")
    inward.operation, start.operation = "SCALE", "MULTIPLY_ADD"
    inward.inputs["Scale"].default_value = -1
    start.inputs[1].default_value = (-1e-4,) * 3
    ray, store = add("GeometryNodeRaycast"), add("GeometryNodeStoreNamedAttribute")
    store.inputs["Name"].default_value = "thickness"
    link(normal, inward.inputs[0])
    link(normal, start.inputs[0])
    link(add("GeometryNodeInputPosition").outputs[0], start.inputs[2])
    link(mesh, ray.inputs["Target Geometry"])
    link(start.outputs[0], ray.inputs["Source Position"])
    link(inward.outputs[0], ray.inputs["Ray Direction"])
    link(mesh, store.inputs["Geometry"])
    link(ray.outputs["Hit Distance"], next(s for s in store.inputs if s.name == "Value" and s.type == "VALUE"))
    link(store.outputs[0], add("NodeGroupOutput").inputs[0])
    return tree


tangents = median_of_three(monkey.data.calc_tangents, monkey.data.free_tangents)
monkey.modifiers.new("thickness", "NODES").node_group = thickness_nodes()
raycast = median_of_three(bpy.context.view_layer.update, monkey.data.update)
baked = monkey.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.attributes["thickness"].data
assert baked[0].value > 0
print("TIMES", json.dumps({"tangents": tangents, "raycast": raycast}))
