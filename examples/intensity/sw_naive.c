/* Local alignment as it is first written: one loop over the cells, with the scores and the
   directions in DRAM. The first row and the first column are a border of zeros. */
#ifndef N
#define N 256 /* columns: the query */
#endif
#ifndef M
#define M 2048 /* rows: the target */
#endif

enum { REWARD = 2, PENALTY = 1, GAP = 1 };
enum direction { NONE, FROM_DIAGONAL, FROM_ABOVE, FROM_LEFT };

void sw_naive(const char *query, const char *target, int *h, short *directions, int *peak_at) {
    int west = 0, north_west = 0, peak = 0;
    *peak_at = 0;
    for (int at = N; at < N * M; at++) {
        int i = at / N, j = at % N;
        if (j == 0) {
            west = north_west = 0;
            continue;
        }
        int north = h[at - N];
        int diagonal = north_west + (target[i] == query[j] ? REWARD : -PENALTY);
        int above = north - GAP, left = west - GAP;
        int here = 0;
        enum direction from = NONE;
        if (here < diagonal) here = diagonal, from = FROM_DIAGONAL;
        if (here < above) here = above, from = FROM_ABOVE;
        if (here < left) here = left, from = FROM_LEFT;
        h[at] = here;
        directions[at] = from;
        if (peak < here) *peak_at = at, peak = here;
        west = here;
        north_west = north;
    }
}
