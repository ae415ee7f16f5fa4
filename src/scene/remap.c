// Gathers each of a mesh's arrays by the new order of its vertices or corners.
#include "scene/remap.h"

static vec3s *gather_positions(Arena *arena, const vec3s *positions, int frames, int old_count,
                               const int *sources, int count) {
    vec3s *gathered = NEW(arena, vec3s, (size_t)frames * (size_t)count), *next = gathered;
    for (size_t frame = 0; frame < (size_t)frames; frame++)
        for (int v = 0; v < count; v++)
            *next++ = positions[frame * (size_t)old_count + (size_t)sources[v]];
    return gathered;
}

static void gather_influences(Arena *arena, const Mesh *old, const int *sources, Mesh *mesh) {
    const int *old_first = old->first_influence;
    int *first = mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    for (int v = 0; v < mesh->vertex_count; v++)
        first[v + 1] = first[v] + old_first[sources[v] + 1] - old_first[sources[v]];
    mesh->influences = NEW(arena, Influence, first[mesh->vertex_count]);
    for (int v = 0; v < mesh->vertex_count; v++)
        for (int i = first[v]; i < first[v + 1]; i++)
            mesh->influences[i] = old->influences[old_first[sources[v]] + i - first[v]];
}

// Morphs keep their numbers, which the clips' weights go by, unless none is left with any effect.
static void gather_morphs(Arena *arena, const Mesh *old, const int *sources, Mesh *mesh) {
    // Each old vertex's copies form a linked list, numbered from 1.
    int *first = NEW(arena, int, old->vertex_count),
        *next = NEW(arena, int, mesh->vertex_count + 1);
    for (int copy = mesh->vertex_count; copy > 0; copy--) {
        next[copy] = first[sources[copy - 1]];
        first[sources[copy - 1]] = copy;
    }
    mesh->morphs = NEW(arena, Morph, old->morph_count);
    mesh->morph_count = 0;
    for (int m = 0; m < old->morph_count; m++) {
        const Morph *from = &old->morphs[m];
        int count = 0;
        for (int i = 0; i < from->count; i++)
            for (int copy = first[from->vertices[i]]; copy; copy = next[copy])
                count++;
        Morph *to = &mesh->morphs[m];
        *to = (Morph){.vertices = NEW(arena, int, count), .offsets = NEW(arena, vec3s, count)};
        for (int i = 0; i < from->count; i++)
            for (int copy = first[from->vertices[i]]; copy; copy = next[copy]) {
                to->vertices[to->count] = copy - 1;
                to->offsets[to->count++] = from->offsets[i];
                mesh->morph_count = old->morph_count;
            }
    }
}

// A clip whose morphs or vertices have all gone still has to be a clip: it holds the bind pose.
static void hold_still(Arena *arena, const Scene *scene, Clip *clip) {
    size_t frames = (size_t)clip->frame_count;
    size_t joints = (size_t)scene->joint_count, vertices = (size_t)scene->mesh.vertex_count;
    if (joints) {
        clip->poses = NEW(arena, Transform, frames * joints);
        for (size_t i = 0; i < frames * joints; i++)
            clip->poses[i] = scene->joints[i % joints].rest;
    } else {
        clip->positions = NEW(arena, vec3s, frames * vertices);
        for (size_t i = 0; i < frames * vertices; i++)
            clip->positions[i] = scene->mesh.positions[i % vertices];
    }
}

static void gather_vertices(Arena *arena, Scene *scene, const int *sources, int count) {
    const Mesh old = scene->mesh;
    Mesh *mesh = &scene->mesh;
    mesh->vertex_count = count;
    mesh->positions = gather_positions(arena, old.positions, 1, old.vertex_count, sources, count);
    if (old.first_influence)
        gather_influences(arena, &old, sources, mesh);
    gather_morphs(arena, &old, sources, mesh);

    scene->clips = COPY(arena, scene->clips, scene->clip_count);
    for (Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        if (clip->positions)
            clip->positions = count ? gather_positions(arena, clip->positions, clip->frame_count,
                                                       old.vertex_count, sources, count)
                                    : NULL;
        if (!mesh->morph_count)
            clip->morph_weights = NULL;
        if (!clip->poses && !clip->positions && !clip->morph_weights)
            hold_still(arena, scene, clip);
    }
}

// Whether three corners are those of one triangle, the other way round.
static bool turn_over(const int corners[3]) {
    int triangle = corners[0] / 3;
    return corners[1] == 3 * triangle + (corners[0] + 2) % 3 &&
           corners[2] == 3 * triangle + (corners[0] + 1) % 3;
}

static void gather_triangles(Arena *arena, Mesh *mesh, const int *sources, int count) {
    const Mesh old = *mesh;
    mesh->triangle_count = count;
    mesh->triangles = NEW(arena, lope_triangle, count);
    mesh->triangle_parts = old.triangle_parts ? NEW(arena, int, count) : NULL;
    mesh->uvs = old.uvs ? NEW(arena, vec2s, 3 * count) : NULL;
    mesh->normals = old.normals ? NEW(arena, vec3s, 3 * count) : NULL;
    for (int t = 0; t < count; t++) {
        const int *corners = sources + 3 * t;
        float side = turn_over(corners) ? -1 : 1;
        mesh->triangles[t].colour = old.triangles[corners[0] / 3].colour;
        if (old.triangle_parts)
            mesh->triangle_parts[t] = old.triangle_parts[corners[0] / 3];
        for (int i = 0; i < 3; i++) {
            mesh->triangles[t].corners[i] = corner_vertex(&old, corners[i]);
            if (old.uvs)
                mesh->uvs[3 * t + i] = old.uvs[corners[i]];
            if (old.normals)
                mesh->normals[3 * t + i] = glms_vec3_scale(old.normals[corners[i]], side);
        }
    }
}

static void renumber(uint32_t *vertices, int count, const int *numbers) {
    for (int i = 0; i < count; i++)
        vertices[i] = (uint32_t)numbers[vertices[i]];
}

static void renumber_faces(Arena *arena, Mesh *mesh, const int *numbers) {
    mesh->lines = COPY(arena, mesh->lines, mesh->line_count);
    mesh->quads = COPY(arena, mesh->quads, mesh->quad_count);
    for (int i = 0; i < mesh->line_count; i++)
        renumber(mesh->lines[i].ends, 2, numbers);
    for (int i = 0; i < mesh->quad_count; i++)
        renumber(mesh->quads[i].corners, 4, numbers);
    for (int i = 0; i < mesh->triangle_count; i++)
        renumber(mesh->triangles[i].corners, 3, numbers);
}

static int *first_copies(Arena *arena, int old_count, const MeshRemap *remap) {
    int *numbers = NEW(arena, int, old_count);
    for (int v = remap->vertex_count - 1; v >= 0; v--)
        numbers[remap->vertex_sources[v]] = v;
    return numbers;
}

void mesh_remap(Arena *arena, Scene *scene, const MeshRemap *remap) {
    Arena scratch = {0};
    Mesh *mesh = &scene->mesh;
    if (remap->corner_sources)
        gather_triangles(arena, mesh, remap->corner_sources, remap->triangle_count);
    else
        mesh->triangles = COPY(arena, mesh->triangles, mesh->triangle_count);
    if (remap->vertex_sources) {
        renumber_faces(arena, mesh,
                       remap->vertex_numbers ? remap->vertex_numbers
                                             : first_copies(&scratch, mesh->vertex_count, remap));
        gather_vertices(arena, scene, remap->vertex_sources, remap->vertex_count);
    }
    for (int c = 0; remap->corner_vertices && c < 3 * mesh->triangle_count; c++)
        mesh->triangles[c / 3].corners[c % 3] = remap->corner_vertices[c];
    arena_free(&scratch);
}

void drop_unused_vertices(Arena *arena, Scene *scene) {
    Arena scratch = {0};
    const Mesh *mesh = &scene->mesh;
    bool *used = NEW(&scratch, bool, mesh->vertex_count);
    for (int i = 0; i < 2 * mesh->line_count; i++)
        used[mesh->lines[i / 2].ends[i % 2]] = true;
    for (int i = 0; i < 4 * mesh->quad_count; i++)
        used[mesh->quads[i / 4].corners[i % 4]] = true;
    for (int c = 0; c < 3 * mesh->triangle_count; c++)
        used[corner_vertex(mesh, c)] = true;
    int *sources = NEW(&scratch, int, mesh->vertex_count), count = 0;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (used[v])
            sources[count++] = v;
    mesh_remap(arena, scene, &(MeshRemap){.vertex_sources = sources, .vertex_count = count});
    arena_free(&scratch);
}

void keep_triangles(Arena *arena, Scene *scene, const bool *kept) {
    Arena scratch = {0};
    int *sources = NEW(&scratch, int, 3 * scene->mesh.triangle_count), count = 0;
    for (int c = 0; c < 3 * scene->mesh.triangle_count; c++)
        if (kept[c / 3])
            sources[count++] = c;
    mesh_remap(arena, scene, &(MeshRemap){.corner_sources = sources, .triangle_count = count / 3});
    drop_unused_vertices(arena, scene);
    arena_free(&scratch);
}
