//! Random WGSL, to which the interpreter must give the GPU's bits.
//!
//! `MOTES_SEEDS=100..200` runs other seeds.

use std::collections::HashSet;

use motes::Options;
use motes::effect::Custom;
use motes::parity::Parity;

use crate::support::random::{Dice, seeds};
use crate::support::random_functions::forms;
use crate::support::{device, effect};

/// Any so many seeds in a row have every form between them.
const SHARES: u64 = 8;
const PARTICLES: usize = 2000;

#[test]
fn random_functions_give_the_same_bits() {
    let (device, mut failures) = (device(), Vec::new());
    for seed in seeds(0..SHARES) {
        let share: Vec<_> =
            forms().into_iter().skip((seed % SHARES) as usize).step_by(SHARES as usize).collect();
        let mut effect = effect(&format!(r#"{{ "emission": {{ "count": {PARTICLES} }} }}"#));
        let code = Dice::new(seed).function(&share);
        effect.emitters[0].custom = Some(Custom::default().code(&code[..]));

        let mut parity = Parity::new(&device, &Options::default()).unwrap();
        let id = parity.scene().load(&effect).unwrap_or_else(|error| panic!("{error} in {code}"));
        parity.scene().spawn(id, [0.0; 3]).unwrap();
        let particles = parity.particles().unwrap();
        let digests: HashSet<_> =
            particles.iter().map(|it| it.position.map(f32::to_bits)).collect();
        assert!(digests.len() > PARTICLES / 2, "seed {seed} has {} results", digests.len());
        if !(parity.report().passed() && parity.report().bit_exact) {
            let saved = format!("target/failures/function-{seed}.json");
            std::fs::create_dir_all("target/failures")
                .and_then(|()| std::fs::write(&saved, effect.to_json()))
                .unwrap();
            failures.push(format!("{saved}: {}", parity.report()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
