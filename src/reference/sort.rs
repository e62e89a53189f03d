//! The twin of `sort.wesl`. Any stable sort gives the same order.

use crate::shared::*;

/// Returns the indices of the keys that are drawn: sorted if `by_key`, and otherwise as they come.
pub fn sort(keys: &[u32], by_key: bool) -> Vec<u32> {
    let key = |&index: &u32| keys[index as usize];
    let mut drawn: Vec<_> = (0..keys.len() as u32).filter(|i| key(i) != KEY_NOT_DRAWN).collect();
    if by_key {
        drawn.sort_by_key(key);
    }
    drawn
}
