# The folders of src/ that make up the core library.
set(tickwork_core_folders base world time schedule wiring action persist)
