//! An instance at rest has its births planned ahead, and nothing may show that.

use motes::headless::Particle;
use motes::{Event, InstanceId, Scene};

use crate::support::*;

type Command = fn(&mut Scene, InstanceId);

/// The particles after each of some frames, and the events of all.
fn history(
    player: &mut Player,
    emitters: &str,
    command: Command,
) -> (Vec<Vec<Particle>>, Vec<(u32, Event)>) {
    let effect = player.scene().load(&effect(emitters)).unwrap();
    let id = player.scene().spawn(effect, [1.0, 2.0, 3.0]).unwrap();
    let (mut states, mut events) = (Vec::new(), Vec::new());
    for frame in 0..200 {
        if frame == 70 {
            command(player.scene(), id);
        }
        player.scene().update(STEP).unwrap();
        events.extend(player.scene().events().iter().map(|&event| (frame, event)));
        if frame % 10 == 1 {
            states.push(player.particles());
        }
    }
    player.scene().unload(effect).unwrap();
    player.scene().set_gravity([0.0, -9.81, 0.0]).unwrap();
    (states, events)
}

#[test]
fn a_command_takes_effect_as_if_each_step_were_planned_by_itself() {
    let commands: [Command; 8] = [
        |_, _| {},
        |scene, id| scene.stop(id).unwrap(),
        |scene, id| scene.clear(id).unwrap(),
        |scene, id| scene.burst(id, 70).unwrap(),
        |scene, id| scene.move_to(id, [5.0, 0.0, 0.0]).unwrap(),
        |scene, id| scene.adjust(id, |controls| controls.rate = 0.3).unwrap(),
        |scene, id| scene.adjust(id, |controls| controls.speed = 3.0).unwrap(),
        |scene, _| scene.set_gravity([1.0, 0.0, 0.0]).unwrap(),
    ];
    let emitters = |limit: &str| {
        let rest = r#""lifetime": [0.5, 0.9], "launch": { "spread": 30, "speed": 2 }, "forces": [{ "type": "gravity" }]"#;
        format!(
            r#"{{ "emission": {{ "rate": 47 {limit} }}, {rest} }},
               {{ "emission": {{ "count": 20, "duration": 0.9, "period": 1.4 {limit} }}, {rest} }}"#
        )
    };
    let outline = |(states, events): (Vec<Vec<Particle>>, Vec<(u32, Event)>)| {
        let particle = |p: &Particle| (p.id.serial, p.position, p.velocity, p.age, p.lifetime);
        let states: Vec<Vec<_>> =
            states.iter().map(|state| state.iter().map(particle).collect()).collect();
        (states, events.iter().map(|(frame, event)| (*frame, event.kind)).collect::<Vec<_>>())
    };
    on_both(|player| {
        for (index, command) in commands.into_iter().enumerate() {
            // An emitter with a maximum count is never planned ahead.
            let stepwise = outline(history(player, &emitters(r#", "max_count": 1000"#), command));
            assert!(stepwise.0[5].len() > 30);
            assert!(
                outline(history(player, &emitters(""), command)) == stepwise,
                "command {index}"
            );
        }
    });
}
