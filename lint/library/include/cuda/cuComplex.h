#pragma once

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;
float2 make_cuFloatComplex(float, float), make_cuComplex(float, float), cuCaddf(float2, float2),
    cuCsubf(float2, float2), cuCmulf(float2, float2), cuConjf(float2);
double2 make_cuDoubleComplex(double, double), cuCadd(double2, double2), cuCsub(double2, double2),
    cuCmul(double2, double2), cuConj(double2);
float cuCrealf(float2), cuCimagf(float2), cuCabsf(float2);
double cuCreal(double2), cuCimag(double2), cuCabs(double2);
