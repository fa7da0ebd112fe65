/* Decides which pairs of bodies are checked: by the files' rules, and then by trying poses. */
#include "base/warnings.h"
#include "scenarios/formats/name_index.h"
#include "scenarios/formats/notices.h"
#include "scenarios/loader/collision_draft.h"
#include "scenarios/loader/pivots.h"
#include "scenarios/loader/pose_checker.h"
#include "solvers/core/suggest.h"

enum {
    SURVEY_POSES = 1000,
    SURVEY_FREE_POSES = SURVEY_POSES / 20, /* with more, a pair is not "nearly always" touching */
    SURVEY_SEED = 1
};

typedef struct rule_book {
    collision_draft *draft;
    named *names; /* of the bodies, sorted */
} rule_book;

static void set_standing(collision_draft *draft, int first, int second, pair_standing standing) {
    draft->standings[first * draft->body_count + second] = (unsigned char)standing;
    draft->standings[second * draft->body_count + first] = (unsigned char)standing;
}

/* The bodies of that name, or all for NULL. Gives the end of their run. */
static const named *find_bodies(const named **begin, const rule_book *book, const char *name) {
    const named *last = book->names + book->draft->body_count;
    *begin = name ? names_find(book->names, (size_t)book->draft->body_count, name) : book->names;
    const named *end = *begin;
    while (end && end < last && (!name || strcmp(end->name, name) == 0)) {
        end++;
    }
    return end;
}

static void apply_rule(const rule_book *book, const char *first, const char *second,
                       pair_standing standing) {
    const named *ones;
    const named *others;
    const named *ones_end = find_bodies(&ones, book, first);
    const named *others_end = find_bodies(&others, book, second);
    for (const named *one = ones; one != ones_end; one++) {
        for (const named *other = others; other != others_end; other++) {
            set_standing(book->draft, one->index, other->index, standing);
        }
    }
}

/* A link without shapes is known, though it has no body. */
static bool is_known(const rule_book *book, const char *name) {
    return names_find(book->names, (size_t)book->draft->body_count, name) ||
           ikb_rig_find_link(book->draft->around.rig, name) >= 0;
}

/* One warning for each file that names what the scenario lacks. */
static ikb_status apply_file_rules(const rule_book *book, ikb_error *error) {
    const surroundings *around = &book->draft->around;
    notice_list notices = {0};
    for (int i = 0; i < around->rules.count; i++) {
        const pair_rule *rule = &around->rules.items[i];
        apply_rule(book, rule->first, rule->second,
                   rule->is_checked ? PAIR_CHECKED : PAIR_DISABLED);
        const char *stranger = !is_known(book, rule->first)                    ? rule->first
                               : rule->second && !is_known(book, rule->second) ? rule->second
                                                                               : NULL;
        if (stranger) {
            notices_add(&notices, rule->line, stranger,
                        "ignoring a pair with '%.200s', which is no link of the rig, nor an "
                        "obstacle of every problem",
                        stranger);
        }
        if (i + 1 == around->rules.count || strcmp(rule[1].source, rule->source) != 0) {
            TRY(notices_finish(&notices, rule->source, IKB_OK, error));
            notices = (notice_list){0};
        }
    }
    return IKB_OK;
}

static ikb_status check_name(const rule_book *book, const setting *name, ikb_error *error) {
    TRY(setting_expect(name, SETTING_TEXT, error));
    if (is_known(book, name->text)) {
        return IKB_OK;
    }
    suggestion nearest = {.typed = name->text};
    for (int body = 0; body < book->draft->body_count; body++) {
        suggestion_offer(&nearest, book->names[body].name);
    }
    error_set(error, "'%.200s' is no link, nor an obstacle of every problem", name->text);
    suggestion_append(error, &nearest);
    setting_locate(name, error);
    return IKB_BAD_INPUT;
}

static ikb_status apply_disable_key(const rule_book *book, ikb_error *error) {
    const setting *groups = setting_get(book->draft->section, "disable");
    TRY(setting_expect(groups, SETTING_LIST, error));
    SETTING_EACH(group, groups) {
        if (group->kind != SETTING_LIST || group->count < 2 || group->count > IKB_PART_LIMIT) {
            return SETTING_FAIL(group, error, "expected a list of 2 to %d links or obstacles",
                                IKB_PART_LIMIT);
        }
        SETTING_EACH(name, group) {
            TRY(check_name(book, name, error));
            for (const setting *other = group->first; other != name; other = other->next) {
                apply_rule(book, other->text, name->text, PAIR_DISABLED);
            }
        }
    }
    return IKB_OK;
}

/* Each link, and the nearest one above it that has shapes. */
static void leave_out_adjacent(collision_draft *draft) {
    const ikb_rig *rig = draft->around.rig;
    for (int part = 0; part < draft->link_count; part++) {
        int above = -1;
        for (int joint = ikb_rig_joint(rig, draft->parts.items[part].joint)->parent;
             joint >= 0 && above < 0; joint = ikb_rig_joint(rig, joint)->parent) {
            for (int other = 0; other < draft->link_count; other++) {
                above = draft->parts.items[other].joint == joint ? other : above;
            }
        }
        if (above >= 0) {
            set_standing(draft, part, above, PAIR_ADJACENT);
        }
    }
}

ikb_status pairs_apply_rules(collision_draft *draft, ikb_error *error) {
    arena *memory = draft->around.memory;
    rule_book book = {draft, TRY_NEW(memory, named, draft->body_count)};
    draft->standings = TRY_NEW(memory, unsigned char, draft->body_count * draft->body_count);
    TRY(arena_status(memory, error));
    for (int body = 0; body < draft->body_count; body++) {
        book.names[body] = (named){draft_body_name(draft, body), body};
    }
    names_sort(book.names, (size_t)draft->body_count);
    if (!draft->lists_pairs) {
        leave_out_adjacent(draft);
    }
    TRY(apply_file_rules(&book, error));
    const asset *robot = draft->task->owner->asset;
    for (int i = 0; i < robot->geometry.excluded_count; i++) {
        link_pair pair = robot->geometry.excluded[i];
        apply_rule(&book, pair.first < 0 ? "world" : ikb_rig_joint(robot->rig, pair.first)->link,
                   pair.second < 0 ? "world" : ikb_rig_joint(robot->rig, pair.second)->link,
                   PAIR_DISABLED);
    }
    return apply_disable_key(&book, error);
}

/* A pair that has overlapped in nearly every pose so far. */
typedef struct suspect {
    int part, body;
    int free_poses;
} suspect;

typedef LIST(suspect) suspect_list;

static bool overlaps(const collision_draft *draft, const pose_checker *checker, suspect pair) {
    if (pair.body < draft->parts.count) {
        return clearance_of_parts(checker->probe, pair.part, pair.body, 0) < 0;
    }
    const ikb_part *part = ikb_task_part(checker->task, pair.part);
    const ikb_shape *obstacle =
        &draft->around.obstacles.items[pair.body - draft->parts.count].shape;
    frame link = part->joint < 0 ? FRAME_IDENTITY : frame_read(&checker->links[part->joint]);
    for (int i = 0; i < part->shape_count; i++) {
        ikb_shape placed = shape_moved(link, part->shapes[i]);
        if (shape_distance(&placed, obstacle) < draft->margin) {
            return true;
        }
    }
    return false;
}

/* Random poses never move a floating joint from its place, so they say nothing about obstacles. */
static suspect_list list_suspects(const collision_draft *draft, const ikb_task *task) {
    arena *memory = draft->around.memory;
    suspect_list suspects = {0};
    int pair_count;
    const ikb_part_pair *pairs = ikb_task_part_pairs(task, &pair_count);
    for (int i = 0; i < pair_count; i++) {
        if (pairs[i].second < draft->parts.count) {
            (void)TRY_APPEND(memory, suspects, (suspect){pairs[i].first, pairs[i].second});
        }
    }
    for (int part = 0; part < draft->parts.count; part++) {
        bool floats = false;
        for (int j = ikb_task_part(task, part)->joint; j >= 0;
             j = ikb_rig_joint(ikb_task_rig(task), j)->parent) {
            floats |= ikb_rig_joint(ikb_task_rig(task), j)->kind == IKB_FLOATING;
        }
        for (int body = draft->parts.count; !floats && body < draft->body_count; body++) {
            if (draft_standing(draft, part, body) == PAIR_CHECKED) {
                (void)TRY_APPEND(memory, suspects, (suspect){part, body});
            }
        }
    }
    return suspects;
}

static void try_poses(suspect_list *suspects, const collision_draft *draft, pose_checker *checker,
                      double *pose) {
    const problem_config *config = draft->task->owner->config;
    for (int index = 0; index < SURVEY_POSES && suspects->count > 0; index++) {
        ikb_pose_random(pose, ikb_task_rig(checker->task), SURVEY_SEED, (uint64_t)index);
        if (config->start_rule != START_RANDOM) {
            pose_hold_still(pose, config->start, checker->task);
        }
        pose_checker_place(checker, pose);
        int kept = 0;
        for (int i = 0; i < suspects->count; i++) {
            suspect pair = suspects->items[i];
            pair.free_poses += !overlaps(draft, checker, pair);
            if (pair.free_poses <= (pair.body < draft->parts.count ? SURVEY_FREE_POSES : 0)) {
                suspects->items[kept++] = pair;
            }
        }
        suspects->count = kept;
    }
}

static ikb_status settle(collision_draft *draft, suspect pair, ikb_error *error) {
    const char *first = draft_body_name(draft, pair.part);
    const char *second = draft_body_name(draft, pair.body);
    int overlapping = SURVEY_POSES - pair.free_poses;
    if (pair.body >= draft->parts.count && part_mover(draft->task->owner->task, pair.part) >= 0) {
        return SETTING_FAIL(draft->place, error,
                            "'%s' overlaps the obstacle '%s' in each of %d random poses; move it, "
                            "or list the pair under 'collisions.disable'",
                            first, second, SURVEY_POSES);
    }
    if (pair.free_poses > 0 && draft->lists_pairs) {
        warn_user("'%s' and '%s' overlap in %d of %d random poses, yet their pair is not disabled",
                  first, second, overlapping, SURVEY_POSES);
        return IKB_OK;
    }
    warn_user("'%s' and '%s' overlap in %s%d random poses, so this pair is left out", first, second,
              pair.free_poses == 0 ? "each of " : "at least 95% of ", SURVEY_POSES);
    set_standing(draft, pair.part, pair.body, PAIR_OVERLAPPING);
    return IKB_OK;
}

ikb_status pairs_survey(collision_draft *draft, ikb_error *error) {
    const ikb_task *task = draft->task->owner->task;
    arena *memory = draft->around.memory;
    pose_checker checker;
    TRY(pose_checker_create(&checker, task, memory, error));
    double *pose = TRY_NEW(memory, double, ikb_rig_pose_size(ikb_task_rig(task)));
    suspect_list suspects = list_suspects(draft, task);
    TRY(arena_status(memory, error));
    try_poses(&suspects, draft, &checker, pose);
    for (int i = 0; i < suspects.count; i++) {
        TRY(settle(draft, suspects.items[i], error));
    }
    return IKB_OK;
}
