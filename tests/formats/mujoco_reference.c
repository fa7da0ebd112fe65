/* Prints what MuJoCo makes of a model, in some random poses, for test_mujoco.py to compare with.
 * Rows have tabs between their cells, and start with their kind. Quaternions are x, y, z, w. */
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <stdlib.h>

enum { POSES = 4 };

static void print_name(const mjModel *model, mjtObj kind, const char *word, int index) {
    const char *name = mj_id2name(model, (int)kind, index);
    if (name) {
        printf("\t%s", name);
    } else {
        printf("\t%s_%d", word, index);
    }
}

static void print_numbers(const mjtNum *values, int count) {
    for (int i = 0; i < count; i++) {
        printf("\t%.17g", values[i]);
    }
}

static void print_frame(const mjtNum *position, const mjtNum *turn) {
    print_numbers(position, 3);
    print_numbers((const mjtNum[]){turn[1], turn[2], turn[3], turn[0]}, 4);
}

/* MuJoCo moves a mesh geom to the mesh's centre of mass, which is undone here. */
static void print_geom(const mjModel *model, size_t geom) {
    mjtNum position[3];
    mjtNum turn[4];
    mjtNum back_position[3] = {0, 0, 0};
    mjtNum back_turn[4] = {1, 0, 0, 0};
    if (model->geom_type[geom] == mjGEOM_MESH) {
        size_t mesh = (size_t)model->geom_dataid[geom];
        mju_negPose(back_position, back_turn, model->mesh_pos + 3 * mesh,
                    model->mesh_quat + 4 * mesh);
    }
    mju_mulPose(position, turn, model->geom_pos + 3 * geom, model->geom_quat + 4 * geom,
                back_position, back_turn);
    printf("geom");
    print_name(model, mjOBJ_BODY, "body", model->geom_bodyid[geom]);
    printf("\t%d", model->geom_type[geom]);
    print_frame(position, turn);
    print_numbers(model->geom_size + 3 * geom, 3);
    putchar('\n');
}

static void print_model(const mjModel *model) {
    for (int joint = 0; joint < model->njnt; joint++) {
        printf("joint");
        print_name(model, mjOBJ_JOINT, "joint", joint);
        printf("\t%d\t%d\t%d", model->jnt_type[joint], model->jnt_qposadr[joint],
               model->jnt_limited[joint]);
        print_numbers(model->jnt_range + 2 * (size_t)joint, 2);
        putchar('\n');
    }
    for (int geom = 0; geom < model->ngeom; geom++) {
        if (model->geom_contype[geom] || model->geom_conaffinity[geom]) {
            print_geom(model, (size_t)geom);
        }
    }
    for (int equality = 0; equality < model->neq; equality++) {
        if (model->eq_type[equality] == mjEQ_JOINT) {
            printf("follower");
            print_name(model, mjOBJ_JOINT, "joint", model->eq_obj1id[equality]);
            putchar('\n');
        }
    }
    printf("rest");
    print_numbers(model->qpos0, (int)model->nq);
    putchar('\n');
}

/* Moves joint1 of each joint equality to where MuJoCo's own residual for it is zero. */
static void meet_equalities(const mjModel *model, mjData *data) {
    for (int pass = 0; pass < model->neq; pass++) {
        mj_fwdPosition(model, data);
        for (int row = 0; row < data->ne; row++) {
            int equality = data->efc_id[row];
            if (model->eq_type[equality] == mjEQ_JOINT) {
                data->qpos[model->jnt_qposadr[model->eq_obj1id[equality]]] -= data->efc_pos[row];
            }
        }
    }
}

static void print_pose(const mjModel *model, mjData *data, int pose) {
    for (int i = 0; i < model->nq; i++) {
        data->qpos[i] = 4 * mju_Halton(1000 + 37 * pose + 101 * i, 7) - 2;
    }
    mj_normalizeQuat(model, data->qpos);
    meet_equalities(model, data);
    mj_kinematics(model, data);
    printf("pose");
    print_numbers(data->qpos, (int)model->nq);
    for (int body = 0; body < model->nbody; body++) {
        printf("\nframe\t%d", pose);
        print_name(model, mjOBJ_BODY, "body", body);
        print_frame(data->xpos + 3 * (size_t)body, data->xquat + 4 * (size_t)body);
    }
    for (int site = 0; site < model->nsite; site++) {
        mjtNum turn[4];
        mju_mat2Quat(turn, data->site_xmat + 9 * (size_t)site);
        if (mj_id2name(model, mjOBJ_SITE, site)) {
            printf("\nsite\t%d", pose);
            print_name(model, mjOBJ_SITE, "site", site);
            print_frame(data->site_xpos + 3 * (size_t)site, turn);
        }
    }
    putchar('\n');
}

/* Between spheres with a margin that spans the model, every pair that MuJoCo checks is a contact.
 */
static void print_checked_pairs(mjModel *model, mjData *data) {
    for (int geom = 0; geom < model->ngeom; geom++) {
        model->geom_type[geom] = mjGEOM_SPHERE;
        model->geom_margin[geom] = 100;
    }
    for (int body = 0; body < model->nbody; body++) {
        model->body_margin[body] = 100;
    }
    for (int pair = 0; pair < model->npair; pair++) {
        model->pair_margin[pair] = 100;
    }
    model->opt.disableflags |= mjDSBL_MIDPHASE;
    mj_collision(model, data);
    for (int i = 0; i < data->ncon; i++) {
        printf("checked");
        print_name(model, mjOBJ_BODY, "body", model->geom_bodyid[data->contact[i].geom[0]]);
        print_name(model, mjOBJ_BODY, "body", model->geom_bodyid[data->contact[i].geom[1]]);
        putchar('\n');
    }
}

int main(int count, char **words) {
    char problem[1000] = "usage: mujoco_reference MODEL.xml";
    mjModel *model = count == 2 ? mj_loadXML(words[1], NULL, problem, sizeof problem) : NULL;
    if (!model) {
        fprintf(stderr, "%s\n", problem);
        return EXIT_FAILURE;
    }
    mjData *data = mj_makeData(model);
    print_model(model);
    for (int pose = 0; pose < POSES; pose++) {
        print_pose(model, data, pose);
    }
    print_checked_pairs(model, data);
    mj_deleteData(data);
    mj_deleteModel(model);
    return EXIT_SUCCESS;
}
