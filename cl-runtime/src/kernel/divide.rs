//! Division for the launch path, where nearly every divisor is a power of two.

/// `a / b`. A launch has a dozen of these, and each real division costs as much as a lock.
#[inline]
pub(super) fn divide(a: usize, b: usize) -> usize {
    if b.is_power_of_two() {
        a >> b.trailing_zeros()
    } else {
        a / b
    }
}

/// `a.div_ceil(b)`.
#[inline]
pub(super) fn divide_up(a: usize, b: usize) -> usize {
    a.checked_sub(1).map_or(0, |less| divide(less, b) + 1)
}
