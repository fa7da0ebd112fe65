/* Joins a URDF file's links and joints into a rig. */
#include "scenarios/formats/urdf.h"

#include "scenarios/formats/forest.h"
#include "scenarios/formats/name_index.h"
#include "scenarios/formats/rotations.h"
#include "solvers/core/error.h"
#include "solvers/core/joint.h"
#include "solvers/core/suggest.h"

/* The nodes of the tree are the joints in the file's order, and after them the root link. */
typedef struct urdf_tree {
    arena *memory;
    const char *path;
    notice_list *notices;
    const urdf_link *links;
    urdf_joint *joints;
    int link_count, joint_count;
    named *link_names, *joint_names;
    int *carriers; /* per link: its node */
    int root_link;
    int *parents, *order, *placed; /* per node; `placed` is its index in the rig */
    ikb_joint *built;
    int built_count;
} urdf_tree;

static ikb_status allocate(urdf_tree *tree, asset *self, ikb_error *error) {
    size_t nodes = (size_t)tree->joint_count + 1;
    size_t most_joints = nodes;
    for (int i = 0; i < tree->joint_count; i++) {
        most_joints += tree->joints[i].planar ? 2 : 0;
    }
    tree->link_names = TRY_NEW(tree->memory, named, tree->link_count);
    tree->carriers = TRY_NEW(tree->memory, int, tree->link_count);
    tree->joint_names = TRY_NEW(tree->memory, named, nodes);
    tree->parents = TRY_NEW(tree->memory, int, nodes);
    tree->order = TRY_NEW(tree->memory, int, nodes);
    tree->placed = TRY_NEW(tree->memory, int, nodes);
    tree->built = TRY_NEW(tree->memory, ikb_joint, most_joints);
    self->implied = TRY_NEW(&self->memory, bool, most_joints);
    self->faults = TRY_NEW(&self->memory, const char *, most_joints);
    return self->implied && self->faults ? arena_status(tree->memory, error) : FAIL_MEMORY(error);
}

static ikb_status index_names(urdf_tree *tree, ikb_error *error) {
    for (int i = 0; i < tree->link_count; i++) {
        tree->link_names[i] = (named){tree->links[i].name, i};
        tree->carriers[i] = tree->joint_count;
    }
    for (int i = 0; i < tree->joint_count; i++) {
        tree->joint_names[i] = (named){tree->joints[i].name, i};
    }
    const named *again = names_sort(tree->link_names, (size_t)tree->link_count);
    if (again) {
        return FAIL(error, IKB_BAD_INPUT, "%s:%ld: duplicate link '%s'; the first is on line %ld",
                    tree->path, tree->links[again->index].line, again->name,
                    tree->links[again[-1].index].line);
    }
    again = names_sort(tree->joint_names, (size_t)tree->joint_count);
    if (again) {
        return FAIL(error, IKB_BAD_INPUT, "%s:%ld: duplicate joint '%s'; the first is on line %ld",
                    tree->path, tree->joints[again->index].line, again->name,
                    tree->joints[again[-1].index].line);
    }
    return IKB_OK;
}

/* Finds what `joint` refers to as its parent or child. */
static ikb_status resolve(int *index, const urdf_tree *tree, const urdf_joint *joint,
                          const char *role, const char *name, ikb_error *error) {
    const named *names = tree->link_names;
    size_t count = (size_t)tree->link_count;
    const named *found = name ? names_find(names, count, name) : NULL;
    if (found) {
        *index = found->index;
        return IKB_OK;
    }
    error_set(error, "%s:%ld: joint '%s' ", tree->path, joint->line, joint->name);
    if (!name) {
        error_append(error, "has no <%s>", role);
        return IKB_BAD_INPUT;
    }
    suggestion nearest = {.typed = name};
    for (size_t i = 0; i < count; i++) {
        suggestion_offer(&nearest, names[i].name);
    }
    error_append(error, "has the %s '%s', but there is no such link", role, name);
    suggestion_append(error, &nearest);
    return IKB_BAD_INPUT;
}

static ikb_status find_carriers(urdf_tree *tree, ikb_error *error) {
    for (int i = 0; i < tree->joint_count; i++) {
        const urdf_joint *joint = &tree->joints[i];
        int child;
        TRY(resolve(&child, tree, joint, "child", joint->child, error));
        if (tree->carriers[child] != tree->joint_count) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s:%ld: link '%s' is the child of both '%s' and '%s'; a rig is a tree, "
                        "with no cycle or closed loop",
                        tree->path, joint->line, joint->child,
                        tree->joints[tree->carriers[child]].name, joint->name);
        }
        tree->carriers[child] = i;
    }
    return IKB_OK;
}

static ikb_status order_joints(urdf_tree *tree, ikb_error *error) {
    for (int i = 0; i < tree->joint_count; i++) {
        int parent;
        TRY(resolve(&parent, tree, &tree->joints[i], "parent", tree->joints[i].parent, error));
        tree->parents[i] = tree->carriers[parent];
    }
    tree->parents[tree->joint_count] = -1;
    int stray;
    TRY(forest_order(tree->order, &stray, tree->parents, tree->joint_count + 1, error));
    if (stray >= 0) {
        const urdf_joint *joint = &tree->joints[stray];
        return FAIL(error, IKB_BAD_INPUT,
                    "%s:%ld: joint '%s' is in a cycle: link '%s' is its own ancestor", tree->path,
                    joint->line, joint->name, joint->child);
    }
    return IKB_OK;
}

static ikb_status find_root(urdf_tree *tree, ikb_error *error) {
    tree->root_link = -1;
    for (int i = 0; i < tree->link_count; i++) {
        if (tree->carriers[i] != tree->joint_count) {
            continue;
        }
        if (tree->root_link >= 0) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s:%ld: '%s' and '%s' are both root links; join them with a joint",
                        tree->path, tree->links[i].line, tree->links[tree->root_link].name,
                        tree->links[i].name);
        }
        tree->root_link = i;
    }
    return IKB_OK;
}

/* Appends `joint` under its name with `suffix`. */
static ikb_status add_joint(urdf_tree *tree, ikb_joint joint, const char *suffix,
                            ikb_error *error) {
    if (suffix) {
        joint.name = text_print(tree->memory, "%s%s", joint.name, suffix);
    }
    tree->built[tree->built_count++] = joint;
    return arena_status(tree->memory, error);
}

/* Two sliders and a hinge. About Z they run along X and Y; about X, Y and Z; about Y, Z and X. */
static ikb_status add_planar(urdf_tree *tree, bool *implied, ikb_joint hinge, ikb_error *error) {
    vec3 normal = vec3_unit(vec3_read(hinge.axis));
    int nearest = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    nearest = fabs(normal.z) >= fmax(fabs(normal.x), fabs(normal.y)) ? 2 : nearest;
    vec3 second = vec3_unit(vec3_cross(normal, coordinate_axis((nearest + 1) % 3)));
    vec3 directions[2] = {vec3_cross(second, normal), second};
    for (int i = 0; i < 2; i++) {
        ikb_joint slider = hinge;
        slider.kind = IKB_SLIDER;
        slider.link = NULL;
        vec3_write(slider.axis, directions[i]);
        hinge.parent = tree->built_count;
        frame_write(&hinge.origin, FRAME_IDENTITY);
        implied[tree->built_count] = true;
        TRY(add_joint(tree, slider, i == 0 ? ".x" : ".y", error));
    }
    return add_joint(tree, hinge, ".angle", error);
}

static void warn_of_limits(const urdf_tree *tree, const urdf_joint *joint) {
    if (!joint->takes_limits || joint->leader || joint->fault) {
        return;
    }
    if (!joint->has_limits) {
        notices_add(tree->notices, joint->line, joint->name,
                    "joint '%s' has no <limit>, so it moves freely", joint->name);
    } else if (joint->joint.lower == joint->joint.upper) {
        notices_add(tree->notices, joint->line, joint->name,
                    "joint '%s' cannot move: its lower and upper limits are both %g", joint->name,
                    joint->joint.lower);
    }
}

static ikb_status add_joints(urdf_tree *tree, bool *implied, ikb_error *error) {
    ikb_joint root = ikb_default_joint();
    root.name = root.link = tree->links[tree->root_link].name;
    bool name_taken = names_find(tree->joint_names, (size_t)tree->joint_count, root.name);
    TRY(add_joint(tree, root, name_taken ? " (root)" : NULL, error));
    for (int i = 1; i <= tree->joint_count; i++) {
        int node = tree->order[i];
        const urdf_joint *written = &tree->joints[node];
        ikb_joint joint = written->joint;
        joint.name = written->name;
        joint.link = written->child;
        joint.parent = tree->placed[tree->parents[node]];
        warn_of_limits(tree, written);
        TRY(written->planar ? add_planar(tree, implied, joint, error)
                            : add_joint(tree, joint, NULL, error));
        tree->placed[node] = tree->built_count - 1;
    }
    return IKB_OK;
}

static bool can_mimic(const urdf_joint *joint) {
    return joint_is_scalar(&joint->joint) && !joint->planar;
}

/* A joint that cannot follow its leader is left independent, with a fault. */
static ikb_status link_mimics(urdf_tree *tree, ikb_error *error) {
    for (int i = 0; i < tree->joint_count; i++) {
        urdf_joint *joint = &tree->joints[i];
        if (!joint->leader) {
            continue;
        }
        const named *leader =
            names_find(tree->joint_names, (size_t)tree->joint_count, joint->leader);
        const char *obstacle = !leader              ? "there is no such joint"
                               : leader->index == i ? "that is itself"
                               : !can_mimic(joint) || !can_mimic(&tree->joints[leader->index])
                                   ? "only hinges and sliders can mimic or be mimicked"
                                   : NULL;
        if (obstacle) {
            joint->fault =
                text_print(tree->memory, "it mimics '%s', but %s", joint->leader, obstacle);
        } else {
            tree->built[tree->placed[i]].leader = tree->placed[leader->index];
        }
    }
    return arena_status(tree->memory, error);
}

/* A file with a bad joint is still of use, unless no other joint moves. */
static ikb_status record_faults(asset *self, const urdf_tree *tree, ikb_error *error) {
    const char *first = NULL;
    bool has_sound_joint = false;
    for (int i = 0; i < tree->joint_count; i++) {
        const urdf_joint *joint = &tree->joints[i];
        if (!joint->fault) {
            has_sound_joint = has_sound_joint || joint->joint.kind != IKB_FIXED;
            continue;
        }
        const char **fault = &self->faults[tree->placed[i]];
        *fault = text_print(&self->memory, "%s:%ld: joint '%s': %s", tree->path, joint->line,
                            joint->name, joint->fault);
        first = first ? first : *fault;
        notices_add(tree->notices, joint->line, joint->name,
                    "joint '%s': %s; a task that uses this joint is refused", joint->name,
                    joint->fault);
    }
    TRY(arena_status(&self->memory, error));
    return first && !has_sound_joint ? FAIL(error, IKB_BAD_INPUT, "%s", first) : IKB_OK;
}

/* Many files weld their base to a `world` that they never declare. A parent that is no link is
 * taken for the root where every link is some joint's child, so that no other could be. */
static ikb_status declare_root(urdf_document *document, ikb_error *error) {
    int count = document->links.count;
    if (count != document->joints.count) {
        return IKB_OK;
    }
    named *links = TRY_NEW(document->memory, named, count);
    TRY(arena_status(document->memory, error));
    for (int i = 0; i < count; i++) {
        links[i] = (named){document->links.items[i].name, i};
    }
    names_sort(links, (size_t)count);
    for (int i = 0; i < count; i++) {
        const urdf_joint *joint = &document->joints.items[i];
        if (joint->parent && !names_find(links, (size_t)count, joint->parent)) {
            notices_add(&document->notices, joint->line, "",
                        "joint '%s': no <link> declares its parent '%s'; taking that for the root",
                        joint->name, joint->parent);
            (void)TRY_APPEND(document->memory, document->links,
                             (urdf_link){joint->parent, joint->line});
            break;
        }
    }
    return arena_status(document->memory, error);
}

static ikb_status build_rig(asset *self, urdf_tree *tree, ikb_error *error) {
    if (tree->link_count == 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s: <robot> has no <link>", tree->path);
    }
    TRY(allocate(tree, self, error));
    TRY(index_names(tree, error));
    TRY(find_carriers(tree, error));
    TRY(order_joints(tree, error));
    TRY(find_root(tree, error));
    TRY(add_joints(tree, self->implied, error));
    TRY(link_mimics(tree, error));
    TRY(record_faults(self, tree, error));
    ikb_status status = ikb_rig_create(&self->rig, tree->built, tree->built_count, error);
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", tree->path);
    }
    return status;
}

static ikb_status read_robot(asset *self, urdf_document *document, ikb_error *error) {
    TRY(declare_root(document, error));
    urdf_tree tree = {.memory = document->memory,
                      .path = document->path,
                      .notices = &document->notices,
                      .links = document->links.items,
                      .joints = document->joints.items,
                      .link_count = document->links.count,
                      .joint_count = document->joints.count};
    ikb_status status = build_rig(self, &tree, error);
    bool is_whole = status == IKB_OK && ikb_rig_pose_size(self->rig) > 0;
    if (document->xacro_line && !is_whole) {
        status = urdf_refuse_xacro(document->path, error);
        error_prefix(error, "%s:%ld: ", document->path, document->xacro_line);
    }
    return status == IKB_OK ? urdf_shapes_keep(self, document, error) : status;
}

ikb_status urdf_read(asset *self, source *file, ikb_error *error) {
    self->format = "urdf";
    self->metres_per_unit = 1;
    arena memory = {0};
    urdf_document document;
    ikb_status status = urdf_document_read(&document, &memory, file, error);
    status = status == IKB_OK ? read_robot(self, &document, error) : status;
    status = notices_finish(&document.notices, file->path, status, error);
    arena_free(memory);
    return status;
}
