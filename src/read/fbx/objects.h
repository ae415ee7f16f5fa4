// The objects of an FBX file, their properties, and the links that make a scene of them.
#ifndef LOPE_READ_FBX_OBJECTS_H
#define LOPE_READ_FBX_OBJECTS_H

#include "read/fbx/arrays.h"
#include "read/import/material.h"
#include "read/source.h"

// One end of a connection, such as "this curve drives that object's d|X".
typedef struct FbxLink {
    struct FbxObject *object; // at the other end
    const FbxRecord *record;
    struct FbxLink *next;
} FbxLink;

typedef struct FbxLinks {
    FbxLink *first, *last; // in the file's order
} FbxLinks;

typedef struct FbxObject {
    const FbxRecord *record;
    const FbxRecord *defaults;  // its type's template
    FbxLinks children, parents; // what is connected to it, and what it is connected to
    int size;                   // its links and its own records, which a visit may look through

    // What it has been converted to, cached. Which one is set depends on its type.
    struct FbxModel *model;
    struct FbxBlendChannel *channel;
    const struct FbxCurve *curve;
    const ImportMaterial *material;
    Texture *texture;
    bool texture_tried;
} FbxObject;

typedef struct Fbx {
    Import *import;
    const Source *source;
    FbxTree tree;
    double ticks_per_second; // FBX's unit of time
    int object_count;
    FbxObject *objects; // in the file's order
} Fbx;

bool fbx_link_objects(Fbx *fbx);

// `type` is the record's name, such as "Deformer"; `subtype`, such as "Skin", may be NULL for any.
bool fbx_is(const FbxObject *object, const char *type, const char *subtype);
// The first link from this one on that leads to such an object, or NULL.
const FbxLink *fbx_find(const FbxLink *link, const char *type, const char *subtype);
#define FOR_EACH_CONNECTED(link, object, type, subtype)                                            \
    for (const FbxLink *(link) = fbx_find((object)->children.first, type, subtype); (link);        \
         (link) = fbx_find((link)->next, type, subtype))
// The first such child of an object, or NULL. The object may be NULL too.
FbxObject *fbx_connected(const FbxObject *object, const char *type, const char *subtype);
// The property of its parent that a link is to, and whether it is this one.
Bytes fbx_link_property(const FbxLink *link);
bool fbx_link_is(const FbxLink *link, const char *property);
// Counts a visit to an object against the limits, since many others may share it.
bool fbx_allow_visit(Fbx *fbx, const FbxObject *object);

const char *fbx_name(const Fbx *fbx, const FbxObject *object);
// The object's own property, or its template's, or NULL.
const FbxRecord *fbx_property(const FbxObject *object, const char *name);
// A property's first number, and its first three.
double fbx_get(const FbxObject *object, const char *name, double otherwise);
void fbx_get_vector(const FbxObject *object, const char *name, double otherwise, double vector[3]);
// A property's text, or nothing.
Bytes fbx_get_bytes(const FbxObject *object, const char *name);

#endif
