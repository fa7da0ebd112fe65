/* A symmetric positive-definite system in square blocks, of which many may be zero. At these sizes
 * fixed blocks and plain loops are several times faster than Eigen's general factorisation. */
#ifndef IKBENCH_PEERS_BLOCK_CHOLESKY_H
#define IKBENCH_PEERS_BLOCK_CHOLESKY_H

#include <vector>

#include <Eigen/Core>

template <int Size> class block_cholesky {
  public:
    using block = Eigen::Matrix<double, Size, Size>;
    using part = Eigen::Matrix<double, Size, 1>;

    explicit block_cholesky(int block_count)
        : count(block_count), blocks(block_count * block_count), present(blocks.size()) {
    }

    /* For row >= column. If (a, c) and (b, c) are set, with a > b > c, then so must (a, b) be. */
    block &set(int row, int column) {
        present[row * count + column] = true;
        return at(row, column);
    }

    /* Overwrites the blocks with their factor, and the right side with the solution. */
    void solve(std::vector<part> &sides) {
        for (int k = 0; k < count; k++) {
            eliminate(k, sides);
        }
        for (int k = count - 1; k >= 0; k--) {
            for (int row = k + 1; row < count; row++) {
                if (has(row, k)) {
                    sides[k].noalias() -= at(row, k).transpose() * sides[row];
                }
            }
            for (int i = Size - 1; i >= 0; i--) {
                for (int j = i + 1; j < Size; j++) {
                    sides[k](i) -= at(k, k)(j, i) * sides[k](j);
                }
                sides[k](i) *= at(k, k)(i, i);
            }
        }
    }

  private:
    int count;
    std::vector<block> blocks;
    std::vector<char> present;

    block &at(int row, int column) {
        return blocks[row * count + column];
    }

    bool has(int row, int column) const {
        return present[row * count + column];
    }

    /* Leaves the reciprocals on the diagonal. */
    static void factor(block &lower) {
        for (int j = 0; j < Size; j++) {
            for (int k = 0; k < j; k++) {
                double coefficient = lower(j, k);
                lower.col(j) -= coefficient * lower.col(k);
            }
            double inverse = 1 / std::sqrt(lower(j, j));
            lower.col(j) *= inverse;
            lower(j, j) = inverse;
        }
    }

    /* rows = rows * inverse(lower)' */
    template <class Rows> static void divide(Rows &&rows, const block &lower) {
        for (int j = 0; j < Size; j++) {
            for (int k = 0; k < j; k++) {
                rows.col(j) -= lower(j, k) * rows.col(k);
            }
            rows.col(j) *= lower(j, j);
        }
    }

    void eliminate(int k, std::vector<part> &sides) {
        factor(at(k, k));
        divide(sides[k].transpose(), at(k, k));
        for (int row = k + 1; row < count; row++) {
            if (!has(row, k)) {
                continue;
            }
            divide(at(row, k), at(k, k));
            sides[row].noalias() -= at(row, k) * sides[k];
            for (int column = k + 1; column <= row; column++) {
                if (has(column, k)) {
                    at(row, column).noalias() -= at(row, k).lazyProduct(at(column, k).transpose());
                }
            }
        }
    }
};

#endif
