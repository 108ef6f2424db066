/* Messages for likely mistakes in parts, piles, choices, timers and requirements. */
#include "lang/syntax/errors/mistakes.h"

/* The `(` that is open at `here`, or NULL. */
static const token *open_parenthesis(const mistake *m) {
    size_t depth = 0;
    for (const token *earlier = m->here; earlier > m->first;) {
        depth += (--earlier)->kind == T_RIGHT;
        if (earlier->kind == T_LEFT && !depth--) {
            return earlier;
        }
    }
    return NULL;
}

static bool miswrites_parts(const mistake *m) {
    const token *here = m->here;
    const token *opener = open_parenthesis(m);
    bool in_group = opener && (opener == m->first || !token_is(opener[-1].kind, ENDS_VALUE)) &&
                    opener[-(opener != m->first)].kind != T_INDEXED;
    bool unnamed = in_group && (here->kind == T_COMMA ||
                                (opener[2].kind == T_COLON && !m->expected[T_FRACTION] && !m->expected[T_RIGHT]));
    bool bare = !opener && m->first->kind == T_RETURN && (here->kind == T_COMMA || here->kind == T_COLON);
    bool braced = (here->kind == T_OPEN || here->kind == T_OPEN_BRANCH) && m->expected[T_FRACTION] &&
                  here[1].kind == T_NAME && here[2].kind == T_COLON;
    return (unnamed || bare || braced) &&
           advise_on(m, m->where, "give each part a name and a colon, as in: (hits: 2, pins: 1)",
                     "several values make one only as named parts in parentheses");
}

static bool miswrites_pile(const mistake *m) {
    if (m->previous == m->first || m->previous->kind != T_NAME || m->previous[-1].kind != T_COLON) {
        return false;
    }
    span type = m->here->kind == T_OF ? m->before : m->where;
    if (m->here->kind == T_NAME && m->previous->word == T_PILE) {
        if (parse_error(m->p, type, "\"of\" is missing after \"pile\"")) {
            advise_line(m->p->found, type, "of %.*s", QUOTED(type));
        }
        return true;
    }
    if (m->here->kind != T_OF || m->here[1].kind != T_NAME || !m->expected[T_EACH]) {
        return false;
    }
    if (parse_error(m->p, type, "cards are kept in a \"pile\", and there is no \"%.*s of\"", QUOTED(type))) {
        advise_line(m->p->found, type, "pile");
    }
    return true;
}

static bool lists_cards(const mistake *m) {
    const token *type = m->first;
    while (type < m->here && type->word != T_PILE && type->kind != T_PILE) {
        type++;
    }
    return m->first->place == PLACE_FIELDS && type + 1 < m->here && type[1].kind == T_OF && m->here->kind == T_OF &&
           advise_on(m, m->where, "write \"= none\", and put the cards in with += in an event, or in the roster.",
                     "a pile starts either full or empty, so its cards cannot be listed here");
}

static bool moves_copies(const mistake *m) {
    return m->here->kind == T_OF && m->previous > m->first && m->previous->kind == T_NUMBER &&
           (m->previous[-1].kind == T_INCREASE || m->previous[-1].kind == T_DECREASE) && m->here[1].kind == T_NAME &&
           advise_on(m, m->where, "move each card on a line of its own, or in a \"for\" loop.",
                     "only a \"die\" can list several cards with \"of\"");
}

static bool miswrites_choice(const mistake *m) {
    int kind = m->here->kind;
    if (kind == T_AMONG) {
        return advise_on(m, m->where, "write it like this: choice spend among 0..3 usually 1",
                         "\"among\" comes before \"usually\", and only once");
    }
    if (kind == T_COMMA && m->expected[T_USUALLY] && !m->expected[T_AMONG]) {
        return advise_on(m, m->where,
                         "name a scale after \"among\", and declare it like this: scale Order { hold, charge }",
                         "a choice's answers are listed in a scale, and not in the choice");
    }
    if ((kind == T_TEXT || kind == T_REF || kind == T_FOR) && m->expected[T_NEWLINE]) {
        return advise_on(m, m->where, "write it like this: choice spend \"How many?\" for Squad among 0..3 usually 1",
                         "a choice's question, its \"for\" and its \"ref\" come before \"among\" and \"usually\"");
    }
    if ((kind == T_OPEN || kind == T_EQUAL) && m->expected[T_AMONG]) {
        return advise_on(m, m->where, "say what is done when nobody is asked, as in: choice again usually yes",
                         "a choice has no steps, since a player gives its answer");
    }
    bool is_default =
        spells(m, m->here, "default") || spells(m, m->here, "normally") || spells(m, m->here, "otherwise");
    return is_default && m->expected[T_USUALLY] && did_you_mean(m, m->here, "usually");
}

/* `amend Pack { 3 of red }`, `amend react usually evade` and `amend Squad { figures = 8 }`. */
static bool amends_what_is_replaced(const mistake *m) {
    const token *here = m->here;
    if (m->first->kind == T_AMEND && (spells(m, here, "usually") || spells(m, here, "among"))) {
        return advise_on(m, m->where, "write the whole choice again, beginning with \"replace choice\".",
                         "a choice cannot be amended, only replaced");
    }
    if (m->first->place != PLACE_AMENDMENTS) {
        return false;
    }
    if (here->kind == T_OF && m->previous->kind == T_NUMBER) {
        return advise_on(m, m->where, "list all its faces again, beginning with \"replace die\".",
                         "a die cannot be amended, only replaced");
    }
    if (here->kind == T_EQUAL && m->previous == m->first && m->first->kind == T_NAME) {
        return advise_on(m, m->before, "write the whole field again, as in: figures: 1..20 = 8",
                         "to change a field's default, its type must be given too");
    }
    return here->kind == T_EQUAL && here == m->first + 3 && m->first[1].kind == T_DOT &&
           advise_on(m, span_join(span_of(m, m->first), m->before),
                     "write the whole field again, as in: armour(spot: Spot): 0..40 = if spot is head { 7 } else { 3 }",
                     "one line of a field that goes by a scale cannot be amended alone");
}

static bool miswrites_timer(const mistake *m) {
    static const char advice[] = "write it like this: pinned = yes for 2 turns";
    if (m->here->kind == T_FOR && !m->expected[T_FOR] && m->expected[T_WITH] && m->first->kind == T_NAME) {
        return advise_on(m, m->where, advice, "only \"=\" can set a field for a number of turns");
    }
    if (spells(m, m->here, "until") && m->expected[T_FOR] && m->expected[T_WITH]) {
        return advise_on(m, m->where, advice, "a value lasts \"for\" a number of turns, and there is no \"until\"");
    }
    if (m->here->kind == T_FOR && m->previous == m->first && m->first->kind == T_NAME) {
        return advise_on(m, m->before, advice, "this does not say what value \"%.*s\" is to have", QUOTED(m->before));
    }
    bool lacks_turns =
        m->first->kind == T_NAME && m->previous > m->first && m->previous[-1].kind == T_FOR && m->expected[T_NAME];
    return lacks_turns && advise_on(m, span_of(m, m->previous - 1), advice, "the word \"turns\" is missing after this");
}

bool explain_game_form(const mistake *m) {
    bool in_statements = m->first->place == PLACE_STATEMENTS;
    if (in_statements && m->first->kind == T_NAME && m->first->word == T_REQUIRE && m->previous == m->first) {
        return advise_on(m, m->before, "to stop an event, write it like this: if lost > 3 { refuse \"Too many.\" }",
                         "\"require\" belongs among the fields of a unit or of the game");
    }
    const token *verb = m->here > m->first + 2 && m->first[1].kind == T_DOT ? m->first + 2 : m->first;
    if (in_statements && spells(m, verb, "shuffle") && m->here > verb && verb[1].kind != T_EQUAL) {
        return advise_on(m, span_of(m, verb), "to gather all the cards again, write: pack = pile(Pack)",
                         "a pile is always shuffled, so there is no \"shuffle\"");
    }
    if (m->expected[T_WHEN] &&
        (m->previous->kind == T_ONCE || m->here->kind == T_EACH || spells(m, m->here, "twice"))) {
        return !token_ends_line(m->here) && m->here->kind != T_IF &&
               advise_on(m, m->where, "write it like this: \"Charged\" once each turn on charged",
                         "a trigger can be held to \"once\" in a battle, or \"once each turn\"");
    }
    return miswrites_parts(m) || miswrites_pile(m) || lists_cards(m) || amends_what_is_replaced(m) || moves_copies(m) ||
           (m->first->kind == T_CHOICE && miswrites_choice(m)) || (in_statements && miswrites_timer(m));
}
