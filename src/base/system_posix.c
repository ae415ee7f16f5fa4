// The system calls, for POSIX. WASI has its files, but no permissions, signals, libraries or
// processes.
#include "base/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Words system_start(Arena *arena, Words given) {
    (void)arena;
    return given;
}

const char *system_error_text(int error) {
    return strerror(error);
}

bool system_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool system_owns_terminal(void) {
    return false;
}

static FileStatus status_from_stat(const struct stat *facts) {
    FileType type = S_ISREG(facts->st_mode)   ? FILE_REGULAR
                    : S_ISDIR(facts->st_mode) ? FILE_FOLDER
                    : S_ISLNK(facts->st_mode) ? FILE_LINK
                                              : FILE_OTHER;
    return (FileStatus){type, (uint64_t)facts->st_size, (uint64_t)facts->st_nlink};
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

const char *system_read_link(Arena *arena, const char *path) {
    char target[4096]; // Linux's PATH_MAX, which POSIX does not promise
    ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : arena_string(arena, target, (size_t)length);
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

FILE *system_open_stream(const char *path) {
    return fopen(path, "wb");
}

// Writes the bytes from `start` up to `end` at the same offsets in the file.
static bool write_range(int file, Bytes bytes, size_t start, size_t end) {
    while (start < end) {
        ssize_t count = pwrite(file, bytes.data + start, end - start, (off_t)start);
        if (count < 0)
            return false;
        start += (size_t)count;
    }
    return true;
}

// What lies past the old end is written first, as only that needs room.
static bool overwrite(int file, Bytes bytes) {
    off_t old_size = (lseek)(file, 0, SEEK_END); // wasi-libc's macro is not standard C
    if (old_size < 0)
        return false;
    size_t shared = (uint64_t)old_size < bytes.size ? (size_t)old_size : bytes.size;
    bool written =
        write_range(file, bytes, shared, bytes.size) && write_range(file, bytes, 0, shared);
    return ftruncate(file, written ? (off_t)bytes.size : old_size) == 0 && written;
}

bool system_overwrite_file(const char *path, Bytes bytes) {
    int file = open(path, O_WRONLY);
    if (file < 0)
        return false;
    bool written = overwrite(file, bytes);
    return close(file) == 0 && written;
}

bool system_replace_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void system_remove_file(const char *path) {
    remove(path);
}

#ifdef __wasi__

#include <stdlib.h>

// WASI has no working folder. wasi-libc keeps one, once the host has named it.
__attribute__((constructor)) static void enter_working_folder(void) {
    const char *folder = getenv("PWD");
    if (folder)
        chdir(folder);
}

bool system_is_standard_output(const char *path) {
    (void)path;
    return false;
}

bool system_may_write(const char *path) {
    (void)path;
    return true;
}

bool system_copy_permissions(const char *from, FILE *to) {
    (void)from, (void)to;
    return true;
}

void system_hold_interrupts(void) {
}

bool system_is_interrupted(void) {
    return false;
}

void system_release_interrupts(void) {
}

#else

#include <dlfcn.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

bool system_is_standard_output(const char *path) {
    struct stat x, y;
    return stat(path, &x) == 0 && fstat(STDOUT_FILENO, &y) == 0 && x.st_dev == y.st_dev &&
           x.st_ino == y.st_ino;
}

bool system_may_write(const char *path) {
    return access(path, W_OK) == 0;
}

bool system_copy_permissions(const char *from, FILE *to) {
#ifdef __linux__
    if (getxattr(from, "system.posix_acl_access", NULL, 0) > 0)
        return false; // an access control list says more than a mode can
#endif
    struct stat facts;
    return stat(from, &facts) == 0 && fchown(fileno(to), facts.st_uid, facts.st_gid) == 0 &&
           fchmod(fileno(to), facts.st_mode & 07777) == 0;
}

static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
static sigset_t held_interrupts;

// Those that are ignored, as under nohup, or blocked already would not have ended the process.
void system_hold_interrupts(void) {
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(&held_interrupts);
    for (int i = 0; i < COUNT_OF(INTERRUPTS); i++) {
        struct sigaction action;
        sigaction(INTERRUPTS[i], NULL, &action);
        if (action.sa_handler != SIG_IGN && !sigismember(&blocked, INTERRUPTS[i]))
            sigaddset(&held_interrupts, INTERRUPTS[i]);
    }
    sigprocmask(SIG_BLOCK, &held_interrupts, NULL);
}

bool system_is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    for (int i = 0; i < COUNT_OF(INTERRUPTS); i++)
        if (sigismember(&held_interrupts, INTERRUPTS[i]) && sigismember(&pending, INTERRUPTS[i]))
            return true;
    return false;
}

void system_release_interrupts(void) {
    sigprocmask(SIG_UNBLOCK, &held_interrupts, NULL);
}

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
