//! The twin of `sort.wgsl`: any stable sort gives the same order.

use super::sprite::KEY_NOT_DRAWN;

/// The indices of the keys that are drawn, in order of key or else as they come.
pub fn sort(keys: &[u32], by_key: bool) -> Vec<u32> {
    let mut drawn: Vec<_> =
        keys.iter().copied().zip(0..).filter(|&(key, _)| key != KEY_NOT_DRAWN).collect();
    if by_key {
        drawn.sort_by_key(|&(key, _)| key);
    }
    drawn.into_iter().map(|(_, index)| index).collect()
}
