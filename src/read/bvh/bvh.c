// Reads Biovision motion capture: a tree of joints and their channels, then a line of numbers for
// each frame.
#include "read/bvh/bvh.h"

#include "base/text.h"
#include "read/bvh/rest_pose.h"
#include "read/text/scanner.h"

#include <string.h>

// Seconds. A frame time outside these is a damaged number, not a real rate.
static const float MIN_FRAME_TIME = 1e-4f, MAX_FRAME_TIME = 60;

typedef enum { POSITION, ROTATION, SCALE } BvhProperty;

static const char *const CHANNEL_NAMES[] = {
    "Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation",
    "Zrotation", "Xscale",    "Yscale",    "Zscale",
};

// One column of the motion.
typedef struct BvhChannel {
    int joint;
    BvhProperty property;
    int axis;
} BvhChannel;

typedef struct BvhParser {
    Scanner in;
    Arena *arena;
    LIST(Joint) joints;
    LIST(BvhChannel) channels;
    int open_joint; // the joint whose braces are open, or NO_JOINT
} BvhParser;

// The hierarchy may break its lines anywhere.
static bool next_word(Scanner *in) {
    return scan_more(in) || scan_line(in);
}

static bool begin_joint(BvhParser *parser, const char *name) {
    Scanner *in = &parser->in;
    if (parser->joints.count == MAX_JOINTS)
        return fail(in->ctx, ERROR_LIMIT, "has more than the limit of %d joints", MAX_JOINTS);
    if (!next_word(in) || !scan_keyword(in, "{"))
        return scan_expected(in, "{");
    LIST_ADD(parser->arena, parser->joints,
             (Joint){.name = name, .parent = parser->open_joint, .rest = TRANSFORM_IDENTITY});
    parser->open_joint = parser->joints.count - 1;
    return true;
}

static bool read_channels(BvhParser *parser) {
    Scanner *in = &parser->in;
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
        LIST_ADD(parser->arena, parser->channels,
                 (BvhChannel){.joint = parser->open_joint,
                              .property = (BvhProperty)(kind / 3),
                              .axis = kind % 3});
    }
    return true;
}

static bool read_statement(BvhParser *parser) {
    Scanner *in = &parser->in;
    if (scan_keyword(in, "ROOT") || scan_keyword(in, "JOINT"))
        return begin_joint(parser, scan_name(in, parser->arena, "{"));
    if (parser->open_joint == NO_JOINT)
        return scan_expected(in, parser->joints.count ? "MOTION" : "ROOT");
    Joint *joint = &parser->joints.items[parser->open_joint];
    if (scan_keyword(in, "OFFSET"))
        return scan_floats(in, joint->rest.translation.raw, 3);
    if (scan_keyword(in, "CHANNELS"))
        return read_channels(parser);
    if (scan_keyword(in, "End")) { // an end site: the toe's tip or the top of the head
        scan_name(in, parser->arena, "{");
        return begin_joint(parser, arena_printf(parser->arena, "%.200s_End", joint->name));
    }
    parser->open_joint = joint->parent;
    return scan_keyword(in, "}") || scan_expected(in, "OFFSET, CHANNELS, JOINT, End Site or }");
}

static bool read_hierarchy(BvhParser *parser) {
    Scanner *in = &parser->in;
    if (!scan_line(in) || !scan_keyword(in, "HIERARCHY"))
        return fail(in->ctx, ERROR_UNSUPPORTED,
                    "is not BVH, which starts with HIERARCHY; export it again");
    while (next_word(in)) {
        if (parser->joints.count && parser->open_joint == NO_JOINT && scan_keyword(in, "MOTION"))
            return true;
        if (!read_statement(parser))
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

// The frame count is the number of lines that follow, since headers are often wrong.
static bool read_timing(Scanner *in, Clip *clip) {
    const float tolerance = 5e-4f; // .00833 means 120 a second, while 29.97 is a rate of its own
    int stated_frames;
    float frame_time;
    if (!read_label(in, "Frames:") || !scan_integer(in, &stated_frames) ||
        !read_label(in, "Frame Time:") || !scan_floats(in, &frame_time, 1))
        return false;
    if (frame_time < MIN_FRAME_TIME || frame_time > MAX_FRAME_TIME)
        return scan_fail(in, ERROR_DAMAGED,
                         "a frame time of %g seconds cannot be right; it is 0.0333 at 30 "
                         "frames a second",
                         frame_time);
    clip->fps = fabsf(roundf(1 / frame_time) * frame_time - 1) < tolerance ? roundf(1 / frame_time)
                                                                           : 1 / frame_time;
    clip->frame_count = scan_count_lines(*in);
    if (clip->frame_count > MAX_FRAMES)
        return fail(in->ctx, ERROR_LIMIT, "has %d frames; the limit is %d", clip->frame_count,
                    MAX_FRAMES);
    if (stated_frames && !clip->frame_count)
        return fail(in->ctx, ERROR_DAMAGED,
                    "should have %d frames, but has none; it seems to be cut short", stated_frames);
    if (stated_frames != clip->frame_count)
        note(in->ctx, "the BVH header says %d frames, but %d follow; read those", stated_frames,
             clip->frame_count);
    return true;
}

static void apply_channel(const BvhChannel *channel, float value, Transform *transform) {
    if (channel->property == ROTATION) {
        versors rotation = {{0, 0, 0, cosf(value * PI / 360)}};
        rotation.raw[channel->axis] = sinf(value * PI / 360);
        transform->rotation = glms_quat_mul(transform->rotation, rotation);
    } else {
        vec3s *vector = channel->property == SCALE ? &transform->scale : &transform->translation;
        vector->raw[channel->axis] = value;
    }
}

static bool read_frame(BvhParser *parser, Transform *pose) {
    Scanner *in = &parser->in;
    int count = 0, expected = parser->channels.count;
    for (int j = 0; j < parser->joints.count; j++)
        pose[j] = parser->joints.items[j].rest;
    for (float value; scan_more(in); count++) {
        if (!scan_floats(in, &value, 1))
            return false;
        if (count < expected) {
            const BvhChannel *channel = &parser->channels.items[count];
            apply_channel(channel, value, &pose[channel->joint]);
        }
    }
    if (count != expected)
        return scan_fail(in, ERROR_DAMAGED, "has %d numbers for %d channels; the file is %s", count,
                         expected, count < expected && !*in->at ? "cut short" : "damaged");
    return true;
}

// A position channel replaces its joint's offset. Some exporters give every joint such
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
    BvhParser parser = {
        .in = scanner_new(ctx, text_decode(&text, source->bytes)),
        .arena = ctx->arena,
        .open_joint = NO_JOINT,
    };
    Clip *clip = NEW(ctx->arena, Clip, 1);
    clip->name = "";
    bool ok = read_hierarchy(&parser) && read_timing(&parser.in, clip);
    size_t joints = (size_t)parser.joints.count;
    if (ok && clip->frame_count * parser.joints.count > MAX_SAMPLES)
        ok = fail(ctx, ERROR_LIMIT,
                  "has %d frames of %d joints; the limit is %d in all, so cut it shorter",
                  clip->frame_count, parser.joints.count, MAX_SAMPLES);
    if (ok)
        clip->poses = arena_new(ctx->arena, (size_t)clip->frame_count, joints * sizeof(Transform));
    for (size_t frame = 0; ok && scan_line(&parser.in); frame++)
        ok = read_frame(&parser, clip->poses + frame * joints);
    arena_free(&text);
    if (!ok)
        return false;
    *scene = (Scene){
        .joints = parser.joints.items,
        .joint_count = parser.joints.count,
        .clips = clip,
        .clip_count = clip->frame_count > 0,
    };
    restore_offsets(scene, clip);
    bvh_find_rest(ctx, scene);
    return true;
}
