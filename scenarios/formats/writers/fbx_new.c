/* Writes a new FBX file: a limb for each link, any meshes, and the clip. */
#include "scenarios/formats/writers/fbx_new.h"

enum { VERSION = 7400, DOCUMENT_ID = 1000 };

/* Autodesk's reader checks these three against each other, by a rule that is not published. Blender
 * writes the same set. */
#define CREATION_TIME "1970-01-01 10:00:00:000"
#define FILE_ID "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"
#define FOOTER_CODE "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"

static void put_header(fbx_output *output) {
    static const struct {
        const char *name;
        int value;
    } stamp[] = {{"Version", 1000}, {"Year", 1970}, {"Month", 1},  {"Day", 1},
                 {"Hour", 10},      {"Minute", 0},  {"Second", 0}, {"Millisecond", 0}};
    fbx_open(output, "FBXHeaderExtension", "");
    fbx_put(output, "FBXHeaderVersion", "I", 1003);
    fbx_put(output, "FBXVersion", "I", VERSION);
    fbx_put(output, "EncryptionType", "I", 0);
    fbx_open(output, "CreationTimeStamp", "");
    for (size_t i = 0; i < COUNT_OF(stamp); i++) {
        fbx_put(output, stamp[i].name, "I", stamp[i].value);
    }
    fbx_close(output);
    fbx_put(output, "Creator", "S", "ikbench");
    fbx_close(output);
    fbx_put(output, "FileId", "R", (fbx_span){FILE_ID, strlen(FILE_ID)});
    fbx_put(output, "CreationTime", "S", CREATION_TIME);
    fbx_put(output, "Creator", "S", "ikbench");
}

static void put_settings(fbx_output *output, const fbx_clip *moves) {
    static const struct {
        const char *name, *sign_name;
        int axis;
    } axes[] = {{"UpAxis", "UpAxisSign", 1},
                {"FrontAxis", "FrontAxisSign", 2},
                {"CoordAxis", "CoordAxisSign", 0},
                {"OriginalUpAxis", "OriginalUpAxisSign", 1}};
    fbx_open(output, "GlobalSettings", "");
    fbx_put(output, "Version", "I", 1000);
    fbx_open(output, "Properties70", "");
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        fbx_put(output, "P", "SSSSI", axes[i].name, "int", "Integer", "", axes[i].axis);
        fbx_put(output, "P", "SSSSI", axes[i].sign_name, "int", "Integer", "", 1);
    }
    fbx_put(output, "P", "SSSSD", "UnitScaleFactor", "double", "Number", "", 1.0);
    fbx_put(output, "P", "SSSSD", "OriginalUnitScaleFactor", "double", "Number", "", 1.0);
    fbx_clip_put_timing(output, moves);
    fbx_close(output);
    fbx_close(output);
}

static void put_document(fbx_output *output, const fbx_clip *moves) {
    fbx_open(output, "Documents", "");
    fbx_put(output, "Count", "I", 1);
    fbx_open(output, "Document", "LSS", (int64_t)DOCUMENT_ID, "", "Scene");
    fbx_open(output, "Properties70", "");
    fbx_put(output, "P", "SSSS", "SourceObject", "object", "", "");
    fbx_clip_put_choice(output, moves);
    fbx_close(output);
    fbx_put(output, "RootNode", "L", (int64_t)0);
    fbx_close(output);
    fbx_close(output);
    fbx_open(output, "References", "");
    fbx_close(output);
}

static void put_definitions(fbx_output *output, const fbx_clip *moves) {
    const motion_keys *keys = moves->keys;
    int models = keys->joint_count + (keys->meshes ? keys->meshes->meshes.count : 0);
    int total = 1 + models + keys->joint_count + fbx_define_figure(NULL, keys);
    for (int i = 0; i < FBX_CLIP_CLASS_COUNT; i++) {
        total += fbx_clip_count(moves, i);
    }
    fbx_open(output, "Definitions", "");
    fbx_put(output, "Version", "I", 100);
    fbx_put(output, "Count", "I", total);
    fbx_define(output, "GlobalSettings", 1);
    fbx_define(output, "Model", models);
    fbx_define(output, "NodeAttribute", keys->joint_count);
    fbx_define_figure(output, keys);
    for (int i = 0; i < FBX_CLIP_CLASS_COUNT; i++) {
        fbx_define(output, fbx_clip_classes[i], fbx_clip_count(moves, i));
    }
    fbx_close(output);
}

int64_t fbx_add_model(fbx_builder *self, const char *name, const char *subclass,
                      const fbx_node *rest) {
    fbx_output *output = &self->output;
    int64_t id = fbx_add_object(self, "Model", name, "Model", subclass);
    fbx_put(output, "Version", "I", 232);
    fbx_open(output, "Properties70", "");
    fbx_put(output, "P", "SSSSI", "InheritType", "enum", "", "", INHERIT_AS_MATRIX);
    fbx_put(output, "P", "SSSSI", "DefaultAttributeIndex", "int", "Integer", "", 0);
    for (int part = PART_TRANSLATION; part <= PART_SCALING; part++) {
        const double *value = rest->parts[part];
        fbx_put(output, "P", "SSSSDDD", fbx_part_names[part], fbx_part_names[part], "", "A",
                value[0], value[1], value[2]);
    }
    fbx_close(output);
    fbx_put(output, "Culling", "S", "CullingOff");
    fbx_close(output);
    return id;
}

static void add_bone(fbx_builder *self, int index) {
    const ikb_joint *joint = ikb_rig_joint(self->keys->rig, index);
    frame origin = frame_read(&joint->origin);
    fbx_node *bone = &self->bones[index];
    *bone = (fbx_node){.parts[PART_SCALING] = {1, 1, 1}, .order = "XYZ"};
    vec3_write(bone->parts[PART_TRANSLATION], vec3_scale(origin.position, CENTIMETRES));
    euler_from_quat(bone->parts[PART_ROTATION], origin.rotation, bone->order);
    bone->id = fbx_add_model(self, joint->link, "LimbNode", bone);
    fbx_add_connection(self, bone->id, joint->parent < 0 ? 0 : self->bones[joint->parent].id, NULL);
    int64_t limb = fbx_add_object(self, "NodeAttribute", joint->link, "NodeAttribute", "LimbNode");
    fbx_put(&self->output, "TypeFlags", "S", "Skeleton");
    fbx_close(&self->output);
    fbx_add_connection(self, limb, bone->id, NULL);
}

static void put_scene(fbx_builder *self, fbx_clip *moves) {
    fbx_output *output = &self->output;
    fbx_open(output, "Objects", "");
    for (int i = 0; i < self->keys->joint_count; i++) {
        add_bone(self, i);
    }
    if (self->keys->meshes) {
        fbx_add_figure(self);
    }
    moves->first_id = self->last_id + 1;
    fbx_clip_put_objects(output, moves);
    fbx_close(output);
    fbx_open(output, "Connections", "");
    for (int i = 0; i < self->connections.count; i++) {
        const fbx_connection *each = &self->connections.items[i];
        fbx_connect(output, each->member, each->owner, each->property);
    }
    fbx_clip_put_connections(output, moves);
    fbx_close(output);
}

ikb_status fbx_write(FILE *out, const motion_keys *keys, ikb_error *error) {
    fbx_builder self = {.keys = keys, .last_id = DOCUMENT_ID};
    self.bones = TRY_NEW(&self.memory, fbx_node, keys->joint_count);
    if (!self.bones) {
        return FAIL_MEMORY(error);
    }
    fbx_output *output = &self.output;
    fbx_clip moves = {keys, self.bones, CENTIMETRES, FBX_7_TICKS_PER_SECOND};
    fbx_start_file(output, true, VERSION);
    put_header(output);
    put_settings(output, &moves);
    put_document(output, &moves);
    put_definitions(output, &moves);
    put_scene(&self, &moves);
    fbx_open(output, "Takes", "");
    fbx_clip_put_take(output, &moves);
    fbx_close(output);
    output->failed |= self.memory.failed;
    arena_free(self.memory);
    return fbx_finish_file(out, output, FOOTER_CODE, error);
}
