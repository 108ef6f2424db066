#include "interp/cli/lines.h"

#include "interp/cli/command.h"
#include "interp/cli/script.h"
#include "interp/cli/terminal.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

enum { HISTORY_LINES = 1000, MOST_LISTED = 60, LISTED_COLUMNS = 78 };

struct line_reader {
    EditLine *editor; /* NULL unless it is a terminal. */
    History *history;
    script input; /* Otherwise. */
    const char *prompt;
    char *line;
    bool dropped; /* By Ctrl-C. */
    line_completer *complete;
    void *user;
    const muster_prompt *asked; /* While its answer is read, Tab offers what it allows. */
    const char *typed;          /* While completing: the start of the word, and what matches it. */
    size_t match_count, shared_length;
    char *matches[MOST_LISTED];
};

static line_reader *reader_of(EditLine *editor) {
    line_reader *reader = NULL;
    el_get(editor, EL_CLIENTDATA, &reader);
    return reader;
}

static struct termios usual_modes;

static void leave_quietly(int number) {
    tcsetattr(STDIN_FILENO, TCSANOW, &usual_modes);
    signal(number, SIG_DFL);
    raise(number);
}

/* The editor passes each signal that it catches to the whole process group, so killing Muster would kill the script
 * that started it too. Its handlers are in place by the time that it asks for the prompt, and go when the line ends. */
static const char *current_prompt(EditLine *editor) {
    signal(SIGTERM, leave_quietly);
    return reader_of(editor)->prompt;
}

static bool is_continuation_byte(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* The bytes at the start of `text` that `other` starts with too, in any letter case. */
static size_t shared_start(const char *text, const char *other) {
    size_t shared = 0;
    for (;;) {
        wchar_t ours;
        wchar_t theirs;
        int size = mbtowc(&ours, text + shared, MB_CUR_MAX);
        int other_size = mbtowc(&theirs, other, MB_CUR_MAX);
        if (size <= 0 || other_size <= 0 || towlower(towupper((wint_t)ours)) != towlower(towupper((wint_t)theirs))) {
            return shared;
        }
        shared += (size_t)size;
        other += other_size;
    }
}

void offer_completion(line_reader *reader, const char *candidate) {
    if (reader->typed[shared_start(reader->typed, candidate)]) {
        return;
    }
    for (size_t i = 0; i < reader->match_count && i < MOST_LISTED; i++) {
        if (!strcmp(reader->matches[i], candidate)) {
            return;
        }
    }
    if (reader->match_count < MOST_LISTED && !(reader->matches[reader->match_count] = strdup(candidate))) {
        return;
    }
    size_t shared = shared_start(reader->matches[0], candidate);
    reader->shared_length = !reader->match_count++ || shared < reader->shared_length ? shared : reader->shared_length;
}

static size_t word_start(const char *line) {
    size_t start = 0;
    bool quoted = false;
    for (size_t at = 0; line[at]; at++) {
        quoted ^= line[at] == '"';
        if (!quoted && strchr(" =(),+*/<>", line[at])) {
            start = at + 1;
        }
    }
    return start;
}

static void list_matches(const line_reader *reader) {
    muster_output output = standard_output();
    size_t column = LISTED_COLUMNS;
    for (size_t i = 0; i < reader->match_count && i < MOST_LISTED; i++) {
        size_t width = strlen(reader->matches[i]) + 2;
        column = column + width > LISTED_COLUMNS ? 0 : column;
        print_to(&output, "%s", column ? "  " : "\n");
        muster_write_printable(reader->matches[i], &output);
        column += width;
    }
    if (reader->match_count > MOST_LISTED) {
        print_to(&output, "\nand %zu more", reader->match_count - MOST_LISTED);
    }
    print_to(&output, "\n");
    flush_output();
}

static void replace_word(line_reader *reader, const char *old_word) {
    int characters = 0;
    for (const char *at = old_word; *at; at++) {
        characters += !is_continuation_byte(*at);
    }
    char *shared = reader->matches[0];
    shared[reader->shared_length] = '\0';
    const char *quote = *old_word == '"' || strchr(shared, ' ') ? "\"" : "";
    el_deletestr(reader->editor, characters);
    el_insertstr(reader->editor, quote);
    el_insertstr(reader->editor, shared);
    if (reader->match_count == 1 && *shared && !strchr("=(/", shared[reader->shared_length - 1])) {
        el_insertstr(reader->editor, quote);
        el_insertstr(reader->editor, " ");
    }
}

static unsigned char act_on_matches(line_reader *reader, const char *old_word) {
    if (!reader->match_count) {
        return CC_ERROR;
    }
    if (reader->match_count == 1 || reader->shared_length > shared_start(reader->matches[0], reader->typed)) {
        replace_word(reader, old_word);
        return CC_REFRESH;
    }
    list_matches(reader);
    return CC_REDISPLAY;
}

static unsigned char complete_word(EditLine *editor, int key) {
    (void)key;
    line_reader *reader = reader_of(editor);
    const LineInfo *info = el_line(editor);
    char *line = strndup(info->buffer, (size_t)(info->cursor - info->buffer));
    size_t start = line && !reader->asked ? word_start(line) : 0;
    char *before = line ? strndup(line, start) : NULL;
    unsigned char action = CC_ERROR;
    if (before) {
        reader->typed = line + start + (line[start] == '"');
        for (size_t i = 0; reader->asked && i < reader->asked->allowed_count; i++) {
            offer_completion(reader, reader->asked->allowed[i]);
        }
        if (!reader->asked && reader->complete) {
            reader->complete(reader->user, before, reader);
        }
        action = act_on_matches(reader, line + start);
    }
    for (size_t i = 0; i < reader->match_count && i < MOST_LISTED; i++) {
        free(reader->matches[i]);
    }
    reader->match_count = 0;
    free(before);
    free(line);
    return action;
}

static unsigned char drop_line(EditLine *editor, int key) {
    (void)key;
    reader_of(editor)->dropped = true;
    return CC_EOF;
}

/* At a prompt Ctrl-C is a key like any other. As a signal it would be lost if it came just before the editor's read,
 * and the terminal might discard the next prompt along with the typing. */
static void bind_keys(EditLine *editor) {
    static const char *const usual[][2] = {
        {"\\e[1;5D", "ed-prev-word"},      {"\\e[1;5C", "em-next-word"}, /* Ctrl and an arrow */
        {"\\e[1;3D", "ed-prev-word"},      {"\\e[1;3C", "em-next-word"}, /* Alt and an arrow */
        {"\\e[3~", "ed-delete-next-char"}, {"^R", "em-inc-search-prev"},
    };
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        el_set(editor, EL_BIND, usual[i][0], usual[i][1], NULL);
    }
    el_source(editor, NULL); /* The player's own .editrc, which may change any key but those that follow. */
    /* The narrow form of this call leaks its two texts. */
    el_wset(editor, EL_ADDFN, L"complete", L"Complete a name", complete_word);
    el_wset(editor, EL_ADDFN, L"drop", L"Drop the line", drop_line);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^C", "drop", NULL);
    el_set(editor, EL_SETTY, "-d", "-intr", "intr=", NULL);
}

static bool start_editor(line_reader *reader) {
    /* The editor drops what is not ASCII unless the locale is UTF-8, and names are always that. */
    if (!setlocale(LC_CTYPE, "C.UTF-8")) {
        setlocale(LC_CTYPE, "");
    }
    tcgetattr(STDIN_FILENO, &usual_modes);
    reader->editor = el_init("muster", stdin, stdout, stderr);
    reader->history = history_init();
    if (!reader->editor || !reader->history) {
        return false;
    }
    HistEvent event;
    history(reader->history, &event, H_SETSIZE, HISTORY_LINES);
    history(reader->history, &event, H_SETUNIQUE, 1);
    el_set(reader->editor, EL_CLIENTDATA, reader);
    el_set(reader->editor, EL_EDITOR, "emacs");
    el_set(reader->editor, EL_SIGNAL, 1);
    el_set(reader->editor, EL_PROMPT, current_prompt);
    el_set(reader->editor, EL_HIST, history, reader->history);
    bind_keys(reader->editor);
    catch_interrupts();
    return true;
}

line_reader *line_reader_open(line_completer *complete, void *user) {
    line_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        return NULL;
    }
    reader->complete = complete;
    reader->user = user;
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && !start_editor(reader)) {
        line_reader_close(reader);
        return NULL;
    }
    return reader;
}

bool line_reader_is_interactive(const line_reader *reader) {
    return reader->editor;
}

static line_result fail_to_read(int failure) {
    complain("the input cannot be read: %s", failure == EMSGSIZE ? "a line is longer than 16 MB" : strerror(failure));
    return LINE_FAILED;
}

static line_result read_edited(line_reader *reader, char **line) {
    int count;
    clear_interrupt();
    /* The editor would show the prompt first, and a Ctrl-D typed just then would be lost in the change of mode. */
    el_set(reader->editor, EL_PREP_TERM, 1);
    reader->dropped = false;
    const char *typed = el_gets(reader->editor, &count);
    if (!typed || count <= 0) {
        bool broken_off = reader->dropped || interrupted();
        clear_interrupt();
        el_reset(reader->editor);
        putchar('\n');
        return broken_off ? LINE_INTERRUPTED : LINE_ENDED;
    }
    free(reader->line);
    *line = reader->line = strndup(typed, strcspn(typed, "\r\n"));
    return *line ? LINE_READ : fail_to_read(ENOMEM);
}

static line_result read_scripted(line_reader *reader, char **line) {
    int failure = script_read(&reader->input, line);
    return failure ? fail_to_read(failure) : *line ? LINE_READ : LINE_ENDED;
}

bool line_is_ready(const line_reader *reader) {
    return script_is_ready(&reader->input);
}

static line_result read_any(line_reader *reader, const char *prompt, const char **line) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    reader->prompt = prompt;
    flush_output();
    char *text = NULL;
    line_result result = reader->editor ? read_edited(reader, &text) : read_scripted(reader, &text);
    *line = text ? text + (strncmp(text, byte_order_mark, 3) ? 0 : 3) : "";
    return result;
}

line_result read_answer(line_reader *reader, const muster_prompt *asked, const char **line) {
    reader->asked = asked;
    line_result result = read_any(reader, "? ", line);
    reader->asked = NULL;
    return result;
}

void remember_line(line_reader *reader, const char *line) {
    HistEvent event;
    if (reader->history && line[strspn(line, " \t")]) {
        history(reader->history, &event, H_ENTER, line);
    }
}

line_result read_line(line_reader *reader, const char *prompt, const char **line) {
    line_result result = read_any(reader, prompt, line);
    remember_line(reader, *line);
    return result;
}

void line_reader_close(line_reader *reader) {
    if (reader) {
        if (reader->editor) {
            el_end(reader->editor);
        }
        if (reader->history) {
            history_end(reader->history);
        }
        script_free(&reader->input);
        free(reader->line);
        free(reader);
    }
}
