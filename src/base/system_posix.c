// The system calls, for POSIX. WASI has its files, but neither libraries nor processes.
#include "base/system.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FileStatus status_from_stat(const struct stat *facts) {
    FileType type = S_ISREG(facts->st_mode)   ? FILE_REGULAR
                    : S_ISDIR(facts->st_mode) ? FILE_FOLDER
                    : S_ISLNK(facts->st_mode) ? FILE_LINK
                                              : FILE_OTHER;
    return (FileStatus){type, (uint64_t)facts->st_size};
}

bool system_file_status(const char *path, FileStatus *status) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *status = status_from_stat(&facts);
    return true;
}

bool system_link_status(const char *path, FileStatus *status) {
    struct stat facts;
    if (lstat(path, &facts) != 0)
        return false;
    *status = status_from_stat(&facts);
    return true;
}

bool system_is_same_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool system_list_folder(Arena *arena, const char *path, FileNames *names) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        LIST_ADD(arena, *names, arena_string(arena, entry->d_name, strlen(entry->d_name)));
    closedir(folder);
    return true;
}

FILE *system_open_file(const char *path) {
    return fopen(path, "rb");
}

FILE *system_create_file(const char *path) {
    return fopen(path, "wbx");
}

bool system_replace_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void system_remove_file(const char *path) {
    remove(path);
}

bool system_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

#ifndef __wasi__

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>

void *system_load_library(const char *name) {
    return dlopen(name, RTLD_LAZY);
}

bool system_find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address); // C has no cast from void * to a function pointer
    return address != NULL;
}

static _Noreturn void run_trial(const Trial *trial, int result_pipe) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){trial->max_seconds, trial->max_seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!dlsym(dlopen(NULL, RTLD_LAZY), "__asan_init")) // which reserves terabytes
        setrlimit(RLIMIT_AS, &(struct rlimit){trial->max_memory, trial->max_memory});
    close(STDERR_FILENO);
    trial->run(trial->user);
    _exit(write(result_pipe, trial->result, trial->result_size) != (ssize_t)trial->result_size);
}

bool system_survives(const Trial *trial) {
    int ends[2], status = 0;
    if (pipe(ends) != 0)
        return true;
    pid_t child = fork();
    if (child == 0)
        run_trial(trial, ends[1]);
    close(ends[1]);
    char *rest = trial->result, *end = rest + trial->result_size;
    for (ssize_t count; (count = read(ends[0], rest, (size_t)(end - rest))) > 0;)
        rest += count;
    close(ends[0]);
    return child < 0 || waitpid(child, &status, 0) != child || status == 0;
}

#endif
