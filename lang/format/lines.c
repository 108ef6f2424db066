#include "lang/format/lines.h"

#include "lang/base/limits.h"
#include "lang/base/unicode.h"

typedef struct {
    size_t outside; /* The indent of the line that closes it. */
    size_t item;    /* The indent of the statement or row that it lies in. */
} open_bracket;

typedef struct {
    const token_list *tokens;
    format_lines *out;
    open_bracket open[MOST_NESTING + 1];
    size_t depth;
    size_t item;  /* The indent at which the present statement, row or declaration began. */
    int previous; /* The kind of the last token that the parser sees. */
    bool failed;
} gatherer;

static bool opens(const token *here) {
    return here->kind == T_OPEN || here->kind == T_OPEN_BRANCH || here->kind == T_LEFT;
}

static bool closes(const token *here) {
    return here->kind == T_CLOSE || here->kind == T_CLOSE_BRANCH || here->kind == T_RIGHT;
}

static bool is_text(const token *here) {
    return here->kind == T_TEXT || here->kind == T_TEXT_FIRST;
}

static bool starts_item(const gatherer *g) {
    return g->previous == T_NEWLINE || g->previous == T_OPEN;
}

static size_t indent_of(const gatherer *g, const token *first) {
    if (g->depth && closes(first)) {
        return g->open[g->depth].outside;
    }
    if (starts_item(g) || !holds_lines(first->place)) {
        return g->depth ? g->open[g->depth].outside + 1 : 0;
    }
    return g->item + (first->kind != T_OPEN && g->previous != T_CLOSE);
}

static const token *after_index(const token *name) {
    return name->kind == T_INDEXED ? token_after_parentheses(name + 1) : name + 1;
}

static bool declares_fields(const token *here) {
    while (here->kind == T_NAME && here[1].kind == T_COMMA) {
        here += 2;
    }
    return (here->kind == T_NAME || here->kind == T_INDEXED) && after_index(here)->kind == T_COLON;
}

static line_shape shape_in_list(const token *first) {
    bool amends = first->place == PLACE_AMENDMENTS;
    if (first->kind == T_FIRST || first->kind == T_REMOVE || first->kind == T_ADD || first->kind == T_REQUIRE ||
        after_index(first)->kind == T_IS) {
        return SHAPE_ASIDE;
    }
    if (first->place == PLACE_TRIGGERS || (amends && first->kind == T_TEXT)) {
        return SHAPE_TRIGGER;
    }
    return declares_fields(first) ? SHAPE_FIELD : SHAPE_MODIFIER;
}

static line_shape shape_of(const gatherer *g, const token *first) {
    if (first->kind == T_COMMENT) {
        return SHAPE_ASIDE;
    }
    if (first->place == PLACE_PARENTHESES && declares_fields(first)) {
        return SHAPE_FIELD;
    }
    if (closes(first)) {
        return first->place == PLACE_TOP || first->place == PLACE_STATEMENTS ? SHAPE_PLAIN : SHAPE_ASIDE;
    }
    if (!starts_item(g)) {
        return SHAPE_ASIDE;
    }
    if (first->in_row) {
        return first->starts_row ? SHAPE_ROW : SHAPE_RULED;
    }
    switch (first->place) {
    case PLACE_TOP:
        return first->kind == T_RULESET || first->kind == T_SOURCE ? SHAPE_TITLE : SHAPE_PLAIN;
    case PLACE_VALUES:
        return first[1].kind == T_TEXT ? SHAPE_VALUE : SHAPE_PLAIN;
    case PLACE_STATEMENTS:
    case PLACE_FACES:
        return SHAPE_PLAIN;
    default:
        return shape_in_list(first);
    }
}

static bool starts_cell(const format_line *line, const token *first, const token *here) {
    bool is_second = line->cell_count == 1;
    switch (line->shape) {
    case SHAPE_ROW:
        return here->in_row && (here->kind == T_BAR || (here->kind == T_REF && here[-1].kind != T_BAR));
    case SHAPE_MODIFIER:
        return is_second ? here->kind == T_TEXT && here->place == first->place
                         : line->cell_count == 2 && here[-1].kind == T_TEXT && !closes(here);
    case SHAPE_FIELD:
        return is_second && here > first && here[-1].kind == T_COLON && here[-1].place == first->place;
    case SHAPE_TRIGGER:
    case SHAPE_VALUE:
    case SHAPE_TITLE:
        return here == first + 1;
    default:
        return false;
    }
}

static bool compares_or_sets(const token *here) {
    return (token_is(here->kind, COMPARES) || here->kind == T_INCREASE || here->kind == T_DECREASE) &&
           token_is(here[-1].kind, ENDS_VALUE);
}

static bool wants_air(const token *here) {
    return here->kind == T_BAR || (here->kind != T_LEFT && here->kind != T_RIGHT && (opens(here) || closes(here)));
}

/* Where a space is a matter of taste or of meaning, as in `2-4`, `a - b` and `d(n)`, the writer's choice stands. */
static bool space_before(const token *first, const token *here) {
    const token *left = here - 1;
    bool written = left->end != here->start;
    if (here->ignored && here->in_row) {
        return written;
    }
    if (here->kind == T_COMMA || here->kind == T_RIGHT || here->kind == T_COLON || left->kind == T_LEFT) {
        return false;
    }
    if (left->kind == T_COLON) {
        return !left->in_row;
    }
    return written || left->kind == T_COMMA || wants_air(left) || wants_air(here) || compares_or_sets(here) ||
           (left > first && compares_or_sets(left)) || (is_text(here) && token_is(left->kind, ENDS_VALUE)) ||
           (left->kind == T_TEXT && here->kind != T_DOT) || here->kind == T_REF || left->kind == T_REF ||
           here->kind == T_AMONG || here->kind == T_USUALLY;
}

/* What lies between the braces of a text stays as it is. */
static const token *last_of_text(const token *here) {
    for (size_t depth = here->kind == T_TEXT_FIRST; depth;) {
        here++;
        depth += here->kind == T_TEXT_FIRST;
        depth -= here->kind == T_TEXT_LAST;
    }
    return here;
}

static void follow_brackets(gatherer *g, const format_line *line, const token *here) {
    if (opens(here)) {
        g->open[++g->depth] = (open_bracket){here->kind == T_OPEN ? g->item : line->indent, g->item};
    } else if (closes(here)) {
        g->item = g->open[g->depth--].item;
    }
}

static void begin_cell(gatherer *g, format_line *line) {
    size_t at = g->out->text.length;
    g->failed |= !LIST_PUSH(&g->out->cells, (line_cell){at, at});
    line->cell_count++;
}

static const token *gather_code(gatherer *g, format_line *line, const token *first) {
    const token *here = first;
    begin_cell(g, line);
    for (; !token_ends_line(here) && !g->failed; here++) {
        if (starts_cell(line, first, here)) {
            begin_cell(g, line);
        } else if (here > first && space_before(first, here)) {
            buffer_put(&g->out->text, " ");
        }
        if (starts_item(g)) {
            g->item = line->indent;
        }
        follow_brackets(g, line, here);
        uint32_t start = here->start;
        here = last_of_text(here);
        buffer_add(&g->out->text, g->tokens->source->text + start, here->end - start);
        g->out->cells.items[g->out->cells.count - 1].end = g->out->text.length;
        g->previous = here->ignored ? g->previous : here->kind;
    }
    return here;
}

static void gather_comment(const gatherer *g, format_line *line, const token *first, const token *comment) {
    const char *text = g->tokens->source->text;
    uint32_t margin = first == g->tokens->all.items ? 0 : first[-1].end;
    line->comment = token_span(g->tokens, comment);
    line->comment_column = unicode_width(text + margin, comment->start - margin);
    while (text[line->comment.end - 1] == ' ' || text[line->comment.end - 1] == '\t') {
        line->comment.end--;
    }
}

/* Gives the line's end. */
static const token *gather_line(gatherer *g, const token *first, bool after_blank) {
    format_line line = {.shape = shape_of(g, first), .indent = indent_of(g, first), .first_cell = g->out->cells.count};
    line.after_blank = after_blank && !closes(first);
    const token *here = first->kind == T_COMMENT ? first : gather_code(g, &line, first);
    if (here->kind == T_COMMENT) {
        gather_comment(g, &line, first, here++);
    }
    g->failed |= !LIST_PUSH(&g->out->lines, line);
    return here;
}

/* The parser sees no line end before a closing brace, but a comment there stands where another item would. */
static bool ends_item(const gatherer *g, const token *line_end) {
    const token *next = line_end;
    while (!starts_item(g) && (next->kind == T_NEWLINE || next->kind == T_COMMENT)) {
        next++;
    }
    return !line_end->ignored || next->kind == T_CLOSE;
}

bool lines_gather(const token_list *tokens, format_lines *out) {
    gatherer g = {.tokens = tokens, .out = out, .previous = T_NEWLINE};
    bool blank = false;
    bool may_be_blank = false;
    for (const token *here = tokens->all.items; here->kind != T_END && !g.failed; here++) {
        if (here->kind == T_NEWLINE) {
            blank = true;
            continue;
        }
        const token *first = here;
        here = gather_line(&g, first, blank && may_be_blank);
        blank = false;
        may_be_blank = first->kind == T_COMMENT || g.previous != T_OPEN;
        if (first->kind != T_COMMENT && ends_item(&g, here)) {
            g.previous = T_NEWLINE;
        }
    }
    return !g.failed && !out->text.failed;
}

void lines_free(format_lines *lines) {
    buffer_free(&lines->text);
    LIST_FREE(&lines->cells);
    LIST_FREE(&lines->lines);
}
