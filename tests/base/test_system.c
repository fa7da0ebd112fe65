/* Files, child processes and warnings. */
#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/output_file.h"
#include "base/process.h"
#include "base/text_file.h"
#include "base/warnings.h"
#include "solvers/core/error.h"
#include "tests/formats/scratch.h"

static void assert_file_holds(const char *path, const char *expected) {
    char *text;
    size_t length;
    assert_ok(text_read_file(&text, &length, path, &error));
    assert_string_equal(text, expected);
    free(text);
}

TEST(text_is_the_same_however_it_was_saved) {
    assert_file_holds(scratch_write("marked", "\xEF\xBB\xBFé\r\nb\r"), "é\nb\n");
    assert_file_holds(scratch_write("windows", "\xE9\nb\n"), "é\nb\n");
}

TEST(a_file_is_replaced_only_by_a_whole_one) {
    output_file file;
    assert_ok(output_open(&file, scratch_write("kept", "old"), &error));
    fputs("new", file.out);
    assert_int_equal(output_close(&file, IKB_FAILED, NULL), IKB_FAILED);
    assert_file_holds("kept", "old");
    assert_int_equal(access(file.draft, F_OK), -1);

    assert_ok(output_open_in(&file, "a/b", "made", ".txt", &error));
    fputs("new", file.out);
    assert_ok(output_close(&file, IKB_OK, &error));
    assert_file_holds("a/b/made.txt", "new");
    assert_refused(output_open(&file, "absent/file", &error), IKB_BAD_INPUT, "absent/file");
}

TEST(a_program_gives_its_output_and_status) {
    FILE *out = scratch_create("said");
    pid_t child;
    const char *words[] = {"sh", "-c", "echo hello; exit 3", NULL};
    assert_int_equal(process_start(&child, "sh", words, (process_setup){.output = fileno(out)}), 0);
    int ending = process_wait(child);
    assert_int_equal(WEXITSTATUS(ending), 3);
    assert_int_equal(fclose(out), 0);
    assert_file_holds("said", "hello\n");
    assert_int_equal(process_start(&child, "./absent", words, (process_setup){0}), ENOENT);
}

static void add_and_die(void *shared, const void *context) {
    *(int *)shared += *(const int *)context;
    (void)raise(SIGKILL);
}

TEST(an_isolated_function_reports_back_even_if_it_dies) {
    int shared = 40;
    int ending = 0;
    assert_int_equal(process_isolate(&ending, add_and_die, &shared, sizeof shared, &(int){2}), 0);
    assert_int_equal(shared, 42);
    assert_true(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL);
}

static void keep_warning(void *context, const char *message) {
    error_append(context, "%s;", message);
}

TEST(warnings_go_to_the_present_sink) {
    ikb_error kept = {""};
    warning_sink before = warnings_send_to((warning_sink){keep_warning, &kept});
    warn_user("joint %d", 1);
    warnings_send_to(before);
    warn_user("dropped");
    assert_string_equal(kept.message, "joint 1;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_the_same_however_it_was_saved),
        cmocka_unit_test(a_file_is_replaced_only_by_a_whole_one),
        cmocka_unit_test(a_program_gives_its_output_and_status),
        cmocka_unit_test(an_isolated_function_reports_back_even_if_it_dies),
        cmocka_unit_test(warnings_go_to_the_present_sink),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
