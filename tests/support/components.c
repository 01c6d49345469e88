#include "support/components.h"

TKW_COMPONENT(Position, TKW_FIELDS(Position, x, y));
TKW_COMPONENT(Velocity, TKW_FIELDS(Velocity, x, y));
TKW_COMPONENT(Health, TKW_FIELDS(Health, points), TKW_DEFAULTS(Health, {100}));
TKW_COMPONENT(Number, TKW_FIELDS(Number, value));
TKW_COMPONENT(Lifetime, TKW_FIELDS(Lifetime, TKW_TIME(span)));
TKW_COMPONENT(Target, TKW_FIELDS(Target, entity));
TKW_COMPONENT(Grid, TKW_FIELDS(Grid, cells));
TKW_COMPONENT(Anchor, TKW_FIELDS(Anchor, value), .stable = true);
TKW_COMPONENT(Aligned, TKW_FIELDS(Aligned, value));
TKW_TAG(Frozen);
TKW_TAG(Enemy);
