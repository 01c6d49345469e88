// Having a world keep a callable. Each is the resource of a service, so the world's rules for those
// free it: with the world, when a reload replaces it, and when tkw_unload takes out its plugin.
#ifndef TICKWORK_CPP_KEEPING_HPP
#define TICKWORK_CPP_KEEPING_HPP

#include <string>

#include <tickwork/tickwork.h>

namespace tkw::detail
{

// The place of one callable in a world: what kind of callback it is, and its name or id.
class kept
{
  public:
    // clang-format off
    kept(tkw_world *world, const char *kind, const char *name) : world_(world), name_(kind + std::string(name)) {}
    kept(tkw_world *world, const char *kind, uint64_t id) : kept(world, kind, std::to_string(id).c_str()) {}
    // clang-format on

    void *find() const
    {
        const tkw_type *type = tkw_type_find(world_, type_name);
        return type ? tkw_find_value(world_, {}, type, name_.c_str()) : nullptr;
    }

    // If memory runs out, that is logged. The callable then still works, and is never freed.
    void put(void *callable, void (*release)(void *)) const
    {
        tkw_type fresh{};
        fresh.name = type_name;
        const tkw_type *known = tkw_type_find(world_, type_name);
        const tkw_service_desc desc{known ? known : &fresh, name_.c_str(), nullptr, callable,
                                    release};
        tkw_service_add(world_, &desc);
    }

    // The callable holds until the next step begins, so it may be the one that is running.
    void remove() const
    {
        if (find()) tkw_service_remove(world_, tkw_type_find(world_, type_name), name_.c_str());
    }

  private:
    static constexpr const char *type_name = "tkw.Callbacks";
    tkw_world *world_;
    std::string name_;
};

} // namespace tkw::detail

#endif
