// All that the compiler asks of the operating system beyond standard C. Each system has one file
// that answers: system_posix.c or system_windows.c. A function that returns false or NULL sets
// errno, unless it says otherwise.
#ifndef LOPE_BASE_SYSTEM_H
#define LOPE_BASE_SYSTEM_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdio.h>

// ---- The process ----

// A command line, after the program's name.
typedef struct Words {
    const char *const *items;
    int count;
} Words;

// Readies the standard streams, and gives main()'s arguments as the user wrote them. Standard error
// may have a buffer from then on.
Words system_start(Arena *arena, Words given);
// What a value of errno means.
const char *system_error_text(int error);
bool system_is_terminal(FILE *stream);
// Whether the terminal was opened for this process alone, and so will close when it ends.
bool system_owns_terminal(void);

// ---- Files ----

typedef enum FileType { FILE_REGULAR, FILE_FOLDER, FILE_LINK, FILE_OTHER } FileType;

typedef struct FileStatus {
    FileType type;
    uint64_t size;       // bytes
    uint64_t name_count; // its hard links
} FileStatus;

// Of what a path leads to, through any links.
bool system_file_status(const char *path, FileStatus *status);
// Of the path's last step itself, which may be a link.
bool system_link_status(const char *path, FileStatus *status);
// Whether both paths exist and lead to one file.
bool system_is_same_file(const char *a, const char *b);
bool system_is_standard_output(const char *path);
// Whether the user may write to a file that exists.
bool system_may_write(const char *path);
// The path that a symbolic link holds.
const char *system_read_link(Arena *arena, const char *path);

typedef LIST(const char *) FileNames;

// Adds every name in a folder, in no order.
bool system_list_folder(Arena *arena, const char *path, FileNames *names);

FILE *system_open_file(const char *path);
// Fails with EEXIST where the path is taken.
FILE *system_create_file(const char *path);
// Opens a pipe or a device for writing.
FILE *system_open_stream(const char *path);
// Gives an open file the owner and the permissions of another. False if it cannot have them all.
bool system_copy_permissions(const char *from, FILE *to);
// Replaces a file's bytes where they are. If there is no room for the new, it keeps the old.
bool system_overwrite_file(const char *path, Bytes bytes);
// Puts `from` in the place of `to` in one step, whether or not that exists.
bool system_replace_file(const char *from, const char *to);
void system_remove_file(const char *path);

// ---- Interrupts: Ctrl-C, a closed terminal, and other requests to stop ----

// An interrupt that comes while they are held ends the process when they are released.
void system_hold_interrupts(void);
bool system_is_interrupted(void);
void system_release_interrupts(void);

// ---- Libraries that are loaded only when they are wanted ----

// NULL if it is missing. It stays loaded.
void *system_load_library(const char *name);
// Sets the function pointer at `function`. False if the library has none of that name.
bool system_find_function(void *library, const char *name, void *function);

// ---- Trying what may crash ----

typedef struct Trial {
    // Runs in a child process, so all that it changes is lost but the bytes at `result`.
    void (*run)(void *user);
    void *user;
    void *result;
    size_t result_size;
    unsigned max_seconds;
    uint64_t max_memory; // bytes
} Trial;

// False if the trial crashed or passed a limit. Where no process can be started it does not run.
bool system_survives(const Trial *trial);

#endif
