// What the manual's blocks of C++ take as given; see givens.h.
#include <tickwork/2d.h>
#include <tickwork/tickwork.hpp>

struct Health {
    int points = 100;
};
struct Boost {
    float factor;
};
struct Frozen {
};
struct Hit {
    int damage;
};
struct Fuel {
    int litres;
};
TKW_REFLECT(Health, points);
TKW_REFLECT(Boost, factor);
TKW_REFLECT(Frozen);
TKW_REFLECT(Hit, damage);

void draw(float x, float y);
void greet(tkw::entity who, tkw::entity whom);
extern tkw::entity ada, bob;
