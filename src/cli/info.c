// lope info: what the inputs hold, for a person or as JSON.
#include "base/text.h"
#include "cli/commands.h"
#include "compile/description.h"
#include "figure/images/images.h"
#include "rigging/body/body.h"
#include "rigging/names.h"
#include "scene/gait.h"
#include "scene/motion.h"

#include <stdio.h>
#include <string.h>

// The distinct names of the mesh's parts, or of their materials.
static Strings part_names(Arena *arena, const Mesh *mesh, bool materials) {
    enum { MOST = 200 };
    Strings names = {0};
    for (int p = 0; p < mesh->part_count && names.count < MOST; p++) {
        const char *name = materials ? mesh->parts[p].material.name : mesh->parts[p].mesh;
        bool known = !*name;
        for (int i = 0; i < names.count; i++)
            known |= strcmp(names.items[i], name) == 0;
        if (!known)
            LIST_ADD(arena, names, name);
    }
    return names;
}

static double clip_speed(const Clip *clip) {
    return clip->frame_count > 1 ? glms_vec3_norm(clip->travel) / clip_period(clip) : 0;
}

// ---- As JSON ----

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void json_names(Buffer *out, const char *key, const char *const *names, int count) {
    buffer_printf(out, ",\n  \"%s\": [", key);
    for (int i = 0; i < count; i++) {
        buffer_text(out, i ? ", " : "");
        buffer_json(out, names[i]);
    }
    buffer_text(out, "]");
}

static void json_clips(Buffer *out, const Description *facts) {
    buffer_text(out, ",\n  \"clips\": [");
    for (int c = 0; c < facts->clip_count; c++) {
        const Clip *clip = &facts->clips[c];
        buffer_text(out, c ? ",\n    {\"name\": " : "\n    {\"name\": ");
        buffer_json(out, clip->name);
        buffer_printf(out, ", \"frames\": %d, \"fps\": %.7g, \"seconds\": %.6g, \"loop\": %s",
                      clip->frame_count, clip->fps, clip_period(clip), truth(clip->looping));
        buffer_printf(out, ", \"first\": %d, \"last\": %d", clip->numbers.first,
                      clip->numbers.last);
        buffer_printf(out, ", \"kept\": %s", truth(description_keeps_clip(facts, clip)));
        buffer_printf(out, ", \"moves\": %s, \"travel\": [%.6g, %.6g, %.6g]}",
                      truth(clip_moves(&facts->scene, clip)), clip->travel.x, clip->travel.y,
                      clip->travel.z);
    }
    buffer_text(out, facts->clip_count ? "\n  ]" : "]");
}

static void json_move(Buffer *out, int *count, const char *name, const char *kind, float speed,
                      int direction) {
    buffer_text(out, (*count)++ ? ",\n    {\"name\": " : "\n    {\"name\": ");
    buffer_json(out, name);
    buffer_printf(out, ", \"kind\": \"%s\", \"speed\": %.6g, \"direction\": %d}", kind, speed,
                  direction);
}

static void json_moves(Buffer *out, const lopei_moves *moves) {
    int count = 0;
    for (const lopei_move_gait *move = moves->gaits; move < moves->gaits + moves->gait_count;
         move++)
        for (int i = 0; i < move->gait.cycle_count; i++)
            json_move(out, &count, move->gait.cycles[i].name,
                      move->crouched ? "crouched cycle" : "cycle", move->gait.cycles[i].speed,
                      move_gait_direction(move));
    for (lopei_pose_kind kind = 0; kind < LOPEI_POSE_KINDS; kind++)
        if (moves->poses[kind].present)
            json_move(out, &count, moves->poses[kind].name, move_pose_label(kind), 0, 0);
    buffer_text(out, "\n  ");
}

static void json_gait(Buffer *out, const Gait *gait) {
    buffer_printf(out, ",\n  \"gait\": {\"keys\": %d, \"cycles\": [", gait->keys.frame_count);
    for (int i = 0; i < gait->plan.cycle_count; i++) {
        buffer_text(out, i ? ",\n    {\"name\": " : "\n    {\"name\": ");
        buffer_json(out, gait->plan.cycles[i].name);
        buffer_printf(out, ", \"speed\": %.6g, \"stride\": %.6g}", gait->plan.cycles[i].speed,
                      gait->plan.cycles[i].stride);
    }
    buffer_text(out, "\n  ], \"moves\": [");
    if (gait->moves)
        json_moves(out, &gait->moves->plan);
    buffer_text(out, "]}");
}

static void json_roles(Buffer *out, const Scene *scene) {
    buffer_text(out, ",\n  \"roles\": {");
    for (int role = 0, count = 0; scene->body.found && role < ROLE_COUNT; role++) {
        int joint = role_joint(&scene->body, role);
        if (joint == NO_JOINT)
            continue;
        buffer_printf(out, "%s\"%s\": ", count++ ? ", " : "", role_name(role));
        buffer_json(out, scene->joints[joint].name);
    }
    buffer_text(out, "}");
}

static void print_json(Context *ctx, const Description *facts) {
    const Scene *scene = &facts->scene;
    const Mesh *mesh = &facts->figure;
    Buffer out = {.arena = ctx->arena};
    buffer_printf(&out, "{\n  \"height\": %.7g,\n  \"joints\": %d,\n  \"vertices\": %d,\n",
                  scene->height, scene->joint_count, mesh->vertex_count);
    buffer_printf(&out, "  \"triangles\": %d,\n  \"lines\": %d,\n  \"quads\": %d",
                  mesh->triangle_count, mesh->line_count, mesh->quad_count);
    Strings meshes = part_names(ctx->arena, mesh, false),
            materials = part_names(ctx->arena, mesh, true);
    json_names(&out, "meshes", meshes.items, meshes.count);
    json_names(&out, "materials", materials.items, materials.count);
    json_names(&out, "spare_props", facts->spare_props.items, facts->spare_props.count);
    buffer_printf(&out, ",\n  \"textured\": %s", truth(mesh_has_images(mesh)));
    json_clips(&out, facts);
    if (scene->gait)
        json_gait(&out, scene->gait);
    json_roles(&out, scene);
    Strings notes = {0};
    for (int i = 0; i < ctx->notes.count; i++)
        LIST_ADD(ctx->arena, notes, note_line(ctx->arena, ctx->notes.items[i]));
    json_names(&out, "notes", notes.items, notes.count);
    printf("%s\n}\n", buffer_string(&out));
}

// ---- For a person ----

enum { MARGIN = 11, LINE_WIDTH = 100 };

static int width_of(const char *text) {
    int width = 0;
    while (text_next(&text))
        width++;
    return width;
}

// A label, and items with commas between, wrapped under the first.
static void print_list(Arena *arena, const char *label, Strings items) {
    int column = LINE_WIDTH;
    for (int i = 0; i < items.count; i++) {
        int width = width_of(items.items[i]) + 2;
        if (column + width > LINE_WIDTH) {
            printf("%s%-*s", i ? ",\n" : "", MARGIN, i ? "" : label);
            column = MARGIN;
        } else {
            fputs(", ", stdout);
        }
        fputs(text_printable(arena, items.items[i]), stdout);
        column += width;
    }
    if (items.count)
        putchar('\n');
}

static const char *unit_name(Arena *arena, float metres) {
    static const struct {
        const char *name;
        float metres;
    } units[] = {
        {"metres", 1}, {"centimetres", 0.01f}, {"millimetres", 0.001f}, {"inches", 0.0254f}};
    for (int i = 0; i < COUNT_OF(units); i++)
        if (fabsf(metres / units[i].metres - 1) < 1e-4f)
            return units[i].name;
    return arena_printf(arena, "%g m", metres);
}

static void print_figure(Arena *arena, const Description *description) {
    const Mesh *mesh = &description->figure;
    const char *nouns[] = {"vertices", "triangles", "lines", "ellipses"};
    int counts[] = {mesh->vertex_count, mesh->triangle_count, mesh->line_count, mesh->quad_count};
    Strings facts = {0};
    for (int i = 0; i < COUNT_OF(counts); i++)
        if (counts[i])
            LIST_ADD(
                arena, facts,
                arena_printf(arena, "%s %s", text_with_commas(arena, (size_t)counts[i]), nouns[i]));
    if (facts.count && !description->scene.mesh.vertex_count)
        LIST_ADD(arena, facts, "as a stick figure (there is no mesh)");
    print_list(arena, "figure", facts);
    print_list(arena, "meshes", part_names(arena, mesh, false));
    print_list(arena, "materials", part_names(arena, mesh, true));
}

static void print_roles(Arena *arena, const Scene *scene) {
    Strings roles = {0};
    for (int role = 0; scene->body.found && role < ROLE_COUNT; role++) {
        int joint = role_joint(&scene->body, role);
        if (joint != NO_JOINT)
            LIST_ADD(arena, roles,
                     arena_printf(arena, "%s=%s", role_name(role),
                                  bare_name(scene->joints[joint].name)));
    }
    print_list(arena, "roles", roles);
}

// Ends a clip's line with the numbers that --cut takes, unless they just count its frames from 0.
static void print_frame_numbers(const Clip *clip) {
    if (clip->numbers.first != 0 || clip->numbered_fps != clip->fps)
        printf("; frames %d-%d", clip->numbers.first, clip->numbers.last);
    if (clip->numbered_fps != clip->fps)
        printf(" at %.4g fps", clip->numbered_fps);
    putchar('\n');
}

static void print_clips(Arena *arena, const Description *facts) {
    int name_width = 0;
    for (int c = 0; c < facts->clip_count; c++)
        name_width = max_int(name_width, width_of(facts->clips[c].name));
    for (int c = 0; c < facts->clip_count; c++) {
        const Clip *clip = &facts->clips[c];
        printf("%-*s", MARGIN, c ? "" : "clips");
        fputs(text_printable(arena, clip->name), stdout);
        printf("%*s %6.2f s, %4d frame%s at %.4g fps, ", name_width - width_of(clip->name), "",
               clip_period(clip), clip->frame_count, clip->frame_count == 1 ? " " : "s", clip->fps);
        if (!clip_moves(&facts->scene, clip))
            fputs("does not move", stdout);
        else if (clip_speed(clip) > 0)
            printf("%s, travels %.2f m at %.2f m/s", clip->looping ? "loops" : "plays once",
                   glms_vec3_norm(clip->travel), clip_speed(clip));
        else
            printf("%s, in place", clip->looping ? "loops" : "plays once");
        print_frame_numbers(clip);
    }
    if (!facts->clip_count)
        printf("%-*snone\n", MARGIN, "clips");
}

static void print_gait(Arena *arena, const Gait *gait) {
    printf("%-*s%d key poses\n", MARGIN, "gait", gait->keys.frame_count);
    for (int i = 0; i < gait->plan.cycle_count; i++) {
        printf("%*s", MARGIN, "");
        fputs(text_printable(arena, gait->plan.cycles[i].name), stdout);
        printf(": %.2f m/s, in strides of %.2f m\n", gait->plan.cycles[i].speed,
               gait->plan.cycles[i].stride);
    }
}

static void print_moves(Arena *arena, const lopei_moves *moves) {
    printf("%-*s%d key poses\n", MARGIN, "moves", moves->pose_count);
    for (const lopei_move_gait *move = moves->gaits; move < moves->gaits + moves->gait_count;
         move++)
        for (int i = 0; i < move->gait.cycle_count; i++)
            printf("%*s%s: %s at %.2f m/s\n", MARGIN, "",
                   text_printable(arena, move->gait.cycles[i].name), move_gait_label(arena, move),
                   move->gait.cycles[i].speed);
    for (lopei_pose_kind kind = 0; kind < LOPEI_POSE_KINDS; kind++)
        if (moves->poses[kind].present)
            printf("%*s%s: the %s pose\n", MARGIN, "",
                   text_printable(arena, moves->poses[kind].name), move_pose_label(kind));
}

static const char *describe_body(Arena *arena, const Body *body) {
    static const char *const words[] = {"two", "four", "six", "eight"};
    if (!body->found)
        return ", and no body that lope knows (--role can name its parts)";
    int legs = body_leg_count(body);
    return legs / 2 <= COUNT_OF(words)
               ? arena_printf(arena, ", a body on %s legs", words[legs / 2 - 1])
               : arena_printf(arena, ", a body on %d legs", legs);
}

static void print_text(Context *ctx, const Description *facts) {
    const Scene *scene = &facts->scene;
    printf("%-*s%.3g m\n", MARGIN, "height", scene->height);
    if (scene->unit)
        printf("%-*s%s\n", MARGIN, "unit", unit_name(ctx->arena, scene->unit));
    printf("%-*s%d%s\n", MARGIN, "joints", scene->joint_count,
           scene->joint_count ? describe_body(ctx->arena, &scene->body) : "");
    print_figure(ctx->arena, facts);
    print_clips(ctx->arena, facts);
    if (scene->gait)
        print_gait(ctx->arena, scene->gait);
    if (scene->gait && scene->gait->moves)
        print_moves(ctx->arena, &scene->gait->moves->plan);
    print_roles(ctx->arena, scene);
    for (int i = 0; i < ctx->notes.count; i++)
        printf("%-*s%s\n", MARGIN, i ? "" : "notes", note_line(ctx->arena, ctx->notes.items[i]));
}

bool run_info(Context *ctx, const Arguments *arguments) {
    Description facts;
    if (!compile_description(ctx, &arguments->compile, &facts))
        return false;
    (arguments->json ? print_json : print_text)(ctx, &facts);
    ctx->notes.count = 0; // they are part of what it printed
    return true;
}
