//! The hidden sub-emitter that a trail is made of.

use super::*;

/// An orbit or a spiral turns by at most this many degrees from one point of a trail to the next.
const MAX_TURN: f64 = 10.0;
/// It gets no more segments than this for that, since its points take room in the pool.
const MAX_REFINED_SEGMENTS: f64 = 64.0;

impl Emitter {
    /// The sub-emitter that lays the points of the trail. `name` is this emitter's name.
    ///
    /// Its curves `over_emitter` run along the trail, and those `over_life` over the particle's life.
    pub(crate) fn trail_emitter(&self, name: &str) -> Option<Self> {
        let trail = self.trail.as_ref()?;
        let interval = trail.length / self.trail_segments(trail);
        let mut material = trail.material.clone().unwrap_or_else(|| self.material.clone());
        if material.mask == Mask::Pixel {
            material.mask = Mask::Line;
        }
        material.layers.retain(|layer| layer.usage != LayerUsage::Displace);
        // A trail has no rotation of its own to face by.
        let mut sprite = self.sprite.for_ribbon();
        if sprite.facing != Some(Facing::Flat) || trail.tube.is_some() {
            sprite = Sprite::default().min_pixels(sprite.min_pixels);
        }
        let (width, color) = self.remembered_curves(&trail.history);
        let space = trail.space.unwrap_or(self.space);
        Some(Self {
            name: format!("{name} (trail)"),
            enabled: self.enabled,
            frame: Frame::Effect,
            space,
            follow: if space == self.space { self.follow.clone() } else { Follow::default() },
            emission: Emission::per_second(1.0 / interval).on(Trigger::Life).of(name),
            // The last segment is cut short at the trail's end, so it needs the point beyond.
            lifetime: (trail.length + interval).into(),
            size: Value::from(1.0).over_life(width).over_emitter(trail.width.clone()),
            color: Value::from(Color::WHITE).over_life(color).over_emitter(trail.color.clone()),
            custom: self.custom.clone(),
            ribbon: Some(Ribbon {
                to_origin: true,
                repeats: trail.repeats,
                mirror: false,
                tube: trail.tube,
                ..Ribbon::default()
            }),
            visibility: self.visibility.clone(),
            sprite,
            material,
            ..Self::default()
        })
    }

    /// An author who asks for fewer segments than the default gets no more than those.
    fn trail_segments(&self, trail: &Trail) -> f64 {
        let turn_rate = |force: &Force| match force {
            Force::Attract(Attract { orbit: rate, .. }) | Force::Spiral(Spiral { rate, .. }) => {
                rate.ends()[0].abs().max(rate.ends()[1].abs())
                    * rate.over_life.peak()
                    * rate.over_emitter.peak()
            }
            _ => 0.0,
        };
        let fastest = self.forces.iter().map(turn_rate).fold(0.0, f64::max);
        let asked = f64::from(trail.segments);
        match trail.segments < Trail::default().segments {
            true => asked,
            false => {
                (fastest * trail.length / MAX_TURN).ceil().min(MAX_REFINED_SEGMENTS).max(asked)
            }
        }
    }

    /// The parts of the curves of size and colour that a trail shows as they were.
    fn remembered_curves(&self, history: &History) -> (Curve, Curve<Color>) {
        // Growth is added after the curve, which then is no factor on the size.
        let size = (history.size && self.growth.is_zero()).then(|| self.size.over_life.clone());
        let kept = [history.color, history.color, history.color, history.alpha];
        let mask = |key: &Key<Color>| {
            let value = std::array::from_fn(|i| if kept[i] { key.value.0[i] } else { 1.0 });
            Key { value: Color(value), ..*key }
        };
        let keys = self.color.over_life.keys.iter().filter(|_| history.color || history.alpha);
        (size.unwrap_or_default(), keys.map(mask).collect())
    }
}
