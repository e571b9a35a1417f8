#pragma once

struct curandStateXORWOW { double words[6]; };
struct __align__(16) curandStatePhilox4_32_10 { double words[8]; };
typedef curandStateXORWOW curandState, curandState_t, curandStateXORWOW_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

template <class S> void curand_init(unsigned long long, unsigned long long, unsigned long long, S *);
template <class S> unsigned curand(S *);
template <class S> float curand_uniform(S *);
template <class S> float curand_normal(S *);
template <class S> double curand_uniform_double(S *);
template <class S> double curand_normal_double(S *);
