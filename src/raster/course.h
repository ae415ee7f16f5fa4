// A small course to try a character's moves on: stairs, a lift, a ledge and a slope, in one row.
#ifndef LOPE_RASTER_COURSE_H
#define LOPE_RASTER_COURSE_H

#include "lope.h"

typedef struct Course {
    float scale; // 1 for a person of 1.8 m; at 0 there is no course
    float lift;  // how far the lift has risen, from 0 to 1
} Course;

// A prism on the floor, whose top may slope along X. In metres.
typedef struct CourseBlock {
    float x[2], z[2];
    float top[2]; // at the two ends of `x`
} CourseBlock;

// The blocks are in order of X.
enum { COURSE_BLOCKS = 8, COURSE_LIFT = 2 };

// A course that this walker can climb. It stands a few steps from the origin, toward -Z.
Course course_for(const lope_walker *walker, float height);
// The lift rises while someone is over it, and otherwise sinks to the floor.
void course_update(Course *course, lope_vec3 feet, float seconds);
CourseBlock course_block(const Course *course, int index);
// A walker's lope_ground, whose `user` is a Course. It is 0 all round the course.
float course_ground(void *user, float x, float z);

#endif
