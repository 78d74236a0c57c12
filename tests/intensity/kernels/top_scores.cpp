// Keeps the best few hits in a sorted row of registers. Where a hit goes, and whether it is logged, depends on data.
#include <ap_fixed.h>
#include <ap_int.h>

struct Hit {
    ap_ufixed<16, 8> score;
    ap_uint<16> index;

    bool operator>(const Hit &other) const {
        return score > other.score || (score == other.score && index < other.index);
    }
};

template <int Places> struct Podium {
    Hit held = {0, 0};
    Podium<Places - 1> below;

    void offer(const Hit &hit) {
        if (hit > held) {
            below.offer(held);
            held = hit;
        } else {
            below.offer(hit);
        }
    }
    void save(Hit *to) const {
        *to = held;
        below.save(to + 1);
    }
};

template <> struct Podium<0> {
    void offer(const Hit &) {}
    void save(Hit *) const {}
};

void top_scores(const ap_uint<32> *records, Hit *best, int *rejected, int count) {
#pragma HLS INTERFACE m_axi port=records
#pragma HLS INTERFACE m_axi port=best
    Podium<4> podium;
    for (int k = 0; k < count; k++) {
        const ap_uint<32> record = records[k];
        Hit hit = {record.range(7, 0).to_uint(), k};
        switch (record.range(31, 30).to_uint()) {
        case 0:
            ++*rejected;
            continue;
        case 1:
            hit.score >>= 1;
            break;
        default:
            break;
        }
        podium.offer(hit);
    }
    podium.save(best);
}
