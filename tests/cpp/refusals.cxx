// What must not compile, each with the words of its message; see refusals.cmake.
#include <string>
#include <tickwork/tickwork.hpp>
#include <vector>

struct Position {
    float x, y;
};
TKW_REFLECT(Position, x, y);

// refused: Short has a member that is not listed
struct Short {
    double wide;
    char flags[2];
    bool lies_in_padding;
};
TKW_REFLECT(Short, wide, flags);

// refused: Derived has a member that is not listed
struct Marker {
};
struct Derived : Marker {
    int listed, forgotten;
};
TKW_REFLECT(Derived, listed);

// refused: Bare has a member that is not listed
struct Bare {
    int forgotten;
};
TKW_REFLECT(Bare);

// refused: member title: .*use tkw::string and tkw::vector
// refused: member scores: .*use tkw::string and tkw::vector
struct Standard {
    std::string title;
    std::vector<int> scores;
};
TKW_REFLECT(Standard, title, scores);

// refused: a marked member must be trivially copyable
struct Skipping {
    std::string cache;
};
TKW_REFLECT(Skipping, TKW_SKIP(cache));

// refused: member pointer cannot be described.*TKW_SKIP
// refused: member prey cannot be described.*tkw_entity
// refused: member wait cannot be described.*tkw::duration
struct Odd {
    void *pointer;
    tkw::entity prey;
    std::chrono::milliseconds wait;
};
TKW_REFLECT(Odd, pointer, prey, wait);

// refused: Closing can have no virtual function, and no destructor
struct Closing {
    int file;
    ~Closing();
};
TKW_REFLECT(Closing, file);

// refused: the items of a tkw::vector must be plain data
tkw::vector<tkw::string> names;

// refused: must be trivially copyable: in place of std::string
struct Bag {
    int count = 5;
    std::string name;
};
TKW_COMPONENT(Bag, TKW_FIELDS(Bag, count, TKW_SKIP(name)));

struct Unknown {
    int value;
};

void misuse(tkw::world &world)
{
    // refused: this type has no descriptor.*TKW_REFLECT
    world.spawn(Unknown{});

    // refused: a time needs a unit
    world.step(1.0 / 60);

    // refused: parameters say what it uses, so they cannot be auto
    world.each([](auto &) {});

    // refused: needs one component or tag that is not optional
    world.each([](const Position *) {});

    // refused: only one can take tkw::changed
    world.each([](const Position &, tkw::changed<Position>) {});

    // refused: tkw::context, which has the dt
    world.system("move", [](Position &, float) {});

    // refused: take a tkw::world_ref
    world.on_add<Position>([](tkw::world &) {});

    // refused: an observer only reads what it observes
    world.on_change<Position>([](Position &) {});

    // refused: first callback must return the delay
    world.delayed(
        "fuse", [](const Position &) {}, [] {});
}
