/* Makes a rig of an MJCF model. Its links are the bodies and the sites. */
#include "scenarios/formats/mjcf/builder.h"

/* MJCF keeps the names of bodies, sites and joints apart, and a rig has only two sets: those of its
 * links and of its joints. This is a view of either. */
typedef struct name_slot {
    const char **name;
    name_claim claim;
    const mjcf_node *node;
} name_slot;

static name_slot slot_of(mjcf_builder *self, int index, bool of_links) {
    mjcf_link *link = &self->links.items[index];
    return of_links ? (name_slot){&link->joint.link, link->link_claim, link->link_node}
                    : (name_slot){&link->joint.name, link->joint_claim, link->joint_node};
}

static ikb_status give_way(mjcf_builder *self, name_slot loser, name_slot before, int index,
                           ikb_error *error) {
    const char *name = *loser.name;
    if (loser.claim == before.claim && loser.claim != CLAIM_MADE_UP) {
        return MJCF_FAIL(loser.node, error, "duplicate name '%.200s'; the first is at %s:%ld", name,
                         before.node->file->path, before.node->line);
    }
    if (loser.claim == CLAIM_SITE) {
        MJCF_NOTICE(loser.node, name, "site '%s' has the name of a body, and so goes by '%s#site'",
                    name, name);
        *loser.name = text_print(self->memory, "%s#site", name);
    } else {
        *loser.name = text_print(self->memory, "%s#%d", name, index);
    }
    return arena_status(self->memory, error);
}

/* Makes one set's names distinct, and lists those that the file wrote for bodies or joints. */
static ikb_status settle_names(mjcf_name_list *written, mjcf_builder *self, bool of_links,
                               ikb_error *error) {
    int count = self->links.count;
    named *names = TRY_NEW(self->memory, named, count);
    if (!names) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < count; i++) {
        name_slot slot = slot_of(self, i, of_links);
        names[i] = (named){*slot.name, (int)slot.claim * count + i};
    }
    names_sort(names, (size_t)count);
    for (int i = 0; i < count; i++) {
        int index = names[i].index % count;
        name_slot slot = slot_of(self, index, of_links);
        if (i > 0 && strcmp(names[i].name, names[i - 1].name) == 0) {
            TRY(give_way(self, slot, slot_of(self, names[i - 1].index % count, of_links), index,
                         error));
        } else if (slot.claim == CLAIM_WRITTEN) {
            (void)TRY_APPEND(self->memory, *written, (named){names[i].name, index});
        }
    }
    return arena_status(self->memory, error);
}

static ikb_status create_rig(asset *into, const mjcf_builder *self, ikb_error *error) {
    int count = self->links.count;
    ikb_joint *joints = TRY_NEW(self->memory, ikb_joint, count);
    into->implied = TRY_NEW(&into->memory, bool, count);
    if (!joints || !into->implied) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < count; i++) {
        joints[i] = self->links.items[i].joint;
        into->implied[i] = self->links.items[i].is_implied;
    }
    ikb_status status = ikb_rig_create(&into->rig, joints, count, error);
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", self->files.opened.items[0]->path);
    }
    return status;
}

static ikb_status read_model(asset *into, mjcf_builder *self, mjcf_model *model, source *file,
                             ikb_error *error) {
    const mjcf_node *root;
    TRY(mjcf_tree_read(&root, &self->files, file, error));
    TRY(mjcf_model_read(model, self->memory, root, error));
    TRY(mjcf_add_world(self, model, error));
    TRY(settle_names(&self->body_names, self, true, error));
    TRY(settle_names(&self->joint_names, self, false, error));
    TRY(mjcf_couple_joints(self, error));
    TRY(create_rig(into, self, error));
    return mjcf_fill_geometry(into, self, error);
}

ikb_status mjcf_read(asset *self, source *file, ikb_error *error) {
    self->format = "mjcf";
    self->metres_per_unit = 1;
    arena memory = {0};
    mjcf_model model;
    mjcf_builder builder = {.memory = &memory, .files = {.memory = &memory}};
    ikb_status status = read_model(self, &builder, &model, file, error);
    status = mjcf_files_finish(&builder.files, status, error);
    arena_free(memory);
    return status;
}
