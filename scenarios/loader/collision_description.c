/* Says in one line what a scenario's collisions are, since the model decides the score. */
#include "scenarios/loader/collision_draft.h"
#include "scenarios/loader/generated_scenes.h"
#include "scenarios/loader/pose_checker.h"

enum { NAMED_PAIR_LIMIT = 3 };

typedef struct sentence {
    arena *memory;
    text_list words;
} sentence;

static void __attribute__((format(printf, 2, 3))) say(sentence *line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *words = text_vprint(line->memory, format, values);
    va_end(values);
    (void)(words && TRY_APPEND(line->memory, line->words, words));
}

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static void say_file(sentence *line, const char *path) {
    if (path) {
        say(line, " (%s)", strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
    }
}

static const char *file_of(const setting *section, const char *key) {
    return setting_get(section, key) ? setting_get(section, key)->text : NULL;
}

static void say_shapes(sentence *line, const collision_draft *draft) {
    int counts[IKB_CYLINDER + 1] = {0};
    bool has_buffers = false;
    for (const ikb_part *part = draft->parts.items; part < draft->parts.items + draft->link_count;
         part++) {
        has_buffers |= part->self_margin != 0;
        for (int i = 0; i < part->shape_count; i++) {
            counts[part->shapes[i].kind]++;
        }
    }
    for (int kind = IKB_SPHERE; kind <= IKB_CYLINDER; kind++) {
        if (counts[kind] > 0) {
            say(line, "%s%d %s", line->words.count > 0 ? ", " : "", counts[kind],
                shape_kind_name(kind, counts[kind]));
        }
    }
    say(line, " on %d link%s", draft->link_count, plural(draft->link_count));
    say_file(line, draft->task->owner->asset->geometry.file);
    int held = draft->parts.count - draft->link_count;
    if (held > 0) {
        say(line, " and %d attached object%s", held, plural(held));
    }
    say(line, "%s", has_buffers && draft->self ? ", with self-collision buffers" : "");
}

static void say_self(sentence *line, const collision_draft *draft) {
    int count;
    const ikb_part_pair *pairs = ikb_task_part_pairs(draft->task->owner->task, &count);
    int own = 0;
    for (int i = 0; i < count; i++) {
        own += pairs[i].second < draft->parts.count;
    }
    if (draft->self) {
        say(line, "; self-collision of %d pair%s", own, plural(own));
        say_file(line, file_of(draft->section, "srdf"));
    } else {
        say(line, "; no self-collision");
    }
}

static void say_obstacles(sentence *line, const collision_draft *draft) {
    const problem_scene_list *scenes = &draft->around.problems;
    int shared = draft->around.obstacles.count;
    const scene_generator *generator = draft->task->owner->collisions->generator;
    int least = scenes->count > 0 ? IKB_OBSTACLE_LIMIT : 0;
    int most = 0;
    for (int i = 0; i < scenes->count; i++) {
        int count = scenes->items[i].obstacles.count;
        least = count < least ? count : least;
        most = count > most ? count : most;
    }
    if (shared + most == 0) {
        say(line, "; no obstacles");
    } else if (generator && generator->has_furniture) {
        say(line, "; up to %d obstacles", shared + most);
    } else if (least == most) {
        say(line, "; %d obstacle%s", shared + most, plural(shared + most));
    } else {
        say(line, "; %d to %d obstacles", shared + least, shared + most);
    }
    say(line, "%s", most > 0 ? " in each problem" : "");
    say_file(line, file_of(draft->section, "scene"));
    if (generator && generator->has_furniture) {
        say(line, " (a generated %s, with a gap of %.3g)", generator->name, generator->order.gap);
    }
    if (draft->margin != 0) {
        say(line, "; margin %g", draft->margin);
    }
    if (draft->requests.count > 0) {
        say(line, "; %d of %d MotionBenchMaker problems valid", scenes->count,
            draft->requests.count);
    }
}

const char *pair_standing_name(pair_standing standing) {
    static const char *const names[] = {[PAIR_CHECKED] = "checked",
                                        [PAIR_DISABLED] = "disabled",
                                        [PAIR_ADJACENT] = "adjacent",
                                        [PAIR_OVERLAPPING] = "overlapping"};
    return names[standing];
}

static void say_unchecked(sentence *line, const collision_setup *setup) {
    const char *opening = "; pairs left out: ";
    for (int reason = PAIR_DISABLED; reason <= PAIR_OVERLAPPING; reason++) {
        int count = 0;
        for (int i = 0; i < setup->unchecked.count; i++) {
            count += (int)setup->unchecked.items[i].standing == reason;
        }
        if (count > 0) {
            say(line, "%s%d %s", opening, count, pair_standing_name((pair_standing)reason));
            opening = ", ";
        }
    }
    int named = 0;
    for (int i = 0; i < setup->unchecked.count; i++) {
        const unchecked_pair *pair = &setup->unchecked.items[i];
        if (pair->standing == PAIR_OVERLAPPING && named++ < NAMED_PAIR_LIMIT) {
            say(line, "%s%s and %s", named == 1 ? " (" : ", ", pair->first, pair->second);
        }
    }
    say(line, "%s", named > NAMED_PAIR_LIMIT ? ", ...)" : named > 0 ? ")" : "");
}

static ikb_status list_unchecked(const collision_draft *draft, ikb_error *error) {
    scenario *owner = draft->task->owner;
    const char **names = TRY_NEW(draft->around.memory, const char *, draft->body_count);
    int *movers = TRY_NEW(draft->around.memory, int, draft->parts.count);
    TRY(arena_status(draft->around.memory, error));
    for (int body = 0; body < draft->body_count; body++) {
        names[body] = text_print(&owner->memory, "%s", draft_body_name(draft, body));
    }
    for (int part = 0; part < draft->parts.count; part++) {
        movers[part] = part_mover(owner->task, part);
    }
    for (int part = 0; part < draft->parts.count; part++) {
        for (int body = part + 1; body < draft->body_count; body++) {
            unchecked_pair pair = {names[part], names[body], draft_standing(draft, part, body)};
            bool could_count =
                body >= draft->parts.count || (draft->self && movers[part] != movers[body]);
            if (could_count && pair.standing != PAIR_CHECKED) {
                (void)TRY_APPEND(&owner->memory, owner->collisions->unchecked, pair);
            }
        }
    }
    return arena_status(&owner->memory, error);
}

ikb_status collisions_describe(const collision_draft *draft, ikb_error *error) {
    scenario *owner = draft->task->owner;
    sentence line = {.memory = draft->around.memory};
    TRY(list_unchecked(draft, error));
    say_shapes(&line, draft);
    say_self(&line, draft);
    say_unchecked(&line, owner->collisions);
    say_obstacles(&line, draft);
    owner->collision_model = text_join(&owner->memory, line.words, "");
    TRY(arena_status(line.memory, error));
    return arena_status(&owner->memory, error);
}
