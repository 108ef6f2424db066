#include "interp/game/saved/rulebook.h"

#include "lang/compile/compile.h"

#include <string.h>

static const char FILE_KEY[] = "file\t";
static const char BUNDLED_KEY[] = "bundled file\t";

/* ---- Making one ---- */

status rulebook_borrow(const program *code, rulebook **out) {
    rulebook *book = calloc(1, sizeof *book);
    *out = NULL;
    if (book) {
        *book = (rulebook){.users = 1, .rules = code->rules, .code = code};
        book->forms = arena_array(&book->memory, code->rules->kinds.count + 1, sizeof *book->forms);
    }
    if (!book || !book->forms) {
        free(book);
        return STATUS_NO_MEMORY;
    }
    *out = book;
    return STATUS_DONE;
}

status rulebook_compile(const analysis_request *request, problems *found, rulebook **out) {
    model *rules;
    program *code = NULL;
    *out = NULL;
    PASS(analyse(request, found, &rules));
    status result = compile(rules, WITHOUT_EXAMPLES, &code);
    result = result == STATUS_DONE ? rulebook_borrow(code, out) : result;
    if (result != STATUS_DONE) {
        program_free(code);
        model_free(rules);
        return result;
    }
    (*out)->own_rules = rules;
    (*out)->own_code = code;
    return STATUS_DONE;
}

void rulebook_release(rulebook *book) {
    if (!book || --book->users) {
        return;
    }
    for (size_t i = 0; i <= book->rules->kinds.count; i++) {
        if (book->forms[i]) {
            intern_free(&book->forms[i]->keys);
        }
    }
    program_free(book->own_code);
    model_free(book->own_rules);
    arena_free(&book->memory);
    free(book);
}

/* ---- Its files, as records ---- */

bool rulebook_save(const rulebook *book, record_store *records) {
    buffer text = {0};
    bool saved = true;
    for (size_t i = 0; saved && i < book->rules->files.count; i++) {
        const model_file *file = book->rules->files.items[i];
        text.length = 0;
        buffer_put(&text, file->bundled ? BUNDLED_KEY : FILE_KEY);
        put_escaped(&text, file->source.name);
        buffer_put(&text, "\n");
        buffer_add(&text, file->source.text, file->source.length);
        saved = !text.failed && records_put(records, name_record("rules", i + 1).text, buffer_text(&text));
    }
    buffer_free(&text);
    return saved;
}

static status add_saved_file(model *saved, const char *text, problems *found) {
    bool bundled = !strncmp(text, BUNDLED_KEY, strlen(BUNDLED_KEY));
    const char *end = strchr(text, '\n');
    const char *name = end && (bundled || !strncmp(text, FILE_KEY, strlen(FILE_KEY))) ? strchr(text, '\t') + 1 : NULL;
    buffer path = {0};
    bool sound = name && put_unescaped(&path, name, (size_t)(end - name));
    model_file *file = ARENA_NEW(&saved->memory, model_file);
    const char *kept = path.failed ? NULL : arena_text(&saved->memory, buffer_text(&path), path.length);
    buffer_free(&path);
    PASS(allocated(file && kept && ARENA_PUSH(&saved->memory, &saved->files, file)));
    if (!sound) {
        problem_error(found, NOWHERE, "file %zu of its rules has no name", saved->files.count);
        return STATUS_FAULT;
    }
    *file = (model_file){.source = {kept, end + 1, strlen(end + 1), (int)saved->files.count - 1}, .bundled = bundled};
    return STATUS_DONE;
}

status rulebook_open(const record_store *records, problems *found, rulebook **out) {
    model saved = {.without_examples = true};
    status result = STATUS_DONE;
    *out = NULL;
    for (const char *text;
         result == STATUS_DONE && (text = records_get(records, name_record("rules", saved.files.count + 1).text));) {
        result = add_saved_file(&saved, text, found);
    }
    if (result == STATUS_DONE) {
        result = rulebook_compile(&(analysis_request){.earlier = &saved, .stored = true}, found, out);
    }
    arena_free(&saved.memory);
    return result;
}

bool same_rules(const record_store *a, const record_store *b) {
    for (uint64_t number = 1;; number++) {
        record_name name = name_record("rules", number);
        const char *text = records_get(a, name.text);
        if (!text || !same_text(text, records_get(b, name.text))) {
            return !text && !records_get(b, name.text);
        }
    }
}

/* ---- What is saved of each kind ---- */

static bool add_slot(rulebook *book, saved_form *form, const char *key, saved_slot saved) {
    buffer escaped = {0};
    bool added = false;
    put_escaped(&escaped, key);
    saved.key = escaped.failed ? NULL : arena_text(&book->memory, buffer_text(&escaped), escaped.length);
    bool done = saved.key && intern(&form->keys, saved.key, escaped.length, &added) != NOT_INTERNED;
    buffer_free(&escaped);
    return done && (!added || ARENA_PUSH(&book->memory, &form->slots, saved));
}

static bool add_fields(rulebook *book, const model_kind *kind, saved_form *form) {
    const field_list *fields = kind ? &kind->fields : &book->rules->game_fields;
    for (size_t i = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        saved_slot saved = {
            .slot = book->code->entries.fields[field->index].slot, .type = field->first->type, .field = field};
        if (field_is_stored(field) && !add_slot(book, form, field->name, saved)) {
            return false;
        }
    }
    const model_field *side = kind ? model_find_field(book->rules, kind, "side") : NULL;
    form->side = side && side->type.tag == TYPE_SCALE && field_is_stored(side) ? side : NULL;
    form->field_count = form->slots.count;
    return true;
}

static bool add_trigger_slots(rulebook *book, const model_kind *kind, saved_form *form) {
    const slot *slots = kind ? book->code->layout.unit.items : book->code->layout.game.items;
    size_t count = kind ? book->code->layout.unit.count : book->code->layout.game.count;
    for (size_t i = 0; i < count; i++) {
        slot_role role = slots[i].role;
        bool waits = role == SLOT_DUE || role == SLOT_REASON;
        saved_slot saved = {
            .slot = (int32_t)i,
            .type = {.tag = role == SLOT_TIMER ? TYPE_NUMBER : TYPE_FLAG},
            .is_watch = role == SLOT_WHEN,
            .timed = role == SLOT_TIMER ? slots[i].field : NULL,
            .check = waits ? family_version(slots[i].check->family, kind) : NULL,
            .reason = role == SLOT_REASON ? slots[i].label : NULL,
        };
        const model_field *own = saved.timed ? model_find_field(book->rules, kind, saved.timed->name) : NULL;
        saved.timed = own && own->first == saved.timed->first ? own : NULL;
        if ((saved.check || role == SLOT_ONCE || role == SLOT_WHEN || saved.timed) &&
            !add_slot(book, form, slots[i].key, saved)) {
            return false;
        }
    }
    return true;
}

const saved_form *rulebook_form(rulebook *book, const model_kind *kind) {
    saved_form **place = &book->forms[kind ? kind->index + 1 : 0];
    if (*place) {
        return *place;
    }
    saved_form *form = ARENA_NEW(&book->memory, saved_form);
    if (form && add_fields(book, kind, form) && add_trigger_slots(book, kind, form) &&
        inputs_add_fields(&book->memory, book->rules, kind, &form->inputs)) {
        *place = form;
    } else if (form) {
        intern_free(&form->keys);
    }
    return *place;
}
