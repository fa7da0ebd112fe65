/* Solves a batch on a three-bone arm: cc solve_batch.c $(pkg-config --cflags --libs ikbench) */
#include <stdio.h>

#include <ikbench/ikbench.h>

enum { JOINTS = 4, COUNT = 100 };

int main(void) {
    const char *names[JOINTS] = {"shoulder", "elbow", "wrist", "hand"};
    ikb_joint joints[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        joints[i] = ikb_default_joint();
        joints[i].name = names[i];
        joints[i].parent = i - 1;
        joints[i].kind = i < JOINTS - 1 ? IKB_BALL : IKB_FIXED;
        joints[i].origin.position[0] = i > 0; /* bones of length 1 along x */
    }
    ikb_goal goal = ikb_default_goal();
    goal.tip = JOINTS - 1;
    ikb_task_config wanted = ikb_default_task_config();
    wanted.goals = &goal;
    wanted.goal_count = 1;
    ikb_solver_config config = ikb_default_solver_config(); /* "auto", on the widest SIMD */

    ikb_rig *rig;
    ikb_task *task;
    ikb_solver *solver;
    ikb_error error;
    if (ikb_rig_create(&rig, joints, JOINTS, &error) ||
        ikb_task_create(&task, rig, &wanted, &error) ||
        ikb_solver_create(&solver, task, &config, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    static double poses[COUNT][3 * 4]; /* a quaternion for each ball */
    static ikb_target targets[COUNT];
    ikb_result results[COUNT];
    for (int i = 0; i < COUNT; i++) {
        ikb_pose_zero(poses[i], rig);
        targets[i].position[0] = 1;
        targets[i].position[1] = 2.0 * i / COUNT;
    }
    ikb_batch batch = ikb_default_batch();
    batch.count = COUNT;
    batch.starts = batch.answers = poses[0];
    batch.targets = targets;
    batch.results = results;
    if (ikb_solve_checked(solver, &batch, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    ikb_transform frames[JOINTS];
    ikb_forward_kinematics(frames, rig, poses[COUNT - 1]);
    const double *hand = frames[goal.tip].position;
    printf("solved: %d, hand at %.3f %.3f\n", results[COUNT - 1].solved, hand[0], hand[1]);
    ikb_solver_destroy(solver);
    ikb_task_destroy(task);
    ikb_rig_destroy(rig);
}
