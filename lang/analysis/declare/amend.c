/* Amending rows that are known by a label or a name: modifiers, triggers, fields and a scale's values. */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"
#include "lang/base/unicode.h"

#include <string.h>

/* The rows are a circular doubly linked list, whose head has no row, with an index by title. So an amendment takes the
 * same time however long the list is: `add elite after veteran` looks up `veteran`, and links a new entry after it. */
typedef struct entry {
    const ast_row *row;
    bool amended, removed;
    struct entry *next, *previous;
    struct entry *namesake;      /* The entry before this with the same title. */
    struct entry *inner, *group; /* The head of a `first of`'s rows, and the way back from each of them. */
} entry;

typedef struct {
    analysis *an;
    const char *name;
    entry *head;
    interner titles;
    LIST(entry *) latest; /* For each title. */
} amending;

void report_rival_amendments(analysis *an, span later, span earlier, const char *what) {
    problem_error(an->found, later, "%s is changed both here and by %s", what, earlier.file->name);
    problem_detail(an->found, "The other change is %s. Neither file uses the other, so neither has the last word.",
                   place_words(an, earlier, later));
    problem_advice(an->found, "have one of the two files \"use\" the other, or remove one change.");
}

static const char *title_of(const ast_row *row) {
    return row->kind == ROW_FIELD                                               ? row->field->name.text
           : row->kind == ROW_VALUE || row->kind == ROW_ADD || !row->label.text ? row->name.text
                                                                                : row->label.text;
}

/* Gives NULL without a title, or without memory. The place moves at the next call. */
static entry **latest_titled(amending *list, const char *title) {
    if (!title) {
        return NULL;
    }
    bool added = false;
    int32_t number = intern_folded(list->an, &list->titles, title, &added);
    if (added) {
        PUSH(list->an, &list->latest, NULL);
    }

    return list->an->memory->failed ? NULL : &list->latest.items[number];
}

/* A requirement's label is kept apart from the names of the fields beside it. */
static entry **latest_like(amending *list, const ast_row *row) {
    bool may_be_requirement = row->kind == ROW_REQUIRE || (row->kind == ROW_REMOVE && row->label.text);
    entry **latest = may_be_requirement ? latest_titled(list, message_text(list->an, "\n%s", row->label.text)) : NULL;
    return row->kind == ROW_REQUIRE || (latest && *latest) ? latest : latest_titled(list, title_of(row));
}

static entry *find(amending *list, const char *title) {
    entry **latest = latest_titled(list, title);
    entry *found = latest ? *latest : NULL;
    return found && !found->removed ? found : NULL;
}

static entry *new_ring(amending *list, entry *group) {
    entry *head = ARENA_NEW(list->an->memory, entry);
    if (head) {
        *head = (entry){.next = head, .previous = head, .group = group};
    }
    return head;
}

static entry *insert_before(amending *list, entry *place, const ast_row *row, bool amended) {
    entry *fresh = ARENA_NEW(list->an->memory, entry);
    if (!fresh) {
        return NULL;
    }
    *fresh = (entry){row, amended, .next = place, .previous = place->previous, .group = place->group};
    place->previous = place->previous->next = fresh;
    entry **latest = latest_like(list, row);
    if (latest) {
        fresh->namesake = *latest;
        *latest = fresh;
    }
    fresh->inner = row->kind == ROW_FIRST_OF ? new_ring(list, fresh) : NULL;
    for (size_t i = 0; fresh->inner && i < row->rows.count; i++) {
        insert_before(list, fresh->inner, row->rows.items[i], amended);
    }
    return fresh;
}

/* An amendment may give several rows one label, and they do not replace one another. */
static bool is_fellow(const entry *old, const ast_row *row) {
    return old->amended && old->row->amendment == row->amendment;
}

/* Removes every row with this one's title, and gives the first. */
static entry *take_out(amending *list, const ast_row *row) {
    entry **latest = latest_like(list, row);
    entry *first = NULL;
    entry *last = latest ? *latest : NULL;
    if (last && last->amended && !file_builds_on(list->an, row->where.file, last->row->where.file)) {
        report_rival_amendments(list->an, row->where, last->row->where,
                                message_text(list->an, "\"%s\"", title_of(row)));
        return last;
    }
    for (entry *old = last; old && !old->removed && !is_fellow(old, row); old = old->namesake) {
        old->removed = true;
        first = old;
    }
    return first;
}

static void offer_titles(const entry *head, suggestion *guess) {
    for (const entry *at = head->next; at != head; at = at->next) {
        if (!at->removed && title_of(at->row)) {
            suggest_offer(guess, title_of(at->row));
        }
        if (at->inner) {
            offer_titles(at->inner, guess);
        }
    }
}

static void report_absent(amending *list, span where, const char *title) {
    problem_error(list->an->found, where, "\"%s\" has nothing called \"%s\"", list->name, title);
    if (worth_guessing(list->an)) {
        suggestion guess = {.typed = title};
        offer_titles(list->head, &guess);
        advise_guess(list->an, &guess);
    }
}

static void remove_row(amending *list, const ast_row *row) {
    entry *old = take_out(list, row);
    entry *mark = old ? insert_before(list, old, row, true) : NULL;
    if (mark) {
        mark->removed = true; /* It stays only so that a rival amendment can be noticed. */
        const ast_declaration *amendment = row->amendment;
        PUSH(list->an, &list->an->rules->removals,
             (model_removal){title_of(row), list->name, amendment ? amendment->owner.text : NULL, row->where});
    } else if (!old) {
        report_absent(list, row->where, title_of(row));
    }
}

/* A `first of` goes where the first row that it names was, and the rows of that group that it does not name follow. */
static void put_group(amending *list, const ast_row *row) {
    entry *place = take_out(list, row);
    for (size_t i = 0; i < row->rows.count; i++) {
        entry *old = take_out(list, row->rows.items[i]);
        place = place ? place : old;
    }
    entry *group = place && !place->inner ? place->group : NULL;
    if (!group) {
        insert_before(list, place ? place : list->head, row, true);
        return;
    }
    entry *front = group->inner->next;
    for (size_t i = 0; i < row->rows.count; i++) {
        insert_before(list, front, row->rows.items[i], true);
    }
}

static bool has_same_type(const ast_field *a, const ast_field *b) {
    return !a->index == !b->index && a->is_pile == b->is_pile &&
           (a->type && b->type ? same_wording(a->type->where, b->type->where) : a->type == b->type);
}

static void put_row(amending *list, const ast_row *row) {
    entry *old = take_out(list, row);
    if (old && row->kind == ROW_FIELD && old->row->kind == ROW_FIELD && !has_same_type(row->field, old->row->field)) {
        note_clash(list->an, row->field->name.where, old->row->field->name.where, false);
    }
    entry *fellow = old || row->kind == ROW_REQUIRE ? NULL : find(list, title_of(row));
    entry *place = old ? old : fellow ? fellow->next : list->head;
    if (row->neighbour.text) {
        entry *neighbour = find(list, row->neighbour.text);
        if (neighbour) {
            place = row->goes_before ? neighbour : neighbour->next;
        } else {
            report_absent(list, row->neighbour.where, row->neighbour.text);
        }
    } else if (old && wants_warning(list->an, row->where) && same_wording(old->row->where, row->where) &&
               !old->namesake) {
        problem_warning(list->an->found, row->where, "this amendment changes nothing: \"%s\" already says this",
                        list->name);
    }
    insert_before(list, place, row, true);
}

static listed_rows flatten(analysis *an, const entry *head) {
    listed_rows rows = {0};
    for (const entry *at = head->next; at != head; at = at->next) {
        listed_row row = {at->row, at->amended, at->inner ? flatten(an, at->inner) : (listed_rows){0}};
        if (!at->removed && (!at->inner || row.inner.count)) {
            PUSH(an, &rows, row);
        }
    }
    return rows;
}

static listed_rows as_written(analysis *an, const ast_rows *written) {
    listed_rows rows = {0};
    for (size_t i = 0; i < written->count; i++) {
        const ast_row *row = written->items[i];
        PUSH(an, &rows,
             (listed_row){row, false, row->kind == ROW_FIRST_OF ? as_written(an, &row->rows) : (listed_rows){0}});
    }
    return rows;
}

listed_rows amended_rows(analysis *an, const declared *declaration) {
    if (!declaration->changes.count) {
        return as_written(an, &declaration->rows);
    }
    amending list = {.an = an, .name = declaration->ast ? declaration->name.text : "game"};
    list.head = new_ring(&list, NULL);
    for (size_t i = 0; i < declaration->rows.count && !an->memory->failed; i++) {
        insert_before(&list, list.head, declaration->rows.items[i], false);
    }
    for (size_t i = 0; i < declaration->changes.count && !an->memory->failed; i++) {
        const ast_row *row = declaration->changes.items[i];
        (row->kind == ROW_REMOVE ? remove_row : row->kind == ROW_FIRST_OF ? put_group : put_row)(&list, row);
    }
    intern_free(&list.titles);
    return an->memory->failed ? (listed_rows){0} : flatten(an, list.head);
}
