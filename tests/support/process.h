/* Scratch files, and running the programs of the build that OCTWAY_BUILD names. */
#pragma once

#include "base/buffer.h"

#include <octway/map.h>

#include <sys/types.h>

typedef struct scratch_path {
    char text[512];
} scratch_path;

/* A path in a folder that is removed when the test program ends. */
scratch_path scratch(const char *name);

/* Makes the folders on the way. */
scratch_path write_scratch(const char *name, const char *text);
scratch_path write_scratch_bytes(const char *name, const void *bytes, size_t size);

/* As a JSON table. */
void write_scratch_map(const char *name, const ow_map *map);

/* Starts octway with arguments that are split at spaces. In them, @ before a slash or at a
 * word's end stands for the scratch folder. Its output goes to the scratch files NAME.out and
 * NAME.err. */
pid_t start_octway(const char *name, const char *arguments);

/* Such as "examples/robot". */
scratch_path built(const char *name);
pid_t start_program(const char *program, const char *name, const char *arguments);

/* Fails the test, naming the Debian package to install, unless the program is there. */
void require_program(const char *program, const char *package);

/* The exit code, or 128 plus the signal. */
int wait_for_exit(pid_t process);

/* Free the result. */
ow_buffer read_scratch(const char *name);

typedef struct outcome {
    int code;
    const char *out, *err; /* until the next run */
} outcome;

outcome octway(const char *format, ...) OW_PRINTF(1, 2);

/* Only between two looks at a condition that gives nothing to block on. */
void sleep_ms(unsigned milliseconds);
