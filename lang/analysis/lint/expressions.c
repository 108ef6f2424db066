/* Expressions that mislead: dice thrown more often than their writer thinks, and spellings that mean something else
 * in other tools or in rulebooks. */
#include "lang/analysis/lint/lint.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    analysis *an;
    const model_expr *mentions[MOST_COMPARED];
    size_t count;
} mention_search;

static bool is_throwing_mention(const model_expr *expr) {
    for (size_t i = 0; i < expr->count; i++) {
        if (first_throw(expr->operands[i])) {
            return false; /* Dice that are written out twice are plainly two throws. */
        }
    }
    return call_throws(expr) && expr->rule->tag != RULE_SCENARIO;
}

static bool seek_mentions(void *user, const model_expr *expr) {
    mention_search *search = user;
    if (expr->tag == EXPR_IF) {
        expr_walk(expr->operands[0], seek_mentions, user);
        size_t before = search->count;
        expr_walk(expr->operands[1], seek_mentions, user);
        search->count = before;
        expr_walk(expr->operands[2], seek_mentions, user);
        return false;
    }
    if (expr_is(expr->tag, TRAIT_SUPPOSES)) {
        mention_search inner = {.an = search->an};
        expr_walk(expr->operands[0], seek_mentions, &inner);
        return false;
    }
    if (expr->tag != EXPR_CALL || !is_throwing_mention(expr)) {
        return true;
    }
    for (size_t i = 0; i < search->count; i++) {
        if (search->mentions[i]->rule == expr->rule && same_wording(search->mentions[i]->where, expr->where)) {
            const char *text = excerpt(search->an, expr->where);
            problem_warning(search->an->found, expr->where, "%s is named twice here, and throws afresh each time",
                            text);
            problem_advice(search->an->found,
                           "keep one throw with \"let x = %s\"; if two are meant, give each its own \"let\".", text);
            return false;
        }
    }
    if (search->count < MOST_COMPARED) {
        search->mentions[search->count++] = expr;
    }
    return true;
}

/* The dice or cards that this compares, if it is `d6 = 1` or `deal(pack) is red`. */
static const model_expr *throw_matched(const model_expr *test) {
    const model_expr *read =
        test->tag == EXPR_EQUAL && test->operands[1]->tag == EXPR_CONSTANT ? test->operands[0] : NULL;
    expr_tag source =
        read && (read->tag == EXPR_TOTAL || read->tag == EXPR_FACE) ? read->operands[0]->tag : EXPR_CONSTANT;
    return source == EXPR_DICE || source == EXPR_DEAL || source == EXPR_PEEK || source == EXPR_ROLL ||
                   source == EXPR_DRAW
               ? read
               : NULL;
}

static void warn_of_new_throw(analysis *an, const model_expr *again) {
    const char *dice = excerpt(an, again->where);
    problem_warning(an->found, again->where, "this %s is a new throw, and not the one before it", dice);
    problem_advice(an->found, "keep one throw with \"let x = %s\"; if two are meant, give each its own \"let\".", dice);
}

static void check_second_throw(analysis *an, const model_expr *first, const model_expr *second) {
    if (throw_matched(first) && throw_matched(second) && first->operands[1]->value != second->operands[1]->value &&
        same_wording(first->operands[0]->where, second->operands[0]->where)) {
        warn_of_new_throw(an, second->operands[0]);
    }
}

/* The check whose answer this compares, if it throws. */
static const model_expr *check_compared(const model_expr *test) {
    bool compares = tag_matches(test->tag);
    const model_expr *read = compares ? test->operands[0] : NULL;
    while (read && (read->tag == EXPR_TOTAL || read->tag == EXPR_FACE || read->tag == EXPR_TO_FRACTION)) {
        read = read->operands[0];
    }
    return read && read->tag == EXPR_CALL && is_throwing_mention(read) ? read : NULL;
}

void lint_second_throw(analysis *an, const model_expr *first, const model_expr *second) {
    const model_expr *once = check_compared(first);
    const model_expr *again = check_compared(second);
    if (once && again && same_wording(once->where, again->where)) {
        warn_of_new_throw(an, again);
    } else {
        check_second_throw(an, first, second);
    }
}

/* count(d in 10d6 where d6 >= 4) */
static void check_filter(analysis *an, const model_expr *gathering) {
    const model_loop *loop = gathering->loop;

    const model_expr *fresh = loop->over == OVER_ROLL && loop->filter ? first_throw(loop->filter) : NULL;

    if (fresh && fresh->tag == EXPR_DICE && !expr_find(loop->filter, expr_reads_local, &loop->local)) {
        problem_warning(an->found, fresh->where, "this %s is a new throw, and not one of the dice of %s",
                        excerpt(an, fresh->where), excerpt(an, loop->from->where));
        problem_advice(an->found, "write the name that comes before \"in\", as in: count(d in 10d6 where d >= 4)");
    }
}

static void check_spelling(analysis *an, const model_expr *dice) {
    static const char three_digits[] = "666";
    const char *start = dice->where.file->text + dice->where.start;
    const char *end = dice->where.file->text + dice->where.end;
    const char *letter = start + (*start == '1');
    if (end - letter == sizeof three_digits && !strncmp(letter + 1, three_digits, strlen(three_digits))) {
        problem_warning(an->found, dice->where, "d666 is one die with 666 faces, and not three dice read as digits");
        problem_detail(an->found, "If one such die is meant, write d(666).");
        advise_line(an->found, dice->where, "(100 * d6 + d66)");
    } else if (end[-1] == '!' && (*end == '>' || *end == '<') && end[1] >= '0' && end[1] <= '9') {
        problem_warning(an->found, dice->where, "this compares the total of %s, and does not say which faces explode",
                        excerpt(an, dice->where));
        problem_detail(an->found,
                       "Only the top face explodes. A space before the sign says that a comparison is meant.");
        advise_line(an->found, (span){dice->where.file, dice->where.end, dice->where.end}, " ");
    }
}

/* To a chat bot, 6#4d6 is six throws. */
static void check_repeat_sign(analysis *an, const model_expr *count) {
    const char *after = count->where.file->text + count->where.end;
    const char *letter = *after == '#' ? after + 1 + strspn(after + 1, "0123456789") : "";
    if ((*letter == 'd' || *letter == 'D') && letter[1] >= '0' && letter[1] <= '9') {
        int length = (int)strcspn(after + 1, " \t\r\n");
        span whole = {count->where.file, count->where.start, count->where.end + 1 + (uint32_t)length};
        problem_warning(an->found, whole, "\"#\" begins a comment, and does not repeat a throw");
        advise_line(an->found, whole, "sum(i in 1..%s: %.*s)", excerpt(an, count->where), length, after + 1);
    }
}

/* In `move - 25%`, the share was meant to be of something. */
static void check_share(analysis *an, const model_expr *sum) {
    const model_expr *whole = sum->operands[0];
    const model_expr *share = sum->operands[1];
    const char *text = share->tag == EXPR_CONSTANT && share->value ? excerpt(an, share->where) : "";
    if (whole->tag == EXPR_TO_FRACTION && strchr(text, '%')) {
        problem_warning(an->found, share->where, "%s is a whole number, and %s here is only a share of 1",
                        excerpt(an, whole->where), text);
        problem_advice(an->found, "say what it is a share of, as in %s * %s.", text, excerpt(an, whole->where));
    }
}

/* 4d6dl5 is always 0, and 2d6kh3 is only 2d6. */
static void check_kept(analysis *an, const model_expr *keeping) {
    const model_expr *roll = keeping->operands[0];
    const model_expr *kept = keeping->operands[1];
    const model_expr *thrown = tag_throws(roll->tag) ? roll->operands[0] : NULL;
    if (kept->tag != EXPR_CONSTANT) {
        return;
    }
    if (!kept->value) {
        problem_warning(an->found, keeping->where, "%s keeps none of its dice", excerpt(an, keeping->where));
    } else if (thrown && thrown->tag == EXPR_CONSTANT && kept->value > thrown->value) {
        problem_warning(an->found, keeping->where, "%s keeps %" PRId64 " of its dice, but throws only %" PRId64,
                        excerpt(an, keeping->where), kept->value, thrown->value);
    } else {
        return;
    }
    problem_advice(an->found, "check both numbers: 4d6kh3 keeps the 3 highest of 4 dice, and 4d6dl1 drops the lowest.");
}

static bool check_node(void *user, const model_expr *expr) {
    if (expr->tag == EXPR_DICE && expr->where.file) {
        check_spelling(user, expr);
    } else if (expr->tag == EXPR_CONSTANT && expr->type.tag == TYPE_NUMBER && expr->where.file) {
        check_repeat_sign(user, expr);
    } else if (expr->tag == EXPR_KEEP_HIGHEST || expr->tag == EXPR_KEEP_LOWEST) {
        check_kept(user, expr);
    } else if (tag_loops(expr->tag)) {
        check_filter(user, expr);
    } else if (expr->tag == EXPR_ADD || expr->tag == EXPR_SUBTRACT) {
        check_share(user, expr);
    } else if (expr->tag == EXPR_OR) {
        check_second_throw(user, expr->operands[0], expr->operands[1]);
    } else if (expr->tag == EXPR_IF && expr->operands[2]->tag == EXPR_IF) {
        check_second_throw(user, expr->operands[0], expr->operands[2]->operands[0]);
    }
    return true;
}

static bool check_expression(void *user, const model_expr *whole) {
    if (is_linted(user, whole->where)) {
        expr_walk(whole, seek_mentions, &(mention_search){.an = user});
        expr_walk(whole, check_node, user);
    }
    return false;
}

/* In `armour(hit_spot) = armour(hit_spot) - 1`, the place has been worked out by a statement of its own. */
static void check_places(analysis *an, const model_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        const model_statement *statement = block->items[i];
        const model_statement *before = i ? block->items[i - 1] : NULL;
        if (statement->tag == STATEMENT_SET_FIELD && before && before->tag == STATEMENT_SET_LOCAL &&
            before->value->where.start >= statement->where.start && is_linted(an, statement->where)) {
            mention_search search = {.an = an};
            expr_walk(before->value, seek_mentions, &search);
            expr_walk(search.count ? statement->value : NULL, seek_mentions, &search);
        }
        check_places(an, &statement->body);
        check_places(an, &statement->otherwise);
    }
}

void lint_expressions(analysis *an, const model_rule *rule) {
    check_places(an, &rule->body);
    rule_walk(rule, check_expression, an);
}
