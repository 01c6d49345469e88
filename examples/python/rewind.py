#!/usr/bin/env python3
"""Defines a component and a system through ctypes, and rewinds. See docs/plugins.md.

Set TICKWORK_LIBRARY to the shared library's path, unless the system's loader can find it.
"""
import ctypes as c
import os
from ctypes.util import find_library

lib = c.CDLL(os.environ.get("TICKWORK_LIBRARY") or find_library("tickwork") or "libtickwork.so")
Pointer, Text, Size, Time = c.c_void_p, c.c_char_p, c.c_size_t, c.c_int64
Types = Pointer * 16
KIND_F32 = 10
SECOND = 705_600_000

# A descriptor grows only at its end, where zero is the default. So it is enough to declare the
# members that are used, and to leave zeros after them.
REST = ("rest", c.c_byte * 4096)


def struct(*members):
    return type("Struct", (c.Structure,), {"_fields_": members})


Entity = struct(("index", c.c_uint32), ("generation", c.c_uint32))
Field = struct(("name", Text), ("offset", Size), ("size", Size), ("kind", c.c_int),
               ("meaning", c.c_int), ("type", Pointer), ("growable", c.c_bool), ("source", Text))
Type = struct(("name", Text), ("fields", c.POINTER(Field)), ("defaults", Pointer),
              ("stable", c.c_bool), ("init", Pointer), ("dispose", Pointer), ("size", Size),
              ("align", Size), REST)
Query = struct(("all", Types), ("any", Types), ("none", Types), ("flags", c.c_bool * 3))
Batch = struct(("world", Pointer), ("user", Pointer), ("delta", Time), ("dt", c.c_float),
               ("count", c.c_int))
BatchCallback = c.CFUNCTYPE(None, c.POINTER(Batch))
SystemDesc = struct(("name", Text), ("query", Query), ("user", Pointer), ("state", Pointer),
                    ("update", Pointer), ("each", Pointer), ("batch", BatchCallback),
                    ("other_callbacks", Pointer * 6), ("reads", Types), ("writes", Types), REST)
System = struct(("id", c.c_uint32))

for name, result, *arguments in [
    ("world_new", Pointer, Pointer),
    ("world_free", None, Pointer),
    ("register_type", c.c_int, Pointer, c.POINTER(Type)),
    ("type_find", Pointer, Pointer, Text),
    ("system_add", System, Pointer, c.POINTER(SystemDesc)),
    ("spawn", Entity, Pointer),
    ("set_value", c.c_int, Pointer, Entity, Pointer, Pointer),
    ("peek_value", Pointer, Pointer, Entity, Pointer),
    ("write_values", Pointer, c.POINTER(Batch), Pointer),
    ("step", c.c_int, Pointer, Time),
    ("history_keep", c.c_int, Pointer, c.c_int),
    ("rewind", c.c_int, Pointer, c.c_int),
    ("hash", c.c_uint64, Pointer),
    ("last_failure", c.c_int, Pointer),
    ("status_name", Text, c.c_int),
]:
    function = getattr(lib, "tkw_" + name)
    function.restype, function.argtypes = result, arguments


def check(status):
    if status:
        raise RuntimeError(lib.tkw_status_name(status).decode())


def component(world, cls):
    """Registers a ctypes struct of floats, and returns the world's own copy of its descriptor."""
    fields = [Field(name.encode(), getattr(cls, name).offset, 4, KIND_F32)
              for name, _ in cls._fields_]
    described = Type(cls.__name__.encode(), (Field * (len(fields) + 1))(*fields),
                     size=c.sizeof(cls), align=c.alignment(cls))
    check(lib.tkw_register_type(world, described))
    return lib.tkw_type_find(world, described.name)


class Ball(c.Structure):
    _fields_ = [("height", c.c_float), ("speed", c.c_float)]


world = lib.tkw_world_new(None)
ball_type = component(world, Ball)


@BatchCallback  # it must stay referenced for as long as the world has the system
def fall(batch):
    count, dt = batch.contents.count, batch.contents.dt
    for ball in (Ball * count).from_address(lib.tkw_write_values(batch, ball_type)):
        ball.speed -= 10 * dt
        ball.height += ball.speed * dt


def add_fall():
    if not lib.tkw_system_add(world, SystemDesc(b"fall", batch=fall, writes=Types(ball_type))).id:
        check(lib.tkw_last_failure(world))


def play(steps):
    for _ in range(steps):
        check(lib.tkw_step(world, SECOND // 4))


def show(moment):
    height = Ball.from_address(lib.tkw_peek_value(world, entity, ball_type)).height
    print(f"{moment}: {height:g} m")


add_fall()
entity = lib.tkw_spawn(world)
check(lib.tkw_set_value(world, entity, ball_type, c.byref(Ball(height=100))))
check(lib.tkw_history_keep(world, 60))

play(8)
show("after 2 s")
first_hash = lib.tkw_hash(world)
check(lib.tkw_rewind(world, 4))
show("rewound to 1 s")
play(4)
show("replayed")
print("the same world again:", lib.tkw_hash(world) == first_hash)

try:
    add_fall()
except RuntimeError as error:
    print("a second system of that name:", error)
lib.tkw_world_free(world)
