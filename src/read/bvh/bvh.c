// Reads Biovision motion capture: a tree of joints and their channels, then a line of numbers for
// each frame.
#include "read/bvh/bvh.h"

#include "base/text.h"
#include "read/bvh/rest_pose.h"
#include "read/scanner.h"

#include <string.h>

typedef enum { POSITION, ROTATION, SCALE } Property;

static const char *const CHANNEL_NAMES[] = {
    "Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation",
    "Zrotation", "Xscale",    "Yscale",    "Zscale",
};

// One column of the motion.
typedef struct Channel {
    int joint;
    Property property;
    int axis;
} Channel;

typedef struct Reader {
    Scanner in;
    Arena *arena;
    LIST(Joint) joints;
    LIST(Channel) channels;
    int open; // the joint whose braces are open, or NO_JOINT
} Reader;

// The hierarchy may break its lines anywhere.
static bool next_word(Scanner *in) {
    return scan_more(in) || scan_line(in);
}

static bool open_joint(Reader *reader, const char *name) {
    Scanner *in = &reader->in;
    if (reader->joints.count == MAX_JOINTS)
        return fail(in->ctx, ERROR_LIMIT, "has more than the limit of %d joints", MAX_JOINTS);
    if (!next_word(in) || !scan_keyword(in, "{"))
        return scan_expected(in, "{");
    LIST_ADD(reader->arena, reader->joints,
             (Joint){.name = name, .parent = reader->open, .rest = TRANSFORM_IDENTITY});
    reader->open = reader->joints.count - 1;
    return true;
}

static bool read_channels(Reader *reader) {
    Scanner *in = &reader->in;
    int count;
    if (!scan_integer(in, &count))
        return false;
    if (count < 0 || count > COUNT_OF(CHANNEL_NAMES))
        return scan_fail(in, ERROR_DAMAGED, "a joint cannot have %d channels", count);
    for (int i = 0; i < count; i++) {
        int kind = 0;
        next_word(in);
        while (kind < COUNT_OF(CHANNEL_NAMES) && !scan_keyword(in, CHANNEL_NAMES[kind]))
            kind++;
        if (kind == COUNT_OF(CHANNEL_NAMES))
            return scan_expected(in, "a channel such as Zrotation");
        LIST_ADD(reader->arena, reader->channels,
                 (Channel){reader->open, (Property)(kind / 3), kind % 3});
    }
    return true;
}

static bool read_statement(Reader *reader) {
    Scanner *in = &reader->in;
    if (scan_keyword(in, "ROOT") || scan_keyword(in, "JOINT"))
        return open_joint(reader, scan_name(in, reader->arena, "{"));
    if (reader->open == NO_JOINT)
        return scan_expected(in, reader->joints.count ? "MOTION" : "ROOT");
    Joint *joint = &reader->joints.items[reader->open];
    if (scan_keyword(in, "OFFSET"))
        return scan_floats(in, joint->rest.translation.raw, 3);
    if (scan_keyword(in, "CHANNELS"))
        return read_channels(reader);
    if (scan_keyword(in, "End")) { // an end site: the toe's tip or the top of the head
        scan_name(in, reader->arena, "{");
        return open_joint(reader, arena_printf(reader->arena, "%.200s_End", joint->name));
    }
    reader->open = joint->parent;
    return scan_keyword(in, "}") || scan_expected(in, "OFFSET, CHANNELS, JOINT, End Site or }");
}

static bool read_hierarchy(Reader *reader) {
    Scanner *in = &reader->in;
    if (!scan_line(in) || !scan_keyword(in, "HIERARCHY"))
        return fail(in->ctx, ERROR_DAMAGED,
                    "is not BVH, which starts with HIERARCHY; export it again");
    while (next_word(in)) {
        if (reader->joints.count && reader->open == NO_JOINT && scan_keyword(in, "MOTION"))
            return true;
        if (!read_statement(reader))
            return false;
    }
    return scan_expected(in, "MOTION");
}

// Steps past "Frames:" or "Frame Time:", however it is spaced.
static bool read_label(Scanner *in, const char *label) {
    if (!next_word(in) || !text_starts_any_case(in->at, "Frame"))
        return scan_expected(in, label);
    while (scan_more(in) && !strchr("0123456789.,-+", *in->at))
        scan_character(in, *in->at);
    return true;
}

// The lines that are there count, whatever the header says.
static bool read_timing(Scanner *in, Clip *clip) {
    const float rounding = 5e-4f; // .00833 means 120 a second, while 29.97 is a rate of its own
    int stated;
    float step;
    if (!read_label(in, "Frames:") || !scan_integer(in, &stated) ||
        !read_label(in, "Frame Time:") || !scan_floats(in, &step, 1))
        return false;
    if (step < 1e-4f || step > 60)
        return scan_fail(in, ERROR_DAMAGED,
                         "a frame time of %g seconds cannot be right; it is 0.0333 at 30 "
                         "frames a second",
                         step);
    clip->fps = fabsf(roundf(1 / step) * step - 1) < rounding ? roundf(1 / step) : 1 / step;
    clip->frame_count = scan_count_lines(*in);
    if (clip->frame_count > MAX_FRAMES)
        return fail(in->ctx, ERROR_LIMIT, "has %d frames; the limit is %d", clip->frame_count,
                    MAX_FRAMES);
    if (stated && !clip->frame_count)
        return fail(in->ctx, ERROR_DAMAGED,
                    "should have %d frames, but has none; it seems to be cut short", stated);
    if (stated != clip->frame_count)
        note(in->ctx, "the BVH header says %d frames, but %d follow; read those", stated,
             clip->frame_count);
    return true;
}

static void apply_channel(const Channel *channel, float value, Transform *transform) {
    if (channel->property == ROTATION) {
        versors turn = {{0, 0, 0, cosf(value * PI / 360)}};
        turn.raw[channel->axis] = sinf(value * PI / 360);
        transform->rotation = glms_quat_mul(transform->rotation, turn);
    } else {
        vec3s *vector = channel->property == SCALE ? &transform->scale : &transform->translation;
        vector->raw[channel->axis] = value;
    }
}

static bool read_frame(Reader *reader, Transform *pose) {
    Scanner *in = &reader->in;
    int count = 0, wanted = reader->channels.count;
    for (int j = 0; j < reader->joints.count; j++)
        pose[j] = reader->joints.items[j].rest;
    for (float value; scan_more(in); count++) {
        if (!scan_floats(in, &value, 1))
            return false;
        if (count < wanted) {
            const Channel *channel = &reader->channels.items[count];
            apply_channel(channel, value, &pose[channel->joint]);
        }
    }
    if (count != wanted)
        return scan_fail(in, ERROR_DAMAGED, "has %d numbers for %d channels; the file is %s", count,
                         wanted, count < wanted && !*in->at ? "cut short" : "damaged");
    return true;
}

// A position channel takes the place of its joint's offset. Some exporters give every joint such
// channels and fill them with zeros, meaning that the joint stays where it is.
static void restore_offsets(const Scene *scene, Clip *clip) {
    size_t stride = (size_t)scene->joint_count, end = stride * (size_t)clip->frame_count;
    for (size_t j = 0; j < stride; j++) {
        bool unused = scene->joints[j].parent != NO_JOINT;
        for (size_t i = j; unused && i < end; i += stride)
            unused = glms_vec3_norm2(clip->poses[i].translation) == 0;
        for (size_t i = j; unused && i < end; i += stride)
            clip->poses[i].translation = scene->joints[j].rest.translation;
    }
}

bool read_bvh(Context *ctx, const Source *source, Scene *scene) {
    Arena text = {0};
    Reader reader = {
        .in = scanner_new(ctx, text_decode(&text, source->bytes)),
        .arena = ctx->arena,
        .open = NO_JOINT,
    };
    Clip *clip = NEW(ctx->arena, Clip, 1);
    clip->name = "";
    bool ok = read_hierarchy(&reader) && read_timing(&reader.in, clip);
    size_t joints = (size_t)reader.joints.count;
    if (ok && clip->frame_count * reader.joints.count > MAX_SAMPLES)
        ok = fail(ctx, ERROR_LIMIT,
                  "has %d frames of %d joints; the limit is %d in all, so cut it shorter",
                  clip->frame_count, reader.joints.count, MAX_SAMPLES);
    if (ok)
        clip->poses = arena_new(ctx->arena, (size_t)clip->frame_count, joints * sizeof(Transform));
    for (size_t frame = 0; ok && scan_line(&reader.in); frame++)
        ok = read_frame(&reader, clip->poses + frame * joints);
    arena_free(&text);
    if (!ok)
        return false;
    *scene = (Scene){
        .joints = reader.joints.items,
        .joint_count = reader.joints.count,
        .clips = clip,
        .clip_count = clip->frame_count > 0,
    };
    restore_offsets(scene, clip);
    bvh_find_rest(ctx, scene);
    return true;
}
