/* Poses an FBX scene: blends a stack's layers into the nodes' properties, and composes those. */
#include "scenarios/formats/fbx/scene.h"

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
        euler_from_quat(below, quat_slerp(under, adds ? quat_mul(under, over) : over, weight),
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

static const unscaled_node *parent_of(const unscaled_node *placed, const animation *self,
                                      int index) {
    static const unscaled_node top = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {1, 1, 1}, {1, 1, 1}};
    int parent = animation_node(self, index)->parent;
    return parent < 0 ? &top : &placed[parent];
}

/* Every node, to free(); NULL when out of memory. */
static unscaled_node *place_nodes(const animation *self, int clip_index, double seconds) {
    const fbx_scene *scene = self->player_data;
    fbx_node *nodes = TRY_NEW(NULL, fbx_node, scene->nodes.count);
    unscaled_node *placed = nodes ? TRY_NEW(NULL, unscaled_node, scene->nodes.count) : NULL;
    if (!placed) {
        free(nodes);
        return NULL;
    }
    memcpy(nodes, scene->nodes.items, (size_t)scene->nodes.count * sizeof *nodes);
    if (clip_index >= 0) {
        const fbx_stack *stack = &scene->stacks.items[clip_index];
        double within = fmin(fmax(seconds, 0), self->clips.items[clip_index].duration);
        apply_stack(nodes, stack, stack->start + within);
    }
    for (int i = 0; i < scene->nodes.count; i++) {
        placed[i] = place_node(&nodes[i], parent_of(placed, self, i));
    }
    free(nodes);
    return placed;
}

bool fbx_play(affine *world, const animation *self, int clip_index, double seconds) {
    unscaled_node *placed = place_nodes(self, clip_index, seconds);
    if (!placed) {
        return false;
    }
    for (int i = 0; i < self->nodes.count; i++) {
        world[i] = with_scale(&placed[i]);
    }
    free(placed);
    return true;
}

static vec3 divide_each(vec3 v, vec3 divisors) {
    return (vec3){v.x / divisors.x, v.y / divisors.y, v.z / divisors.z};
}

static void set_values(fbx_node *node, placement values) {
    vec3_write(node->parts[PART_TRANSLATION], values.translation);
    euler_from_quat(node->parts[PART_ROTATION], values.rotation, node->order);
    vec3_write(node->parts[PART_SCALING], values.scale);
}

/* Undoes place_node() and then local_placement(), for the played node moved to `link`. */
static placement fit_node(fbx_node node, const unscaled_node *parent, const unscaled_node *played,
                          frame link) {
    frame move = frame_mul(link, frame_inverse(affine_to_frame(with_scale(played))));
    bool is_matrix = node.inheritance == INHERIT_AS_MATRIX;
    affine to_parent = affine_inverse(is_matrix ? with_scale(parent) : parent->transform);
    placement local = affine_to_placement(
        affine_mul(to_parent, affine_mul(affine_from_frame(move), played->transform)));
    vec3 origin = is_matrix ? local.translation : divide_each(local.translation, parent->scale);
    local.scale =
        divide_each(scale_each(local.scale, played->scale), place_node(&node, parent).inherited);
    if (node.rotation_active) {
        quat pre = quat_from_euler(node.parts[PART_PRE_ROTATION], "XYZ");
        quat post = quat_from_euler(node.parts[PART_POST_ROTATION], "XYZ");
        local.rotation = quat_mul(quat_inverse(pre), quat_mul(local.rotation, post));
    }
    local.translation = (vec3){0, 0, 0};
    set_values(&node, local);
    local.translation = vec3_sub(origin, local_placement(&node).translation);
    return local;
}

bool fbx_fit(placement *values, const animation *self, const frame *links, int clip_index,
             double seconds) {
    const fbx_scene *scene = self->player_data;
    unscaled_node *played = place_nodes(self, clip_index, seconds);
    unscaled_node *placed = played ? place_nodes(self, -1, 0) : NULL;
    for (int i = 0; placed && i < self->joint_count; i++) {
        int index = self->joint_nodes[i];
        fbx_node node = scene->nodes.items[index];
        const unscaled_node *parent = parent_of(placed, self, index);
        placement fitted = fit_node(node, parent, &played[index], links[i]);
        values[i] = placement_is_finite(fitted) ? fitted : animation_node(self, index)->rest;
        set_values(&node, values[i]);
        placed[index] = place_node(&node, parent);
    }
    bool is_done = placed != NULL;
    free(played);
    free(placed);
    return is_done;
}
