// Fills a sprite's lists as its own scripts would on reading the string.
#include "scratch/listing.h"

#include "base/text.h"
#include "format/reader.h"
#include "pack/joint_names.h"
#include "rigging/names.h"
#include "scene/poser.h"

#include <string.h>

#define SAME_PLACE 0.01f // of the height

typedef LIST(const char *) ListedItems;

static ListItems items_named(const char *name, ListedItems items) {
    return (ListItems){name, items.items, items.count};
}

static ListedItems clip_names(Arena *arena, const Scene *scene) {
    ListedItems names = {0};
    if (scene->gait)
        LIST_ADD(arena, names, "gait");
    for (int c = 0; c < scene->clip_count; c++)
        LIST_ADD(arena, names, scene->clips[c].name);
    return names;
}

static uint32_t shape_colour(const Mesh *mesh, int shape) {
    int quad = shape - mesh->line_count, triangle = quad - mesh->quad_count;
    return quad < 0       ? mesh->lines[shape].colour
           : triangle < 0 ? mesh->quads[quad].colour
                          : mesh->triangles[triangle].colour;
}

// In the order in which the shapes first use them.
static ListedItems colour_codes(Arena *arena, const Mesh *mesh) {
    LIST(uint32_t) seen = {0};
    ListedItems codes = {0};
    for (int shape = 0; shape < mesh->line_count + mesh->quad_count + mesh->triangle_count;
         shape++) {
        uint32_t colour = shape_colour(mesh, shape);
        int known = 0;
        while (known < seen.count && seen.items[known] != colour)
            known++;
        if (known == seen.count) {
            LIST_ADD(arena, seen, colour);
            LIST_ADD(arena, codes, arena_printf(arena, "#%06x", colour));
        }
    }
    return codes;
}

// A string keeps some of its source's joints, in order. Each is known by its name there, or if it
// has none, by its place.
static ListedItems source_joint_names(Arena *arena, const Scene *scene, const Scene *source) {
    const JointName *packed = joint_names(arena, source, true);
    Poser kept = poser_new(arena, scene), all = poser_new(arena, source);
    ListedItems names = {0};
    for (int j = 0, next = 0; j < scene->joint_count; j++) {
        const char *name = scene->joints[j].name, *found = name;
        for (int s = next; s < source->joint_count && found == name; s++) {
            float gap = glms_vec3_distance(poser_joint(&kept, j), poser_joint(&all, s));
            if (!strcmp(name,
                        packed[s].word ? lopei_joint_word(packed[s].word) : packed[s].literal) &&
                (*name || gap < SAME_PLACE * scene->height)) {
                found = bare_name(source->joints[s].name);
                next = s + 1;
            }
        }
        LIST_ADD(arena, names, found);
    }
    return names;
}

void listing_fill(Arena *arena, const char *string, const Scene *scene, const Scene *source,
                  Sprite *sprite) {
    ListedItems aliases = source_joint_names(arena, scene, source);
    ListedItems digits = {0}, words = {0}, joints = {0};
    for (int i = 0; i < LOPEI_TEXT_RADIX; i++)
        LIST_ADD(arena, digits, arena_string(arena, &LOPEI_ALPHABET[i], 1));
    for (int i = 0; i < LOPEI_JOINT_WORDS; i++)
        LIST_ADD(arena, words, lopei_joint_word(i + 1));
    for (int j = 0; j < scene->joint_count; j++)
        LIST_ADD(arena, joints, *scene->joints[j].name ? scene->joints[j].name : aliases.items[j]);
    const ListItems lists[] = {
        {"character", .items = COPY(arena, &string, 1), .count = 1},
        items_named("digits", digits),
        items_named("joint_words", words),
        items_named("joint_name", joints),
        items_named("joint_alias", aliases),
        items_named("clip_name", clip_names(arena, scene)),
        items_named("character_colours", colour_codes(arena, &scene->mesh)),
    };
    sprite->lists = COPY(arena, lists, COUNT_OF(lists));
    sprite->list_count = COUNT_OF(lists);
}

// Letters count from 1, as Scratch's do.
static void add_letter(Buffer *mark, const char *string, size_t number) {
    for (size_t letter = 1; letter < number; letter++)
        text_next(&string);
    const char *end = string;
    text_next(&end);
    buffer_add(mark, string, (size_t)(end - string));
}

const char *listing_mark(Arena *arena, const char *string) {
    size_t length = 0;
    for (const char *at = string; text_next(&at);)
        length++;
    Buffer mark = {.arena = arena};
    add_letter(&mark, string, length / 2);
    add_letter(&mark, string, length - 1);
    add_letter(&mark, string, length - 2);
    buffer_printf(&mark, "@%zu", length);
    return buffer_string(&mark);
}
