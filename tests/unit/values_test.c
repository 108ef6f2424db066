#include "lang/base/fraction.h"
#include "lang/base/parts.h"
#include "lang/base/roll.h"
#include "tests/support/suite.h"

static word fraction(value_store *store, word numerator, word denominator) {
    word made = 0;
    CU_ASSERT_EQUAL(fraction_make(store, numerator, denominator, &made), VALUE_OK);
    return made;
}

static word rounded(value_store *store, word numerator, word denominator, rounding way) {
    word whole = 0;
    CU_ASSERT_EQUAL(fraction_round(store, fraction(store, numerator, denominator), way, &whole), VALUE_OK);
    return whole;
}

static void equal_fractions_are_equal_words(void) {
    value_store store = {0};
    word product = 0;
    CU_ASSERT_EQUAL(fraction(&store, 2, -4), fraction(&store, -1, 2));
    CU_ASSERT_EQUAL(fraction(&store, 0, 7), 0);
    word tiny = fraction(&store, 1, 3000000000);
    CU_ASSERT_EQUAL(tiny, fraction(&store, 2, 6000000000));
    CU_ASSERT_EQUAL(fraction_multiply(&store, tiny, fraction(&store, 1000000000, 1), &product), VALUE_OK);
    CU_ASSERT_EQUAL(product, fraction(&store, 1, 3));
    CU_ASSERT_EQUAL(fraction_divide(&store, tiny, 0, &product), VALUE_DIVIDED_BY_ZERO);
    store_free(&store);
}

static void rounding_goes_the_stated_way_at_any_size(void) {
    value_store store = {0};
    for (word half = 2; half < 100000000000; half *= 100000) {
        word odd = 2 * half + 1;
        CU_ASSERT_EQUAL(rounded(&store, odd, 2, ROUND_DOWN), half);
        CU_ASSERT_EQUAL(rounded(&store, -odd, 2, ROUND_DOWN), -half - 1);
        CU_ASSERT_EQUAL(rounded(&store, -odd, 2, ROUND_UP), -half);
        CU_ASSERT_EQUAL(rounded(&store, odd, 2, ROUND_NEAREST), half + 1);
        CU_ASSERT_EQUAL(rounded(&store, -odd, 2, ROUND_NEAREST), -half - 1);
        CU_ASSERT_EQUAL(rounded(&store, 3 * half + 1, 3, ROUND_NEAREST), half);
    }
    store_free(&store);
}

static void a_roll_forgets_the_order_of_its_dice(void) {
    value_store store = {0};
    for (word top = 6; top < 1000; top *= 100) {
        word first = 0;
        word second = 1;
        CU_ASSERT_EQUAL(roll_make(&store, (word[]){2, top, 3}, 3, &first), VALUE_OK);
        CU_ASSERT_EQUAL(roll_make(&store, (word[]){3, 2, top}, 3, &second), VALUE_OK);
        CU_ASSERT_EQUAL(first, second);
        CU_ASSERT_EQUAL(roll_size(&store, first), 3);
        CU_ASSERT_EQUAL(roll_face(&store, first, 0), top);
        CU_ASSERT_EQUAL(roll_face(&store, first, 2), 2);
    }
    store_free(&store);
}

static void an_ordered_roll_is_read_both_ways(void) {
    value_store store = {0};
    word ordered = 0;
    word falling = 0;
    word sorted = 1;
    REQUIRE(roll_make_in_order(&store, (word[]){2, 6, 2}, 3, &ordered) == VALUE_OK);
    CU_ASSERT(roll_is_ordered(&store, ordered) && roll_size(&store, ordered) == 3);
    CU_ASSERT(roll_face(&store, ordered, 0) == 6 && roll_fallen(&store, ordered, 0) == 2);
    CU_ASSERT(roll_copies(&store, ordered, 2) == 2 && roll_copies(&store, ordered, 3) == 0);
    REQUIRE(roll_make_in_order(&store, (word[]){6, 2, 2}, 3, &falling) == VALUE_OK);
    REQUIRE(roll_make(&store, (word[]){2, 6, 2}, 3, &sorted) == VALUE_OK);
    CU_ASSERT_EQUAL(falling, sorted);
    store_free(&store);
}

/* Each part in turn is on each side of every power of two, beside neighbours that would show a carry. */
static void parts_come_back_whatever_their_size(void) {
    value_store store = {0};
    for (size_t count = 1; count <= MOST_VALUE_PARTS; count++) {
        for (size_t trial = 0; trial < count * 62 * 4; trial++) {
            word parts[MOST_VALUE_PARTS];
            for (size_t i = 0; i < count; i++) {
                parts[i] = (word)(i % 3) - 1;
            }
            word power = (word)1 << (trial / 4 % 62);
            parts[trial / 4 / 62] = (trial & 1 ? power : -power) - (trial & 2 ? 1 : 0);
            word whole = 0;
            REQUIRE(parts_make(&store, parts, count, &whole) == VALUE_OK && number_fits(whole));
            for (size_t i = 0; i < count; i++) {
                REQUIRE(parts_get(&store, whole, i) == parts[i]);
            }
        }
    }
    store_free(&store);
}

static void packed_parts_sort_by_the_first_and_then_the_next(void) {
    word before = -LARGEST_NUMBER;
    for (word i = 0; i < 25; i++) {
        word whole = 0;
        REQUIRE(parts_make(NULL, (word[]){i / 5 - 2, (i % 5 - 2) * 60000000}, 2, &whole) == VALUE_OK);
        CU_ASSERT(parts_are_packed(whole) && whole > before);
        before = whole;
    }
}

static void a_sum_of_parts_cannot_overflow(void) {
    value_store store = {0};
    word large = 0;
    REQUIRE(parts_make(&store, (word[]){1, LARGEST_NUMBER}, 2, &large) == VALUE_OK);
    CU_ASSERT_EQUAL(parts_add(&store, large, large, &large), VALUE_TOO_LARGE);
    store_free(&store);
}

SUITE(TEST(an_ordered_roll_is_read_both_ways), TEST(parts_come_back_whatever_their_size),
      TEST(packed_parts_sort_by_the_first_and_then_the_next), TEST(a_sum_of_parts_cannot_overflow),
      TEST(equal_fractions_are_equal_words), TEST(rounding_goes_the_stated_way_at_any_size),
      TEST(a_roll_forgets_the_order_of_its_dice))
