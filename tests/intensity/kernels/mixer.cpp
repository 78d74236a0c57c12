// A radio's front end in fixed point: an oscillator, a complex product, a FIR filter and a decimator.
#include <ap_fixed.h>
#include <hls_math.h>

namespace dsp {
using Sample = ap_fixed<18, 2>;

struct Iq {
    Sample i, q;

    Iq() : i(0), q(0) {}
    Iq(Sample real, Sample imaginary) : i(real), q(imaginary) {}
    Iq operator*(const Iq &other) const { return Iq(i * other.i - q * other.q, i * other.q + q * other.i); }
    Iq operator*(Sample gain) const { return {i * gain, q * gain}; }
    Iq operator-() const { return Iq(-i, -q); }
    Iq &operator+=(const Iq &other) {
        i += other.i;
        this->q += other.q;
        return *this;
    }
};

inline Iq operator+(Iq a, const Iq &b) { return a += b; }

class Oscillator {
    ap_ufixed<12, 0> phase, step;

  public:
    explicit Oscillator(int cycles) : phase(0), step(1.0 / cycles) {}
    Iq operator()() {
        phase += step;
        const float angle = phase.to_float() * (2 * 3.14159f);
        return Iq(hls::cos(angle), hls::sin(angle));
    }
};

template <int Taps> class Fir {
    Iq line[Taps];
    Sample weights[Taps];

  public:
    explicit Fir(const Sample *from) {
        for (Sample &weight : weights)
            weight = *from++;
    }
    void push(const Iq &sample) {
        for (int k = Taps - 1; k > 0; --k)
            line[k] = line[k - 1];
        line[0] = sample;
    }
    Iq output() const {
        Iq sum;
        for (int k = 0; k < Taps; ++k)
            sum = sum + line[k] * weights[k];
        return sum;
    }
};
} // namespace dsp

void mixer(const dsp::Iq *in, const dsp::Sample *weights, dsp::Iq *out, int samples) {
#pragma HLS INTERFACE m_axi port=in bundle=radio
#pragma HLS INTERFACE m_axi port=out bundle=radio
#pragma HLS INTERFACE bram port=weights
#pragma HLS INTERFACE s_axilite port=samples
    dsp::Oscillator oscillator(samples);
    dsp::Fir<7> filter(weights);
    for (int n = 0; n < samples; n++) {
#pragma HLS PIPELINE II=1
        filter.push(in[n] * oscillator());
        if (n % 4 == 3)
            out[n / 4] += n & 4 ? -filter.output() : filter.output();
    }
}
