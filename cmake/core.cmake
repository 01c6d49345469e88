# The folders of src/ that make up the core library.
set(tickwork_core_folders base fields world state time schedule services relations pairs search prefabs events
    action persist transfer effects assembly)
