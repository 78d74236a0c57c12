/* A bit reversal, loops that double, and structs by value. */
typedef struct { float re, im; } complex_t;

static complex_t times(complex_t a, complex_t b) {
    complex_t product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

void fft(complex_t *x, const complex_t *twiddles, unsigned n) {
    for (unsigned i = 1, j = 0; i < n; i++) {
        unsigned bit = n >> 1;
        for (; j & bit; bit >>= 1)
            j ^= bit;
        j ^= bit;
        if (i < j) {
            complex_t kept = x[i];
            x[i] = x[j];
            x[j] = kept;
        }
    }
    for (unsigned span = 2; span <= n; span <<= 1)
        for (complex_t *low = x; low < x + n; low += span)
            for (unsigned k = 0; k < span / 2; k++) {
                complex_t *high = low + k + span / 2, turned = times(*high, twiddles[n / span * k]);
                high->re = low[k].re - turned.re;
                high->im = low[k].im - turned.im;
                low[k].re += turned.re;
                low[k].im += turned.im;
            }
}
