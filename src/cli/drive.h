// Drive scripts: lines that each give a time, and what the walker is to do from then on.
#ifndef LOPE_CLI_DRIVE_H
#define LOPE_CLI_DRIVE_H

#include "base/context.h"
#include "lope.h"

// All that is in force from one line to the next.
typedef struct DriveStep {
    double time;        // seconds; never less than the one before
    lope_vec3 velocity; // metres a second
    lope_vec3 facing;   // zero for the way it goes
    float crouch;       // 0 to 1
    float jump;         // metres to rise, at this very time; 0 for no jump
    bool looks;
    lope_vec3 look; // in the world
} DriveStep;

typedef LIST(DriveStep) Drive;

// Errors name the line. It writes into `text`.
bool parse_drive(Context *ctx, char *text, Drive *drive);
// Errors name the file too.
bool read_drive(Context *ctx, const char *path, Drive *drive);

// Moves a walker from one time to another, changing course at the very time of each step.
void drive_walker(const Drive *drive, lope_walker *walker, double from, double to);

#endif
