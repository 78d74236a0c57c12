// A step of an N-body simulation, on structs that are reached by reference where they lie in DRAM.
#include <algorithm>
#include <cmath>

namespace physics {
struct Body {
    float position[3], velocity[3];
    float mass;
    char kind;

    void drift(float time) {
        for (int axis = 0; axis < 3; axis++)
            position[axis] += velocity[axis] * time;
    }
};

struct Settings {
    float time, softening;
};

namespace detail {
constexpr float square(float x) { return x * x; }

inline float distance(const Body &a, const Body &b, float softening = 0.5f) {
    float sum = softening;
    for (int axis = 0; axis < 3; axis++)
        sum += square(a.position[axis] - b.position[axis]);
    return std::sqrt(sum);
}
} // namespace detail

class Extent {
    float low = 0, high = 0;
    float &result;

  public:
    explicit Extent(float &to) : result(to) {}
    void add(float x) {
        low = std::min(low, x);
        high = std::max(high, x);
        result = high - low;
    }
};

template <class T> void exchange(T &a, T &b) {
    const T kept = a;
    a = b;
    b = kept;
}
} // namespace physics

void particles(physics::Body *bodies, const physics::Settings &settings, float *extents, float &heaviest, int count) {
    using physics::Body;
    namespace detail = physics::detail;
    static const float gravity = settings.softening * 2;
    physics::Extent extent(extents[0]);
    heaviest = 0;
    for (int i = 0; i < count; i++) {
        Body &body = bodies[i];
        const Body before = body;
        const auto pull = [&](const auto &other) { return gravity * other.mass / detail::distance(before, other); };
        for (const Body *other = bodies; other != bodies + i; other++) {
            const float force = pull(*other) * detail::square(0.25f);
            for (float &speed : body.velocity)
                speed -= force * other->mass;
        }
        (bodies + i)->drift(settings.time);
        for (float x : body.position)
            extent.add(x);
        heaviest = std::max(heaviest, body.mass);
        float &slot = i % 2 ? extents[1] : heaviest;
        slot += detail::distance(body, bodies[0], settings.softening);
    }
    for (int i = 0, j = count - 1; i < j; i++, j--)
        physics::exchange(bodies[i], bodies[j]);
}
