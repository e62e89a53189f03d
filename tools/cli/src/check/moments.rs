//! Choosing the times that a golden shows, so that each emitter is seen early, midway and late.

use std::collections::BTreeMap;
use std::sync::Arc;

use motes::Effect;
use motes::headless::Headless;

use crate::{Result, output, progress};

/// How long an effect is followed unless a time is given.
const LONGEST: f64 = 120.0;

/// Plays an effect that has just been spawned, and returns up to `most` times in whole milliseconds.
/// A time that is given is the last of them.
pub fn choose(
    player: &mut Headless,
    effect: &Effect,
    given: Option<f64>,
    most: usize,
) -> Result<Vec<f64>> {
    let times = times_to_try(effect, given);
    let mut lives: BTreeMap<Arc<str>, Vec<usize>> = BTreeMap::new();
    let (mut now, mut bar) = (0.0, progress::bar("choosing times"));
    for (index, &time) in times.iter().enumerate() {
        player.play(time - std::mem::replace(&mut now, time), 60.0, |_| {})?;
        for own in player.particles()?.chunk_by(|a, b| a.id.emitter == b.id.emitter) {
            lives.entry(own[0].id.emitter.clone()).or_default().push(index);
        }
        bar(index as f64 / times.len() as f64);
    }
    let last = given.map(|_| times.len() - 1);
    let chosen = cover(&lives.values().map(Vec::as_slice).collect::<Vec<_>>(), last, most);
    for (index, emitter) in
        effect.emitters.iter().enumerate().filter(|(_, emitter)| emitter.enabled)
    {
        let name =
            if emitter.name.is_empty() { format!("emitter{index}") } else { emitter.name.clone() };
        if !lives.get(&name[..]).is_some_and(|life| life.iter().any(|it| chosen.contains(it))) {
            output::report(&format!(
                "warning: the golden shows no particle of `{name}` in {now} s; try --time"
            ));
        }
    }
    Ok(chosen.into_iter().map(|index| times[index]).collect())
}

/// They are close enough to catch the briefest emitter three times.
fn times_to_try(effect: &Effect, given: Option<f64>) -> Vec<f64> {
    let end =
        given.unwrap_or_else(|| motes_preview::time_of_first_lives(effect).clamp(0.05, LONGEST));
    let lifetimes =
        effect.emitters.iter().map(|emitter| emitter.lifetime.usual_range()[1] / effect.speed);
    let count = (4.0 * end / lifetimes.fold(f64::INFINITY, f64::min)).clamp(24.0, 2400.0).ceil();
    let time = |index: u32| (end * f64::from(index) / count * 1e3).floor() / 1e3;
    (1..count as u32).map(time).chain([end]).collect()
}

/// Picks few indices, of which one is in each third of each life. Lives that have none come first.
fn cover(lives: &[&[usize]], fixed: Option<usize>, most: usize) -> Vec<usize> {
    let thirds = lives.iter().flat_map(|life| life.chunks(life.len().div_ceil(3)));
    let mut wanted: Vec<_> =
        lives.iter().map(|&life| (life, 1e3)).chain(thirds.map(|third| (third, 1.0))).collect();
    let mut chosen = Vec::from_iter(fixed);
    while chosen.len() < most {
        wanted.retain(|(part, _)| !chosen.iter().any(|index| part.contains(index)));
        let mut worth = BTreeMap::<usize, f64>::new();
        for (part, weight) in &wanted {
            // Of equally good times, the one in the middle of its part wins.
            let centrality =
                |place: usize| 0.01 * place.min(part.len() - 1 - place) as f64 / part.len() as f64;
            part.iter().enumerate().for_each(|(place, &index)| {
                *worth.entry(index).or_default() += weight + centrality(place)
            });
        }
        let Some((best, _)) = worth.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        chosen.push(best);
    }
    chosen.sort_unstable();
    chosen
}

#[cfg(test)]
mod tests {
    use super::cover;

    #[test]
    fn each_third_of_each_life_gets_a_time_and_every_life_comes_before_any_third() {
        let (long, flash, late): (Vec<_>, _, _) = ((0..30).collect(), [3], [40, 41, 42]);
        let lives = [&long[..], &flash, &late];
        assert_eq!(cover(&lives, None, 16), [3, 15, 25, 40, 41, 42]);
        assert_eq!(cover(&lives, None, 2), [3, 41]);
        assert_eq!(cover(&[&long[..]], Some(29), 16), [5, 15, 29]);
    }
}
