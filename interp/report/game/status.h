/* What the board, one unit's page and their JSON all say of a unit, or of the game as unit 0. */
#ifndef MUSTER_REPORT_GAME_STATUS_H
#define MUSTER_REPORT_GAME_STATUS_H

#include "interp/report/game/play.h"

typedef struct {
    due_list due;
    text_list broken; /* Requirements. */
    unit_orders orders;
} unit_alerts;

/* If memory runs out, these set `failed` in the arena or the report. */
unit_alerts alerts_of(arena *memory, position *now, word unit);
bool read_field(position *now, word unit, const model_field *field, word *value, report *out); /* False if unknown. */

/* The others have places of their own. */
static inline bool is_ordinary(const model_field *field) {
    return field->role == FIELD_STORED || field->role == FIELD_DERIVED || field->role == FIELD_OPTION;
}

bool has_left_default(const position *now, word unit, const model_field *field);

void report_board(position *now, const unit_list *only, report *out); /* With none, every unit. */

#endif
