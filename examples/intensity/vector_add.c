/* The sum of two vectors: the first kernel of every course. */
#ifndef N
#define N 100
#endif

void vector_add(const int x[N], const int y[N], int sum[N]) {
    for (int k = 0; k < N; ++k)
        sum[k] = x[k] + y[k];
}
