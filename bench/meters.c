// Measures time by the CPU clock, and instructions and code size by running other tools.
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double time_job(TimedFunction *job, void *data) {
    // A batch outlasts the clock's resolution, yet most batches escape being interrupted.
    const double batch_seconds = 1e-3, total_seconds = 0.2;
    const int min_batches = 5;
    double best = INFINITY, start = cpu_seconds();
    int iteration = 0, iterations = 1, batches = 0;
    while (batches < min_batches || cpu_seconds() - start < total_seconds) {
        double before = cpu_seconds();
        for (int i = 0; i < iterations; i++)
            job(data, iteration++);
        double elapsed = cpu_seconds() - before;
        if (elapsed < batch_seconds) {
            iterations *= 2;
        } else {
            best = fmin(best, elapsed / iterations);
            batches++;
        }
    }
    return best;
}

// Runs a program and reads the number that follows `label` in what it prints; 0 if there is none.
static double number_from(const char *const *command, const char *label) {
    int pipe_ends[2];
    if (pipe(pipe_ends) != 0)
        return 0;
    pid_t child = fork();
    if (child == 0) {
        dup2(pipe_ends[1], STDOUT_FILENO);
        dup2(pipe_ends[1], STDERR_FILENO);
        execvp(command[0], (char *const *)command);
        _exit(1);
    }
    close(pipe_ends[1]);
    char output[4096] = "";
    size_t length = 0;
    for (ssize_t got; (got = read(pipe_ends[0], output + length, sizeof output - 1 - length)) > 0;)
        length += (size_t)got;
    close(pipe_ends[0]);
    int status = 1;
    if (child > 0)
        waitpid(child, &status, 0);
    const char *found = strstr(output, label);
    return status == 0 && found ? strtod(found + strlen(label), NULL) : 0;
}

double count_instructions(const BenchSubject *subject, const Workload *work, bool simd) {
    const char *iterations = work->unit == PER_VERTEX ? "2" : "480";
    const char *command[] = {"valgrind",
                             "--tool=callgrind",
                             "--callgrind-out-file=/dev/null",
                             "--toggle-collect=repeat_work*",
                             subject->program,
                             work->name,
                             subject->path,
                             iterations,
                             simd ? NULL : "plain",
                             NULL};
    return number_from(command, "Collected :") / strtod(iterations, NULL);
}

size_t code_size(const char *object) {
    const char *command[] = {"size", object, NULL};
    return (size_t)number_from(command, "filename"); // the last heading, before the first figure
}
