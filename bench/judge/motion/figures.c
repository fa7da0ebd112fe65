/* Every motion figure: its column, its label, its unit, its definition and its measure. */
#include "bench/judge/motion/measures.h"
#include "solvers/core/error.h"

static const struct {
    motion_figure figure;
    measure *add_clip;
} figures[] = {
    {{"pop_rate", "Pops", "share of frames",
      "Frames in which a joint lands more than 3 degrees further from where its last step was "
      "leading than it does in the source. One jump counts twice, going and stopping."},
     measure_pops},
    {{"jump_rate", "Jumps", "share of frames",
      "Frames in which a joint turns more than 30 degrees further than it does in the source, as "
      "when an arm changes branch."},
     measure_jumps},
    {{"jitter", "Jitter", "m/s^3",
      "Mean jerk (third derivative) of each joint's displacement from its place in the source."},
     measure_jitter},
    {{"foot_slide", "Foot slide", "mm/s",
      "Mean level speed that a heel or the ball of a foot gains while the source holds it still."},
     measure_foot_slide},
    {{"slide_before", "Slide before", "mm/s",
      "Mean level speed of a planted heel, ball or paw in the clip, before any IK."},
     measure_slide_before},
    {{"slide_after", "Slide after", "mm/s",
      "Mean level speed of the same points in the same frames, in the solver's answer."},
     measure_slide_after},
    {{"foot_float", "Foot float", "mm",
      "Mean height of a sole's lowest point above the ground, while the clip has it planted "
      "there."},
     measure_foot_float},
    {{"ground_penetration", "Ground penetration", "mm",
      "Mean depth of each sole in the ground, beyond that in the source."},
     measure_ground_penetration},
    {{"pole_error", "Pole error", "deg",
      "Mean angle about a limb's line between its elbow or knee and its pole."},
     measure_poles},
    {{"backward_bend_rate", "Backward bends", "share of limb frames",
      "Elbows and knees bent more than 5 degrees the wrong way, where the source's are not."},
     measure_backward_bends},
    {{"twist_drift", "Twist drift", "deg",
      "Twist about its own bone that the worst ball joint gains on the source from the first frame "
      "of a clip to the last, whole turns included."},
     measure_twist_drift},
    {{"body_penetration", "Body penetration", "mm",
      "Mean of the deepest overlap between a limb's capsules and those of the trunk, the head or "
      "another limb, beyond that in the source."},
     measure_body_penetration},
    {{"arc_error", "Departure from arcs", "mm",
      "Mean distance of elbows, knees, hands, feet and head from the path that each draws in the "
      "source within a quarter of a second."},
     measure_arcs},
    {{"joint_error", "Joint error", "deg",
      "Mean angle between each solved joint's rotation and its rotation in the true pose."},
     measure_joint_angles},
    {{"joint_position_error", "Joint position error", "mm",
      "Mean distance between each joint that the solver moves or carries and its place in the true "
      "pose."},
     measure_joint_positions},
    {{"worst_position_error", "Worst position error", "mm",
      "The furthest that any joint of the whole skeleton, solved or not, gets from its place in "
      "the true pose in a clip."},
     measure_worst_position},
    {{"branch_jumps", "Branch jumps", "per clip",
      "Steps in which a joint moves over 30 degrees and the tool, half way through that move, is "
      "further from the middle of its own step than the step is long. A whole turn counts."},
     measure_branch_jumps},
    {{"reconfigurations", "Reconfigurations", "per clip",
      "Steps that the arm cannot make in the time: a joint exceeds its speed limit, or moves over "
      "30 degrees if it has none."},
     measure_reconfigurations},
    {{"over_speed_rate", "Over a speed limit", "share of frames",
      "Frames after a clip's first in which a joint exceeds its speed limit."},
     measure_over_speed},
    {{"joint_travel", "Joint travel", "rad per clip",
      "Length of the path in joint space, jumps included. A slider's travel counts in reaches."},
     measure_joint_travel},
    {{"least_manipulability", "Least manipulability", "",
      "The least in each clip of the product of the singular values of the goals' Jacobian, in the "
      "rig's units; 0 at a singularity. Higher is better."},
     measure_least_manipulability}};

_Static_assert(COUNT_OF(figures) <= MOTION_FIGURE_LIMIT, "too many motion figures");

int motion_figure_count(void) {
    return (int)COUNT_OF(figures);
}

const motion_figure *motion_figure_at(int index) {
    return index >= 0 && index < motion_figure_count() ? &figures[index].figure : NULL;
}

ikb_status motion_score_clip(motion_tally *tallies, double *severity, const scenario *from,
                             const problem_set *set, const double *answers, size_t first_row,
                             ikb_error *error) {
    replay played;
    ikb_status status = replay_create(&played, from, set, answers, first_row, error);
    for (size_t i = 0; i < COUNT_OF(figures) && status == IKB_OK; i++) {
        figures[i].add_clip(&tallies[i], &played);
    }
    *severity = status == IKB_OK ? replay_severity(&played, 0, played.frames) : 0;
    replay_free(&played);
    return status;
}

ikb_status motion_score(motion_tally *tallies, const scenario *from, const problem_set *set,
                        const double *answers, ikb_error *error) {
    size_t frames = (size_t)from->frames;
    for (size_t row = 0; frames > 1 && row + frames <= set->count; row += frames) {
        TRY(motion_score_clip(tallies, &(double){0}, from, set, answers, row, error));
    }
    return IKB_OK;
}
