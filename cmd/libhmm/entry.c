// The entry points are in C so that a forked child can be refused without entering Go.
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

// In ext/internal/sqlite.
int bridge_load(void *db, char **error, const void *api, uintptr_t setup);

EXPORT int sqlite3_hmm_init(void *db, char **error, const void *api) { return bridge_load(db, error, api, 0); }

// SQLite tries this name first, so the file may be renamed.
EXPORT int sqlite3_extension_init(void *db, char **error, const void *api) { return sqlite3_hmm_init(db, error, api); }
