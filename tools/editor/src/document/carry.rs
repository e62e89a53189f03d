//! Making a change that was made to one emitter in another.

use serde_json::Value as Json;

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// For emitters that are edited together.
    Always,
    /// For an emitter that extends the changed one: what it has changed itself stays.
    WhereAlike,
}

/// Changes in `other` what differs between `old` and `new`, and nothing else.
pub fn carry(old: &Json, new: &Json, other: &mut Json, reach: Reach) {
    let is_reached = reach == Reach::Always || old == other;
    match (old, new, &mut *other) {
        _ if old == new => {}
        (Json::Object(old), Json::Object(new), Json::Object(other))
            if old.get("type") == new.get("type") =>
        {
            // A drag's rate is not a spiral's.
            let is_same_kind = old.get("type") == other.get("type");
            for (key, other) in other.iter_mut().filter(|_| is_same_kind) {
                if let (Some(old), Some(new)) = (old.get(key), new.get(key)) {
                    carry(old, new, other, reach);
                }
            }
        }
        (Json::Array(old), Json::Array(new), Json::Array(other))
            if reach == Reach::Always && is_list_of_kinds(old, new) =>
        {
            carry_list(old, new, other);
        }
        (Json::Array(old), Json::Array(new), Json::Array(other))
            if reach == Reach::Always
                && [old.len(), new.len(), other.len()] == [3; 3]
                && !old[0].is_array() =>
        {
            (0..3).for_each(|axis| carry(&old[axis], &new[axis], &mut other[axis], reach));
        }
        _ if is_reached => other.clone_from(new),
        _ => {}
    }
}

fn is_list_of_kinds(old: &[Json], new: &[Json]) -> bool {
    old.iter().chain(new).all(|item| item.get("type").is_some())
}

/// Forces and colliders are matched by their kind, so that another emitter keeps its own.
fn carry_list(old: &[Json], new: &[Json], other: &mut Vec<Json>) {
    let counterpart = |list: &[Json], index: usize| {
        let is_alike = |item: &Json| item["type"] == old[index]["type"];
        let earlier = old[..index].iter().filter(|item| is_alike(item)).count();
        (0..list.len()).filter(|&at| is_alike(&list[at])).nth(earlier)
    };
    let is_reordered = old.len() == new.len() && old.iter().all(|item| new.contains(item));
    if old == other.as_slice() {
        *other = new.to_vec();
    } else if new.len() > old.len() {
        other.extend_from_slice(&new[old.len()..]);
    } else if !is_reordered {
        let changed =
            (0..old.len()).filter(|&index| old.len() == new.len() || !new.contains(&old[index]));
        for index in changed.rev() {
            match counterpart(other, index) {
                Some(at) if new.len() < old.len() => drop(other.remove(at)),
                Some(at) => carry(&old[index], &new[index], &mut other[at], Reach::Always),
                None => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn carried(old: Json, new: Json, mut other: Json, reach: Reach) -> Json {
        carry(&old, &new, &mut other, reach);
        other
    }

    #[test]
    fn only_what_changed_is_carried() {
        let emitter = |size: f64, y: f64, x: f64| json!({ "size": size, "position": [x, y, 0.0] });
        let result =
            |reach| carried(emitter(1., 0., 0.), emitter(1., 2., 0.), emitter(5., 7., 9.), reach);
        assert_eq!(result(Reach::Always), emitter(5., 2., 9.));
        assert_eq!(result(Reach::WhereAlike), emitter(5., 7., 9.));
    }

    #[test]
    fn forces_are_matched_by_their_kind() {
        let drag = |rate: u32| json!({ "type": "drag", "rate": rate });
        let spiral = json!({ "type": "spiral", "rate": 9 });
        let result = |new| carried(json!([drag(1)]), new, json!([spiral, drag(5)]), Reach::Always);
        assert_eq!(result(json!([drag(2)])), json!([spiral, drag(2)]));
        assert_eq!(result(json!([])), json!([spiral]));
        assert_eq!(result(json!([drag(1), drag(3)])), json!([spiral, drag(5), drag(3)]));
    }
}
