/* Memory and lists, on the heap and in an arena. */
#include <limits.h>

#include "base/list.h"
#include "tests/testing.h"

TEST(items_survive_growth_on_the_heap_and_in_an_arena) {
    arena memory = {0};
    number_list heap = {0};
    number_list pooled = {0};
    for (int i = 0; i < 1000; i++) {
        APPEND(NULL, heap, i);
        APPEND(&memory, pooled, -i);
    }
    assert_int_equal(heap.count, 1000);
    for (int i = 0; i < 1000; i++) {
        assert_true(heap.items[i] == i && pooled.items[i] == -i);
    }
    free(heap.items);
    arena_free(memory);
}

TEST(a_list_in_an_arena_may_start_as_a_view) {
    arena memory = {0};
    double first[] = {1, 2, 99};
    number_list list = {first, 2};
    assert_true(TRY_APPEND_ALL(&memory, list, ((const double[]){3, 4}), 2));
    assert_int_equal(list.count, 4);
    assert_memory_equal(list.items, ((const double[]){1, 2, 3, 4}), 4 * sizeof(double));
    assert_true(first[2] == 99);
    arena_free(memory);
}

TEST(extending_zeroes_room_that_was_used_before) {
    number_list list = {0};
    APPEND(NULL, list, 7);
    list.count = 0;
    const double *added = LIST_EXTEND(NULL, list, 2);
    assert_true(added && added[0] == 0 && added[1] == 0);
    free(list.items);
}

TEST(too_much_is_refused_and_marks_the_arena) {
    arena memory = {0};
    number_list list = {0};
    APPEND(&memory, list, 7);
    assert_ok(arena_status(&memory, &error));
    assert_null(LIST_EXTEND(&memory, list, INT_MAX));
    assert_true(list.count == 1 && list.items[0] == 7);
    assert_refused(arena_status(&memory, &error), IKB_FAILED, "out of memory");
    arena_free(memory);

    arena other = {0};
    assert_non_null(TRY_NEW(&other, double, 0));
    assert_null(TRY_NEW(&other, double, SIZE_MAX / 8 + 2));
    assert_true(other.failed);
    arena_free(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_survive_growth_on_the_heap_and_in_an_arena),
        cmocka_unit_test(a_list_in_an_arena_may_start_as_a_view),
        cmocka_unit_test(extending_zeroes_room_that_was_used_before),
        cmocka_unit_test(too_much_is_refused_and_marks_the_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
