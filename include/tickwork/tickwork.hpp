// Tickwork for C++17 and later: a thin, typed layer over the C library. See docs/cpp.md.
//
//     TKW_REFLECT(game::Position, x, y);
//     TKW_REFLECT(game::Velocity, x, y);
//
//     tkw::world world;
//     world.system("move", [](game::Position &p, const game::Velocity &v) { p.x += v.x; });
//     tkw::entity e = world.spawn(game::Position{}, game::Velocity{1, 0});
//     world.step(TKW_SECOND / 60);
//
// Each call follows the rules of the C function that it names, in a batch too. A failure is logged
// and returned, as in C. What is in tkw::detail is not API.
#ifndef TICKWORK_TICKWORK_HPP
#define TICKWORK_TICKWORK_HPP

#include <tickwork/cpp/reflect.hpp>
#include <tickwork/cpp/world.hpp>

#endif
