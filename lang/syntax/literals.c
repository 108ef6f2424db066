/* Reads the spelling of names, texts, numbers and dice. */
#include "lang/base/limits.h"
#include "lang/base/unicode.h"
#include "lang/syntax/build.h"
#include "lang/syntax/errors/advice.h"

#include <inttypes.h>
#include <utf8proc.h>

enum { CURLY_QUOTE_BYTES = 3, PERCENT = 100 };

static const char *text_at(span where) {
    return where.file->text + where.start;
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool belongs_in_name(utf8proc_int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    bool joins = character == 0x200C || character == 0x200D;
    return character == '_' || joins || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL);
}

static void check_letters(parser *p, span where) {
    for (uint32_t at = where.start; at < where.end;) {
        const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)where.file->text + at;
        utf8proc_int32_t character = *bytes;
        uint32_t size = character < 0x80 ? 1 : (uint32_t)utf8proc_iterate(bytes, where.end - at, &character);
        if (size > 1 && !belongs_in_name(character)) {
            span sign = {where.file, at, at + size};
            if (parse_error(p, sign, "\"%.*s\" (U+%04X) cannot be part of a name", QUOTED(sign), (unsigned)character)) {
                problem_detail(p->found,
                               "A name is made of letters, digits and _. A label in quotes can hold anything.");
            }
            return;
        }
        at += size;
    }
}

static ast_name intern_name(parser *p, const char *text, span where) {
    ast_name name = {.text = text, .id = NOT_INTERNED, .where = where};
    p->folded.length = 0;
    if (text) {
        unicode_fold(&p->folded, text, strlen(text));
    }
    if (text && !p->folded.failed) {
        name.id = intern(p->names, p->folded.bytes, p->folded.length, NULL);
    }
    p->memory->failed |= name.id == NOT_INTERNED || p->texts->failed;
    return name;
}

ast_name build_name(parser *p, span where) {
    const unsigned char *bytes = (const unsigned char *)text_at(where);
    uint32_t length = where.end - where.start;
    uint32_t hash = ((length * 31 + bytes[0]) * 31 + bytes[length / 2]) * 31 + bytes[length - 1];
    recent_name *recent = &p->recent[hash % RECENT_NAMES];
    if (recent->length == length && !memcmp(recent->text, bytes, length)) {
        return (ast_name){recent->text, recent->id, where};
    }
    check_letters(p, where);
    ast_name name = intern_name(p, arena_text(p->texts, text_at(where), length), where);
    if (name.text) {
        *recent = (recent_name){name.text, length, name.id};
    }
    return name;
}

ast_name build_quoted_name(parser *p, span where) {
    return intern_name(p, build_label(p, where).text, where);
}

ast_name build_spoken_name(parser *p, span where) {
    const token *first = p->current;
    while (first->start > where.start) {
        first--;
    }
    span word = token_span(p->tokens, first);
    if (token_is(first->word, DECLARES) &&
        parse_error(p, word, "\"amend\" takes only the name, without \"%.*s\"", QUOTED(word))) {
        advise_line(p->found, (span){word.file, word.start, first[1].start}, "%s", "");
    }
    return intern_name(p, span_text(where, p->texts), where);
}

ast_name build_number_outcome(parser *p, const ast_expr *number, int sign, span where) {
    const char *text = number ? arena_format(p->texts, "%" PRId64, sign * number->number) : NULL;
    return intern_name(p, text, where);
}

ast_name build_text_outcome(parser *p, span where) {
    const char *words = build_label(p, where).text;
    const char *text = words ? arena_format(p->texts, "'%s'", words) : NULL;
    return intern_name(p, text, where);
}

static bool can_be_escaped(const char *text) {
    bool curly = text[0] == '\xE2' && text[1] == '\x80' && (text[2] == '\x9C' || text[2] == '\x9D');
    return curly || strchr("\"{}\\", *text);
}

/* `where` runs from a quote or a brace to a quote or a brace. */
ast_label build_label(parser *p, span where) {
    const char *start = text_at(where);
    const char *end = where.file->text + where.end;
    start += *start == '"' || *start == '}' ? 1 : CURLY_QUOTE_BYTES;
    end -= end[-1] == '"' || end[-1] == '{' ? 1 : CURLY_QUOTE_BYTES;
    char *text = arena_text(p->texts, start, (size_t)(end - start));
    p->memory->failed |= !text;
    char *to = text ? strchr(text, '\\') : NULL;
    if (to) {
        for (const char *from = to; *from; from++) {
            from += from[0] == '\\' && from[1] && can_be_escaped(from + 1);
            *to++ = *from;
        }
        *to = 0;
    }
    return (ast_label){text, where};
}

void add_words(parser *p, ast_exprs *pieces, span where) {
    const char *text = build_label(p, where).text;
    if (text && *text) {
        ast_expr *words = build_expr(p, &(ast_expr){.kind = AST_TEXT, .where = where, .text = text});
        (void)ARENA_PUSH(p->memory, pieces, words);
    }
}

/* Makes *number into *number × scale + more, if that is within bounds. */
static void grow(parser *p, span where, int64_t *number, int scale, int more) {
    if (*number <= (LARGEST_NUMBER - more) / scale) {
        *number = *number * scale + more;
    } else if (parse_error(p, where, "the number %.*s has too many digits", QUOTED(where))) {
        problem_detail(p->found, "A number can be at most 9000000000000000000, or have 18 digits with its decimals.");
    }
}

ast_expr *build_number(parser *p, span where) {
    ast_expr number = {.kind = AST_NUMBER, .where = where, .digits = (int)(where.end - where.start)};
    for (int i = 0; i < number.digits; i++) {
        grow(p, where, &number.number, 10, text_at(where)[i] - '0');
    }
    return build_expr(p, &number);
}

ast_expr *build_fraction(parser *p, span where) {
    static const struct {
        const char *sign;
        int numerator, denominator;
    } vulgar[] = {{"¼", 1, 4}, {"½", 1, 2}, {"¾", 3, 4}, {"⅓", 1, 3}, {"⅔", 2, 3}};
    ast_expr fraction = {.kind = AST_FRACTION, .where = where, .denominator = 1};
    const char *at = text_at(where);
    const char *end = where.file->text + where.end;
    for (bool decimals = false; at < end && (is_digit(*at) || *at == '.'); at++) {
        if (*at == '.') {
            decimals = true;
        } else {
            grow(p, where, &fraction.number, 10, *at - '0');
            grow(p, where, &fraction.denominator, decimals ? 10 : 1, 0);
        }
    }
    for (size_t i = 0; at < end && i < COUNT_OF(vulgar); i++) {
        if (!strncmp(at, vulgar[i].sign, strlen(vulgar[i].sign))) {
            grow(p, where, &fraction.number, vulgar[i].denominator, vulgar[i].numerator);
            fraction.denominator = vulgar[i].denominator;
        }
    }
    grow(p, where, &fraction.denominator, end[-1] == '%' ? PERCENT : 1, 0);
    return build_expr(p, &fraction);
}

static ast_expr *implied_number(parser *p, span where, int64_t number) {
    return build_expr(p, &(ast_expr){.kind = AST_NUMBER, .where = where, .number = number});
}

ast_expr *build_die(parser *p, span where, ast_expr *faces) {
    ast_dice dice = {.faces = faces};
    if (!faces) {
        span digits = {where.file, where.start + 1, where.end};
        char first = *text_at(digits);
        dice.marking = strchr("fF", first) ? MARKED_FUDGE : strchr("aA", first) ? MARKED_AVERAGE : MARKED_PLAIN;
        dice.faces = is_digit(first) ? build_number(p, digits) : implied_number(p, digits, first == '%' ? PERCENT : 0);
        dice.tens_and_units = dice.faces && dice.faces->number == 66;
    }
    ast_expr die = {.kind = AST_DICE, .where = where, .dice = arena_copy(p->memory, &dice, sizeof dice)};
    return arena_copy(p->memory, &die, sizeof die);
}

void keep_dice(parser *p, ast_dice *dice, span where, ast_expr *kept) {
    if (dice->keep != KEEP_ALL) {
        parse_error(p, where, "these dice already say which of them to keep");
    }
    const char *text = text_at(where);
    uint32_t letters = where.end - where.start > 1 && !is_digit(text[1]) ? 2 : 1;
    span digits = {where.file, where.start + letters, where.end};
    bool lowest = letters == 2 && strchr("lL", text[1]);
    dice->drops = strchr("dD", text[0]);
    dice->keep = lowest == dice->drops ? KEEP_HIGHEST : KEEP_LOWEST;
    dice->kept = kept;
    if (!kept) {
        dice->kept = digits.start == digits.end ? implied_number(p, where, 1) : build_number(p, digits);
    }
    if (dice->drops && dice->kept && dice->kept->kind == AST_NUMBER &&
        (!dice->count || dice->count->kind == AST_NUMBER)) {
        int64_t left = (dice->count ? dice->count->number : 1) - dice->kept->number;
        dice->kept = implied_number(p, where, left > 0 ? left : 0);
        dice->drops = false;
    }
}

void explode_dice(parser *p, ast_dice *dice, span where) {
    if (dice->explodes && parse_error(p, where, "these dice already explode")) {
        problem_advice(p->found, "write one \"!\": it adds each further throw to the same die.");
    }
    if (dice->marking != MARKED_PLAIN) {
        parse_error(p, where, "only dice that are numbered from 1 can explode");
    }
    dice->explodes = true;
}

void read_turns(parser *p, span where) {
    token word = {.start = where.start, .end = where.end};
    if (!token_spells(p->tokens, &word, "turns") && !token_spells(p->tokens, &word, "turn") &&
        parse_error(p, where, "a value lasts for a number of turns, not of \"%.*s\"", QUOTED(where))) {
        problem_advice(p->found, "write it like this: pinned = yes for 2 turns");
    }
}

ast_reset read_period(parser *p, span where, const char *after) {
    token word = {.start = where.start, .end = where.end};
    if (token_spells(p->tokens, &word, "turn")) {
        return AST_RESET_EACH_TURN;
    }
    if (!token_spells(p->tokens, &word, "battle") &&
        parse_error(p, where, "\"%s\" is followed by \"turn\" or \"battle\", not \"%.*s\"", after, QUOTED(where))) {
        problem_advice(p->found, "write \"%s turn\" or \"%s battle\".", after, after);
    }
    return AST_RESET_EACH_BATTLE;
}
