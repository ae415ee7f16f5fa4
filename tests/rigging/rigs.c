// Builds skeletons from text.
#include "rigging/rigs.h"

#include "scene/size.h"
#include "support/support.h"

#include <stdlib.h>

enum { MAX_TEXT_JOINTS = 100 };

const char BEAST_RIG[] =
    "Hips,,0,50,-25;Spine,Hips,0,54,0;Chest,Spine,0,52,22;Neck,Chest,0,58,35;Head,Neck,0,66,48;"
    "%Arm,Chest,7,48,24;%ForeArm,%Arm,7,26,22;%Hand,%ForeArm,7,6,24;"
    "%Leg01,Hips,7,48,-28;%Leg02,%Leg01,7,30,-24;%Foot01,%Leg02,7,16,-36;%Foot02,%Foot01,7,1,-32;"
    "Tail1,Hips,0,52,-40;Tail2,Tail1,0,46,-52;Tail3,Tail2,0,36,-70;";

int rig_line_sides(const char *line) {
    return strcspn(line, "%") < strcspn(line, ",") ? 2 : 1;
}

const char *rig_next_name(Context *ctx, const char **text, const char *side) {
    Buffer name = {.arena = ctx->arena};
    for (; **text != ','; ++*text) {
        if (**text == '%')
            buffer_text(&name, side);
        else
            buffer_byte(&name, (unsigned char)**text);
    }
    ++*text;
    return buffer_string(&name);
}

vec3s rig_next_position(const char **text, int side) {
    vec3s position;
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        position.raw[axis] = strtof(*text, &end) / (side == RIGHT && !axis ? -100 : 100);
        *text = end + 1;
    }
    return position;
}

Scene rig_from_text(Context *ctx, const char *text, const char *left, const char *right) {
    Scene scene = {.joints = NEW(ctx->arena, Joint, MAX_TEXT_JOINTS), .has_bind_pose = true};
    vec3s positions[MAX_TEXT_JOINTS] = {0};
    for (; *text; text = strchr(text, ';') + 1) {
        for (int side = LEFT; side < rig_line_sides(text); side++) {
            const char *at = text, *name = rig_next_name(ctx, &at, side ? right : left);
            const char *parent = rig_next_name(ctx, &at, side ? right : left);
            vec3s *position = &positions[scene.joint_count];
            *position = rig_next_position(&at, side);
            Joint joint = {name, scene.joint_count - 1, TRANSFORM_IDENTITY};
            while (joint.parent != NO_JOINT && strcmp(scene.joints[joint.parent].name, parent) != 0)
                joint.parent--;
            assert_that(joint.parent != NO_JOINT || !*parent, "no joint is called %s", parent);
            joint.rest.translation =
                *parent ? glms_vec3_sub(*position, positions[joint.parent]) : *position;
            scene.joints[scene.joint_count++] = joint;
        }
    }
    scene.height = scene_height(&scene);
    return scene;
}
