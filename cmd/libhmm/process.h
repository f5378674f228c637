// What the library must do about the process that loads it. Each system has its own file.
typedef int (*entry_point)(void *db, char **error, const void *api);

// process_before_runtime runs when the library is mapped, before Go starts.
void process_before_runtime(void);

// process_after_init undoes what Go's packages have changed for the whole process.
void process_after_init(void);

// process_pin_library keeps SQLite from unloading the library with its last connection, while Go's threads run in it.
void process_pin_library(void);

// process_load_copy returns the entry point of a copy of the library with a Go runtime of its own, or NULL.
entry_point process_load_copy(void);
