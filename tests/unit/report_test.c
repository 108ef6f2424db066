#include "interp/question/cases.h"
#include "interp/report/json.h"
#include "interp/report/svg.h"
#include "tests/support/suite.h"

#include <limits.h>
#include <string.h>

static void expect_written(buffer *text, const char *wanted) {
    CU_ASSERT_STRING_EQUAL(buffer_text(text), wanted);
    buffer_free(text);
}

static void expect_escaped(void (*put)(buffer *, const char *), const char *text, const char *wanted) {
    buffer out = {0};
    put(&out, text);
    expect_written(&out, wanted);
}

static void text_stays_text(void) {
    expect_escaped(put_json, "6\" \\ é\n\t", "\"6\\\" \\\\ é\\n\\t\"");
    expect_escaped(put_json, "\033\xFF", "\"\uFFFD\uFFFD\"");
    expect_escaped(put_json, NULL, "null");
    expect_escaped(put_markup, "<a b='c'>&\"", "&lt;a b=&#39;c&#39;&gt;&amp;&quot;");
    expect_escaped(put_markdown, "a|*b*\n<c>", "a\\|\\*b\\* \\<c\\>");
}

static void a_cell_is_never_a_formula(void) {
    expect_escaped(put_csv, "=1+1", "'=1+1");
    expect_escaped(put_csv, " @sum", "' @sum");
    expect_escaped(put_csv, "'=1", "''=1");
    expect_escaped(put_csv, "-1+2", "'-1+2");
    expect_escaped(put_csv, "-1.5", "-1.5");
    expect_escaped(put_csv, "a,\"b\"", "\"a,\"\"b\"\"\"");
    expect_escaped(put_csv, "", "");
}

static void expect_decimal(double number, const char *wanted) {
    buffer out = {0};
    put_decimal(&out, number);
    expect_written(&out, wanted);
}

static void decimals_have_ten_figures(void) {
    expect_decimal(0, "0");
    expect_decimal(1, "1");
    expect_decimal(-3.5, "-3.5");
    expect_decimal(1.0 / 12, "0.08333333333");
    expect_decimal(0.99999999999, "1");
    expect_decimal(1.25e-7, "1.25e-7");
    expect_decimal(2e-310, "2e-310");
    expect_decimal(9e18, "9e18");
    expect_decimal(9.99999999999e-9, "1e-8");
}

static void bounds_are_rounded_outwards(void) {
    buffer out = {0};
    const double numbers[] = {0.125, 9.96e-7, -2.51};
    for (size_t i = 0; i < 2 * COUNT_OF(numbers); i++) {
        put_bound(&out, numbers[i / 2], 2, i % 2);
        buffer_put(&out, " ");
    }
    expect_written(&out, "0.12 0.13 9.9e-7 1e-6 -2.6 -2.5 ");
}

static void json_has_its_commas_and_brackets(void) {
    report out = {0};
    json_begin(&out);
    json_open_rows(&out, "a\"b");
    json_open_array(&out, NULL);
    json_close(&out);
    json_open_object(&out, NULL);
    json_flag(&out, "c", true);
    json_text(&out, "d", NULL);
    json_end(&out);
    expect_written(&out.text, "{\"format\": 1, \"a\\\"b\": [\n  [],\n  {\"c\": true, \"d\": null}]}\n");
}

static void whole_numbers(void) {
    buffer out = {0};
    put_whole(&out, LLONG_MIN);
    expect_written(&out, "-9223372036854775808");
    put_grouped(&out, 12345678);
    expect_written(&out, "12,345,678");
    put_fixed(&out, -0.001, 2);
    expect_written(&out, "0");
}

static void only_certainty_rounds_to_an_end(void) {
    char text[PERCENT_BYTES];
    CU_ASSERT_STRING_EQUAL(percent_text(text, 0, 1), "0.0%");
    CU_ASSERT_STRING_EQUAL(percent_text(text, 1e-9, 1), "<0.1%");
    CU_ASSERT_STRING_EQUAL(percent_text(text, 2.0 / 3, 2), "66.67%");
    CU_ASSERT_STRING_EQUAL(percent_text(text, 0.999, 0), ">99%");
    CU_ASSERT_STRING_EQUAL(percent_text(text, 1, 0), "100%");
}

static void lines_wrap_by_columns(void) {
    report out = {.width = 12};
    report_wrapped(&out, "één twee drie\nonafgebrokenwoord vijf", 2);
    expect_written(&out.text, "  één twee\n  drie\n  onafgebrokenwoord\n  vijf\n");
}

/* 5 in 10 is symmetrical, and for none in n the upper end is z² / (n + z²). */
static void intervals_are_wilsons(void) {
    double low;
    double high;
    trial_interval(5, 10, &low, &high);
    CU_ASSERT_DOUBLE_EQUAL(low, 0.2366, 1e-4);
    CU_ASSERT_DOUBLE_EQUAL(high, 0.7634, 1e-4);
    trial_interval(0, 100, &low, &high);
    CU_ASSERT_EQUAL(low, 0);
    CU_ASSERT_DOUBLE_EQUAL(high, 3.8415 / 103.8415, 1e-5);
}

static void an_axis_ends_at_a_round_number(void) {
    CU_ASSERT_DOUBLE_EQUAL(svg_scale_top(svg_chance_scale(1)), 1, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(svg_scale_top(svg_chance_scale(1.0 / 6)), 0.2, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(svg_scale_top(svg_chance_scale(0.0073)), 0.008, 1e-12);
}

SUITE(TEST(text_stays_text), TEST(a_cell_is_never_a_formula), TEST(decimals_have_ten_figures),
      TEST(bounds_are_rounded_outwards), TEST(json_has_its_commas_and_brackets), TEST(whole_numbers),
      TEST(only_certainty_rounds_to_an_end), TEST(lines_wrap_by_columns), TEST(intervals_are_wilsons),
      TEST(an_axis_ends_at_a_round_number))
