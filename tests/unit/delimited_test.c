#include "lang/base/buffer.h"
#include "lang/base/decode.h"
#include "lang/base/delimited.h"
#include "lang/base/limits.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

/* `expected` has each row as `number:cell|cell ` or else some words of the error. */
static void bytes_read_as(const char *bytes, size_t length, const char *expected) {
    arena memory = {0};
    problems found = {0};
    buffer shown = {0};
    source_file *file;
    delimited_rows rows = {0};
    if (decode_file(&memory, "test", bytes, length, &found, &file) == STATUS_DONE) {
        delimited_read(&memory, file, delimited_separator(file), &found, &rows);
    }
    for (size_t i = 0; i < rows.count; i++) {
        buffer_format(&shown, "%s%zu", i ? " " : "", rows.items[i].number);
        for (size_t column = 0; column < rows.items[i].cells.count; column++) {
            buffer_format(&shown, "%c%s", column ? '|' : ':', delimited_at(&rows.items[i], column).text);
        }
    }
    const char *given = found.errors ? found.found.items[0].message : buffer_text(&shown);
    bool right = found.errors ? strstr(given, expected) != NULL : !strcmp(given, expected);
    if (!right) {
        printf("\ngave %s\nnot  %s\n", given, expected);
    }
    CU_ASSERT(right);
    buffer_free(&shown);
    problems_free(&found);
    arena_free(&memory);
}

#define READS_AS(bytes, expected) bytes_read_as(bytes, sizeof(bytes) - 1, expected)

static void every_usual_encoding_becomes_utf8(void) {
    READS_AS("\xEF\xBB\xBFx,ä\r\ny,z\r\n", "1:x|ä 2:y|z");
    READS_AS("x,\xE4\rw,z\x1A", "1:x|ä 2:w|z");
    READS_AS("5\x96z,\x80", "1:5–z|€");
    READS_AS("\xFF\xFEx\0,\0\x3C\xD8\xB2\xDF", "1:x|🎲");
    READS_AS("\xFE\xFF\0x\0,\0\xE4", "1:x|ä");
    READS_AS("", "");
}

static void what_is_not_text_is_named(void) {
    READS_AS("PK\x03\x04xl/", "a workbook");
    READS_AS("x\0,\0y\0", "binary or damaged");
    READS_AS("\x81\x40", "unusual encoding");
    READS_AS("%PDF-1.7", "a PDF");
    READS_AS("some\0thing else", "binary or damaged");
    READS_AS("\xFF\xFEx\0y", "cut short");
    READS_AS("\xFF\xFE\x3C\xD8x\0", "cut short");
}

static void a_file_can_be_as_large_as_the_limit(void) {
    char *blank = malloc(MOST_FILE_BYTES + 1);
    REQUIRE(blank);
    memset(blank, ' ', MOST_FILE_BYTES + 1);
    bytes_read_as(blank, MOST_FILE_BYTES, "");
    bytes_read_as(blank, MOST_FILE_BYTES + 1, "too large");
    free(blank);
}

static void the_separator_is_found(void) {
    READS_AS("1;Run, hide, pray\n2;Halt, wait", "1:1|Run, hide, pray 2:2|Halt, wait");
    READS_AS("1,Run; hide\n2,Halt; wait", "1:1|Run; hide 2:2|Halt; wait");
    READS_AS("Army, 1944\na\tb\nc\td", "1:Army, 1944 2:a|b 3:c|d");
    READS_AS("a,b\t\nc,\td", "1:a|b 2:c|d");
    READS_AS("\"a;b\",c", "1:a;b|c");
    READS_AS("sep=;\na,b;c", "1:a,b|c");
}

static void rows_keep_a_spreadsheets_numbers(void) {
    READS_AS("\n,,\n a ,\xC2\xA0,\" b\nc \",,\nd", "3:a||b\nc 4:d");
    CU_ASSERT_STRING_EQUAL(delimited_cell_name(3, 0).text, "A3");
    CU_ASSERT_STRING_EQUAL(delimited_cell_name(10, 26).text, "AA10");
}

static void a_stray_quote_never_swallows_rows(void) {
    READS_AS("\"6\"\" back\",6\" on,\"\"\n\"Run!\" he cries,x\ny,z", "1:6\" back|6\" on 2:\"Run!\" he cries|x 3:y|z");
    READS_AS("a,b\nc,\"d\ne,f", "cell B2, in row 2, is never closed");
    READS_AS("a,\"b\nc,\"d\"", "cell B1");
}

SUITE(TEST(every_usual_encoding_becomes_utf8), TEST(what_is_not_text_is_named),
      TEST(a_file_can_be_as_large_as_the_limit), TEST(the_separator_is_found), TEST(rows_keep_a_spreadsheets_numbers),
      TEST(a_stray_quote_never_swallows_rows))
