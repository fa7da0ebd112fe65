#include "scenarios/formats/mjcf/builder.h"

#include <stdio.h>

#include "scenarios/formats/bounds.h"

ikb_status mjcf_step(mjcf_builder *self, const mjcf_node *node, ikb_error *error) {
    return ++self->steps <= MJCF_STEP_LIMIT
               ? IKB_OK
               : MJCF_FAIL(node, error, "copies make more elements than the limit of %d",
                           MJCF_STEP_LIMIT);
}

ikb_status mjcf_scoped_name(const char **scoped, mjcf_builder *self, mjcf_scope scope,
                            const char *name, const mjcf_node *node, ikb_error *error) {
    size_t added = strlen(scope.prefix) + strlen(scope.suffix);
    if (strlen(name) + added > NAME_LENGTH_LIMIT) {
        return MJCF_FAIL(node, error, "a name is longer than the limit of %d bytes",
                         NAME_LENGTH_LIMIT);
    }
    *scoped = added ? text_print(self->memory, "%s%s%s", scope.prefix, name, scope.suffix) : name;
    return *scoped ? IKB_OK : FAIL_MEMORY(error);
}

ikb_status mjcf_find_scoped(int *index, mjcf_builder *self, mjcf_name_list names, mjcf_scope scope,
                            const mjcf_node *node, const char *attribute, ikb_error *error) {
    const char *name;
    char scoped[NAME_LENGTH_LIMIT + 2]; /* one that is cut short is too long to be found */
    TRY(mjcf_step(self, node, error));
    TRY(mjcf_require(&name, node, attribute, error));
    (void)snprintf(scoped, sizeof scoped, "%s%s%s", scope.prefix, name, scope.suffix);
    const named *found =
        names.count > 0 ? names_find(names.items, (size_t)names.count, scoped) : NULL;
    *index = found ? found->index : -1;
    return IKB_OK;
}

ikb_status mjcf_add_link(mjcf_link **added, mjcf_builder *self, const mjcf_node *node, int parent,
                         frame origin, ikb_error *error) {
    if (self->links.count == RIG_JOINT_LIMIT) {
        return MJCF_FAIL(node, error, "more bodies, joints and sites than the limit of %d",
                         RIG_JOINT_LIMIT);
    }
    mjcf_link *link = LIST_EXTEND(self->memory, self->links, 1);
    if (!link) {
        return FAIL_MEMORY(error);
    }
    *link = (mjcf_link){ikb_default_joint(), node, node, CLAIM_MADE_UP, CLAIM_MADE_UP};
    link->joint.parent = parent;
    frame_write(&link->joint.origin, origin);
    *added = link;
    return IKB_OK;
}
