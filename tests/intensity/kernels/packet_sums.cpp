// Dataflow between AXI streams: packets are scrambled with a key each, and their sums go to DRAM.
#include <ap_axi_sdata.h>
#include <ap_int.h>
#include <hls_stream.h>

using Flit = ap_axiu<32, 0, 0, 0>;
using Value = ap_uint<32>;

static void receive(hls::stream<Flit> &in, hls::stream<Value> &values, int total) {
    while (total-- > 0)
        values.write(in.read().data);
}

template <class T> void fork(hls::stream<T> &in, hls::stream<T> &first, hls::stream<T> &second, int total) {
    for (int k = 0; k < total; k++) {
        T item;
        in >> item;
        first << item;
        second << item;
    }
}

static void fetch(const ap_uint<24> *keys, hls::stream<ap_uint<24>> &fetched, int packets) {
    for (int packet = 0; packet < packets; packet++)
        fetched << keys[packet];
}

static void send(hls::stream<Value> &values, hls::stream<ap_uint<24>> &keys, hls::stream<Flit> &out, int packets,
                 int beats) {
    for (int packet = 0; packet < packets; packet++) {
        const ap_uint<24> key = keys.read();
        for (int beat = 0; beat < beats; beat++) {
            Flit flit;
            flit.data = values.read() ^ key;
            flit.keep = -1;
            flit.last = beat == beats - 1;
            out << flit;
        }
    }
}

static void add_up(hls::stream<Value> &values, ap_uint<40> *sums, short *lengths, int packets, int beats) {
    for (int packet = 0; packet < packets; packet++) {
        ap_uint<40> sum = 0;
        for (int beat = 0; beat < beats; beat++) {
            const Value value = values.read();
            sum += value;
        }
        sums[packet] = sum;
        *lengths++ = 4 * beats;
    }
}

static void record(hls::stream<ap_uint<12>> &times, ap_uint<12> *log, int packets) {
    for (int packet = 0; packet < packets; packet++)
        times.read(log[packet]);
}

void packet_sums(hls::stream<Flit> &in, hls::stream<Flit> &out, hls::stream<ap_uint<12>> &times,
                 const ap_uint<24> *keys, ap_uint<40> *sums, short *lengths, ap_uint<12> *log, int packets, int beats) {
#pragma HLS INTERFACE axis port=in
#pragma HLS INTERFACE axis port=out
#pragma HLS INTERFACE ap_fifo port=lengths
#pragma HLS INTERFACE m_axi port=keys bundle=gmem0
#pragma HLS INTERFACE m_axi port=sums bundle=gmem1
#pragma HLS DATAFLOW
    hls::stream<Value> values("values"), branches[2];
    hls::stream<ap_uint<24>> fetched;
    receive(in, values, packets * beats);
    fork(values, branches[0], branches[1], packets * beats);
    fetch(keys, fetched, packets);
    send(branches[0], fetched, out, packets, beats);
    add_up(branches[1], sums, lengths, packets, beats);
    record(times, log, packets);
}
