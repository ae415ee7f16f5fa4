// Draws the bones of a rig in which no body was found.
#include "figure/stick/shapes.h"

#include "figure/shades.h"

#define BONE_WIDTH 0.03f // of the height
// Of the way from a joint to the centroid of its skin, so that the line ends just inside the skin.
#define END_BONE_LENGTH 1.8f

enum { NO_VERTEX = -1 };

// What a joint moves of the mesh.
typedef struct JointSkin {
    float largest_area; // the area of its largest patch, whose colour it takes
    uint32_t colour;
    vec3s sum; // of its patches' centres, by area
    float area;
} JointSkin;

static JointSkin *measure_joint_skins(const StrokeSet *strokes, bool *any) {
    const Scene *scene = strokes->scene;
    JointSkin *skin = NEW(strokes->arena, JointSkin, scene->joint_count);
    const MeshPatch *patches = mesh_patches(strokes->arena, &scene->mesh);
    for (const MeshPatch *patch = patches; patch < patches + scene->mesh.triangle_count; patch++) {
        if (patch->joint == NO_JOINT || !(patch->area > 0))
            continue;
        JointSkin *own = &skin[patch->joint];
        own->colour = patch->area > own->largest_area ? dim_white(patch->colour) : own->colour;
        own->largest_area = fmaxf(own->largest_area, patch->area);
        own->sum = glms_vec3_muladds(patch->centre, patch->area, own->sum);
        own->area += patch->area;
        *any = true;
    }
    return skin;
}

static int vertex_on(StrokeSet *strokes, int *vertices, int joint) {
    if (vertices[joint] == NO_VERTEX)
        vertices[joint] = strokes_add_joint_vertex(strokes, joint);
    return vertices[joint];
}

// Where there is a skin, only the bones that deform it are drawn, and not the rig's controls.
void stick_add_bones(StrokeSet *strokes) {
    const Scene *scene = strokes->scene;
    bool skinned = false;
    JointSkin *skin = measure_joint_skins(strokes, &skinned);
    int *vertices = NEW(strokes->arena, int, scene->joint_count);
    bool *has_bone = NEW(strokes->arena, bool, scene->joint_count);
    LineStyle line = {BONE_WIDTH * scene->height, DEFAULT_COLOUR};
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        vertices[j] = NO_VERTEX;
        if (parent == NO_JOINT ||
            (skinned && skin[parent].area == 0 && vertices[parent] == NO_VERTEX))
            continue;
        if (skinned && skin[j].area == 0)
            skin[j].colour = skin[parent].colour;
        line.colour = skinned ? skin[parent].colour : line.colour;
        int from = vertex_on(strokes, vertices, parent);
        strokes_add_line(strokes, from, vertex_on(strokes, vertices, j), line);
        has_bone[parent] = true;
    }
    // The last bone of a chain has no joint at its end: it runs through the centroid of its skin.
    for (int j = 0; j < scene->joint_count; j++) {
        if (has_bone[j] ||
            (skinned ? skin[j].area == 0 || !strokes->lines.count : vertices[j] != NO_VERTEX))
            continue;
        int from = vertex_on(strokes, vertices, j), to = from;
        if (skinned) {
            vec3s middle = glms_vec3_divs(skin[j].sum, skin[j].area);
            to = strokes_add_vertex(
                strokes, j, glms_vec3_lerp(bind_position(strokes, j), middle, END_BONE_LENGTH));
            line.colour = skin[j].colour;
        }
        strokes_add_line(strokes, from, to, line);
    }
}
