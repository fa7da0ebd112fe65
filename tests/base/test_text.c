/* Strings, UTF-8, numbers and units. */
#include "base/numbers.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/units.h"
#include "tests/testing.h"

TEST(strings_are_printed_joined_and_interned) {
    arena memory = {0};
    assert_int_equal(strlen(text_print(&memory, "%5000d", 1)), 5000);
    text_list parts = {(const char *[]){"", "a", "", "b"}, 4};
    assert_string_equal(text_join(&memory, parts, ", "), "a, b");
    assert_string_equal(text_join(&memory, (text_list){0}, ", "), "");
    assert_int_equal(text_intern(&memory, &parts, "b"), 3);
    assert_int_equal(text_index(parts, "c"), -1);
    assert_int_equal(text_intern(&memory, &parts, "c"), 4);
    assert_true(text_ends_with("20ms", "ms") && !text_ends_with("s", "ms"));
    arena_free(memory);
}

TEST(malformed_utf8_is_replaced_a_byte_at_a_time) {
    const char *text = "é\xFF😀\xE2\x82";
    const uint32_t codes[] = {
        0xE9, REPLACEMENT_CHARACTER, 0x1F600, REPLACEMENT_CHARACTER, REPLACEMENT_CHARACTER, 0};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        assert_int_equal(utf8_next(&text), codes[i]);
    }
    assert_true(utf8_is_valid("é\0a", 4));
    assert_false(utf8_is_valid("é", 1));
    assert_false(utf8_is_valid("\xC0\x80", 2));     /* overlong */
    assert_false(utf8_is_valid("\xED\xA0\x80", 3)); /* a surrogate */
}

TEST(width_is_in_terminal_columns) {
    assert_int_equal(utf8_width("e\xCC\x81"), 1);
    assert_int_equal(utf8_width("左手"), 4);
    assert_int_equal(utf8_width("a\tb"), 3);
}

TEST(numbers_read_back_exactly) {
    const double values[] = {0.1, 1.0 / 3, -5e-324, 1.7976931348623157e308};
    char text[NUMBER_TEXT_SIZE];
    double read = 0;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_true(text_to_number(&read, number_to_text(text, values[i])) && read == values[i]);
    }
    assert_string_equal(number_to_text(text, 0.1), "0.1");
    assert_true(text_to_number(&read, "−1.5D2") && read == -150);
    assert_true(text_to_number_any_mark(&read, "1,5") && read == 1.5);
    assert_false(text_to_number(&read, "1,5") || text_to_number(&read, "0x10") ||
                 text_to_number(&read, ""));
}

TEST(durations_need_a_finite_number_and_a_known_unit) {
    const struct {
        const char *text;
        double seconds;
    } good[] = {{"2", 2}, {"2s", 2}, {"20 ms", 0.02}, {"5µs", 5e-6}, {"1e3ns", 1e-6}};
    const char *bad[] = {"", "s", "ms", "2m", "infs", "nan", "1e999ms", "1,5s"};
    double seconds = 0;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_non_null(text_to_quantity(&seconds, good[i].text, TIME_UNITS));
        assert_near(seconds / good[i].seconds, 1, 1e-15);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_null(text_to_quantity(&seconds, bad[i], TIME_UNITS));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_are_printed_joined_and_interned),
        cmocka_unit_test(malformed_utf8_is_replaced_a_byte_at_a_time),
        cmocka_unit_test(width_is_in_terminal_columns),
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(durations_need_a_finite_number_and_a_known_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
