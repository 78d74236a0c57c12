/* A sparse matrix in compressed rows times a vector. The inner loop's trips are data: see --trips. */
void spmv(int rows, const int *starts, const int *columns, const float *values, const float *x, float *y) {
    for (int row = 0; row < rows; row++) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}
