/* Prints a rig file's joint limits and collision geometry, which no command shows as they are read.
 * Rows have tabs between their cells, and start with their kind. */
#include <stdio.h>

#include "scenarios/formats/asset.h"

static void print_numbers(const double *values, int count) {
    for (int i = 0; i < count; i++) {
        printf("\t%.17g", values[i]);
    }
}

static const char *link_name(const asset *loaded, int joint) {
    return joint < 0 ? "world" : ikb_rig_joint(loaded->rig, joint)->link;
}

int main(int count, char **words) {
    asset *loaded;
    ikb_error error = {"usage: list_geometry RIG"};
    if (count != 2 || asset_read(&loaded, words[1], NULL, &error) != IKB_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int i = 0; i < ikb_rig_joint_count(loaded->rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(loaded->rig, i);
        printf("joint\t%s\t%s", joint->name,
               joint->leader < 0 ? "" : ikb_rig_joint(loaded->rig, joint->leader)->name);
        print_numbers((const double[]){joint->lower, joint->upper}, 2);
        putchar('\n');
    }
    const robot_geometry *geometry = &loaded->geometry;
    for (int i = 0; i < geometry->shape_count; i++) {
        const link_shape *each = &geometry->shapes[i];
        printf("shape\t%s\t%s\t%s\t%d", link_name(loaded, each->joint),
               each->fault ? each->fault : "", each->mesh ? each->mesh : "", (int)each->shape.kind);
        print_numbers(each->shape.frame.position, 3);
        print_numbers(each->shape.frame.rotation, 4);
        print_numbers(each->mesh ? each->mesh_scale : each->shape.half, 3);
        printf("\t%.17g\n", each->shape.radius);
    }
    for (int i = 0; i < geometry->excluded_count; i++) {
        printf("excluded\t%s\t%s\n", link_name(loaded, geometry->excluded[i].first),
               link_name(loaded, geometry->excluded[i].second));
    }
    asset_destroy(loaded);
    return 0;
}
