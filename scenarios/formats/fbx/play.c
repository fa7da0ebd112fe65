/* Poses an FBX scene: blends a stack's layers into the nodes' properties, and composes those. */
#include "scenarios/formats/fbx/scene.h"
#include "scenarios/formats/rotations.h"

static quat quat_from_euler(const double *degrees, const char *order) {
    quat rotation = QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        int axis = order[i] - 'X';
        if (degrees[axis] != 0) {
            rotation =
                quat_mul(quat_about(coordinate_axis(axis), degrees[axis] * DEGREE), rotation);
        }
    }
    return rotation;
}

/* The first axis is left alone by the first turn, so its image gives the other two. The first turn
 * is then whatever remains, which holds in gimbal lock too. */
static void quat_to_euler(double *degrees, quat rotation, const char *order) {
    int first = order[0] - 'X';
    int second = order[1] - 'X';
    int third = order[2] - 'X';
    double sign = second == (first + 1) % 3 ? 1 : -1;
    double image[3];
    vec3_write(image, quat_rotate(rotation, coordinate_axis(first)));
    degrees[first] = 0;
    degrees[second] = atan2(-sign * image[third], hypot(image[first], image[second])) / DEGREE;
    degrees[third] = atan2(sign * image[second], image[first]) / DEGREE;
    quat rest = quat_canonical(quat_mul(quat_inverse(quat_from_euler(degrees, order)), rotation));
    degrees[first] =
        2 * atan2(vec3_dot(quat_vector(rest), coordinate_axis(first)), rest.w) / DEGREE;
}

static double signal_at(fbx_signal signal, double seconds, double otherwise) {
    return signal.curve             ? fbx_curve_at(signal.curve, seconds)
           : isnan(signal.constant) ? otherwise
                                    : signal.constant;
}

static double signed_power(double base, double exponent) {
    return exponent > 0 ? copysign(pow(fabs(base), exponent), base) : 1;
}

static void blend_channel(fbx_node *node, const fbx_channel *channel, const fbx_layer *layer,
                          double weight, double seconds) {
    double *below = node->parts[channel->part];
    bool adds = layer->blend == BLEND_ADD;
    bool multiplies = channel->part == PART_SCALING && layer->multiplies_scale;
    double values[3];
    for (int i = 0; i < 3; i++) {
        values[i] = signal_at(channel->axes[i], seconds, !adds ? below[i] : multiplies ? 1 : 0);
    }
    if (layer->blend == BLEND_REPLACE) {
        memcpy(below, values, sizeof values);
    } else if (channel->part == PART_ROTATION && layer->composes_rotation) {
        quat under = quat_from_euler(below, node->order);
        quat over = quat_from_euler(values, node->order);
        quat_to_euler(below, quat_slerp(under, adds ? quat_mul(under, over) : over, weight),
                      node->order);
    } else {
        double kept = adds ? 1 : 1 - weight;
        for (int i = 0; i < 3; i++) {
            below[i] = multiplies ? signed_power(below[i], kept) * signed_power(values[i], weight)
                                  : kept * below[i] + weight * values[i];
        }
    }
}

static void apply_stack(fbx_node *nodes, const fbx_stack *stack, double seconds) {
    for (int i = 0; i < stack->layers.count; i++) {
        const fbx_layer *layer = &stack->layers.items[i];
        double weight = fmin(fmax(signal_at(layer->weight, seconds, 100) / 100, 0), 1);
        for (int each = 0; each < layer->channels.count; each++) {
            const fbx_channel *channel = &layer->channels.items[each];
            blend_channel(&nodes[channel->node], channel, layer, weight, seconds);
        }
    }
}

static vec3 scale_each(vec3 v, vec3 factors) {
    return (vec3){v.x * factors.x, v.y * factors.y, v.z * factors.z};
}

/* T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹, as Autodesk defines it. */
static placement local_placement(const fbx_node *node) {
    const double(*parts)[3] = node->parts;
    quat rotation = quat_from_euler(parts[PART_ROTATION], node->order);
    if (node->rotation_active) {
        quat post = quat_from_euler(parts[PART_POST_ROTATION], "XYZ");
        rotation = quat_mul(quat_from_euler(parts[PART_PRE_ROTATION], "XYZ"),
                            quat_mul(rotation, quat_inverse(post)));
    }
    vec3 scale = vec3_read(parts[PART_SCALING]);
    vec3 scaling_pivot = vec3_read(parts[PART_SCALING_PIVOT]);
    vec3 rotation_pivot = vec3_read(parts[PART_ROTATION_PIVOT]);
    vec3 origin = vec3_add(vec3_sub(scaling_pivot, scale_each(scaling_pivot, scale)),
                           vec3_read(parts[PART_SCALING_OFFSET]));
    origin = vec3_add(quat_rotate(rotation, vec3_sub(origin, rotation_pivot)), rotation_pivot);
    origin = vec3_add(origin, vec3_read(parts[PART_ROTATION_OFFSET]));
    return (placement){vec3_add(origin, vec3_read(parts[PART_TRANSLATION])), rotation, scale};
}

/* A node's place in the scene, with its scale still apart. */
typedef struct unscaled_node {
    affine transform;
    vec3 scale;
    vec3 inherited; /* the factor of `scale` that came from above */
} unscaled_node;

static affine with_scale(const unscaled_node *node) {
    const vec3 *axes = node->transform.axes;
    return (affine){{vec3_scale(axes[0], node->scale.x), vec3_scale(axes[1], node->scale.y),
                     vec3_scale(axes[2], node->scale.z)},
                    node->transform.origin};
}

static unscaled_node place_node(const fbx_node *node, const unscaled_node *parent) {
    const vec3 ones = {1, 1, 1};
    placement local = local_placement(node);
    placement rigid = {local.translation, local.rotation, ones};
    if (node->inheritance == INHERIT_AS_MATRIX) {
        return (unscaled_node){affine_mul(with_scale(parent), affine_from_placement(rigid)),
                               local.scale, ones};
    }
    vec3 inherited = node->inheritance == INHERIT_POSITION_ONLY ? parent->inherited : parent->scale;
    rigid.translation = scale_each(rigid.translation, parent->scale);
    return (unscaled_node){affine_mul(parent->transform, affine_from_placement(rigid)),
                           scale_each(local.scale, inherited), inherited};
}

bool fbx_play(affine *world, const animation *self, int clip_index, double seconds) {
    const fbx_scene *scene = self->player_data;
    const unscaled_node top = {affine_from_placement(PLACEMENT_IDENTITY), {1, 1, 1}, {1, 1, 1}};
    fbx_node *nodes = TRY_NEW(NULL, fbx_node, scene->nodes.count);
    unscaled_node *placed = nodes ? TRY_NEW(NULL, unscaled_node, scene->nodes.count) : NULL;
    if (!placed) {
        free(nodes);
        return false;
    }
    memcpy(nodes, scene->nodes.items, (size_t)scene->nodes.count * sizeof *nodes);
    if (clip_index >= 0) {
        const fbx_stack *stack = &scene->stacks.items[clip_index];
        double within = fmin(fmax(seconds, 0), self->clips.items[clip_index].duration);
        apply_stack(nodes, stack, stack->start + within);
    }
    for (int i = 0; i < scene->nodes.count; i++) {
        int parent = animation_node(self, i)->parent;
        placed[i] = place_node(&nodes[i], parent < 0 ? &top : &placed[parent]);
        world[i] = with_scale(&placed[i]);
    }
    free(nodes);
    free(placed);
    return true;
}
