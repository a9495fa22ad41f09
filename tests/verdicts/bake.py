"""Bakes normal maps with Cycles and plants faults in the meshes. Run by Blender: blender -b -P bake.py -- FOLDER"""
import math
import os
import sys

import bpy

folder = os.path.abspath(sys.argv[sys.argv.index("--") + 1])
os.makedirs(folder, exist_ok=True)
add = bpy.ops.mesh
# How to make the low-poly mesh, whether the high-poly one is bevelled (or else subdivided), and how bumpy it is.
shapes = {
    "monkey": (add.primitive_monkey_add, False, 0.03),
    "ring": (lambda: add.primitive_torus_add(major_segments=12, minor_segments=6, minor_radius=0.4), False, 0.05),
    "drum": (lambda: add.primitive_cylinder_add(vertices=10), True, 0.0),
    "funnel": (lambda: add.primitive_cone_add(vertices=8, radius2=0.4), True, 0.01),
    "pebble": (lambda: add.primitive_uv_sphere_add(segments=10, ring_count=6), False, 0.08),
    "gem": (lambda: add.primitive_ico_sphere_add(subdivisions=1), True, 0.02),
    "block": (add.primitive_cube_add, True, 0.015),
    "boulder": (lambda: add.primitive_ico_sphere_add(subdivisions=2), False, 0.12),
}


def edit(operator, **options):
    bpy.ops.object.mode_set(mode="EDIT")
    add.select_all(action="SELECT")
    operator(**options)
    bpy.ops.object.mode_set(mode="OBJECT")


def shade(mesh, way):
    mesh.use_auto_smooth, mesh.auto_smooth_angle = True, math.pi
    for face in mesh.polygons:
        face.use_smooth = way != "flat"
    for edge in mesh.edges:
        edge.use_edge_sharp = way == "islands" and edge.use_seam


def make_pair(make, bevelled, bumps):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    make()
    high = bpy.context.object
    shade(high.data, "smooth")
    if bevelled:
        bevel = high.modifiers.new("bevel", "BEVEL")
        bevel.width, bevel.segments = 0.06, 4
        high.modifiers.new("weighted", "WEIGHTED_NORMAL").weight = 100
    if bumps:
        finer = high.modifiers.new("finer", "SUBSURF")
        finer.subdivision_type = "SIMPLE" if bevelled else "CATMULL_CLARK"
        finer.levels = finer.render_levels = 4
        noise = high.modifiers.new("noise", "DISPLACE")
        noise.texture, noise.strength = bpy.data.textures.new("noise", "CLOUDS"), bumps
    make()
    low = bpy.context.object
    edit(bpy.ops.uv.smart_project, island_margin=0.04)
    edit(add.quads_convert_to_tris, quad_method="FIXED")
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.uv.select_all(action="SELECT")
    bpy.ops.uv.seams_from_islands()
    bpy.ops.object.mode_set(mode="OBJECT")
    return low, high


def bake(low, high):
    material = bpy.data.materials.new("baked")
    material.use_nodes = True
    low.data.materials.append(material)
    tree = material.node_tree
    texture, normal = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeNormalMap")
    texture.image = bpy.data.images.new("normal", 512, 512, is_data=True)
    tree.nodes.active = texture
    bpy.context.scene.render.engine, bpy.context.scene.cycles.samples = "CYCLES", 4
    bpy.context.scene.cycles.use_denoising = False
    high.select_set(True)
    bpy.ops.object.bake(type="NORMAL", use_selected_to_active=True, cage_extrusion=0.15, margin=8)
    high.select_set(False)
    texture.image.pack()
    tree.links.new(texture.outputs["Color"], normal.inputs["Color"])
    tree.links.new(normal.outputs["Normal"], tree.nodes["Principled BSDF"].inputs["Normal"])


def flip_v(mesh):
    for corner in mesh.uv_layers[0].data:
        corner.uv.y = 1 - corner.uv.y


with open(os.path.join(folder, "EXPECTED.tsv"), "w") as table:
    print("file", "finding", sep="\t", file=table)

    def export(name, finding):
        bpy.ops.export_scene.gltf(filepath=os.path.join(folder, name + ".glb"), use_selection=True)
        print(name + ".glb", finding, sep="\t", file=table)

    for name, shape in shapes.items():
        for baked_for in ("smooth", "islands"):
            low, high = make_pair(*shape)
            shade(low.data, baked_for)
            bake(low, high)
            for way in ("smooth", "islands", "flat"):
                if (name, baked_for, way) == ("block", "islands", "flat"):  # Each of its faces is an island.
                    continue
                shade(low.data, way)
                export(f"{name}_{baked_for}_as_{way}", "none" if way == baked_for else "normals-mismatch")
            shade(low.data, baked_for)
            flip_v(low.data)
            export(f"{name}_{baked_for}_v_flipped", "map-upside-down")
            flip_v(low.data)
            edit(add.flip_normals)
            if name != "monkey":  # It is not closed.
                export(f"{name}_{baked_for}_inside_out", "inside-out")
