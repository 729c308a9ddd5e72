//! The little linear algebra that fits need.

/// A square matrix, by rows.
pub(crate) type Matrix = Vec<Vec<f64>>;

/// Gauss-Jordan elimination in place. The matrix must be positive definite, so that no pivot is
/// zero.
pub(crate) fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut own = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut own[pivot], 1.0);
        own.iter_mut().for_each(|cell| *cell /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&own).for_each(|(cell, own)| *cell -= factor * own);
        }
        matrix[pivot] = own;
    }
    matrix
}
