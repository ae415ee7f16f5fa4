// Makes small FBX and glTF files from short text, in each of their forms.
#ifndef LOPE_TESTS_READ_SAMPLE_FILES_H
#define LOPE_TESTS_READ_SAMPLE_FILES_H

#include "read/source.h"
#include "scene/poser.h"
#include "support/support.h"

// An ASCII FBX file, in metres unless `settings` say otherwise. In the three parts, ' stands for ",
// [1,2] for an array, <Name=1,2> for a property, @0.5 for that many seconds, and ~0.5 for the bits
// of that float. Links are written as "child>parent" or "child>parent.Property;".
const char *fbx_text(Context *ctx, const char *settings, const char *objects, const char *links);
// The same file in binary, with its arrays deflated.
Bytes fbx_binary(Context *ctx, const char *text, int version);

// A GLB file, or the same as JSON with a data URI. `members` are those of the root object, with '
// for ". <VEC3 0 1 0> stands for a new accessor's index; its type may end in :u8 or :u16.
Bytes gltf_binary(Context *ctx, const char *members);
const char *gltf_text(Context *ctx, const char *members);

// A skinned, textured arm that bends and morphs, to damage in tests and to seed the fuzzers.
const char *fbx_arm(Context *ctx);
const char *gltf_arm(Context *ctx);
// A PNG of two by two pixels, red and green over blue and white.
Bytes tiny_png(Context *ctx);
const char *base64(Context *ctx, Bytes bytes);

// Writes a file into the test's folder and reads it as the command does.
bool read_sample(Context *ctx, const char *name, Bytes bytes, Scene *scene);
// Reads every form of a file, and checks that they agree.
Scene fbx_scene(Context *ctx, const char *text);
Scene gltf_scene(Context *ctx, const char *members);
// A file of the corpus. Without the corpus, the test is skipped.
Scene real_file(Context *ctx, const char *name);

// Where a vertex is at a time in the first clip; in the bind pose if there is none.
vec3s vertex_at(Context *ctx, const Scene *scene, int vertex, double seconds);
// `text` with the first `from` replaced.
const char *replaced(Context *ctx, const char *text, const char *from, const char *to);

#endif
