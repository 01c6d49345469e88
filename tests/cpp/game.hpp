// What the tests of C++ share: their components, and a world that keeps its log.
#ifndef CPP_GAME_HPP
#define CPP_GAME_HPP

#include <csetjmp>
#include <cstdarg>
#include <string>
#include <tickwork/tickwork.hpp>
#include <vector>

extern "C" {
#include <cmocka.h>
}

#define assert_that(...) assert_true(static_cast<bool>(__VA_ARGS__))
#define assert_ok(...) assert_int_equal((__VA_ARGS__), TKW_OK)

using namespace std::chrono_literals;

namespace game
{
struct Position {
    float x, y;
};
struct Velocity {
    float x = 1, y = 2;
};
struct Health {
    int points = 100;
};
struct Frozen {
};
struct Hit {
    int damage;
};
struct Diary {
    tkw::string title = "untitled";
    tkw::vector<int32_t> numbers;
};
} // namespace game

TKW_REFLECT(game::Position, x, y);
TKW_REFLECT(game::Velocity, x, y);
TKW_REFLECT(game::Health, points);
TKW_REFLECT(game::Frozen);
TKW_REFLECT(game::Hit, damage);
TKW_REFLECT(game::Diary, title, numbers);

// A test fails if its world logs what it did not take from `log`.
struct Log {
    std::string log;

    ~Log()
    {
        assert_string_equal(log.c_str(), "");
    }

    bool said(const char *words)
    {
        return std::exchange(log, "").find(words) != std::string::npos;
    }

    tkw_world_desc desc(int threads)
    {
        tkw_world_desc made{};
        made.threads = threads;
        made.user = this;
        made.log = [](tkw_status, const char *message, void *user) {
            static_cast<Log *>(user)->log += message;
        };
        return made;
    }
};

struct World : Log, tkw::world {
    explicit World(int threads = 1) : tkw::world(desc(threads))
    {
    }
};

#endif
