/* A body's joints. MuJoCo moves a body by each in turn, about a point p of the body and from the
 * joint's reference value r:
 *
 *     body = parent * written * T(p1) M1(q1 - r1) T(-p1) * T(p2) M2(q2 - r2) T(-p2) * ...
 *
 * A rig's joint is an origin and then M(q), so each origin takes all that lies between two motions.
 * If the last T(-p) is not the identity, a fixed joint carries the body. */
#include "scenarios/formats/mjcf/builder.h"
#include "scenarios/formats/rotations.h"
#include "solvers/core/joint.h"

typedef struct joint_chain {
    mjcf_builder *builder;
    const mjcf_node *body;
    const mjcf_place *at;
    int parent, count;
    frame pending; /* from the last link to the body */
    bool floats;
} joint_chain;

/* MuJoCo bounds a ball's whole angle, and cos(angle / 2) = cos(swing / 2) cos(twist / 2). */
static void limit_ball(ikb_joint *joint, const mjcf_node *node, double angle) {
    if (angle >= PI) {
        return;
    }
    joint->swing = joint->upper = 2 * acos(sqrt(cos(angle / 2)));
    joint->lower = -joint->upper;
    MJCF_NOTICE(node, joint->name,
                "ball joint '%s' may turn %.4g deg about any axis; that is narrowed to a swing and "
                "a twist of %.4g deg each, which together stay within it",
                joint->name, angle / DEGREE, joint->swing / DEGREE);
}

static ikb_status read_range(ikb_joint *joint, const mjcf_model *model, const mjcf_element *element,
                             ikb_error *error) {
    enum { NEVER, ALWAYS, IF_GIVEN };
    int limited = IF_GIVEN;
    double range[2] = {0, 0};
    TRY(mjcf_choice(&limited, element, "limited", MJCF_WORDS("false", "true", "auto"), error));
    TRY(mjcf_numbers(range, 2, element, "range", error));
    if (limited == NEVER || (limited == IF_GIVEN && range[0] == 0 && range[1] == 0)) {
        return IKB_OK;
    }
    if (limited == IF_GIVEN && !model->infers_limits) {
        return MJCF_FAIL(element->node, error,
                         "it has a range but no `limited`, and the compiler's autolimits is false");
    }
    if (range[0] > range[1] || (joint->kind == IKB_BALL && range[0] != 0)) {
        return MJCF_FAIL(element->node, error, "its range, %g to %g, must %s", range[0], range[1],
                         range[0] > range[1] ? "have the lower limit first"
                                             : "start at 0, as it is a ball");
    }
    if (range[0] == range[1]) {
        MJCF_NOTICE(element->node, joint->name,
                    "joint '%s' cannot move: its lower and upper limits are both %g", joint->name,
                    range[0]);
    }
    double unit = joint->kind == IKB_SLIDER ? 1 : model->radians_per_unit;
    if (joint->kind == IKB_BALL) {
        limit_ball(joint, element->node, range[1] * unit);
    } else {
        joint->lower = range[0] * unit;
        joint->upper = range[1] * unit;
    }
    return IKB_OK;
}

/* Sets the axis and the reference, and gives the motion from the reference value back to zero. */
static ikb_status read_axis(frame *to_zero, mjcf_link *link, const mjcf_model *model,
                            const mjcf_element *element, quat framed, ikb_error *error) {
    double written[3] = {0, 0, 1};
    TRY(mjcf_numbers(written, 3, element, "axis", error));
    TRY(mjcf_numbers(&link->reference, 1, element, "ref", error));
    if (!isnormal(vec3_length(vec3_read(written)))) {
        return MJCF_FAIL(element->node, error, "its axis is zero, or too long to normalise");
    }
    vec3 axis = quat_rotate(framed, vec3_unit(vec3_read(written)));
    vec3_write(link->joint.axis, axis);
    if (link->joint.kind == IKB_HINGE) {
        link->reference *= model->radians_per_unit;
        to_zero->rotation = quat_about(axis, -link->reference);
    } else {
        to_zero->position = vec3_scale(axis, -link->reference);
    }
    return IKB_OK;
}

static bool has_child_body(const mjcf_node *node) {
    MJCF_EACH(child, node) {
        if (mjcf_is(child, "body") || mjcf_is(child, "attach") || has_child_body(child)) {
            return true;
        }
    }
    return false;
}

static ikb_status check_free_joint(const joint_chain *chain, const mjcf_node *node,
                                   ikb_error *error) {
    enum { NEVER, ALWAYS, AS_COMPILER };
    int align = AS_COMPILER;
    TRY(mjcf_choice(&align, &(mjcf_element){node}, "align", MJCF_WORDS("false", "true", "auto"),
                    error));
    bool aligns = align == AS_COMPILER ? chain->at->scope.model->aligns_free_bodies : align;
    if (aligns && !has_child_body(chain->body)) {
        return MJCF_FAIL(node, error,
                         "`align` and `alignfree` move a body's frame to that of its inertia, "
                         "which is not read; write align=\"false\"");
    }
    return chain->at->body == 0
               ? IKB_OK
               : MJCF_FAIL(node, error, "only a child of the world can have a free joint");
}

static ikb_status name_joint(mjcf_link *link, const joint_chain *chain, ikb_error *error) {
    mjcf_builder *builder = chain->builder;
    const char *name = mjcf_attribute(link->joint_node, "name");
    if (name && *name) {
        link->joint_claim = CLAIM_WRITTEN;
        TRY(mjcf_scoped_name(&link->joint.name, builder, chain->at->scope, name, link->joint_node,
                             error));
    } else {
        link->joint.name = text_print(builder->memory, "joint_%d", builder->joint_count);
    }
    builder->joint_count++;
    link->joint.link = link->joint.name;
    link->is_implied = true;
    return arena_status(builder->memory, error);
}

/* `framed` is where the <frame>s around the joint lie in its body. */
static ikb_status read_motion(mjcf_link *link, joint_chain *chain, const mjcf_element *element,
                              frame framed, ikb_error *error) {
    const mjcf_model *model = chain->at->scope.model;
    ikb_joint *joint = &link->joint;
    double written[3] = {0, 0, 0};
    frame to_zero = FRAME_IDENTITY;
    TRY(mjcf_numbers(written, 3, element, "pos", error));
    vec3_write(joint->axis, coordinate_axis(2));
    TRY(joint_is_scalar(joint) ? read_axis(&to_zero, link, model, element, framed.rotation, error)
                               : IKB_OK);
    frame pivot = FRAME_IDENTITY;
    if (joint->kind != IKB_SLIDER) {
        pivot.position = frame_apply(framed, vec3_read(written));
    }
    frame_write(&joint->origin, frame_mul(frame_mul(chain->pending, pivot), to_zero));
    chain->pending = frame_inverse(pivot);
    return read_range(joint, model, element, error);
}

static ikb_status add_joint(joint_chain *chain, const mjcf_node *node, frame framed,
                            ikb_error *error) {
    static const ikb_joint_kind kinds[] = {IKB_FLOATING, IKB_HINGE, IKB_SLIDER, IKB_BALL};
    mjcf_element element = {node};
    int type = mjcf_is(node, "joint");
    if (mjcf_is(node, "joint")) {
        TRY(mjcf_element_of(&element, chain->at->scope.model, node, MJCF_JOINT, error));
        TRY(mjcf_choice(&type, &element, "type", MJCF_WORDS("free", "hinge", "slide", "ball"),
                        error));
    }
    chain->floats = chain->floats || kinds[type] == IKB_FLOATING;
    if (++chain->count > 1 && chain->floats) {
        return MJCF_FAIL(node, error, "a body with a free joint can have no other");
    }
    mjcf_link *link;
    TRY(mjcf_add_link(&link, chain->builder, node, chain->parent, chain->pending, error));
    chain->parent = chain->builder->links.count - 1;
    link->joint.kind = kinds[type];
    TRY(name_joint(link, chain, error));
    if (chain->floats) {
        chain->pending = FRAME_IDENTITY;
        return check_free_joint(chain, node, error);
    }
    return read_motion(link, chain, &element, framed, error);
}

static ikb_status add_joints_within(joint_chain *chain, const mjcf_node *parent, frame framed,
                                    ikb_error *error) {
    MJCF_EACH(node, parent) {
        if (mjcf_is(node, "joint") || mjcf_is(node, "freejoint")) {
            TRY(add_joint(chain, node, framed, error));
        } else if (mjcf_is(node, "frame")) {
            frame inner;
            TRY(mjcf_placement(&inner, chain->at->scope.model, &(mjcf_element){node}, error));
            TRY(add_joints_within(chain, node, frame_mul(framed, inner), error));
        }
    }
    return IKB_OK;
}

ikb_status mjcf_add_joints(mjcf_builder *self, const mjcf_node *body, const mjcf_place *at,
                           frame written, ikb_error *error) {
    joint_chain chain = {self, body, at, .parent = at->body, .pending = written};
    TRY(add_joints_within(&chain, body, FRAME_IDENTITY, error));
    mjcf_link *own = &self->links.items[chain.parent];
    if (chain.count == 0 || vec3_length(chain.pending.position) > 0) {
        TRY(mjcf_add_link(&own, self, body, chain.parent, chain.pending, error));
    }
    const mjcf_link *parent = &self->links.items[at->body];
    own->weld = chain.count > 0 ? self->links.count - 1 : parent->weld;
    own->weld_parent = chain.count > 0 ? parent->weld : parent->weld_parent;
    own->is_implied = false;
    return IKB_OK;
}
