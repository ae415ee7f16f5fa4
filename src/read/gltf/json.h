// Parses JSON into a tree, whose look-ups are safe to chain.
#ifndef LOPE_READ_GLTF_JSON_H
#define LOPE_READ_GLTF_JSON_H

#include "base/buffer.h"
#include "base/context.h"

enum { JSON_MAX_DEPTH = 64, JSON_MAX_VALUES = 16000000 };

typedef enum { JSON_NONE, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct Json {
    JsonKind kind; // true and false are 1 and 0, and null is nothing
    int count;     // an array's items, or an object's members
    const char *key;
    union {
        double number;
        const char *string;
        const struct Json *items;
    };
} Json;

// The tree and its strings live in `arena`.
bool json_parse(Context *ctx, Arena *arena, Bytes bytes, const Json **root);

// These never give NULL: what is missing, or of another kind, is a value of JSON_NONE.
const Json *json_get(const Json *object, const char *key);
const Json *json_at(const Json *array, int index);
// The item of an array that another value gives the index of.
const Json *json_pick(const Json *array, const Json *index);

double json_number(const Json *value, double otherwise);
const char *json_string(const Json *value); // or ""
// An integer from 0 to 2^31 - 1; `otherwise` if it is missing, and -1 if it is anything else.
int json_integer(const Json *value, int otherwise);
// Overwrites as many of the numbers as the array has.
void json_numbers(const Json *array, double *numbers, int count);

#endif
