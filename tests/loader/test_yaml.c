/* YAML as people save it, and what they are told when it is wrong. */
#include <stdio.h>
#include <uchar.h>

#include "tests/loader/fixtures.h"

#define PLAIN "name: bras-é\nrig: ur5\ntargets: {count: 12}\ntolerance:\n  position: 0.5mm\n"

static void assert_reads_as_plain(const char *bytes, size_t length) {
    write_bytes("saved.yaml", bytes, length);
    assert_string_equal(load("saved.yaml", NULL)->text, scenario_of(PLAIN)->text);
}

static const char *repeated(const char *piece, int times) {
    static char text[1 << 20];
    assert_true(strlen(piece) * times < sizeof text);
    char *end = text;
    while (times-- > 0) {
        end = stpcpy(end, piece);
    }
    return text;
}

TEST(encodings_change_nothing) {
    static const char marked[] = "\xef\xbb\xbf" PLAIN;
    static const char16_t wide[] = u"\ufeff" PLAIN;
    static const char western[] =
        "name: bras-\xe9\nrig: ur5\ntargets: {count: 12}\ntolerance:\n  position: 0.5mm\n";
    assert_reads_as_plain(marked, sizeof marked - 1);
    assert_reads_as_plain((const char *)wide, sizeof wide - sizeof *wide);
    assert_reads_as_plain(western, sizeof western - 1);
}

TEST(line_ends_and_document_marks_change_nothing) {
    const char *json =
        "{\"name\": \"bras-\\u00e9\", \"rig\": \"ur5\", \"targets\": {\"count\": 12},\n"
        " \"tolerance\": {\"position\": \"0.5mm\"}}";
    const char *const texts[] = {
        "name: bras-é\r\nrig: ur5\r\ntargets: {count: 12}\r\ntolerance:\r\n  position: 0.5mm",
        "name: bras-é\rrig: ur5\rtargets: {count: 12}\rtolerance:\r  position: 0.5mm\r",
        printed("%%YAML 1.2\n---\n%s...\n", PLAIN), printed("# a comment\n\n---\n%s---\n", PLAIN),
        json};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_reads_as_plain(texts[i], strlen(texts[i]));
    }
}

TEST(numbers_may_be_spelt_in_many_ways) {
    const char *const lengths[] = {"0.005",   ".005",          "+5e-3",       "5E-03",
                                   "'0.005'", "5mm",           "5 mm",        "0.5cm",
                                   "0.005m",  "!!float 0.005", "0.0005 reach"};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const scenario *read =
            scenario_of(printed("rig: chain\ntolerance: {position: %s}", lengths[i]));
        assert_near(ikb_task_settings(read->task)->position_tolerance, 0.005, 1e-17);
    }
    const char *const counts[] = {"10000", "10_000", "1e4", "10000.0", "+10000"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_int_equal(scenario_of(printed("rig: chain\ntargets: {count: %s}", counts[i]))->count,
                         10000);
    }
    const scenario *turned = scenario_of(
        "rig: chain\ntolerance: {rotation: 2 deg}\ntargets: {seed: 18446744073709551615}");
    assert_near(ikb_task_settings(turned->task)->rotation_tolerance, 2 * DEGREES, 1e-17);
    assert_int_equal(turned->seed, UINT64_MAX);
    const scenario *path = scenario_of("rig: chain\ntargets: {from: path, frame_time: 1_000 ms}");
    assert_near(path->frame_time, 1, 1e-15);
}

TEST(doubtful_numbers_are_refused) {
    assert_text_refused("rig: ur5\ntolerance:\n  position: 0,5",
                        "s.yaml:3: position: expected a length");
    assert_text_refused("rig: ur5\ntolerance: {position: 1,5}", "write decimals with a point");
    assert_text_refused("rig: ur5\ntargets:\n  count: 1,000", "s.yaml:3: count:");
    assert_text_refused("rig: ur5\ntargets: {count: 2.5}", "whole number");
    assert_text_refused("rig: ur5\ntargets: {seed: 18446744073709551616}", "whole number");
    assert_text_refused("rig: ur5\ntolerance: {position: .nan}", "expected a length");
    assert_text_refused("rig: ur5\ntolerance: {position: 1e999}", "expected a length");
    assert_text_refused("rig: ur5\ntolerance: {position: 1m_m}", "expected a length");
    assert_text_refused("rig: ur5\ntolerance: {position: 0}", "must be positive");
    assert_text_refused("rig: ur5\ntolerance: {rotation: 1mm}", "expected an angle");
    assert_text_refused(
        "rig: {unit: none, joints: [{name: a, type: hinge}]}\ntolerance: {position: 1mm}",
        "'mm' is not known in this rig's units");
}

TEST(mistakes_get_the_file_the_line_and_a_suggestion) {
    assert_text_refused("rig: ur5\n\ntolerence: {}",
                        "s.yaml:3: unknown key 'tolerence'; did you mean 'tolerance'?");
    assert_text_refused("rig: ur5\ngoals:\n  - tip: tool0\n    macth: pose",
                        "s.yaml:4: unknown key 'macth'; did you mean 'match'?");
    assert_text_refused("rig: ur5\nstart: radnom",
                        "s.yaml:2: start: unknown value 'radnom'; did you mean 'random'?");
    assert_text_refused(
        "rig: ur5\ngoals: [{tip: toolO}]",
        "s.yaml:2: tip: the rig has no link or joint 'toolO'; did you mean 'tool0'?");
    assert_text_refused("rig: ur5\njoints: {elbow_jiont: locked}", "did you mean 'elbow_joint'?");
    assert_text_refused("rig: pnada", "did you mean 'panda'?");
    assert_text_refused("rig: ur5\nisa: [scaler]", "did you mean 'scalar'?");
    assert_text_refused("rig: ur5\ntargets: {frames: 10}", "s.yaml:2: frames: does not apply");
    assert_text_refused("rig: ur5\nsolvers: [lm:restarts=1,iterations=2]", "put quotes around");
    assert_text_refused("rig: biped", "the rig ends in 'left_hand', 'right_hand'");
    assert_text_refused("rig: biped\nbase: left_knee\ngoals: {tip: right_foot}\nroot: free",
                        "s.yaml:3: goals: 'right_foot' is not below the base");
    assert_text_refused("name: a", "s.yaml:1: 'rig' is missing");
    assert_load_refused("chian-10", NULL, "did you mean 'chain-10'");
    assert_load_refused("ur5", &(scenario_overrides){.tol_pos = "wide"},
                        "--tol-pos: expected a length");
}

TEST(broken_yaml_is_refused_with_its_line) {
    assert_text_refused("rig: ur5\ngoals: [{tip: tool0", "not valid YAML");
    assert_text_refused("rig:\n\tfile: ur5\n", "s.yaml:2: not valid YAML");
    assert_text_refused("rig:\n\tfile: ur5\n", "indent with spaces");
    assert_text_refused("rig: ur5\n\nname: \x01\n", "s.yaml:3:");
    assert_text_refused("rig:\u00a0ur5\nstart: mid\n", "no-break spaces");
    assert_text_refused("```yaml\nrig: ur5\n```\n", "Markdown fence");
    assert_text_refused("# nothing\n", "empty");
    assert_text_refused("- a\n- b\n", "expected keys with values");
    assert_text_refused("rig: ur5\n---\nrig: panda\n", "s.yaml:3: a second document");
    assert_text_refused("rig: !include a.yaml", "the tag '!include' is not supported");
    assert_text_refused("name: \"a\\0b\"\nrig: ur5", "NUL");
}

TEST(a_key_given_twice_is_refused) {
    assert_text_refused("rig: ur5\nstart: mid\nname: a\nstart: rest",
                        "s.yaml:4: the key 'start' is given twice (first at line 2)");
}

TEST(a_newer_version_is_refused_before_its_keys_are) {
    assert_text_refused("novelty: 1\nversion: 2", "s.yaml:2: version: this file is of version 2");
    write_text("arm.yaml", "version: 7\nchain: {}");
    assert_text_refused("rig: arm.yaml", "arm.yaml:1: version: this file is of version 7");
}

TEST(aliases_and_merge_keys_expand) {
    const scenario *read = scenario_of("rig: biped\ngoals:\n"
                                       "  - &hand {tip: left_hand, match: position, soften: 0.1}\n"
                                       "  - {<<: *hand, tip: right_hand}\n");
    const ikb_goal *second = ikb_task_goal(read->task, 1);
    assert_string_equal(ikb_rig_joint(ikb_task_rig(read->task), second->tip)->link, "right_hand");
    assert_int_equal(second->match, IKB_MATCH_POSITION);
    assert_near(second->soften, 0.1, 0);
}

TEST(aliases_cannot_multiply_without_end) {
    const char *text = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
    for (int i = 1; i < 12; i++) {
        text = printed("%sa%d: &a%d [%s]\n", text, i, i, repeated(printed("*a%d,", i - 1), 8));
    }
    assert_text_refused(text, "aliases expand to more than");
    assert_text_refused("goals: &own [*own]", "s.yaml:1: the alias '*own' has no finished anchor");
}

TEST(deep_nesting_is_refused) {
    assert_text_refused(printed("rig: %s", repeated("[", 200000)), "nested more than 64 deep");
    assert_text_refused(repeated("{a: ", 200000), "nested more than 64 deep");
    const char *text = "a0: &a0 x\n";
    for (int i = 1; i < 100; i++) {
        text = printed("%sa%d: &a%d [*a%d]\n", text, i, i, i - 1);
    }
    assert_text_refused(text, "nested more than 64 deep");
}

TEST(accented_names_and_paths_with_spaces_work) {
    write_text("mes données/bras articulé.yaml",
               "joints:\n  - {name: épaule, type: ball}\n"
               "  - {name: 'main: gauche', type: fixed, position: [0, 0, 1]}\n");
    write_text("mes données/cibles é.csv", "x,y,z\n0,1,0\n");
    write_text("mes données/essai n°1.yaml",
               "rig: bras articulé.yaml\ngoals: {tip: 'main: gauche'}\n"
               "targets: {file: cibles é.csv}\n");
    const scenario *read = load("mes données/essai n°1.yaml", NULL);
    assert_string_equal(read->name, "essai n°1");
    assert_int_equal(joint_named(read, "épaule")->kind, IKB_BALL);
    assert_near(problems_of(read).targets[0].position[1], 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_change_nothing),
        cmocka_unit_test(line_ends_and_document_marks_change_nothing),
        cmocka_unit_test(numbers_may_be_spelt_in_many_ways),
        cmocka_unit_test(doubtful_numbers_are_refused),
        cmocka_unit_test(mistakes_get_the_file_the_line_and_a_suggestion),
        cmocka_unit_test(broken_yaml_is_refused_with_its_line),
        cmocka_unit_test(a_key_given_twice_is_refused),
        cmocka_unit_test(a_newer_version_is_refused_before_its_keys_are),
        cmocka_unit_test(aliases_and_merge_keys_expand),
        cmocka_unit_test(aliases_cannot_multiply_without_end),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(accented_names_and_paths_with_spaces_work),
    };
    return RUN_TESTS(tests);
}
