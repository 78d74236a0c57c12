/* A state machine: a switch with continue, break and a case that falls through. */
typedef enum { IDLE, LOAD, RUN = 5, DONE } state_t;

void machine(char *bytes, long *totals, int n) {
    state_t state = IDLE;
    int loaded = 0;
    for (int i = 0; i < n; i++) {
        switch (state) {
        case IDLE:
            state = LOAD;
            continue;
        case LOAD:
            totals[0] = bytes[i];
            if (++loaded % 4)
                break;
        case RUN:
            totals[1]++;
            state = DONE;
            break;
        default:
            state = IDLE;
        }
        bytes[i] = 0;
    }
}
