#include "scenarios/collisions/robot_shapes.h"

#include "scenarios/collisions/shapes.h"
#include "scenarios/formats/bounds.h"

static ikb_status read_shapes(asset *self, const setting *links, ikb_error *error) {
    LIST(link_shape) shapes = {0};
    TRY(setting_expect(links, SETTING_MAP, error));
    SETTING_EACH(entry, links) {
        const setting name = setting_key_of(entry);
        link_shape added = {0};
        TRY(setting_link(&added.joint, &name, self->rig, error));
        SETTING_EACH_OF(map, setting_get(links, entry->key)) {
            TRY(setting_keys(map, WORDS(SHAPE_KEYS), error));
            TRY(shape_read(&added.shape, map, (length_units){self->metres_per_unit}, error));
            (void)TRY_APPEND(&self->memory, shapes, added);
        }
    }
    self->geometry.file = text_print(&self->memory, "%s", links->source);
    self->geometry.shapes = shapes.items;
    self->geometry.shape_count = shapes.count;
    return IKB_OK;
}

static ikb_status read_disabled(asset *self, const setting *groups, ikb_error *error) {
    LIST(link_pair) pairs = {0};
    TRY(setting_expect(groups, SETTING_LIST, error));
    SETTING_EACH(group, groups) {
        if (group->kind != SETTING_LIST || group->count < 2) {
            return SETTING_FAIL(group, error, "expected a list of two or more links");
        }
        SETTING_EACH(first, group) {
            for (const setting *second = first->next; second; second = second->next) {
                link_pair pair = {0};
                TRY(setting_link(&pair.first, first, self->rig, error));
                TRY(setting_link(&pair.second, second, self->rig, error));
                if (pairs.count == PAIR_RULE_LIMIT) {
                    return SETTING_FAIL(group, error, "more than %d pairs", PAIR_RULE_LIMIT);
                }
                (void)TRY_APPEND(&self->memory, pairs, pair);
            }
        }
    }
    self->geometry.excluded = pairs.items;
    self->geometry.excluded_count = pairs.count;
    return IKB_OK;
}

ikb_status robot_shapes_read(asset *self, const setting *rig, ikb_error *error) {
    const setting *shapes = setting_get(rig, "shapes");
    const setting *disabled = setting_get(rig, "disable");
    TRY(shapes ? read_shapes(self, shapes, error) : IKB_OK);
    TRY(disabled ? read_disabled(self, disabled, error) : IKB_OK);
    return arena_status(&self->memory, error);
}

ikb_status units_per_metre(double *scale, double metres_per_unit, const setting *file,
                           ikb_error *error) {
    *scale = metres_per_unit > 0 ? 1 / metres_per_unit : 0;
    return *scale > 0 ? IKB_OK
                      : FAIL(error, IKB_BAD_INPUT,
                             "%s: its lengths are in metres, and the rig's unit is not known",
                             file->source);
}
