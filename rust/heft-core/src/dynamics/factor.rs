//! Solves a symmetric, positive system by `L·D·Lᵀ`, skipping its zeros.
//!
//! The joints of a tree that are listed from its leaves inward make no new nonzeros, so a chain or a
//! ragdoll is solved in a time that grows with its length.

/// Added to the diagonal as a share of it, so that redundant rows, as in a closed loop, share their load.
const REGULARIZATION: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Factorization {
    size: usize,
    /// The upper triangle, row by row in a square.
    matrix: Vec<f64>,
    /// The nonzeros of each column of `L`, and where each column ends.
    entries: Vec<(usize, f64)>,
    ends: Vec<usize>,
    inverse_diagonal: Vec<f64>,
}

impl Factorization {
    pub fn reset(&mut self, size: usize) {
        self.size = size;
        self.matrix.clear();
        self.matrix.resize(size * size, 0.0);
    }

    /// `row` must not be past `column`.
    pub fn add(&mut self, row: usize, column: usize, value: f32) {
        let weight = if row == column {
            1.0 + REGULARIZATION
        } else {
            1.0
        };
        self.matrix[row * self.size + column] += f64::from(value) * weight;
    }

    pub fn factor(&mut self) {
        let size = self.size;
        self.entries.clear();
        self.ends.clear();
        self.inverse_diagonal.clear();
        for pivot in 0..size {
            let (first, row) = (self.entries.len(), &self.matrix[pivot * size..][..size]);
            // A row that nothing can move along, such as one between two fixed things, is left out.
            let inverse = if row[pivot] > 1e-12 {
                row[pivot].recip()
            } else {
                0.0
            };
            let diagonal = row[pivot];
            let nonzeros = row
                .iter()
                .enumerate()
                .skip(pivot + 1)
                .filter(|(_, value)| **value != 0.0);
            self.entries
                .extend(nonzeros.map(|(index, value)| (index, value * inverse)));
            let column = &self.entries[first..];
            for (place, &(upper, a)) in column.iter().enumerate() {
                for &(lower, b) in &column[place..] {
                    self.matrix[upper * size + lower] -= a * diagonal * b;
                }
            }
            self.ends.push(self.entries.len());
            self.inverse_diagonal.push(inverse);
        }
    }

    /// Replaces `N` right-hand sides, which lie side by side, by their solutions.
    pub fn solve<const N: usize>(&self, values: &mut [[f64; N]]) {
        let column = |pivot: usize| {
            &self.entries[pivot.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[pivot]]
        };
        let less = |from: [f64; N], factor: f64, other: [f64; N]| {
            std::array::from_fn(|side| from[side] - factor * other[side])
        };
        for pivot in 0..self.size {
            let value = values[pivot];
            if value != [0.0; N] {
                for &(index, factor) in column(pivot) {
                    values[index] = less(values[index], factor, value);
                }
            }
        }
        for pivot in (0..self.size).rev() {
            let own = values[pivot].map(|value| value * self.inverse_diagonal[pivot]);
            values[pivot] = column(pivot).iter().fold(own, |sum, &(index, factor)| {
                less(sum, factor, values[index])
            });
        }
    }
}
