/* Finds the tokens of UTF-8 text. Every word that is a keyword only in some places leaves here as a name. */
%top{
#include "lang/base/limits.h"
#include "lang/syntax/tokens.h"
}

%option reentrant prefix="rules_scan_" extra-type="struct scan *"
%option 8bit caseless full ecs never-interactive nodefault warn
%option noyywrap nounput noinput nounistd noyyalloc noyyrealloc noyyfree

%{
/* Flex gives up only if it cannot allocate or refill. It has its space beforehand, and the whole text. */
#define YY_FATAL_ERROR(message) __builtin_trap()
#define YY_INPUT(buffer, result, size) ((result) = 0)
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { FLEX_SPACE = 1024 };

/* A text whose `{` is open. */
typedef struct {
    int condition; /* To go back to. */
    int braces;    /* Opened since. */
} hole;

typedef struct scan {
    token_list *tokens;
    bool failed;
    long brackets;
    const char *piece;  /* Where the present piece of a text began. */
    size_t first_piece; /* The token that began the outermost text. */
    hole holes[MOST_NESTING];
    int hole_count;
    size_t used;
    max_align_t space[FLEX_SPACE / sizeof(max_align_t)];
} scan;

static inline void add(scan *s, int kind, int word, const char *start, const char *end) {
    const char *text = s->tokens->source->text;
    token found = {(uint32_t)(start - text), (uint32_t)(end - text), .kind = (uint8_t)kind, .word = (uint8_t)word};
    s->failed |= !LIST_PUSH(&s->tokens->all, found);
}

/* Whatever was found inside a text that does not end is dropped, so that it earns one message. */
static void spoil_text(scan *s, token_flaw flaw, const char *end) {
    if (s->hole_count && !s->failed) {
        s->piece = s->tokens->source->text + s->tokens->all.items[s->first_piece].start;
        s->tokens->all.count = s->first_piece;
    }
    add(s, T_FLAW, flaw == FLAW_OPEN_TEXT && s->hole_count ? FLAW_OPEN_BRACE_IN_TEXT : (int)flaw, s->piece, end);
    s->hole_count = 0;
}

/* Gives false if texts lie too deep within one another. */
static bool end_piece(scan *s, int condition, const char *end) {
    bool first = *s->piece != '}';
    if (end[-1] != '{') {
        add(s, first ? T_TEXT : T_TEXT_LAST, 0, s->piece, end);
        return true;
    }
    if (s->hole_count == MOST_NESTING) {
        spoil_text(s, FLAW_TOO_DEEP, end);
        return false;
    }
    if (first && !s->hole_count) {
        s->first_piece = s->tokens->all.count;
    }
    s->holes[s->hole_count++] = (hole){.condition = condition};
    add(s, first ? T_TEXT_FIRST : T_TEXT_MIDDLE, 0, s->piece, end);
    return true;
}

static bool follows_count(const scan *s, const char *at) {
    const token *last = s->tokens->all.count ? &s->tokens->all.items[s->tokens->all.count - 1] : NULL;
    return last && (last->kind == T_NUMBER || last->kind == T_RIGHT) && s->tokens->source->text + last->end == at;
}

/* Of the `d6` in `d6kh3`, or the `dAv` in `dAvkl1`. */
static int die_length(const char *text) {
    return 1 + (int)strspn(text + 1, "0123456789fFaAvV");
}

#define ADD(kind) add(yyextra, kind, 0, yytext, yytext + yyleng)
#define WORD(keyword) add(yyextra, T_NAME, keyword, yytext, yytext + yyleng)
#define FLAW(flaw) add(yyextra, T_FLAW, flaw, yytext, yytext + yyleng)
%}

%x STRAIGHT CURLY SPOILT REMARK

TAIL    [\x80-\xBF]
/* No-break, thin and ideographic spaces; the soft hyphen, zero-width space, direction marks and byte-order mark. */
SPACE   [ \t\f\v]|\xC2[\xA0\xAD]|\xE2\x80[\x80-\x8B\x8E\x8F\xAF]|\xE2\x81[\x9F\xA0]|\xE3\x80\x80|\xEF\xBB\xBF
/* Hyphens, dashes and the minus sign. */
MINUS   -|\xE2\x80[\x90-\x95]|\xE2\x88\x92
QUOTE   \xE2\x80[\x9C-\x9E]
VULGAR  \xC2[\xBC-\xBE]|\xE2\x85[\x93\x94]
/* All but the blocks of punctuation and signs. The parser looks more closely at each name that it keeps. */
LETTER2 \xC2[\xAA\xB5\xBA]|\xC3[\x80-\x96\x98-\xB6\xB8-\xBF]|[\xC4-\xDF]{TAIL}
LETTER3 [\xE0\xE1\xE4-\xEE]{TAIL}{2}|\xE2[\xB0-\xB7]{TAIL}|\xE3[\x81-\xBF]{TAIL}|\xE3\x80[\x85-\x87]|\xEF[\x80-\xBA\xBC-\xBE]{TAIL}
LETTER  [a-z_]|{LETTER2}|{LETTER3}|[\xF0-\xF4]{TAIL}{3}
JOINER  \xE2\x80[\x8C\x8D]
DECIMAL [0-9]+"."[0-9]+
ESCAPE  \\[^\n]
UNCURLY [^"\\{\n\xE2]|\xE2[^\x80]|\xE2\x80[^\x9C\x9D]

%%

{SPACE}+    {}
    /* Flex scans again whatever it is given back, so the rest of the line is matched only if it is kept. */
#           {
                if (yyextra->hole_count) {
                    FLAW(FLAW_CHARACTER);
                } else {
                    yyless(0);
                    BEGIN(REMARK);
                }
            }
<REMARK>(.|\n)[^\n]*    { ADD(T_COMMENT); BEGIN(INITIAL); }
\n          {
                if (yyextra->hole_count) {
                    spoil_text(yyextra, FLAW_OPEN_TEXT, yytext);
                }
                ADD(T_NEWLINE);
            }

and         ADD(T_AND);
or          ADD(T_OR);
not         ADD(T_NOT);
is          ADD(T_IS);
in          ADD(T_IN);
if          ADD(T_IF);
else        ADD(T_ELSE);
for         ADD(T_FOR);
while       ADD(T_WHILE);
let         ADD(T_LET);
return      ADD(T_RETURN);
yes         ADD(T_YES);
no          ADD(T_NO);
to          ADD(T_TO);

ruleset     WORD(T_RULESET);
source      WORD(T_SOURCE);
use         WORD(T_USE);
scale       WORD(T_SCALE);
die         WORD(T_DIE);
game        WORD(T_GAME);
option      WORD(T_OPTION);
unit        WORD(T_UNIT);
table       WORD(T_TABLE);
chart       WORD(T_CHART);
choice      WORD(T_CHOICE);
modifiers   WORD(T_MODIFIERS);
check       WORD(T_CHECK);
event       WORD(T_EVENT);
triggers    WORD(T_TRIGGERS);
before      WORD(T_BEFORE);
after       WORD(T_AFTER);
result      WORD(T_RESULT);
example     WORD(T_EXAMPLE);
scenario    WORD(T_SCENARIO);
amend       WORD(T_AMEND);
replace     WORD(T_REPLACE);
private     WORD(T_PRIVATE);

say         WORD(T_SAY);
refuse      WORD(T_REFUSE);
do          WORD(T_DO);
take        WORD(T_TAKE);
become      WORD(T_BECOME);
cancel      WORD(T_CANCEL);
resolve     WORD(T_RESOLVE);
end         WORD(T_FINISH);
expect      WORD(T_EXPECT);

across      WORD(T_ACROSS);
asked       WORD(T_ASKED);
each        WORD(T_EACH);
now         WORD(T_NOW);
of          WORD(T_OF);
on          WORD(T_ON);
once        WORD(T_ONCE);
per         WORD(T_PER);
ref         WORD(T_REF);
when        WORD(T_WHEN);
where       WORD(T_WHERE);
with        WORD(T_WITH);
among       WORD(T_AMONG);
shown       WORD(T_SHOWN);
usually     WORD(T_USUALLY);

add         WORD(T_ADD);
because     WORD(T_BECAUSE);
choices     WORD(T_CHOICES);
dice        WORD(T_DICE);
first       WORD(T_FIRST);
natural     WORD(T_NATURAL);
over        WORD(T_OVER);
pile        WORD(T_PILE);
refused     WORD(T_REFUSED);
remove      WORD(T_REMOVE);
require     WORD(T_REQUIRE);
subordinate WORD(T_SUBORDINATE);
under       WORD(T_UNDER);

d([0-9]+|%) ADD(T_FACES);
d[0-9]+k[hl][0-9]* {
                yyless(die_length(yytext));
                ADD(T_FACES);
            }
    /* Without a count, these spellings are names. */
([dw][0-9]+|df|dav)((k[hl]?|d[hl])[0-9]*)? {
                if (follows_count(yyextra, yytext)) {
                    yyless(die_length(yytext));
                    ADD(T_FACES);
                } else {
                    WORD(0);
                }
            }
d"("        { yyless(1); ADD(T_D); }

{LETTER}({LETTER}|[0-9]|{JOINER})*  WORD(0);

[0-9]+                          ADD(T_NUMBER);
{DECIMAL}                       ADD(T_FRACTION);
([0-9]+|{DECIMAL}){SPACE}?%     ADD(T_FRACTION);
[0-9]*{VULGAR}%?                ADD(T_FRACTION);

"+"                 ADD(T_PLUS);
{MINUS}             ADD(T_MINUS);
"*"|\xC3\x97        ADD(T_TIMES);
"/"|\xC3\xB7        ADD(T_DIVIDE);
"="                 ADD(T_EQUAL);
"!="|\xE2\x89\xA0   ADD(T_NOT_EQUAL);
"<"                 ADD(T_LESS);
"<="|\xE2\x89\xA4   ADD(T_LESS_OR_EQUAL);
">"                 ADD(T_GREATER);
">="|\xE2\x89\xA5   ADD(T_GREATER_OR_EQUAL);
"+="                ADD(T_INCREASE);
{MINUS}"="          ADD(T_DECREASE);
".."|\xE2\x80\xA6   ADD(T_DOTS);
"."                 ADD(T_DOT);
","                 ADD(T_COMMA);
":"                 ADD(T_COLON);
"|"                 ADD(T_BAR);
"!"                 ADD(T_BANG);
"("                 { yyextra->brackets++; ADD(T_LEFT); }
")"                 { yyextra->brackets--; ADD(T_RIGHT); }

"{"         {
                if (yyextra->hole_count) {
                    yyextra->holes[yyextra->hole_count - 1].braces++;
                }
                yyextra->brackets++;
                ADD(T_OPEN);
            }
"}"         {
                if (yyextra->hole_count && !yyextra->holes[yyextra->hole_count - 1].braces--) {
                    yyextra->piece = yytext;
                    BEGIN(yyextra->holes[--yyextra->hole_count].condition);
                } else {
                    yyextra->brackets--;
                    ADD(T_CLOSE);
                }
            }

    /* Straight quotes may have curly ones inside. A curly one ends them only if no straight one does. */
\"          { yyextra->piece = yytext; BEGIN(STRAIGHT); }
{QUOTE}     { yyextra->piece = yytext; BEGIN(CURLY); }
<STRAIGHT>([^"\\{\n]|{ESCAPE})*["{] |
<STRAIGHT,CURLY>({UNCURLY}|{ESCAPE})*(["{]|\xE2\x80[\x9C\x9D]) {
                BEGIN(end_piece(yyextra, YY_START, yytext + yyleng) ? INITIAL : SPOILT);
            }
<STRAIGHT,CURLY>.|\n {
                yyless(0);
                spoil_text(yyextra, FLAW_OPEN_TEXT, yytext);
                BEGIN(SPOILT);
            }
<STRAIGHT,CURLY><<EOF>> {
                spoil_text(yyextra, FLAW_OPEN_TEXT, yytext);
                return 0;
            }
<SPOILT>[^\n]+  { yyextra->tokens->unbalanced = true; }
<SPOILT>\n      { yyless(0); BEGIN(INITIAL); }

"=="|"==="|"&&"|"||"|"<>"|"=<"|"=>"|"->"|":="|"*="|"/="|"//"|"/*"|"**"|"..."    FLAW(FLAW_FOREIGN_SIGN);
    /* If this quote opened a text, each one in a line would search to the line's end for its partner. */
\\\"                    FLAW(FLAW_FOREIGN_SIGN);
[\xC0-\xFF]{TAIL}*|.    FLAW(FLAW_CHARACTER);

<INITIAL,SPOILT,REMARK><<EOF>> {
                if (yyextra->hole_count) {
                    spoil_text(yyextra, FLAW_OPEN_TEXT, yytext);
                }
                return 0;
            }

%%

void *yyalloc(yy_size_t size, yyscan_t scanner) {
    scan *s = yyget_extra(scanner);
    size_t first = s->used;
    s->used += (size + sizeof(max_align_t) - 1) / sizeof(max_align_t);
    return s->used <= COUNT_OF(s->space) ? s->space + first : NULL;
}

/* Flex grows only its stack of buffers and a buffer that it refills, and there is neither. */
void *yyrealloc(void *old, yy_size_t size, yyscan_t scanner) {
    return NULL;
}

void yyfree(void *old, yyscan_t scanner) {}

/* Flex wants two NULs at the end, and marks the end of each token in the text itself. All is put back after. */
static void scan_stretch(scan *s, char *start, char *end) {
    char held[] = {end[0], end[1]};
    end[0] = end[1] = 0;
    yyscan_t scanner;
    s->used = 0;
    if (yylex_init_extra(s, &scanner)) {
        s->failed = true;
    } else {
        yy_scan_buffer(start, (size_t)(end - start) + sizeof held, scanner);
        yylex(scanner);
    }
    memcpy(end, held, sizeof held);
}

/* Gives the end of the example whose line begins after `line_end`: a brace at the margin. NULL if it has none. */
static char *after_example(char *line_end) {
    char *header_end = line_end + 1 + strcspn(line_end + 1, "\n");
    char *closed = header_end[-1] == '{' ? strstr(header_end, "\n}") : NULL;
    return closed ? closed + 2 : NULL;
}

bool tokens_scan(const source_file *source, bool skip_examples, token_list *out) {
    enum { BYTES_PER_TOKEN = 4 };
    *out = (token_list){.source = source};
    scan s = {.tokens = out, .failed = !LIST_RESERVE(&out->all, source->length / BYTES_PER_TOKEN + 2)};
    char *start = (char *)source->text;
    char *end = start + source->length;
    for (char *at = start; skip_examples && (at = strstr(at, "\nexample \""));) {
        char *after = after_example(at);
        if (after) {
            scan_stretch(&s, start, at);
            start = after;
        }
        at = after ? after : at + 1;
    }
    scan_stretch(&s, start, end);
    add(&s, T_NEWLINE, 0, end, end);
    add(&s, T_END, 0, end, end);
    out->unbalanced |= s.brackets > 0;
    return !s.failed;
}
