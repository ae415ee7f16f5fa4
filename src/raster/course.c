// The course's blocks, as ground to walk on.
#include "raster/course.h"

#include "raster/canvas.h"

// In metres, at a scale of 1.
static const float PERSON_HEIGHT = 1.8f, PERSON_STEP = 0.4f;
static const float FAR_SIDE = -5.2f, NEAR_SIDE = -3, LIFT_LOW = 0.06f;
static const float LIFT_SECONDS = 2.5f; // from bottom to top

// The opening camera sees them behind the character, with the stairs nearest.
static const CourseBlock BLOCKS[COURSE_BLOCKS] = {
    {.x = {-10.8f, -7}, .top = {0, 1.5f}},        // a slope of 22 degrees
    {.x = {-7, -5.2f}, .top = {1.5f, 1.5f}},      // a ledge, too high to jump onto from the floor
    {.x = {-5.2f, -3.4f}, .top = {1.5f, 1.5f}},   // the lift, at its highest
    {.x = {-3.4f, -1.6f}, .top = {0.85f, 0.85f}}, // a landing, low enough to jump onto
    {.x = {-1.6f, -1.3f}, .top = {0.68f, 0.68f}}, // and its stairs
    {.x = {-1.3f, -1}, .top = {0.51f, 0.51f}},    {.x = {-1, -0.7f}, .top = {0.34f, 0.34f}},
    {.x = {-0.7f, -0.4f}, .top = {0.17f, 0.17f}},
};

// Short legs under a large head get lower stairs than their height would suggest.
Course course_for(const lope_walker *walker, float height) {
    return (Course){.scale = fast_min(height / PERSON_HEIGHT, 2 * walker->max_step / PERSON_STEP)};
}

CourseBlock course_block(const Course *course, int index) {
    CourseBlock block = BLOCKS[index];
    float eased = course->lift * course->lift * (3 - 2 * course->lift);
    for (int end = 0; end < 2; end++) {
        if (index == COURSE_LIFT)
            block.top[end] = LIFT_LOW + (block.top[end] - LIFT_LOW) * eased;
        block.x[end] *= course->scale;
        block.top[end] *= course->scale;
        block.z[end] = (end ? NEAR_SIDE : FAR_SIDE) * course->scale;
    }
    return block;
}

static bool covers(const CourseBlock *block, float x, float z) {
    return x >= block->x[0] && x < block->x[1] && z >= block->z[0] && z < block->z[1];
}

void course_update(Course *course, lope_vec3 feet, float seconds) {
    CourseBlock lift = course_block(course, COURSE_LIFT);
    float change = seconds / LIFT_SECONDS;
    course->lift += covers(&lift, feet.x, feet.z) ? change : -change;
    course->lift = fast_clamp(course->lift, 0, 1);
}

float course_ground(void *user, float x, float z) {
    for (int i = 0; i < COURSE_BLOCKS; i++) {
        CourseBlock block = course_block(user, i);
        if (covers(&block, x, z))
            return block.top[0] +
                   (block.top[1] - block.top[0]) * (x - block.x[0]) / (block.x[1] - block.x[0]);
    }
    return 0;
}
