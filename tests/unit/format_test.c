#include "lang/format/format.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

static void once(const char *text, const char *expected) {
    problems found = {0};
    buffer out = {0};
    CU_ASSERT_EQUAL(format_rules("test", text, strlen(text), &found, &out), STATUS_DONE);
    bool same = !strcmp(buffer_text(&out), expected);
    if (!same) {
        printf("\ngave:\n%snot:\n%s", buffer_text(&out), expected);
    }
    CU_ASSERT(same);
    buffer_free(&out);
    problems_free(&found);
}

static void becomes(const char *text, const char *expected) {
    once(text, expected);
    once(expected, expected);
}

static void a_table_is_aligned_by_its_width_on_screen(void) {
    becomes("chart a on d6{\n1–2|jäger\n\n# why\n      3 or more   |  \"士気\" ref \"2\"\n}",
            "chart a on d6 {\n"
            "  1–2       | jäger\n"
            "\n"
            "  # why\n"
            "  3 or more | \"士気\" ref \"2\"\n"
            "}\n");
    becomes("table a {\n|score|1:2|3 : 1|\n|-|:-:|\n|1,2|\"士気\"|b|\n}", "table a {\n"
                                                                          "  | score | 1:2    | 3:1 |\n"
                                                                          "  |-------|--------|-----|\n"
                                                                          "  | 1, 2  | \"士気\" | b   |\n"
                                                                          "}\n");
    becomes("table a {\nshare|needs\n-|-\nunder 25%|2\n}", "table a {\n"
                                                           "  share     | needs\n"
                                                           "  ----------|------\n"
                                                           "  under 25% | 2\n"
                                                           "}\n");
}

static void fields_by_scale_parts_and_choices_are_tidied(void) {
    becomes("unit A {\nb(s:S):0..9=1 shown\nc(s:S) is b(s)=0\nrequire b(d)<3\"E\"\npack:pile of P\n}\n"
            "choice f\"G?\" for A\namong 1..3\n      usually 2\ncheck h=( i:1,j:4dF )",
            "unit A {\n"
            "  b(s: S): 0..9 = 1 shown\n"
            "  c(s: S) is b(s) = 0\n"
            "  require b(d) < 3 \"E\"\n"
            "  pack:    pile of P\n"
            "}\n"
            "choice f \"G?\" for A\n"
            "  among 1..3\n"
            "  usually 2\n"
            "check h = (i: 1, j: 4dF)\n");
    becomes("choice f(n:number)ref\"1\"among 1..(n)usually 1",
            "choice f(n: number) ref \"1\" among 1..(n) usually 1\n");
}

static void labels_and_types_are_aligned_until_a_blank_line(void) {
    becomes("modifiers a {\n+1 \"Cover\" if b\nfirst of {\n-10 \"Half lost\" per c\n}\n\n+1  \"Far\"  if d\n}",
            "modifiers a {\n"
            "  +1  \"Cover\"     if b\n"
            "  first of {\n"
            "    -10 \"Half lost\" per c\n"
            "  }\n"
            "\n"
            "  +1 \"Far\" if d\n"
            "}\n");
    becomes("unit A {\nb :flag\nc is 1\nlong,er:0..2=1\n}\ntriggers d {\n\"E\" on e\n\"Longer\" when b\n}",
            "unit A {\n"
            "  b:        flag\n"
            "  c is 1\n"
            "  long, er: 0..2 = 1\n"
            "}\n"
            "triggers d {\n"
            "  \"E\"      on e\n"
            "  \"Longer\" when b\n"
            "}\n");
}

static void blocks_and_long_lines_are_indented(void) {
    becomes(
        "\n\ncheck a(\nb: flag\n) {\n\nif b and\nb {\nreturn min( 1,\n2 )\n# last\n}\nelse {return 1+\n2}\n\n}\n\n\n\n"
        "check c =\nif yes {\n1\n} else { 2 }\n\n",
        "check a(\n"
        "  b: flag\n"
        ") {\n"
        "  if b and\n"
        "    b {\n"
        "    return min(1,\n"
        "      2)\n"
        "    # last\n"
        "  }\n"
        "  else { return 1+\n"
        "    2 }\n"
        "}\n"
        "\n"
        "check c =\n"
        "  if yes {\n"
        "    1\n"
        "  } else { 2 }\n");
}

static void comments_are_kept_and_share_a_column(void) {
    becomes("  #top  \ngame {# a\nb: flag # c\nlonger: flag# d\n\n  e: flag       # stays\n}",
            "#top\n"
            "game {          # a\n"
            "  b:      flag  # c\n"
            "  longer: flag  # d\n"
            "\n"
            "  e: flag       # stays\n"
            "}\n");
}

static void text_and_telling_spaces_are_left_alone(void) {
    becomes("check a = \"{ b+1 }  |  #\"\n", "check a = \"{ b+1 }  |  #\"\n");
    becomes("check a = (b)d6!>=d(2)kh1\n", "check a = (b)d6! >= d(2)kh1\n");
    becomes("table a { <=4|under -1 }", "table a { <=4 | under -1 }\n");
    becomes("\xEF\xBB\xBFuse a\r\nuse  b", "\xEF\xBB\xBFuse a\r\nuse b\r\n");
    becomes("", "");
}

SUITE(TEST(a_table_is_aligned_by_its_width_on_screen), TEST(fields_by_scale_parts_and_choices_are_tidied),
      TEST(labels_and_types_are_aligned_until_a_blank_line), TEST(blocks_and_long_lines_are_indented),
      TEST(comments_are_kept_and_share_a_column), TEST(text_and_telling_spaces_are_left_alone))
