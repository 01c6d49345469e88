/* Action types that note what happens to them, for the tests of actions. */
#ifndef SUPPORT_ACTING_H
#define SUPPORT_ACTING_H

#include "support/timeline.h"

/* Registers the two below, and returns an entity with a Position. */
tkw_entity set_stage(void);

/* Notes "a@100": its label and its own moment. */
#define SAY(text) TKW_CALL("say", .label = (text))

/* As options: notes "a:started" and so on. */
#define HEARD(text) .label = (text), .listener = "say"

const char *label_of(tkw_action action);

#define add_action_type(...) assert_ok(tkw_action_register(world, &(tkw_action_type){__VA_ARGS__}))

/* tkw_act, which must succeed. */
tkw_action act(tkw_entity owner, tkw_action_desc action);

#define assert_state(action, expected) \
    assert_int_equal(tkw_action_get(world, action).state, expected)
#define assert_ended(action) assert_state(action, TKW_ACTION_ENDED)
#define assert_x(entity, expected) assert_exactly(value_of(entity, Position).x, expected)
#define step_ms(milliseconds) assert_ok(tkw_step(world, MS(milliseconds)))

#endif
