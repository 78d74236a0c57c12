// sw_buffered.cpp and sw_systolic.cpp against the textbook recurrence, in every cell.
#include <random>
#include <vector>

#include "sw_buffered.h"
#include "sw_systolic.h"

using buffered::M;
using buffered::N;
constexpr int PAIRS = 6;

static void expect(bool same, const char *what, int pair, int row, int column) {
    if (same) return;
    std::printf("%s is wrong for pair %d, at row %d and column %d\n", what, pair, row, column);
    std::exit(1);
}

static void check(int pair) {
    std::mt19937 random(pair);
    std::vector<char> query(N), target(M);
    for (char &letter : query) letter = random() % 4;
    for (char &letter : target) letter = random() % 4;
    // An exact copy reaches the highest score that a PE must hold.
    if (pair % 2) std::copy(query.begin(), query.end(), target.begin() + random() % (M - N));

    std::vector<buffered::Direction> cells(N * M);
    int peak_at = -1;
    buffered::sw_buffered(query.data(), target.data(), cells.data(), &peak_at);

    std::vector<systolic::Word> packed(1 + M / N), steps(systolic::STEPS);
    for (int k = 0; k < N + M; k++) packed[k / N].put(k % N * 2 + 1, k % N * 2, k < N ? query[k] : target[k - N]);
    systolic::sw_systolic(&packed[0], &packed[1], steps.data());

    std::vector<std::vector<int>> h(M + 1, std::vector<int>(N + 1));
    int peak = 0, first_peak = 0;
    for (int row = 0; row < M; row++)
        for (int column = 0; column < N; column++) {
            const int diagonal = h[row][column] + (query[column] == target[row] ? 2 : -1);
            const std::pair<int, int> ways[] = {{diagonal, buffered::DIAGONAL},
                                                {h[row][column + 1] - 1, buffered::UP},
                                                {h[row + 1][column] - 1, buffered::LEFT}};
            int score = 0, direction = buffered::STOP;
            for (const auto &[reached, from] : ways)
                if (reached > score) score = reached, direction = from;
            h[row + 1][column + 1] = score;
            if (score > peak) peak = score, first_peak = row * N + column;
            const int in_word = steps[row + column].get(2 * column + 1, 2 * column);
            expect(cells[row * N + column] == direction, "sw_buffered's direction", pair, row, column);
            expect(in_word == direction, "sw_systolic's direction", pair, row, column);
        }
    expect(peak_at == first_peak, "sw_buffered's peak", pair, first_peak / N, first_peak % N);
}

int main() {
    for (int pair = 0; pair < PAIRS; pair++) check(pair);
    std::printf("both examples are right in all cells of %d random pairs\n", PAIRS);
}
