// Sines, logarithms and their kin, with the same bits on every machine.
//
// The C library's versions differ in the last place between systems, and glibc's even between
// CPUs. One such bit can change a rounding, and so the bytes of a packed file. These use only
// operations that IEEE 754 defines exactly, and are good to about 1e-15. The compiler calls no
// other transcendental function; sqrt, floor, round and fmod are exact and need no twin.
#ifndef LOPE_BASE_PORTABLE_H
#define LOPE_BASE_PORTABLE_H

#define PI 3.14159265358979323846

double portable_sin(double x);
double portable_cos(double x);
double portable_atan2(double y, double x);
double portable_acos(double x); // x is clamped to [-1, 1]
double portable_exp(double x);
double portable_log(double x);
double portable_pow(double x, double y); // x >= 0

#endif
