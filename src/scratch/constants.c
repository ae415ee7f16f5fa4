// The one table that takes constants from their definitions in C to the scripts.
#include "scratch/constants.h"

#include "draw/fill.h"
#include "draw/strokes.h"
#include "pack/alphabet.h"
#include "pack/delta_format.h"
#include "scene/scene.h"
#include "scratch/capacity.h"
#include "scratch/costumes.h"

#include "format/reader.h"
#include "walker/gait.h"
#include "walker/moves.h"
#include "walker/tuning.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static const ScriptConstant SHARED[] = {
    // The tight string's container and range coder
    {"C.TEXT_TAG", .text = LOPEI_TEXT_TAG},
    {"C.TAG_SIZE", .number = LOPEI_TAG_SIZE},
    {"C.FORMAT_VERSION", .number = LOPEI_FORMAT_VERSION},
    {"C.TEXT_RADIX", .number = LOPEI_TEXT_RADIX},
    {"C.CHECK_DIGITS", .number = LOPEI_CHECK_DIGITS},
    {"C.CHECK_MODULUS", .number = LOPEI_CHECK_MODULUS},
    {"C.CHECK_MULTIPLIER", .number = LOPEI_CHECK_MULTIPLIER},
    {"C.LEVELS", .number = LOPEI_LEVELS},
    {"C.MIDDLE_LETTER", .number = LOPEI_MIDDLE_LETTER},
    {"C.WIDTHS_A_HEIGHT", .number = LOPEI_WIDTH_STEPS},
    {"C.MIN_RANGE", .number = (double)LOPEI_MIN_RANGE},
    {"C.SECTION_CHARACTER", .number = LOPEI_SECTION_CHARACTER},
    {"C.SECTION_GAIT", .number = LOPEI_SECTION_GAIT},
    {"C.SECTION_MOVES", .number = LOPEI_SECTION_MOVES},
    {"C.SECTION_CLIP", .number = LOPEI_SECTION_CLIP},
    {"C.SECTION_FRAMES", .number = LOPEI_SECTION_FRAMES},

    // The poses of a moves section
    {"C.POSE_RISE", .number = LOPEI_POSE_RISE},
    {"C.POSE_APEX", .number = LOPEI_POSE_APEX},
    {"C.POSE_FALL", .number = LOPEI_POSE_FALL},
    {"C.POSE_REACH", .number = LOPEI_POSE_REACH},
    {"C.POSE_LAND", .number = LOPEI_POSE_LAND},
    {"C.POSE_KINDS", .number = LOPEI_POSE_KINDS},

    // Its fields
    {"C.FIELD_COUNT", .number = LOPEI_FIELD_COUNT},
    {"C.FIELD_GENERAL", .number = LOPEI_FIELD_GENERAL},
    {"C.FIELD_LETTER", .number = LOPEI_FIELD_LETTER},
    {"C.FIELD_NAME_LENGTH", .number = LOPEI_FIELD_NAME_LENGTH},
    {"C.FIELD_WORD", .number = LOPEI_FIELD_WORD},
    {"C.FIELD_PARENT", .number = LOPEI_FIELD_PARENT},
    {"C.FIELD_REST_TRANSLATION", .number = LOPEI_FIELD_REST_TRANSLATION},
    {"C.FIELD_REST_ROTATION", .number = LOPEI_FIELD_REST_ROTATION},
    {"C.FIELD_INFLUENCES", .number = LOPEI_FIELD_INFLUENCES},
    {"C.FIELD_ANCHOR", .number = LOPEI_FIELD_ANCHOR},
    {"C.FIELD_OTHER_JOINT", .number = LOPEI_FIELD_OTHER_JOINT},
    {"C.FIELD_WEIGHT", .number = LOPEI_FIELD_WEIGHT},
    {"C.FIELD_FROM_ANCHOR", .number = LOPEI_FIELD_FROM_ANCHOR},
    {"C.FIELD_FROM_VERTEX", .number = LOPEI_FIELD_FROM_VERTEX},
    {"C.FIELD_FIRST_CORNER", .number = LOPEI_FIELD_FIRST_CORNER},
    {"C.FIELD_NEXT_CORNER", .number = LOPEI_FIELD_NEXT_CORNER},
    {"C.FIELD_COLOUR", .number = LOPEI_FIELD_COLOUR},
    {"C.FIELD_WIDTH", .number = LOPEI_FIELD_WIDTH},
    {"C.FIELD_MODE", .number = LOPEI_FIELD_MODE},
    {"C.FIELD_STEP", .number = LOPEI_FIELD_STEP},
    {"C.FIELD_SLOPE", .number = LOPEI_FIELD_SLOPE},
    {"C.FIELD_REFERENCE", .number = LOPEI_FIELD_REFERENCE},
    {"C.FIELD_FIRST_VALUE", .number = LOPEI_FIELD_FIRST_VALUE},
    {"C.FIELD_SECOND_VALUE", .number = LOPEI_FIELD_SECOND_VALUE},
    {"C.FIELD_RESIDUAL", .number = LOPEI_FIELD_RESIDUAL},
    {"C.FIELD_GAIT_COUNT", .number = LOPEI_FIELD_GAIT_COUNT},
    {"C.FIELD_GAIT_LEFT", .number = LOPEI_FIELD_GAIT_LEFT},
    {"C.FIELD_GAIT_RIGHT", .number = LOPEI_FIELD_GAIT_RIGHT},
    {"C.FIELD_GAIT_JOINT", .number = LOPEI_FIELD_GAIT_JOINT},
    {"C.FIELD_GAIT_FLAT", .number = LOPEI_FIELD_GAIT_FLAT},

    // Its clips and channels
    {"C.CHANNEL_CONSTANT", .number = LOPEI_CHANNEL_CONSTANT},
    {"C.CHANNEL_MOVING", .number = LOPEI_CHANNEL_MOVING},
    {"C.HAS_POSES", .number = LOPEI_HAS_POSES},
    {"C.HAS_POSITIONS", .number = LOPEI_HAS_POSITIONS},
    {"C.LOOP_EXACT", .number = LOPEI_LOOP_EXACT},
    {"C.SPREAD_MEMORY", .number = LOPEI_SPREAD_MEMORY},
    {"C.RESTART_UNIT", .number = LOPEI_RESTART_UNIT},
    {"C.USUAL_SLOPE", .number = LOPEI_DEFAULT_SLOPE},
    {"C.LOOP_NONE", .number = LOOP_NONE},
    {"C.LOOP_CLOSED", .number = LOOP_CLOSED},
    {"C.LOOP_OPEN", .number = LOOP_OPEN},

    // The delta string
    {"C.DELTA_TAG", .text = DELTA_TAG},
    {"C.DELTA_TAG_SIZE", .number = sizeof DELTA_TAG - 1},
    {"C.DELTA_VERSION", .number = DELTA_VERSION},
    {"C.DELTA_END", .text = (const char[]){DELTA_END, '\0'}},
    {"C.DELTA_STEPS_A_METRE", .number = 1 / DELTA_STEP_UNIT},
    {"C.DELTA_HEIGHTS_A_METRE", .number = 1 / DELTA_HEIGHT_UNIT},
    {"C.DELTA_WIDTHS_A_HEIGHT", .number = 1 / DELTA_WIDTH_UNIT},
    {"C.DELTA_FPS_UNIT", .number = DELTA_FPS_UNIT},
    {"C.ALPHABET_MAX", .number = ALPHABET_MAX_VALUE},

    // The gait and the walker
    {"C.METHOD_LOCKED", .number = LOPEI_METHOD_LOCKED},
    {"C.METHOD_PLAIN", .number = LOPEI_METHOD_PLAIN},
    {"C.PHASE_STEPS", .number = LOPEI_PHASE_STEPS},
    {"C.IDLE_BELOW", .number = LOPEI_IDLE_BELOW},
    {"C.SETTLING_TIME", .number = LOPEI_SETTLING_TIME},
    {"C.SPEED_RESPONSE", .number = LOPEI_DEFAULT_RESPONSE},
    {"C.TURN_RESPONSE", .number = LOPEI_DEFAULT_TURN_RESPONSE},
    {"C.ABOUT_TURN_BIAS", .number = LOPEI_ABOUT_TURN_BIAS},
    {"C.LEAN_STIFFNESS", .number = LOPEI_LEAN_STIFFNESS},
    {"C.LEAN_GAIN", .number = LOPEI_LEAN_GAIN},
    {"C.MAX_LEAN", .number = LOPEI_MAX_LEAN},

    // The camera
    {"C.STAGE_HEIGHT", .number = STAGE_HEIGHT},
    {"C.OPENING_DIRECTION", .number = OPENING_DIRECTION},
    {"C.OPENING_PITCH", .number = OPENING_PITCH},
    {"C.ORBIT_FIELD_OF_VIEW", .number = ORBIT_FIELD_OF_VIEW},
    {"C.OPENING_DISTANCE", .number = OPENING_DISTANCE},
    {"C.FOLLOW_SLACK", .number = FOLLOW_SLACK},
    {"C.CENTROID_POINTS", .number = CENTROID_POINTS},

    // Shading and the fillers
    {"C.SHADE_LEVEL", .number = SHADE_LEVEL},
    {"C.SHADE_RANGE", .number = SHADE_RANGE},
    {"C.ELLIPSE_DETAIL", .number = ELLIPSE_DETAIL},
    {"C.MAX_ELLIPSE_STROKES", .number = MAX_ELLIPSE_STROKES},
    {"C.TRIANGLE_BLEED", .number = TRIANGLE_BLEED},
    {"C.THIN_RADIUS", .number = THIN_RADIUS},
    {"C.LAST_INSET", .number = LAST_INSET},
    {"C.MAX_TRIANGLE_RINGS", .number = MAX_TRIANGLE_RINGS},
    {"C.OUTLINE_COLOUR", .number = OUTLINE_COLOUR},
    {"C.OUTLINE_WIDTH", .number = OUTLINE_WIDTH},
    {"C.SHADOW_COSTUMES", .number = SHADOW_COSTUMES},

    // Capacity
    {"C.SHORT_FRAMES", .number = SHORT_FRAMES},
    {"C.MAX_KEYS", .number = SCRATCH_MAX_KEYS},
    {"C.MAX_POINTS", .number = SCRATCH_MAX_POINTS},
    {"C.MAX_CLIPS", .number = SCRATCH_MAX_CLIPS},
    {"C.FPS", .number = SCRATCH_FPS},
    {"C.MAX_KEPT_POINTS", .number = SCRATCH_MAX_KEPT_POINTS},
    {"C.GAIT_ROWS", .number = SCRATCH_GAIT_ROWS},
    {"C.MAX_ROW_POINTS", .number = SCRATCH_MAX_ROW_POINTS},
};

// The decimal that a fraction was written as: 0.66f gives 0.66, and not 0.660000026.
static double as_written(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", FLT_DIG, value);
    return value == floor(value) ? value : strtod(text, NULL);
}

void import_constants(Arena *arena, Sprite *sprite) {
    ScriptConstant *imports = COPY(arena, SHARED, COUNT_OF(SHARED));
    for (int i = 0; i < COUNT_OF(SHARED); i++)
        imports[i].number = as_written(imports[i].number);
    sprite->imports = imports;
    sprite->import_count = COUNT_OF(SHARED);
}
