#include "bench/tools/bake/conversion.h"

#include "base/warnings.h"
#include "scenarios/characters/scene_parts.h"

/* A file that states no unit most often has one of these, which a figure's height then shows. */
static double guess_unit(const humanoid *body) {
    if (!body) {
        warn_user("the rig states no unit, and is taken to be in metres; --unit gives another");
        return 1;
    }
    double height = FIGURE_HEIGHT * body->stage.units_per_metre;
    bool is_metres = height > 1 && height < 2.5;
    bool is_centimetres = height > 100 && height < 250;
    double unit = is_metres ? 1 : is_centimetres ? 0.01 : FIGURE_HEIGHT / height;
    warn_user("the rig states no unit; taking it for %.4g cm makes the figure %.3g m tall, and "
              "--unit gives another",
              100 * unit, height * unit);
    return unit;
}

/* BVH and YAML do not say which way is up, but a figure that stands along an axis does. */
static quat find_turn(const scenario *from, const humanoid *body) {
    const char *format = from->asset->format;
    if (!body || (strcmp(format, "bvh") != 0 && strcmp(format, "yaml") != 0)) {
        return quat_read(from->asset->to_y_up);
    }
    vec3 up = quat_rotate(from->character->recording.stage.world.rotation, STAGE_UP);
    return quat_between(snap_to_axis(up), STAGE_UP);
}

conversion conversion_choose(const bake_request *request, const scenario *from) {
    const humanoid *body = from->character ? from->character->body : NULL;
    double unit =
        request->metres_per_unit > 0 ? request->metres_per_unit : from->asset->metres_per_unit;
    /* BVH has no units or axes of its own, so it goes back as it came. */
    if (unit == 0 && request->format == FORMAT_BVH) {
        bool is_bvh = strcmp(from->asset->format, "bvh") == 0;
        return (conversion){1, is_bvh ? QUAT_IDENTITY : find_turn(from, body)};
    }
    return (conversion){unit > 0 ? unit : guess_unit(body), find_turn(from, body)};
}

void conversion_apply(frame *places, conversion change, size_t count) {
    for (size_t i = 0; i < count; i++) {
        places[i].position = vec3_scale(places[i].position, change.scale);
        places[i] = frame_mul((frame){{0, 0, 0}, change.turn}, places[i]);
    }
}

void conversion_apply_to_figure(figure *meshes, conversion change, int joint_count) {
    conversion_apply(meshes->binds, change, (size_t)joint_count);
    meshes->misfit *= change.scale;
    for (int i = 0; i < meshes->meshes.count; i++) {
        const figure_mesh *mesh = &meshes->meshes.items[i];
        for (int each = 0; each < mesh->vertices.count; each++) {
            figure_vertex *vertex = &mesh->vertices.items[each];
            vertex->position = quat_rotate(change.turn, vec3_scale(vertex->position, change.scale));
            vertex->normal = quat_rotate(change.turn, vertex->normal);
        }
    }
}

ikb_status conversion_make_rig(ikb_rig **out, conversion change, const ikb_rig *rig,
                               ikb_error *error) {
    int count = ikb_rig_joint_count(rig);
    ikb_joint *joints = NEW(NULL, ikb_joint, count);
    for (int i = 0; i < count; i++) {
        joints[i] = *ikb_rig_joint(rig, i);
        frame origin = frame_read(&joints[i].origin);
        quat turn = joints[i].parent < 0 ? change.turn : QUAT_IDENTITY;
        conversion_apply(&origin, (conversion){change.scale, turn}, 1);
        frame_write(&joints[i].origin, origin);
    }
    ikb_status status = ikb_rig_create(out, joints, count, error);
    free(joints);
    return status;
}
