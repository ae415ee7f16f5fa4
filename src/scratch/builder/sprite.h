// Sprites, described as data, and the two files that Scratch can open them from.
//
// docs/internals/notation.md describes the script files. Only what a hat or a public block reaches
// is kept.
#ifndef LOPE_SCRATCH_BUILDER_SPRITE_H
#define LOPE_SCRATCH_BUILDER_SPRITE_H

#include "base/buffer.h"
#include "base/context.h"

// The most project.json that Scratch's site will save.
#define MAX_PROJECT_JSON ((size_t)5000000)

typedef struct ScriptFile {
    const char *name;  // for error messages
    const Bytes *text; // ends in a NUL, as lope_embed's do
    bool is_engine;    // all but its public names are marked as not for the creator
} ScriptFile;

// A name that the scripts can use as they would a `const`: `text`, or `number` if that is NULL.
typedef struct ScriptConstant {
    const char *name;
    double number;
    const char *text;
} ScriptConstant;

// The items that one of the scripts' lists starts with.
typedef struct ListItems {
    const char *name;
    const char *const *items;
    int count;
} ListItems;

typedef struct Costume {
    const char *name;
    const char *svg; // equal pictures share one file
} Costume;

typedef struct Sprite {
    const char *name;
    const ScriptFile *files;         // each becomes a column in the editor
    const ScriptConstant *constants; // this sprite's settings
    const ScriptConstant *imports; // values from C. Declared last, so that a new one changes no id
    const ListItems *lists;
    const Costume *costumes; // at least one; it starts in the first
    const char *shown;       // a shared variable to show on the stage; may be NULL
    int file_count, constant_count, import_count, list_count, costume_count;
} Sprite;

// An SVG with no size, and so no limit to how far `set size` can enlarge it.
#define EMPTY_SVG "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"0\" height=\"0\"/>"

// An SVG of the stage's size that holds these elements, and one that is all of a colour.
#define STAGE_SVG(elements)                                                                        \
    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"480\" height=\"360\" "                      \
    "viewBox=\"0 0 480 360\">" elements "</svg>"
#define PLAIN_STAGE_SVG(colour)                                                                    \
    STAGE_SVG("<rect width=\"480\" height=\"360\" fill=\"" colour "\"/>")

// Each adds an archive to `out`, and gives the bytes of its JSON for the caller to check against
// MAX_PROJECT_JSON. They fail only for a mistake in the scripts, naming its file and line.

// An .sb3 of the sprites, hidden, in front of an SVG. The editor opens at the first.
bool sprites_as_project(Context *ctx, const Sprite *sprites, int count, const char *backdrop,
                        Buffer *out, size_t *json_size);
// A .sprite3. Scratch makes its shared lists and variables when it is added to a project.
bool sprite_alone(Context *ctx, const Sprite *sprite, Buffer *out, size_t *json_size);

#endif
