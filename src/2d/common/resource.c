#include "2d/common/resource.h"

#include <errno.h>

enum { LARGEST_FILE = 512 << 20 };

static void release_resource(void *block)
{
    const tw2_resource resource = *(const tw2_resource *)block;
    resource.kind->release(block);
    tw_free(resource.allocator, block, resource.kind->size);
}

void *tw2_resource_find(tkw_world *world, const tw2_resource_kind *kind)
{
    return tkw_find_value(world, (tkw_entity){0, 0}, &kind->tag, NULL);
}

void *tw2_resource_need(tkw_world *world, const tw2_resource_kind *kind, tkw_error *error)
{
    tw2_resource *resource = tw2_resource_find(world, kind);
    if (resource) return resource;
    const tkw_allocator *allocator = tkw_world_allocator(world);
    resource = tw_alloc_zeroed(allocator, kind->size);
    if (!resource) {
        tw2_fail_memory(world, error, kind->tag.name);
        return NULL;
    }
    *resource = (tw2_resource){world, allocator, kind};

    tkw_error *outer = tkw_divert_errors(world, error);
    void *added = tkw_service_add(
        world,
        &(tkw_service_desc){.type = &kind->tag, .resource = resource, .release = release_resource});
    tkw_divert_errors(world, outer);
    if (added) return added;
    tw_free(allocator, resource, kind->size);
    if (error && !error->status) tw2_fail_memory(world, error, kind->tag.name);
    return NULL;
}

tkw_status tw2_read(tkw_world *world, const char *what, const char *path, tw_bytes *bytes,
                    tkw_error *error)
{
    tkw_file file = {0};
    const int cause = tkw_file_read(path, LARGEST_FILE, tkw_world_allocator(world), &file);
    *bytes = (tw_bytes){file.bytes, (uint32_t)file.size, (uint32_t)file.room};
    if (!cause) return TKW_OK;
    if (cause == ENOMEM) return tw2_fail_memory(world, error, path);
    if (cause == EFBIG)
        return tw2_fail(world, error, TKW_ERROR_LIMIT,
                        "%s: the %s is over %d MiB; use a smaller one", path, what,
                        LARGEST_FILE >> 20);
    return tw2_fail(world, error, TKW_ERROR_FILE, "%s: cannot read the %s: %s; check its path",
                    path, what, strerror(cause));
}

tkw_status tw2_write(tkw_world *world, const char *what, const char *path, const void *bytes,
                     size_t size, tkw_error *error)
{
    if (!path || !*path)
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT, "the %s has no path; give one", what);
    const int cause = tkw_file_replace(path, bytes, size);
    if (!cause) return TKW_OK;
    return tw2_fail(world, error, TKW_ERROR_FILE,
                    "%s: cannot write the %s: %s; check that its folder is there and has room",
                    path, what, strerror(cause));
}

bool tw2_append(const tkw_allocator *allocator, tw_bytes *to, const void *bytes, size_t size)
{
    if (!TW_RESERVE(allocator, *to, to->count + size)) return false;
    if (size) memcpy(to->at + to->count, bytes, size);
    to->count += (uint32_t)size;
    return true;
}
