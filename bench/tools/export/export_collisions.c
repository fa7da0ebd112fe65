/* The collision model in task.json, and obstacles.csv. Shapes are as in ikbench/collisions.h. */
#include <inttypes.h>
#include <jansson.h>

#include "base/csv.h"
#include "bench/tools/export/export.h"
#include "scenarios/loader/problem_scenes.h"

/* Takes both over. Once one item has failed, the list is NULL. */
static json_t *with_item(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0) {
        return list;
    }
    json_decref(list);
    return NULL;
}

static json_t *describe_shape(const ikb_shape *shape, const char *name) {
    const double *at = shape->frame.position;
    const double *turn = shape->frame.rotation;
    /* clang-format off */
    return json_pack("{ss* ss s[fff] s[ffff] s[fff] sf}",
                     "name", name,
                     "kind", shape_kind_name((int)shape->kind, 1),
                     "position", at[0], at[1], at[2],
                     "rotation", turn[0], turn[1], turn[2], turn[3],
                     "half", shape->half[0], shape->half[1], shape->half[2],
                     "radius", shape->radius);
    /* clang-format on */
}

static json_t *describe_shapes(const ikb_shape *shapes, const char *const *names, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        list = with_item(list, describe_shape(&shapes[i], names ? names[i] : NULL));
    }
    return list;
}

json_t *export_collisions(const scenario *from) {
    const ikb_collisions *model = ikb_task_settings(from->task)->collisions;
    json_t *parts = json_array();
    for (int i = 0; i < model->part_count; i++) {
        const ikb_part *part = ikb_task_part(from->task, i);
        json_t *joint = part->joint < 0 ? json_null() : json_integer(part->joint);
        parts = with_item(parts, json_pack("{ss so sf so}", "name", part->name, "joint", joint,
                                           "self_margin", part->self_margin, "shapes",
                                           describe_shapes(part->shapes, NULL, part->shape_count)));
    }
    int pair_count;
    const ikb_part_pair *checked = ikb_task_part_pairs(from->task, &pair_count);
    json_t *pairs = json_array();
    for (int i = 0; i < pair_count; i++) {
        pairs = with_item(pairs, json_pack("[ii]", checked[i].first, checked[i].second));
    }
    return json_pack(
        "{ss sf so so so}", "model", from->collision_model, "margin", model->margin, "parts", parts,
        "pairs", pairs, "obstacles",
        describe_shapes(model->obstacles, model->obstacle_names, model->obstacle_count));
}

void export_obstacles_header(FILE *out) {
    fputs("problem,group,name,kind,x,y,z,qx,qy,qz,qw,half_x,half_y,half_z,radius\n", out);
}

static void write_obstacle(FILE *out, uint64_t problem, const problem_scene *scene, int index,
                           const ikb_shape *shape) {
    fprintf(out, "%" PRIu64 ",", problem);
    csv_write_text(out, scene->group ? scene->group : "");
    fputc(',', out);
    csv_write_text(out, scene->obstacles.items[index].name);
    fprintf(out, ",%s", shape_kind_name((int)shape->kind, 1));
    csv_write_numbers(out, shape->frame.position, 3);
    csv_write_numbers(out, shape->frame.rotation, 4);
    csv_write_numbers(out, shape->half, 3);
    csv_write_numbers(out, &shape->radius, 1);
    fputc('\n', out);
}

void export_obstacles(FILE *out, const problem_set *set, const scenario *from) {
    for (size_t row = 0; row < set->count; row++) {
        const problem_scene *scene = scene_of_problem(from, set->first + row);
        const ikb_shape *shapes = problem_obstacles(set, from, row);
        for (int i = 0; i < scene->obstacles.count; i++) {
            if (shapes[i].kind != IKB_NO_SHAPE) {
                write_obstacle(out, set->first + row, scene, i, &shapes[i]);
            }
        }
    }
}
