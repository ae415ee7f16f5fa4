// Builds creatures from text.
#include "rigging/creatures.h"

#include "base/text.h"
#include "rigging/rigs.h"
#include "scene/poser.h"
#include "scene/size.h"
#include "support/support.h"

#include <stdlib.h>

enum { MAX_BOXES = 100, CORNERS = 8, BOX_TRIANGLES = 12 };

int joint_called(const Scene *scene, const char *name) {
    for (int j = 0; j < scene->joint_count; j++)
        if (!strcmp(scene->joints[j].name, name))
            return j;
    assert_that(!*name, "no joint is called %s", name);
    return NO_JOINT;
}

// Corner i is at the far end if i & 4, and its other two bits go round the box.
static void add_box(Mesh *mesh, int joint, vec3s from, vec3s to, float radius) {
    static const uint32_t quads[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    vec3s along = glms_normalize(glms_vec3_sub(to, from));
    vec3s u = glms_normalize(glms_cross(along, fabsf(along.z) < 0.9f ? v3(0, 0, 1) : v3(0, 1, 0)));
    vec3s w = glms_cross(along, u);
    uint32_t first = (uint32_t)mesh->vertex_count;
    for (int i = 0; i < CORNERS; i++) {
        int v = mesh->vertex_count++, count = mesh->first_influence[v];
        vec3s corner = glms_vec3_muladds(u, i & 1 ? radius : -radius, i & 4 ? to : from);
        mesh->positions[v] = glms_vec3_muladds(w, i & 2 ? radius : -radius, corner);
        if (joint != NO_JOINT)
            mesh->influences[count++] = (Influence){joint, 1};
        mesh->first_influence[v + 1] = count;
    }
    for (int i = 0; i < BOX_TRIANGLES; i++) {
        const uint32_t *quad = quads[i / 2];
        mesh->triangles[mesh->triangle_count++] = (lope_triangle){
            {first + quad[0], first + quad[1 + i % 2], first + quad[2 + i % 2]}, DEFAULT_COLOUR};
    }
}

Scene creature_from_text(Context *ctx, const char *rig, const char *skin) {
    Scene scene = rig_from_text(ctx, rig, "left", "right");
    Poser bind = poser_new(ctx->arena, &scene);
    Mesh mesh = {.positions = NEW(ctx->arena, vec3s, MAX_BOXES * CORNERS),
                 .first_influence = NEW(ctx->arena, int, MAX_BOXES *CORNERS + 1),
                 .influences = NEW(ctx->arena, Influence, MAX_BOXES * CORNERS),
                 .triangles = NEW(ctx->arena, lope_triangle, MAX_BOXES * BOX_TRIANGLES)};
    for (; *skin; skin = strchr(skin, ';') + 1) {
        for (int side = LEFT; side < rig_line_sides(skin); side++) {
            const char *at = skin;
            int joint = joint_called(&scene, rig_next_name(ctx, &at, side ? "right" : "left"));
            vec3s to = rig_next_position(&at, side);
            float radius = strtof(at, NULL) / 100;
            if (joint == NO_JOINT)
                add_box(&mesh, joint, v3(to.x, to.y - radius, to.z), v3(to.x, to.y + radius, to.z),
                        radius);
            else
                add_box(&mesh, joint, poser_joint(&bind, joint), to, radius);
        }
    }
    scene.mesh = mesh;
    scene.height = scene_height(&scene);
    return scene;
}

Scene blocky_person(Context *ctx) {
    return creature_from_text(
        ctx,
        "root,,0,0,0;leg-%,root,10,40,0;torso,root,0,40,0;arm-%,torso,28,75,0;head,torso,0,80,0;",
        "leg-%,10,0,0,7;torso,0,80,0,18;arm-%,28,35,0,7;head,0,130,0,25;");
}

Scene many_legged(Context *ctx, int pairs) {
    Buffer rig = {.arena = ctx->arena}, skin = {.arena = ctx->arena};
    buffer_printf(&rig, "body,,0,40,0;head,body,0,45,%d;", 15 * pairs + 10);
    buffer_printf(&skin, "body,0,40,%d,15;head,0,45,%d,12;", 15 * pairs, 15 * pairs + 40);
    for (int i = 0; i < pairs; i++) {
        int place = (i + 1) % pairs, z = 30 * place - 15 * (pairs - 1);
        buffer_printf(&rig, "leg%da.%%,body,15,40,%d;leg%db.%%,leg%da.%%,45,60,%d;", place, z,
                      place, place, z);
        buffer_printf(&skin, "leg%da.%%,45,60,%d,3;leg%db.%%,70,0,%d,2;", place, z, place, z);
    }
    return creature_from_text(ctx, buffer_string(&rig), buffer_string(&skin));
}

void remove_names(Context *ctx, Scene *scene) {
    scene->joints = COPY(ctx->arena, scene->joints, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++)
        scene->joints[j].name = arena_printf(ctx->arena, "Bone.%03d", j);
}
