#include "scenarios/formats/describe.h"

#include "base/memory.h"
#include "base/unicode.h"
#include "scenarios/formats/forest.h"
#include "solvers/core/error.h"
#include "solvers/core/joint.h"

enum { DEEPEST_INDENT = 16, WIDEST_NAME_COLUMN = 48 };

typedef struct link_facts {
    int child_count, last_child;
    int indent;    /* how many forks are above it */
    bool moves;    /* it, or an ancestor, has a joint that does */
    double extent; /* the length of its path from the first such joint */
} link_facts;

typedef struct description {
    FILE *out;
    const asset *asset;
    int count;
    int *order;
    link_facts *facts;
    ikb_transform *rest;
    double *pose;
} description;

static void gather_facts(const description *self) {
    const ikb_rig *rig = self->asset->rig;
    for (int i = 0; i < self->count; i++) {
        int parent = ikb_rig_joint(rig, i)->parent;
        if (parent >= 0) {
            self->facts[parent].child_count++;
            self->facts[parent].last_child = i;
        }
    }
    for (int i = 0; i < self->count; i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        link_facts above = joint->parent >= 0 ? self->facts[joint->parent] : (link_facts){0};
        double lower;
        double upper;
        ikb_rig_sampling_range(&lower, &upper, rig, i);
        double travel = joint->kind == IKB_SLIDER ? fmax(-lower, upper) : 0;
        self->facts[i].indent = above.indent + (above.child_count > 1);
        self->facts[i].moves = above.moves || joint->kind != IKB_FIXED;
        self->facts[i].extent = above.extent + travel +
                                (above.moves ? vec3_length(vec3_read(joint->origin.position)) : 0);
    }
    ikb_pose_zero(self->pose, rig);
    ikb_forward_kinematics(self->rest, rig, self->pose);
}

void describe_name(FILE *out, const char *name) {
    for (const char *start = name; *start; start = name) {
        if (character_is_control(utf8_next(&name))) {
            fputc('?', out);
        } else {
            fprintf(out, "%.*s", (int)(name - start), start);
        }
    }
}

static void print_units(FILE *out, double metres) {
    const char *name = metres == 1       ? "metres"
                       : metres == 0.01  ? "centimetres"
                       : metres == 0.001 ? "millimetres"
                       : metres == 0     ? "not stated"
                                         : NULL;
    if (name) {
        fprintf(out, "units    %s\n", name);
    } else {
        fprintf(out, "units    %g m\n", metres);
    }
}

static void print_up(FILE *out, const asset *self) {
    double up[3];
    vec3_write(up, quat_rotate(quat_inverse(quat_read(self->to_y_up)), (vec3){0, 1, 0}));
    int axis = fabs(up[0]) > 0.5 ? 0 : fabs(up[1]) > 0.5 ? 1 : 2;
    if (strcmp(self->format, "bvh") == 0) {
        fputs("up       not stated\n", out);
    } else {
        fprintf(out, "up       %s%c\n", up[axis] < 0 ? "-" : "", "XYZ"[axis]);
    }
}

static void print_counts(const description *self) {
    static const int freedoms[] = {
        [IKB_FIXED] = 0, [IKB_HINGE] = 1, [IKB_SLIDER] = 1, [IKB_BALL] = 3, [IKB_FLOATING] = 6};
    int links = 0;
    int moving = 0;
    int freedom = 0;
    for (int i = 0; i < self->count; i++) {
        const ikb_joint *joint = ikb_rig_joint(self->asset->rig, i);
        links += !self->asset->implied || !self->asset->implied[i];
        moving += joint->kind != IKB_FIXED;
        freedom += joint->leader < 0 ? freedoms[joint->kind] : 0;
    }
    fprintf(self->out, "links    %d\njoints   %d moving, %d degrees of freedom\n", links, moving,
            freedom);
}

static void print_size(const description *self) {
    double sizes[3];
    for (int axis = 0; axis < 3; axis++) {
        double least = HUGE_VAL;
        double most = -HUGE_VAL;
        for (int i = 0; i < self->count; i++) {
            least = fmin(least, self->rest[i].position[axis]);
            most = fmax(most, self->rest[i].position[axis]);
        }
        sizes[axis] = round((most - least) * 1e9) / 1e9;
    }
    fprintf(self->out, "size     %.4g x %.4g x %.4g at rest\n", sizes[0], sizes[1], sizes[2]);
}

/* As a task on the longest chain has it, which is what tolerances are relative to. */
static void print_reach(const description *self) {
    ikb_goal goal = ikb_default_goal();
    for (int i = 0; i < self->count; i++) {
        goal.tip = self->facts[i].extent >= self->facts[goal.tip].extent ? i : goal.tip;
    }
    ikb_task_config config = ikb_default_task_config();
    config.goals = &goal;
    config.goal_count = 1;
    ikb_task *task;
    if (self->facts[goal.tip].extent == 0 ||
        ikb_task_create(&task, self->asset->rig, &config, NULL) != IKB_OK) {
        fputs("reach    0\n", self->out);
        return;
    }
    fprintf(self->out, "reach    %.6g, to ", ikb_task_reach(task));
    describe_name(self->out, ikb_rig_joint(self->asset->rig, goal.tip)->link);
    fputc('\n', self->out);
    ikb_task_destroy(task);
}

static void print_freedom(FILE *out, const ikb_rig *rig, const ikb_joint *joint) {
    if (joint_is_scalar(joint)) {
        fprintf(out, " %s %.4g %.4g %.4g", joint->kind == IKB_HINGE ? "about" : "along",
                joint->axis[0] + 0.0, joint->axis[1] + 0.0, joint->axis[2] + 0.0);
    }
    if (joint->leader >= 0) {
        fprintf(out, ", mimic: %g * ", joint->multiplier);
        describe_name(out, ikb_rig_joint(rig, joint->leader)->name);
        fprintf(out, " + %g", joint->offset);
        return;
    }
    if (joint->kind == IKB_BALL && joint->swing < PI) {
        fprintf(out, ", swing to %.5g", joint->swing);
    }
    if (joint->kind != IKB_FIXED && (isfinite(joint->lower) || isfinite(joint->upper))) {
        fprintf(out, ", %s%.5g to %.5g", joint->kind == IKB_BALL ? "twist " : "", joint->lower,
                joint->upper);
    } else if (joint_is_scalar(joint)) {
        fputs(joint->kind == IKB_HINGE ? ", continuous" : ", unlimited", out);
    }
    if (joint_is_scalar(joint) && isfinite(joint->max_speed)) {
        fprintf(out, ", at most %.5g/s", joint->max_speed);
    }
}

static void print_joint(FILE *out, const ikb_rig *rig, const ikb_joint *joint) {
    static const char *const kinds[] = {[IKB_FIXED] = "fixed",
                                        [IKB_HINGE] = "hinge",
                                        [IKB_SLIDER] = "slider",
                                        [IKB_BALL] = "ball",
                                        [IKB_FLOATING] = "floating"};
    fprintf(out, "  %-9.4g  ", vec3_length(vec3_read(joint->origin.position)));
    if (strcmp(joint->name, joint->link) != 0) {
        describe_name(out, joint->name);
        fputs(": ", out);
    }
    fputs(kinds[joint->kind], out);
    print_freedom(out, rig, joint);
    fputc('\n', out);
}

static int shown_indent(const description *self, int index) {
    return self->facts[index].indent < DEEPEST_INDENT ? self->facts[index].indent : DEEPEST_INDENT;
}

static int tree_cell_width(const description *self, int index) {
    return 3 * shown_indent(self, index) + utf8_width(ikb_rig_joint(self->asset->rig, index)->link);
}

/* Only a fork indents, so a long chain stays one column. */
static void print_tree(const description *self) {
    int column = (int)strlen("link");
    for (int i = 0; i < self->count; i++) {
        int width = tree_cell_width(self, i);
        column = width > column && width <= WIDEST_NAME_COLUMN ? width : column;
    }
    fprintf(self->out, "\n%-*s  %-9s  joint\n", column, "link", "offset");
    bool continues[DEEPEST_INDENT + 1] = {false}; /* the fork at each level has more branches */
    for (int place = 0; place < self->count; place++) {
        int index = self->order[place];
        const ikb_joint *joint = ikb_rig_joint(self->asset->rig, index);
        int indent = shown_indent(self, index);
        bool branches = joint->parent >= 0 && self->facts[joint->parent].child_count > 1;
        if (branches) {
            continues[indent] = self->facts[joint->parent].last_child != index;
        }
        fputs(joint->parent < 0 && place > 0 ? "\n" : "", self->out);
        for (int level = 1; level <= indent; level++) {
            fputs(branches && level == indent ? "+- "
                  : continues[level]          ? "|  "
                                              : "   ",
                  self->out);
        }
        describe_name(self->out, joint->link);
        int padding = column - tree_cell_width(self, index);
        fprintf(self->out, "%*s", padding > 0 ? padding : 0, "");
        print_joint(self->out, self->asset->rig, joint);
    }
}

void asset_describe_clips(FILE *out, const asset *self) {
    if (self->clip_count > 0) {
        fputs("\nclip   seconds    frames  per second  name\n", out);
    }
    for (int i = 0; i < self->clip_count; i++) {
        const clip *each = &self->clips[i];
        fprintf(out, "%4d  %8.3f  %8d  %10.4g  ", i, each->duration, each->frame_count,
                1 / each->frame_time);
        describe_name(out, *each->name ? each->name : "(none)");
        fputc('\n', out);
    }
}

static ikb_status print_description(const description *self, ikb_error *error) {
    TRY(rig_depth_first(self->order, self->asset->rig, error));
    gather_facts(self);
    fprintf(self->out, "format   %s\n", self->asset->format);
    print_units(self->out, self->asset->metres_per_unit);
    print_up(self->out, self->asset);
    print_counts(self);
    print_size(self);
    print_reach(self);
    fprintf(self->out, "clips    %d\n", self->asset->clip_count);
    print_tree(self);
    return IKB_OK;
}

ikb_status asset_describe(FILE *out, const asset *self, ikb_error *error) {
    arena memory = {0};
    description work = {.out = out, .asset = self, .count = ikb_rig_joint_count(self->rig)};
    work.order = TRY_NEW(&memory, int, work.count);
    work.facts = TRY_NEW(&memory, link_facts, work.count);
    work.rest = TRY_NEW(&memory, ikb_transform, work.count);
    work.pose = TRY_NEW(&memory, double, ikb_rig_pose_size(self->rig));
    ikb_status status = memory.failed ? FAIL_MEMORY(error) : print_description(&work, error);
    arena_free(memory);
    return status;
}
