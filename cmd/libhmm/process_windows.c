#include <windows.h>

#include "process.h"

void process_before_runtime(void) {}

void process_after_init(void) {}

void process_pin_library(void) {
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCWSTR)process_pin_library, &self);
}

entry_point process_load_copy(void) { return NULL; }
