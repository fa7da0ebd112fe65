#include "tests/loader/fixtures.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenarios/settings/tree.h"

enum { KEPT_LIMIT = 512 };

static arena memory;
static char folder[] = "/tmp/ikbench loader XXXXXX";
static scenario_list lists[KEPT_LIMIT];
static problem_set sets[KEPT_LIMIT];
static int list_count, set_count;

int enter_folder(void **state __attribute__((unused))) {
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *info __attribute__((unused)),
                        int kind __attribute__((unused)),
                        struct FTW *walk __attribute__((unused))) {
    return remove(path);
}

int leave_folder(void **state __attribute__((unused))) {
    while (list_count > 0) {
        scenario_list_free(&lists[--list_count]);
    }
    while (set_count > 0) {
        problem_set_free(&sets[--set_count]);
    }
    arena_free(memory);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *printed(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    const char *kept = text_print(&memory, "%s", text);
    free(text);
    return kept;
}

void write_bytes(const char *path, const char *bytes, size_t length) {
    const char *slash = strrchr(path, '/');
    if (slash) {
        (void)mkdir(printed("%.*s", (int)(slash - path), path), 0700);
    }
    FILE *file = fopen(path, "wb");
    if (!file) {
        fail_test("cannot write %s", path);
    }
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

const char *path_under(const char *variable, const char *name) {
    const char *top = getenv(variable);
    if (!top || !top[0]) {
        skip();
    }
    return printed("%s/%s", top, name);
}

scenario_list load_all(const char *source, const scenario_overrides *overrides) {
    assert_true(list_count < KEPT_LIMIT);
    scenario_list *list = &lists[list_count++];
    assert_ok(scenarios_load(list, source, overrides, &error));
    return *list;
}

const scenario *load(const char *source, const scenario_overrides *overrides) {
    scenario_list list = load_all(source, overrides);
    assert_int_equal(list.count, 1);
    return list.items[0];
}

const scenario *scenario_of(const char *text) {
    write_text("s.yaml", text);
    return load("s.yaml", NULL);
}

void assert_load_refused(const char *source, const scenario_overrides *overrides,
                         const char *words) {
    scenario_list list = {0};
    assert_refused(scenarios_load(&list, source, overrides, &error), IKB_BAD_INPUT, words);
    scenario_list_free(&list);
}

void assert_text_refused(const char *text, const char *words) {
    write_text("s.yaml", text);
    assert_load_refused("s.yaml", NULL, words);
}

problem_set problems_of(const scenario *from) {
    assert_true(set_count < KEPT_LIMIT);
    problem_set *set = &sets[set_count++];
    assert_ok(problems_generate(set, from, 0, from->count, &error));
    return *set;
}

uint64_t hash_of(const scenario *from) {
    problem_set set = problems_of(from);
    return problems_hash(&set, from);
}

const ikb_joint *joint_named(const scenario *from, const char *name) {
    int joint = ikb_rig_find_joint(ikb_task_rig(from->task), name);
    if (joint < 0) {
        fail_test("the task has no joint '%s'", name);
    }
    return ikb_rig_joint(ikb_task_rig(from->task), joint);
}

int pose_size_of(const scenario *from) {
    return ikb_rig_pose_size(ikb_task_rig(from->task));
}

frame link_frame(const ikb_rig *rig, const double *pose, const char *link) {
    static ikb_transform frames[2048];
    assert_in_range(ikb_rig_joint_count(rig), 1, COUNT_OF(frames));
    assert_true(ikb_rig_find_link(rig, link) >= 0);
    ikb_forward_kinematics(frames, rig, pose);
    return frame_read(&frames[ikb_rig_find_link(rig, link)]);
}

bool is_within_limits(const ikb_rig *rig, const double *pose) {
    static double clamped[2048];
    size_t size = (size_t)ikb_rig_pose_size(rig);
    assert_in_range(size, 1, COUNT_OF(clamped));
    ikb_pose_clamp(memcpy(clamped, pose, size * sizeof *pose), rig);
    for (size_t i = 0; i < size; i++) {
        if (!(fabs(clamped[i] - pose[i]) < 1e-11)) {
            return false;
        }
    }
    return true;
}
