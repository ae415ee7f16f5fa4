// Drive scripts: lines of "seconds x z", each the velocity wanted from then on.
#ifndef LOPE_CLI_DRIVE_H
#define LOPE_CLI_DRIVE_H

#include "base/context.h"
#include "lope.h"

typedef struct DriveStep {
    double time;        // seconds; never less than the one before
    lope_vec3 velocity; // metres a second
} DriveStep;

typedef LIST(DriveStep) Drive;

// Errors name the file and the line.
bool read_drive(Context *ctx, const char *path, Drive *drive);

// Steers a walker from one time to another, changing course at the very time of each step.
void drive_walker(const Drive *drive, lope_walker *walker, double from, double to);

#endif
