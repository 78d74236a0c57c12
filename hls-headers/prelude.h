// For a file that uses the standard library without including it.
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#else
#include <ap_utils.h>
#include <float.h>
#include <hls_half.h>
#include <limits.h>
#include <stdalign.h>
#include <stddef.h>
#define _Float16 half
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef long ssize_t, time_t, clock_t;
typedef struct _IO_FILE FILE;
#endif

// C calls a library's function undeclared, so it is spared the names in math.h, such as y1.
#if !defined(__cplusplus) && !defined(__OPENCL_C_VERSION__)
#define INFINITY __builtin_inff()
#define HUGE_VALF INFINITY
#define HUGE_VAL __builtin_inf()
#define NAN __builtin_nanf("")
#define MAXFLOAT FLT_MAX
#define M_E 2.7182818284590452
#define M_LN2 0.6931471805599453
#define M_LN10 2.3025850929940457
#define M_LOG2E (1 / M_LN2)
#define M_PI 3.1415926535897932
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI (1 / M_PI)
#define M_2_PI (2 / M_PI)
#define M_SQRT2 1.4142135623730950
#define M_SQRT1_2 (M_SQRT2 / 2)
#endif

#ifdef __cplusplus
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iostream>
#define restrict __restrict
template <class _A, class _B> auto min(_A __a, _B __b) -> decltype(__a + __b);
template <class _A, class _B> auto max(_A __a, _B __b) -> decltype(__a + __b);
#endif
