// The entry points are in C so that a forked child never enters its parent's Go runtime.
#include <stddef.h>
#include <stdint.h>

#include "process.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

// In ext/internal/bridge.
extern volatile int bridge_forked;
int bridge_load(void *db, char **error, const void *api, uintptr_t setup);
void bridge_before_runtime(void);
void bridge_after_runtime(void);

EXPORT int sqlite3_hmm_init(void *db, char **error, const void *api) {
  process_pin_library();
  // Without a copy, bridge_load refuses a forked child.
  entry_point copy = bridge_forked ? process_load_copy() : NULL;
  return copy ? copy(db, error, api) : bridge_load(db, error, api, 0);
}

// SQLite tries this name first, so the file may be renamed.
EXPORT int sqlite3_extension_init(void *db, char **error, const void *api) { return sqlite3_hmm_init(db, error, api); }

// Go starts in a constructor without a priority, which is linked before this file's.
__attribute__((constructor(101))) static void before_runtime(void) {
  process_before_runtime();
  bridge_before_runtime();
}

__attribute__((constructor)) static void after_runtime(void) { bridge_after_runtime(); }
