"""Runs inside Blender: opens files, and saves where their joints and vertices are at given times.

    blender --background --factory-startup --python in_blender.py -- JOBS.json

Each job has a `file`, its `times` and a `result` to write; with a `picture`, it is also rendered.
"""

import json
import math
import sys
from pathlib import Path

import bpy
import numpy as np
from io_anim_bvh import import_bvh
from mathutils import Vector

# Blender 3.4's importers use a name that NumPy 1.24 has dropped, and a mode that Python 3.11 has.
np.bool = bool
import_bvh.open = lambda path, mode: open(path)  # noqa: SIM115


def open_file(path, animated=True):
    """Gives the frame at which its clip starts."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=path)
        return 0
    if path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path, use_custom_props=False, use_anim=animated)
    else:
        bpy.ops.import_anim.bvh(filepath=path, update_scene_fps=True)
    return 1


def go_to(start, seconds):
    scene = bpy.context.scene
    frame = round(start + seconds * scene.render.fps / scene.render.fps_base, 4)
    scene.frame_set(math.floor(frame), subframe=frame % 1)


def of_type(kind):
    return [each for each in bpy.context.scene.objects if each.type == kind]


def joints():
    found = {each.name: list(each.matrix_world.translation) for each in bpy.context.scene.objects}
    for armature in of_type("ARMATURE"):
        found |= {
            bone.name: list(armature.matrix_world @ bone.head) for bone in armature.pose.bones
        }
    return found


def parents():
    bones = [bone for armature in of_type("ARMATURE") for bone in armature.data.bones]
    return {bone.name: bone.parent.name for bone in bones if bone.parent}


def posed_meshes():
    graph = bpy.context.evaluated_depsgraph_get()
    return [each.evaluated_get(graph) for each in of_type("MESH")]


def vertices():
    return [list(each.matrix_world @ v.co) for each in posed_meshes() for v in each.data.vertices]


def line_up(start, times, size):
    """Leaves a still copy of the meshes at each time, in a row, and gives all their vertices."""
    copies = []
    for index, seconds in enumerate(times):
        go_to(start, seconds)
        middle = np.mean(vertices(), axis=0)
        for each in posed_meshes():
            copy = bpy.data.objects.new("copy", bpy.data.meshes.new_from_object(each))
            copy.matrix_world = each.matrix_world
            copy.location += Vector((0.8 * size * index - middle[0], -middle[1], 0))
            copies.append(copy)
    for each in list(bpy.context.scene.objects):
        bpy.data.objects.remove(each)
    for copy in copies:
        bpy.context.scene.collection.objects.link(copy)
    return vertices()


def render(picture, start, times):
    size = float(np.ptp(vertices(), axis=0).max())
    points = np.array(line_up(start, times, size))
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
    for each in (scene.camera, sun):
        scene.collection.objects.link(each)
    facing = Vector((0.45, -0.89, 0))
    scene.camera.location = Vector((points.min(0) + points.max(0)) / 2) + 10 * size * facing
    scene.camera.rotation_euler = facing.to_track_quat("Z", "Y").to_euler()
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = 0.9 * size * len(times)
    scene.camera.data.clip_end = 100 * size
    sun.rotation_euler = (0.9, 0, -0.3)
    sun.data.energy = 3
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.25, 0.3, 0.4)
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 8
    scene.cycles.use_denoising = False
    scene.render.resolution_x, scene.render.resolution_y = 200 * len(times), 340
    scene.render.filepath = picture
    bpy.ops.render.render(write_still=True)


for job in json.loads(Path(sys.argv[-1]).read_text()):
    first = open_file(job["file"])
    moments = []
    for time in job["times"]:
        go_to(first, time)
        moments.append({"joints": joints(), "vertices": vertices()})
    result = {"moments": moments, "images": len(bpy.data.images), "parents": parents()}
    if job["picture"] and of_type("MESH"):
        render(job["picture"], first, job["times"][:: math.ceil(len(job["times"]) / 6)])
    open_file(job["file"], animated=False)
    for skeleton in of_type("ARMATURE"):
        skeleton.data.pose_position = "REST"
    Path(job["result"]).write_text(json.dumps(result | {"bound": vertices()}))
