/* What the page calls. A request comes in as JSON, and the bridge fills in the structs of muster.h from it, so that no
 * script knows their layout. engine/protocol.ts describes the requests, and engine/library.ts is the other side. */
#ifndef MUSTER_WEB_BRIDGE_H
#define MUSTER_WEB_BRIDGE_H

#include "interp/store/game_file.h"

#include <jansson.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name))) name
#else
#define EXPORT(name) name
#define IMPORT(name) name
#endif

bool IMPORT(take_output)(const char *form, const char *bytes, size_t length);
void IMPORT(take_file)(const char *path, const char *text, size_t length);
void IMPORT(take_problem)(bool is_error, const char *file, int line, int column, int length, const char *message,
                          const char *detail, const char *advice);
void IMPORT(take_progress)(double done);
void IMPORT(take_examples)(size_t passed, size_t failed);
void IMPORT(take_game)(const void *bytes, size_t length);
const char *IMPORT(give_file)(const char *path, size_t *length);
const char *IMPORT(give_bytes)(int number, size_t *length); /* In a request, a number stands for each run of bytes. */

/* Each slot holds one ruleset: the one in use, or the one it is compared with. */
enum { RULES, BASE, SLOTS };

typedef struct {
    muster_problems *problems;
    muster_ruleset *rules[SLOTS];
    game_file *file;
    muster_game *game;
    char *game_name;

    /* These last for one request. */
    json_t *request;
    const char **inputs;
    muster_conversation *conversation;
    muster_answer *answer;
    bool changed, rehearsed; /* The command has changed the game, or would have. */
} page;

void *EXPORT(allocate)(size_t size);
void EXPORT(release)(void *block);
page *EXPORT(page_new)(void);
muster_status EXPORT(page_compile)(page *self, int slot, const char *name, bool warnings);
muster_status EXPORT(page_answer)(page *self, const char *request);
void EXPORT(page_finish)(page *self); /* Ends a request, and hands over its problems. */

/* ---- request.c. What is missing from a request is zero, as muster.h likes. ---- */

const char *text_in(const json_t *object, const char *key); /* Empty text is NULL too. */
bool flag_in(const json_t *object, const char *key);
double number_in(const json_t *object, const char *key);
uint64_t whole_in(const json_t *object, const char *key); /* It comes as digits, since JSON's numbers are too short. */
muster_source file_from(const json_t *file);              /* Its name, text and length. */

/* These fill in `inputs` and `conversation`, and are false if memory runs out. */
bool read_inputs_of(page *self, const json_t *object, size_t *count);
bool read_conversation_of(page *self, const json_t *object);

muster_output output_in(muster_form form);
muster_form form_called(const char *name);
muster_file load_file(void *user, const char *path);
muster_status write_any_prompt(page *self, muster_status ended);

/* ---- One for each kind of request ---- */

muster_status ask_question(page *self); /* question.c */
muster_status start_game(page *self);   /* game.c */
muster_status open_game(page *self);
muster_status play_game(page *self);

#endif
