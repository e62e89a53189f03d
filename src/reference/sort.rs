//! The twin of `sort.wesl`. Any stable sort gives the same order.

use super::view::present::Stage;
use super::view::ties::write_tie_keys;
use crate::shared::*;

/// Returns the indices of a view's keys that are drawn: sorted, or as they come if that will do.
pub fn sort(keys: &[u32], stage: &Stage) -> Vec<u32> {
    let key = |&index: &u32| keys[index as usize];
    let mut drawn: Vec<_> = (0..keys.len() as u32).filter(|i| key(i) != KEY_NOT_DRAWN).collect();
    if stage.list.tie_bits > 0 {
        let ties = write_tie_keys(stage, keys);
        drawn.sort_by_key(|&index| ties[index as usize]);
    }
    if stage.list.needs_order() {
        drawn.sort_by_key(key);
    }
    drawn
}
