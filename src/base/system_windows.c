// The system calls, for Windows. Text is UTF-8 in lope and UTF-16 in the system. No library is
// loaded and no trial is run, as lope.exe has neither SDL nor Assimp.
#include "base/system.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

// ---- Text and errors ----

static const char *from_utf16(Arena *arena, const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = NEW(arena, char, size + 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

enum { MAX_WIDE_PATH = 32768 }; // the system's own limit

typedef struct WidePath {
    wchar_t text[MAX_WIDE_PATH];
} WidePath;

// The full path, or "" if there can be none. A long one gets the prefix that lifts MAX_PATH.
static const wchar_t *to_wide_path(const char *path, WidePath *wide) {
    enum { ROOM_FOR_PREFIX = 8, ROOM_FOR_A_NAME = 12 };
    WidePath given;
    wchar_t *full = wide->text + ROOM_FOR_PREFIX;
    DWORD room = MAX_WIDE_PATH - ROOM_FOR_PREFIX, length = 0;
    if (MultiByteToWideChar(CP_UTF8, 0, path, -1, given.text, MAX_WIDE_PATH))
        length = GetFullPathNameW(given.text, room, full, NULL);
    if (length == 0 || length >= room)
        return L"";
    if (length < MAX_PATH - ROOM_FOR_A_NAME || wcsncmp(full, L"\\\\?\\", 4) == 0)
        return full;
    // C:\x becomes \\?\C:\x, and \\server\x becomes \\?\UNC\server\x.
    return full[0] == '\\' ? wmemcpy(full - 6, L"\\\\?\\UNC", 7) : wmemcpy(full - 4, L"\\\\?\\", 4);
}

static int errno_for(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_INVALID_NAME:
    case ERROR_FILENAME_EXCED_RANGE:
        return EILSEQ;
    default:
        return EIO;
    }
}

// Passes on a system call's result, setting errno if it failed.
static bool succeeded(BOOL result) {
    if (!result)
        errno = errno_for(GetLastError());
    return result;
}

const char *system_error_text(int error) {
    return error == EBUSY    ? "another program has it open"
           : error == EILSEQ ? "Windows allows no such name"
                             : strerror(error);
}

// ---- The process ----

static UINT console_code_page;

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(console_code_page);
}

// No "\r" is added. Without a buffer, a console is given each byte of a letter apart, and shows
// none.
static void ready_stream(FILE *stream) {
    _setmode(_fileno(stream), _O_BINARY);
    setvbuf(stream, NULL, _IOFBF, 1 << 16);
}

Words system_start(Arena *arena, Words given) {
    ready_stream(stdout);
    ready_stream(stderr);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);

    // main() is given only the letters of the user's code page.
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    if (!wide)
        return given;
    const char **items = NEW(arena, const char *, count);
    for (int i = 1; i < count; i++)
        items[i - 1] = from_utf16(arena, wide[i]);
    LocalFree(wide);
    return (Words){items, count - 1};
}

// Says whether it takes escape sequences too, which it does from Windows 10 on, once asked.
bool system_is_terminal(FILE *stream) {
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool system_owns_terminal(void) {
    DWORD processes[2], mode;
    return GetConsoleProcessList(processes, COUNT_OF(processes)) == 1 &&
           GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode);
}

// ---- Files ----

// Other programs may go on using the file. NULL if it fails.
static HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    if (strchr(path_name(path), ':')) { // it would name a hidden stream inside another file
        errno = EILSEQ;
        return NULL;
    }
    WidePath wide;
    HANDLE file = CreateFileW(to_wide_path(path, &wide), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              disposition, flags, NULL);
    return succeeded(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

// To ask about a file or a folder, without the right to read it.
static HANDLE open_to_ask(const char *path, DWORD flags) {
    return open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                       flags | FILE_FLAG_BACKUP_SEMANTICS);
}

// Symbolic links and junctions. Other reparse points, such as OneDrive's, are ordinary files.
static bool is_link(HANDLE file) {
    FILE_ATTRIBUTE_TAG_INFO tag;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
           (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           IsReparseTagNameSurrogate(tag.ReparseTag);
}

// Closes the file, which may be NULL.
static bool status_from_handle(HANDLE file, FileStatus *status) {
    if (!file)
        return false;
    BY_HANDLE_FILE_INFORMATION facts;
    *status = (FileStatus){.type = FILE_OTHER};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts)) {
        status->type = is_link(file)                                       ? FILE_LINK
                       : facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER
                                                                           : FILE_REGULAR;
        status->size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
        status->name_count = facts.nNumberOfLinks;
    }
    CloseHandle(file);
    return true;
}

bool system_file_status(const char *path, FileStatus *status) {
    return status_from_handle(open_to_ask(path, 0), status);
}

bool system_link_status(const char *path, FileStatus *status) {
    return status_from_handle(open_to_ask(path, FILE_FLAG_OPEN_REPARSE_POINT), status);
}

static bool find_final_path(HANDLE file, WidePath *path) {
    DWORD length = GetFinalPathNameByHandleW(file, path->text, MAX_WIDE_PATH, 0);
    return succeeded(length > 0 && length < MAX_WIDE_PATH);
}

static bool leads_to(const char *path, HANDLE other) {
    HANDLE file = open_to_ask(path, 0);
    if (!file)
        return false;
    BY_HANDLE_FILE_INFORMATION x, y;
    bool same = GetFileInformationByHandle(file, &x) && GetFileInformationByHandle(other, &y) &&
                x.dwVolumeSerialNumber == y.dwVolumeSerialNumber &&
                x.nFileIndexHigh == y.nFileIndexHigh && x.nFileIndexLow == y.nFileIndexLow;
    WidePath a, b;
    if (same && !x.nFileIndexHigh && !x.nFileIndexLow) // some network drives number no files
        same = find_final_path(file, &a) && find_final_path(other, &b) && !wcscmp(a.text, b.text);
    CloseHandle(file);
    return same;
}

bool system_is_same_file(const char *a, const char *b) {
    HANDLE other = open_to_ask(b, 0);
    if (!other)
        return false;
    bool same = leads_to(a, other);
    CloseHandle(other);
    return same;
}

bool system_is_standard_output(const char *path) {
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    return GetFileType(output) == FILE_TYPE_DISK && leads_to(path, output);
}

// Replacing a file deletes it. Asking for both finds a file that another program holds before any
// other output has been replaced.
bool system_may_write(const char *path) {
    HANDLE file = open_handle(path, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0);
    if (!file && errno == EACCES)
        file = open_handle(path, GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    return file && CloseHandle(file);
}

// Gives the end of the chain, so a link that leads nowhere fails.
const char *system_read_link(Arena *arena, const char *path) {
    HANDLE file = open_to_ask(path, 0);
    if (!file)
        return NULL;
    WidePath target;
    bool found = find_final_path(file, &target);
    CloseHandle(file);
    return found ? from_utf16(arena, target.text) : NULL;
}

bool system_list_folder(Arena *arena, const char *path, FileNames *names) {
    WidePath wide;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(to_wide_path(arena_printf(arena, "%s/*", path), &wide), &entry);
    if (search == INVALID_HANDLE_VALUE) // an empty drive has not even a "."
        return succeeded(GetLastError() == ERROR_FILE_NOT_FOUND);
    do
        LIST_ADD(arena, *names, from_utf16(arena, entry.cFileName));
    while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

static FILE *open_stdio(const char *path, DWORD access, DWORD disposition) {
    HANDLE file = open_handle(path, access, disposition, FILE_ATTRIBUTE_NORMAL);
    if (!file)
        return NULL;
    return _fdopen(_open_osfhandle((intptr_t)file, 0), access == GENERIC_READ ? "rb" : "wb");
}

FILE *system_open_file(const char *path) {
    return open_stdio(path, GENERIC_READ, OPEN_EXISTING);
}

FILE *system_create_file(const char *path) {
    return open_stdio(path, GENERIC_WRITE, CREATE_NEW);
}

FILE *system_open_stream(const char *path) {
    return open_stdio(path, GENERIC_WRITE, OPEN_EXISTING);
}

// Copies the access control list, on a drive that has them. The owner is whoever wrote it last.
bool system_copy_permissions(const char *from, FILE *to) {
    WidePath path;
    DWORD list[0x4000], size; // a list is at most 64 kB
    if (!GetFileSecurityW(to_wide_path(from, &path), DACL_SECURITY_INFORMATION, list, sizeof list,
                          &size) ||
        !find_final_path((HANDLE)_get_osfhandle(_fileno(to)), &path))
        return true;
    return SetFileSecurityW(path.text, DACL_SECURITY_INFORMATION, list) ||
           succeeded(GetLastError() == ERROR_NOT_SUPPORTED);
}

static bool seek(HANDLE file, uint64_t offset) {
    return SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN);
}

// Setting the size first claims the room. No output comes near the 4 GB that one call writes.
bool system_overwrite_file(const char *path, Bytes bytes) {
    HANDLE file = open_handle(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    if (!file)
        return false;
    DWORD count;
    bool written = succeeded(seek(file, bytes.size) && SetEndOfFile(file) && seek(file, 0) &&
                             WriteFile(file, bytes.data, (DWORD)bytes.size, &count, NULL));
    return CloseHandle(file) && written;
}

// A virus scanner or the search indexer may hold a new file for a moment, so it tries again.
bool system_replace_file(const char *from, const char *to) {
    enum { ATTEMPTS = 20, PAUSE_MILLISECONDS = 50 };
    WidePath wide_from, wide_to;
    for (int attempt = 1;; attempt++) {
        if (succeeded(MoveFileExW(to_wide_path(from, &wide_from), to_wide_path(to, &wide_to),
                                  MOVEFILE_REPLACE_EXISTING)))
            return true;
        if (attempt == ATTEMPTS || (errno != EBUSY && errno != EACCES))
            return false;
        Sleep(PAUSE_MILLISECONDS);
    }
}

void system_remove_file(const char *path) {
    WidePath wide;
    DeleteFileW(to_wide_path(path, &wide));
}

// ---- Interrupts ----

static atomic_bool is_holding, was_interrupted;

// It runs in a thread of its own, and the process ends when it returns.
static BOOL WINAPI delay_interrupt(DWORD event) {
    (void)event;
    was_interrupted = true;
    while (is_holding)
        Sleep(10);
    return FALSE;
}

void system_hold_interrupts(void) {
    is_holding = true;
    SetConsoleCtrlHandler(delay_interrupt, TRUE);
}

bool system_is_interrupted(void) {
    return was_interrupted;
}

void system_release_interrupts(void) {
    is_holding = false;
    if (was_interrupted)
        ExitProcess(STATUS_CONTROL_C_EXIT);
    SetConsoleCtrlHandler(delay_interrupt, FALSE);
}
