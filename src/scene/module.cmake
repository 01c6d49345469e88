tickwork_declare_dependency(jansson HEADER jansson.h LIBRARY jansson PC jansson)
tickwork_add_module(scene DESCRIPTION "JSON scenes for Tickwork" HEADERS scene.h NEEDS jansson)
