// Each function brings its argument near zero, where a short Taylor series is exact enough.
#include "base/portable.h"

#include <math.h>

#define LN2 0.69314718055994530942

// The sine of `x` plus a number of quarter turns.
static double sine(double x, int quarters) {
    if (!isfinite(x))
        return NAN;
    x = fmod(x, 2 * PI);
    double turned = round(x / (PI / 2));
    x -= turned * (PI / 2);
    quarters = (quarters + (int)turned + 4) % 4;

    // Horner's rule, over the even powers for a cosine or the odd ones for a sine.
    int odd = quarters % 2 == 0;
    double sum = 1;
    for (int n = 16 + odd; n > 1; n -= 2)
        sum = 1 - sum * (x * x / (n * (n - 1)));
    sum *= odd ? x : 1;
    return quarters < 2 ? sum : -sum;
}

double portable_sin(double x) {
    return sine(x, 0);
}

double portable_cos(double x) {
    return sine(x, 1);
}

// 1 + s/3 + s^2/5 + ..., for |s| < 0.04. Times x, it is atanh(x) for s = x^2, atan(x) for -x^2.
static double odd_series(double s) {
    double sum = 0;
    for (int n = 23; n > 0; n -= 2)
        sum = 1.0 / n + s * sum;
    return sum;
}

double portable_atan2(double y, double x) {
    double across = fabs(x), up = fabs(y);
    double slope = up == 0 ? 0 : up < across ? up / across : across / up;
    for (int halvings = 0; halvings < 2; halvings++)
        slope /= 1 + sqrt(1 + slope * slope);
    double angle = 4 * slope * odd_series(-slope * slope);
    if (up != 0 && up >= across)
        angle = PI / 2 - angle;
    return copysign(x < 0 ? PI - angle : angle, y);
}

double portable_acos(double x) {
    x = fmax(-1, fmin(1, x));
    return portable_atan2(sqrt((1 - x) * (1 + x)), x);
}

double portable_exp(double x) {
    if (!(fabs(x) < 710))
        return x < 0 ? 0 : x * INFINITY;
    double doublings = round(x / LN2), sum = 1;
    x -= doublings * LN2;
    for (int n = 14; n > 0; n--)
        sum = 1 + sum * (x / n);
    return ldexp(sum, (int)doublings);
}

double portable_log(double x) {
    if (!(x > 0) || isinf(x))
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int doublings;
    x = frexp(x, &doublings);
    if (x * x < 0.5)
        x *= 2, doublings--;
    double t = (x - 1) / (x + 1);
    return 2 * t * odd_series(t * t) + doublings * LN2;
}

double portable_pow(double x, double y) {
    return y == 0 ? 1 : portable_exp(y * portable_log(x));
}
