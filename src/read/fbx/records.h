// An FBX file is a tree of named records, each with a list of values. The binary and the ASCII form
// hold the same tree. Arrays stay as they are in the file until they are asked for, so normals
// and tangents are never inflated.
#ifndef LOPE_READ_FBX_RECORDS_H
#define LOPE_READ_FBX_RECORDS_H

#include "base/buffer.h"
#include "read/import/import.h"

enum { FBX_MAX_DEPTH = 32 }; // real files nest about six deep

// The kinds of value. A binary array's kind is its type letter in the file.
enum { FBX_NUMBER = 'N', FBX_STRING = 'S', FBX_TEXT_ARRAY = 'a' };

typedef struct FbxValue {
    char kind;
    bool deflated;   // of an array
    uint32_t count;  // of an array
    int64_t integer; // of a number: identifiers need all 64 bits
    double number;
    Bytes bytes; // of a string or an array
} FbxValue;

typedef struct FbxRecord {
    const char *name;
    struct FbxRecord *child, *next;
    int value_count;
    FbxValue values[];
} FbxRecord;

typedef struct FbxTree {
    FbxRecord *root;
    int version; // 7400 is 7.4
    bool is_text;
} FbxTree;

// For the two parsers. A new record is NULL, with an error, past the limit on memory.
FbxRecord *fbx_new_record(Import *import, Bytes name, size_t value_count);
bool fbx_check_version(Context *ctx, int version);
bool fbx_too_deep(Context *ctx);

// These take NULL, and give NULL, `otherwise` or nothing where there is no such thing.
const FbxRecord *fbx_child(const FbxRecord *record, const char *name);
const FbxValue *fbx_value(const FbxRecord *record, int index); // of kind 0 if it is missing
double fbx_number(const FbxRecord *record, int index, double otherwise);
Bytes fbx_bytes(const FbxRecord *record, int index);
bool fbx_string_is(const FbxRecord *record, int index, const char *text);

#endif
