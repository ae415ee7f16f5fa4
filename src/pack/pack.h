// The tight coder: a scene as a .lope file or as a string, within an error, and back again.
// docs/reference/format.md specifies both forms.
#ifndef LOPE_PACK_PACK_H
#define LOPE_PACK_PACK_H

#include "base/buffer.h"
#include "scene/scene.h"

// Bytes. A small file can describe a great many still frames; the command unpacks no more than
// this.
enum { MAX_UNPACKED = 1 << 30 };

typedef struct PackOptions {
    double error; // metres that a vertex may be from its source
    // Nobody asked for `error`. Where floats cannot keep it along a figure that lies flat, it may
    // grow to the same fraction of the length that it is of the height.
    bool is_default;
    size_t size;  // if not 0, in place of `error`: the least error whose output fits these bytes
    bool text;    // a string, which leaves out the joints that nothing needs; else a .lope file
    bool reorder; // vertices may be welded, and they and the triangles put in another order
} PackOptions;

typedef struct Packed {
    Bytes bytes;    // the whole file. A string is one line of ASCII, and a NUL follows it
    double allowed; // metres: the error asked for, or the one that `size` led to
    double error;   // metres: the largest in any frame of any clip, as the runtime plays `bytes`
    int fits;       // how often the whole scene was fitted, drafts apart: the measure of the work
} Packed;

// Packs a scene's skeleton, mesh, clips and gait. Its height, and its clips' looping and travel,
// must have been measured.
bool pack_scene(Context *ctx, const Scene *scene, PackOptions options, Packed *packed);

// Whether a file starts as either form does. A string may have a BOM and space around it.
bool is_packed(Bytes file);
bool is_packed_string(Bytes file);
// Whether it is a .lope file of version 2, which needs the mesh decoder.
bool has_coded_mesh(Bytes file);
// Whether a tight string was packed for joint scales. Scratch refuses it even if all came out 1.
bool string_has_joint_scales(Bytes string);
// Loads either form into the runtime, with SIMD off so that every machine plays it alike.
bool packed_load(Context *ctx, Bytes file, lope_character **character);
// A loaded character as a scene, with its height and its clips' looping and travel.
void packed_to_scene(Context *ctx, const lope_character *character, Scene *scene);

#endif
