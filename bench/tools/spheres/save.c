/* Writes fitted spheres in cuRobo's form, which --spheres reads. */
#include "base/output_file.h"
#include "base/warnings.h"
#include "bench/report/format.h"
#include "bench/tools/spheres/never_touch.h"
#include "bench/tools/spheres/spheres.h"
#include "scenarios/formats/notices.h"
#include "scenarios/loader/collisions.h"
#include "scenarios/loader/pose_checker.h"
#include "scenarios/loader/whole_robot.h"

enum { PAIR_BUDGET = 20000, ROBOT_BUDGET = 2000000 }; /* distances, for proofs */

enum { PAIR_NEIGHBOURS = PAIR_OVERLAPPING + 1, PAIR_NEVER, REASON_COUNT };

static const char *const reasons[REASON_COUNT] = {[PAIR_DISABLED] = "disabled by the robot's file",
                                                  [PAIR_ADJACENT] = "adjacent",
                                                  [PAIR_OVERLAPPING] = "nearly always overlapping",
                                                  [PAIR_NEIGHBOURS] =
                                                      "one joint apart, with shapes that clear",
                                                  [PAIR_NEVER] = "proved never to touch"};

typedef struct ignored_pair {
    const char *first, *second;
    int reason;
} ignored_pair;

typedef LIST(ignored_pair) ignored_list;

static void write_name(FILE *out, const char *name) {
    fputc('"', out);
    for (const unsigned char *letter = (const unsigned char *)name; *letter; letter++) {
        if (*letter < ' ' || *letter == 0x7f || *letter == '"' || *letter == '\\') {
            fprintf(out, "\\x%02x", *letter);
        } else {
            fputc(*letter, out);
        }
    }
    fputc('"', out);
}

static void write_link(FILE *out, const fitted_link *link) {
    fputs("  ", out);
    write_name(out, link->name);
    fputs(":\n", out);
    for (int place = 0; place < link->spheres.count; place++) {
        const ball *each = &link->spheres.items[place];
        fprintf(out, "    - {center: [%.5f, %.5f, %.5f], radius: %.5f}\n", each->centre.x + 0.0,
                each->centre.y + 0.0, each->centre.z + 0.0, each->radius);
    }
}

static void write_ignored(FILE *out, const fitted_robot *robot, const ignored_list *pairs) {
    fprintf(
        out,
        "\n# Pairs that are not checked against each other. Those \"%s\" hold for\n"
        "# these spheres, within the joint limits, with no margin. If any of that changes,\n"
        "# take them out, or delete the whole list and ikbench works out the other kinds again.\n"
        "self_collision_ignore:%s\n",
        reasons[PAIR_NEVER], pairs->count == 0 ? " {}" : "");
    for (int i = 0; i < robot->links.count; i++) {
        bool has_heading = false;
        for (int place = 0; place < pairs->count; place++) {
            const ignored_pair *pair = &pairs->items[place];
            if (strcmp(pair->first, robot->links.items[i].name) != 0) {
                continue;
            }
            if (!has_heading) {
                fputs("  ", out);
                write_name(out, pair->first);
                fputs(":\n", out);
                has_heading = true;
            }
            fputs("    - ", out);
            write_name(out, pair->second);
            fprintf(out, "  # %s\n", reasons[pair->reason]);
        }
    }
}

/* `pairs` may be NULL. */
static ikb_status write_file(const fitted_robot *robot, const ignored_list *pairs,
                             ikb_error *error) {
    output_file file;
    TRY(output_open(&file, robot->request->out, error));
    fputs("# Collision spheres for --spheres, in metres, each in its link's frame. After editing,\n"
          "# measure and draw them with: ikbench spheres --rig ROBOT --spheres THIS_FILE\n"
          "collision_spheres:\n",
          file.out);
    for (int i = 0; i < robot->links.count; i++) {
        write_link(file.out, &robot->links.items[i]);
    }
    if (pairs) {
        write_ignored(file.out, robot, pairs);
    }
    return output_close(&file, IKB_OK, error);
}

static bool carries_directly(const ikb_task *task, int upper, int lower) {
    int joint = part_mover(task, lower);
    if (joint < 0 || ikb_rig_joint(ikb_task_rig(task), joint)->kind > IKB_SLIDER) {
        return false;
    }
    return joint_mover(task, ikb_rig_joint(ikb_task_rig(task), joint)->parent) ==
           part_mover(task, upper);
}

/* Random poses try one hinge or slider finely enough to trust. Across more they prove little, so
 * whether to stop checking such a pair is for the user to say. */
static int reason_to_ignore(const ikb_task *task, ikb_part_pair pair, contact_count contacts,
                            int budget) {
    if (contacts.of_spheres == 0) {
        return parts_never_touch(task, pair, budget) ? PAIR_NEVER : PAIR_CHECKED;
    }
    if (contacts.of_shapes == 0 && (carries_directly(task, pair.first, pair.second) ||
                                    carries_directly(task, pair.second, pair.first))) {
        return PAIR_NEIGHBOURS;
    }
    return PAIR_CHECKED;
}

static void note_false_contacts(notice_list *notices, ignored_pair pair, contact_count contacts) {
    if (contacts.of_spheres - contacts.of_shapes >= CONTACT_POSES / 10) {
        notices_add(notices, 0, formatted(&notices->memory, "%s with %s", pair.first, pair.second),
                    "the spheres of '%s' and '%s' overlap in %d of %d random poses, and their "
                    "shapes in %d; "
                    "more spheres would rule out fewer poses",
                    pair.first, pair.second, contacts.of_spheres, CONTACT_POSES,
                    contacts.of_shapes);
    }
}

/* Gives how many pairs are left to check. */
static int list_ignored(ignored_list *ignored, notice_list *notices, fitted_robot *robot,
                        const scenario *whole) {
    arena *memory = &robot->memory;
    const ikb_task *task = whole->task;
    const ikb_rig *rig = whole->asset->rig;
    for (int i = 0; i < whole->collisions->unchecked.count; i++) {
        unchecked_pair pair = whole->collisions->unchecked.items[i];
        if (ikb_rig_find_link(rig, pair.second) >= 0) {
            APPEND(memory, *ignored, (ignored_pair){pair.first, pair.second, (int)pair.standing});
        }
    }
    int count;
    int checked = 0;
    const contact_count *contacts = contacts_count(robot, task);
    const ikb_part_pair *pairs = ikb_task_part_pairs(task, &count);
    for (int i = 0; i < count; i++) {
        ignored_pair pair = {ikb_task_part(task, pairs[i].first)->name,
                             ikb_task_part(task, pairs[i].second)->name};
        if (ikb_rig_find_link(rig, pair.second) < 0) {
            continue;
        }
        pair.reason = reason_to_ignore(task, pairs[i], contacts[i],
                                       (int)least_of(PAIR_BUDGET, ROBOT_BUDGET / (size_t)count));
        if (pair.reason != PAIR_CHECKED) {
            APPEND(memory, *ignored, pair);
        } else {
            note_false_contacts(notices, pair, contacts[i]);
            checked++;
        }
    }
    return checked;
}

static void print_pairs(arena *memory, const ignored_list *ignored, int checked) {
    printf("pairs       %d checked", checked);
    for (int reason = PAIR_DISABLED; reason < REASON_COUNT; reason++) {
        text_list names = {0};
        for (int i = 0; i < ignored->count; i++) {
            const ignored_pair *each = &ignored->items[i];
            if (each->reason == reason) {
                APPEND(memory, names, formatted(memory, "%s with %s", each->first, each->second));
            }
        }
        if (names.count > 0) {
            printf("\n            %d left out: %s", names.count, reasons[reason]);
        }
        if (names.count > 0 && (reason == PAIR_OVERLAPPING || reason == PAIR_NEIGHBOURS)) {
            printf(" (%s)", single_line(memory, listed(memory, names, 4)));
        }
    }
    putchar('\n');
}

/* The loader works out the pairs that overlap, from a first file that lists none. */
ikb_status spheres_save(fitted_robot *robot, ikb_error *error) {
    const sphere_request *request = robot->request;
    scenario_list loaded = {0};
    TRY(write_file(robot, NULL, error));
    warning_sink sink = warnings_send_to((warning_sink){0});
    ikb_status status =
        whole_robot_load(&loaded, robot->asset,
                         (scenario_overrides){.rig = request->rig, .spheres = request->out}, error);
    warnings_send_to(sink);
    if (status == IKB_OK) {
        ignored_list ignored = {0};
        notice_list notices = {0};
        int checked = list_ignored(&ignored, &notices, robot, loaded.items[0]);
        print_pairs(&robot->memory, &ignored, checked);
        status = notices_finish(&notices, request->out, write_file(robot, &ignored, error), error);
    } else {
        error_prefix(error, "%s is written, but lists no pairs: ", request->out);
    }
    scenario_list_free(&loaded);
    TRY(status);
    printf("spheres     %s\n", request->out);
    return IKB_OK;
}
