/* Animators' controls, as edits of the rig, so that every solver and the judge obey them alike.
 * Per-axis controls split a ball into hinges, and stretch and position keys put sliders in a bone.
 */
#include "scenarios/characters/options.h"
#include "scenarios/characters/scene.h"
#include "scenarios/loader/task_draft.h"
#include "solvers/core/joint.h"

/* Solvers should bend a limb before they lengthen it. */
#define STRETCH_STIFFNESS 0.9

/* One joint of the asset's rig, and what becomes of it. */
typedef struct joint_plan {
    ikb_joint joint;
    const setting *axes; /* a ball's per-axis controls, or NULL */
    double stretch;      /* the most that the bone leading to it may lengthen, as a ratio */
    double travel[3][2]; /* how far position keys move it along each of its parent's axes */
    int first_slider;    /* in the new rig; `first` if it has none */
    int first, last;     /* the joints that stand for it in the new rig, without sliders */
} joint_plan;

static bool has_fixed_parents(const joint_plan *plans, int joint) {
    do {
        joint = plans[joint].joint.parent;
    } while (joint >= 0 && plans[joint].joint.kind == IKB_FIXED);
    return joint < 0;
}

/* Cuts a link from its parents where it rests, and lets it float. */
static void set_afloat(joint_plan *plans, int index) {
    ikb_joint *joint = &plans[index].joint;
    frame origin = frame_read(&joint->origin);
    for (int i = joint->parent; i >= 0; i = plans[i].joint.parent) {
        origin = frame_mul(frame_read(&plans[i].joint.origin), origin);
    }
    ikb_joint floating = ikb_default_joint();
    floating.name = joint->name;
    floating.link = joint->link;
    floating.kind = IKB_FLOATING;
    frame_write(&floating.origin, origin);
    *joint = floating;
    memset(plans[index].travel, 0, sizeof plans[index].travel);
}

/* Sets `needs_root` where the rig has no one link that could carry the rest. */
static ikb_status plan_root(bool *needs_root, joint_plan *plans, int count, task_draft *draft,
                            ikb_error *error) {
    enum { AS_IT_IS = -1, PINNED, FREE };
    int root = AS_IT_IS;
    TRY(setting_choice(&root, setting_get(draft->root, "root"), WORDS("pinned", "free"), error));
    int top_count = 0;
    bool floats = false;
    for (int i = 0; i < count; i++) {
        top_count += plans[i].joint.parent < 0;
        if (root != AS_IT_IS && plans[i].joint.kind == IKB_FLOATING &&
            has_fixed_parents(plans, i)) {
            floats = true;
            plans[i].joint.kind = root == PINNED ? IKB_FIXED : IKB_FLOATING;
        }
    }
    if (root != FREE || (floats && draft->base < 0)) {
        return IKB_OK;
    }
    if (draft->base >= 0 || (top_count == 1 && plans[0].joint.kind == IKB_FIXED)) {
        set_afloat(plans, draft->base >= 0 ? draft->base : 0);
    } else {
        *needs_root = true;
    }
    draft->base = -1;
    return IKB_OK;
}

static ikb_status plan_joint(joint_plan *plans, const task_draft *draft, const setting *entry,
                             ikb_error *error) {
    const setting name = setting_key_of(entry);
    const ikb_rig *rig = draft->owner->asset->rig;
    int index = ikb_rig_find_joint(rig, entry->key);
    if (role_named(entry->key) >= 0 && index == ikb_rig_find_link(rig, entry->key)) {
        index = -1;
    }
    TRY(index < 0 ? draft_find_link(&index, draft, &name, error) : IKB_OK);
    joint_plan *plan = &plans[index];
    if (entry->kind == SETTING_TEXT) {
        int locked = 0;
        plan->joint.stiffness = 1;
        return setting_choice(&locked, entry, WORDS("locked"), error);
    }
    TRY(setting_keys(entry, WORDS(JOINT_CONTROL_KEYS, "axes"), error));
    plan->axes = setting_get(entry, "axes");
    if (plan->axes && plan->joint.kind != IKB_BALL) {
        return SETTING_FAIL(plan->axes, error, "'%s' is not a ball joint", plan->joint.name);
    }
    TRY(plan->axes ? setting_keys(entry, WORDS("axes", "stiffness"), error) : IKB_OK);
    /* Within limits a ball is at ease nearest to zero, where a figure need not stand. */
    ikb_joint *joint = &plan->joint;
    if (joint->kind == IKB_BALL && draft->owner->asset->animation && fabs(joint->centre[3]) < 1 &&
        !joint->has_preferred && (setting_get(entry, "swing") || setting_get(entry, "twist"))) {
        joint->has_preferred = true;
        memcpy(joint->preferred, joint->centre, sizeof joint->centre);
    }
    return joint_read_controls(joint, entry, draft->units, error);
}

/* The joints that a goal's chain passes, from the tip on, up to the last that it may move. */
typedef struct chain {
    int *joints;
    int count;
    int upwards; /* the first so many run from child to parent, and the rest down to the base */
} chain;

static int plan_fork(const joint_plan *plans, int first, int second) {
    while (first != second) {
        int *lower = first > second ? &first : &second;
        *lower = plans[*lower].joint.parent;
    }
    return first;
}

static void find_chain(chain *out, const joint_plan *plans, const ikb_goal *goal, int base) {
    int fork = plan_fork(plans, goal->tip, base);
    int whole = 0;
    for (int i = goal->tip; i != fork; i = plans[i].joint.parent) {
        out->joints[whole++] = i;
    }
    out->upwards = whole;
    for (int i = base; i != fork; i = plans[i].joint.parent) {
        whole++;
    }
    for (int i = base, place = whole; i != fork; i = plans[i].joint.parent) {
        out->joints[--place] = i;
    }
    int remaining = goal->chain_length > 0 ? goal->chain_length : RIG_JOINT_LIMIT;
    out->count = 0;
    for (int place = 0; place < whole && remaining > 0; place++) {
        if (plans[out->joints[place]].joint.kind != IKB_FIXED) {
            out->count = place + 1;
            remaining--;
        }
    }
}

/* The bone that leads to a chain's last joint lies within it only if that joint is reversed. */
static void plan_stretch(joint_plan *plans, const task_draft *draft, chain *scratch) {
    for (int g = 0; g < draft->goal_count; g++) {
        const goal_draft *each = &draft->goals[g];
        find_chain(scratch, plans, &each->goal, draft->base);
        for (int place = 0; place < scratch->count - (scratch->count <= scratch->upwards);
             place++) {
            joint_plan *plan = &plans[scratch->joints[place]];
            plan->stretch = fmax(plan->stretch, each->stretch);
        }
    }
}

/* Gives the joint that the rest of the plan hangs from. */
static int add_stretch(rig_draft *rig, const joint_plan *plan, int parent) {
    vec3 bone = vec3_read(plan->joint.origin.position);
    if (plan->stretch <= 1 || vec3_length(bone) == 0) {
        return parent;
    }
    ikb_joint *slider =
        draft_add(rig, IKB_SLIDER, text_print(rig->memory, "%s_stretch", plan->joint.name));
    slider->parent = parent;
    vec3_write(slider->axis, bone);
    slider->lower = 0;
    slider->upper = (plan->stretch - 1) * vec3_length(bone);
    slider->stiffness = STRETCH_STIFFNESS;
    slider->has_preferred = true;
    return rig->count - 1;
}

/* Held sliders, with room for the curve between two keys. Gives the last, or else `parent`. */
static int add_position_keys(rig_draft *rig, const joint_plan *plan, int parent) {
    for (int axis = 0; axis < 3; axis++) {
        double room = (plan->travel[axis][1] - plan->travel[axis][0]) / 4;
        if (room > 0) {
            ikb_joint *slider =
                draft_add(rig, IKB_SLIDER,
                          text_print(rig->memory, "%s_shift_%c", plan->joint.name, 'x' + axis));
            slider->parent = parent;
            vec3_write(slider->axis, (vec3){axis == 0, axis == 1, axis == 2});
            slider->lower = plan->travel[axis][0] - room;
            slider->upper = plan->travel[axis][1] + room;
            slider->stiffness = 1;
            parent = rig->count - 1;
        }
    }
    return parent;
}

/* A hinge for each axis that is not locked, outermost first. */
static ikb_status add_hinges(rig_draft *rig, const joint_plan *plan, ikb_error *error) {
    static const char *const axis_names[] = {"x", "y", "z"};
    const char *const *orders = WORDS("xyz", "xzy", "yxz", "yzx", "zxy", "zyx");
    int order = 0;
    TRY(setting_keys(plan->axes, WORDS("x", "y", "z", "order"), error));
    TRY(setting_choice(&order, setting_get(plan->axes, "order"), orders, error));
    for (const char *letter = orders[order]; *letter; letter++) {
        int axis = *letter - 'x';
        const setting *controls = setting_get(plan->axes, axis_names[axis]);
        if (controls && controls->kind == SETTING_TEXT) {
            int is_locked = 0;
            TRY(setting_choice(&is_locked, controls, WORDS("free", "locked"), error));
            if (is_locked) {
                continue;
            }
            controls = NULL;
        }
        ikb_joint *hinge =
            draft_add(rig, IKB_HINGE, text_print(rig->memory, "%s_%c", plan->joint.name, *letter));
        vec3_write(hinge->axis, (vec3){axis == 0, axis == 1, axis == 2});
        hinge->stiffness = plan->joint.stiffness;
        TRY(setting_keys(controls, WORDS("limits", "stiffness", "preferred", "max_speed"), error));
        TRY(joint_read_controls(hinge, controls, (length_units){0}, error));
    }
    return IKB_OK;
}

static ikb_status add_planned(rig_draft *rig, joint_plan *plan, int parent, ikb_error *error) {
    plan->first_slider = rig->count;
    parent = add_stretch(rig, plan, add_position_keys(rig, plan, parent));
    plan->first = rig->count;
    TRY(plan->axes ? add_hinges(rig, plan, error) : IKB_OK);
    if (rig->count == plan->first) {
        ikb_joint *joint = draft_add(rig, IKB_FIXED, plan->joint.name);
        *joint = plan->axes ? *joint : plan->joint;
    }
    plan->last = rig->count - 1;
    rig->joints[plan->first].parent = parent;
    rig->joints[plan->first].origin = plan->joint.origin;
    rig->joints[plan->last].link = plan->joint.link;
    return IKB_OK;
}

/* A chain length counts the user's joints, and must now count all that stand for them. */
static int count_movable(const chain *along, const joint_plan *plans, const rig_draft *rig) {
    int count = 0;
    for (int place = 0; place < along->count; place++) {
        int index = along->joints[place];
        bool with_sliders = place + 1 < along->count || place >= along->upwards;
        int first = with_sliders ? plans[index].first_slider : plans[index].first;
        for (int i = first; i <= plans[index].last; i++) {
            count += rig->joints[i].kind != IKB_FIXED;
        }
    }
    return count;
}

static ikb_status move_goal(goal_draft *moved, const joint_plan *plans, const rig_draft *rig,
                            const chain *along, ikb_error *error) {
    ikb_goal *goal = &moved->goal;
    goal->tip = plans[goal->tip].last;
    goal->relative_to = goal->relative_to < 0 ? -1 : plans[goal->relative_to].last;
    if (goal->chain_length == 0 || goal->relative_to >= 0) {
        return IKB_OK;
    }
    goal->chain_length = count_movable(along, plans, rig);
    return goal->chain_length > 0 ? IKB_OK
                                  : SETTING_FAIL(moved->keys, error, "no joint of its chain moves");
}

static ikb_status build_rig(ikb_rig **out, joint_plan *plans, int count, bool needs_root,
                            task_draft *draft, chain *scratch, ikb_error *error) {
    rig_draft rig = {.memory = draft->memory};
    size_t capacity = (size_t)count + 1;
    for (int i = 0; i < count; i++) {
        capacity += (plans[i].axes ? 2 : 0) + (plans[i].stretch > 1) + COUNT_OF(plans->travel);
    }
    TRY(draft_reserve(&rig, capacity, error));
    if (needs_root) {
        draft_add(&rig, IKB_FLOATING, "free_root");
    }
    int world = rig.count - 1;
    for (int i = 0; i < count; i++) {
        int parent = plans[i].joint.parent;
        TRY(add_planned(&rig, &plans[i], parent < 0 ? world : plans[parent].last, error));
    }
    for (int i = 0; i < rig.count; i++) {
        int leader = rig.joints[i].leader;
        rig.joints[i].leader = leader < 0 ? -1 : plans[leader].last;
    }
    for (int g = 0; g < draft->goal_count; g++) {
        find_chain(scratch, plans, &draft->goals[g].goal, draft->base);
        TRY(move_goal(&draft->goals[g], plans, &rig, scratch, error));
    }
    draft->base = draft->base < 0 ? -1 : plans[draft->base].last;
    SETTING_TRY(draft->root, error, draft_finish(out, &rig, error));
    return IKB_OK;
}

static joint_plan *start_plans(const task_draft *draft, int count) {
    ikb_joint *joints = ARENA_NEW(draft->memory, ikb_joint, count);
    joint_plan *plans = ARENA_NEW(draft->memory, joint_plan, count);
    if (!joints || !plans) {
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        joints[i] = *ikb_rig_joint(draft->owner->asset->rig, i);
    }
    if (draft->owner->character) {
        character_prepare_joints(draft->owner->character, joints);
    }
    for (int i = 0; i < count; i++) {
        plans[i].joint = joints[i];
        for (int axis = 0; axis < 3 && draft->owner->character; axis++) {
            character_joint_travel(plans[i].travel[axis], draft->owner->character, i, axis);
        }
    }
    return plans;
}

ikb_status controls_apply(ikb_rig **rig, task_draft *draft, ikb_error *error) {
    const setting *joints = setting_get(draft->root, "joints");
    int count = ikb_rig_joint_count(draft->owner->asset->rig);
    joint_plan *plans = start_plans(draft, count);
    chain scratch = {ARENA_NEW(draft->memory, int, count)};
    if (!plans || !scratch.joints) {
        return FAIL_MEMORY(error);
    }
    bool needs_root = false;
    TRY(plan_root(&needs_root, plans, count, draft, error));
    TRY(setting_expect(joints, SETTING_MAP, error));
    SETTING_EACH(entry, joints) {
        TRY(entry->kind == SETTING_EMPTY ? IKB_OK : plan_joint(plans, draft, entry, error));
    }
    plan_stretch(plans, draft, &scratch);
    return build_rig(rig, plans, count, needs_root, draft, &scratch, error);
}
