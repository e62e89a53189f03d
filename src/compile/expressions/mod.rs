//! An emitter's expressions, made into code beside its custom WGSL.
//!
//! An expression of parameters alone is evaluated by the host, and its result is an *input* of the
//! kernels. The others are evaluated for each particle, in one hook that has a branch for each stage.
//! Either way the result goes to a slot, where the value that has the expression finds it.

mod formula;
mod interface;
mod intervals;
mod names;
mod plan;
mod stages;
mod writer;

pub use self::interface::ParameterId;
pub(crate) use self::interface::{Declared, Given, Interface};

use self::formula::{Formula, Probes};
use self::interface::{Bounds, exactly};
use self::intervals::{Interval, component, hull, length_of};
use self::names::{Names, Words};
use self::plan::{Formulas, Plan};
use self::stages::{Reading, is_setting};
use super::CustomCode;
use super::custom::check::Written;
use crate::effect::setting::{Rule, Setting};
use crate::effect::{Effect, EffectError, Emitter, Kind, Problem, Resolved, Site};

/// Seeks, sleep and the unit of ages all go by the longest lifetime, so an expression's has a limit.
const MAX_LIFETIME: f64 = 1000.0;

impl Effect {
    /// The same effect, with estimates for tools that outline it or choose a time to show.
    ///
    /// [`Value::usual_range`](crate::effect::Value::usual_range) then allows for expressions, and so does an
    /// emitter's `position`. Faulty expressions are left for loading to refuse.
    #[must_use]
    pub fn with_estimates(mut self) -> Self {
        for index in 0..self.emitters.len() {
            let mut emitter = self.emitters[index].clone();
            let parent = self
                .emitters
                .iter()
                .enumerate()
                .find(|(at, it)| it.name_at(*at) == emitter.emission.of);
            if emitter.usage().expressions
                && resolve(&self, &mut emitter, parent.map(|it| it.1)).is_ok()
            {
                emitter.position = emitter
                    .position_expression
                    .as_ref()
                    .map_or(emitter.position, |it| it.resolved.centre);
                self.emitters[index] = emitter;
            }
        }
        self
    }
}

/// Checks an emitter's custom code and expressions, and notes in each expression where its result will be.
pub(super) fn resolve(
    effect: &Effect,
    emitter: &mut Emitter,
    parent: Option<&Emitter>,
) -> Result<Option<CustomCode>, EffectError> {
    let has_expressions = emitter.usage().expressions
        || !emitter.attributes.is_empty()
        || emitter.named_paths().count() > 0;
    if !has_expressions && emitter.custom.is_none() {
        return Ok(None);
    }
    emitter.position = emitter.position_expression.as_ref().map_or(emitter.position, |_| [0.0; 3]);
    // The counts of a mesh in pieces have been set already.
    let is_whole = !emitter.mesh.as_ref().is_some_and(|mesh| mesh.pieces);
    if emitter.emission.count_expression.is_some() && is_whole {
        emitter.emission.count = Some(1.into());
    }
    for burst in
        emitter.emission.bursts.iter_mut().filter(|it| it.count_expression.is_some() && is_whole)
    {
        burst.count = 1.into();
    }
    let settings = &emitter.clone();
    let written = Written::read(settings.custom.as_ref(), &effect.assets)?;
    let (names, mut mentions) = (&Names::new(effect, settings, &written.code), Words::new());
    let code = names.link(&written.code, false, &mut mentions);
    if settings.custom.is_some() {
        written.check(&code, &names.declarations(&mentions))?;
        if !has_expressions {
            written.check_is_used()?;
        }
    }

    let mut sites = Vec::new();
    emitter.list_sites(&Rule::NONE, &mut sites);
    let of_sites = sites.iter().map(|site| formula_of(site, settings, names)).collect();
    let mut formulas = Formulas::new(of_sites, settings, names);
    let probes = Probes::check(&code, &mentions, &mut formulas.all, names)?;
    if let Some(name) = probes.written(names) {
        return Err(written.fault(format!("`{name}` can only be read")));
    }
    let hooks = ["force", "initialize", "fragment", "vertex"].map(|hook| {
        (hook, if written.has_hook(hook) { probes.read_by(hook, names) } else { Words::new() })
    });
    for (hook, reads) in &hooks[2..] {
        if let Some(name) = reads.iter().find(|name| !names.all[*name].is_shown()) {
            return Err(written.fault(format!(
                "`{hook}` can have `{name}` only through an attribute or its `parameters`"
            )));
        }
    }
    // The host lays attributes out as the emitter itself does.
    let source = if settings.emission.by_host { Some(settings) } else { parent };
    let mut plan = Plan::new(&formulas, settings, source, names)?;

    let (of_kernels, of_host, mut interface) =
        plan.finish(&code, &mentions, &hooks, (effect, settings));

    let bounds = Bounds {
        module: probes.module,
        fixed: names.intervals().collect(),
        attributes: plan.steady_attributes(),
    };
    let parameters = || effect.parameters.iter().map(|(name, it)| (&name[..], it));
    let ever = bounds.knowing(parameters().map(|(name, it)| (name, vec![it.range()])));
    let usually =
        bounds.knowing(parameters().map(|(name, it)| (name, exactly(it.default_value()))));
    let mut intervals = Vec::new();
    for (index, formula) in formulas.all[..sites.len()].iter().enumerate() {
        intervals.push([&ever, &usually].map(|known| bounds.of(index, formula.range, known)));
        if is_setting(&formula.path, "lifetime") {
            check_lifetime(formula, &intervals[index], plan.results[index], parent.is_some())?;
        }
    }
    let lifetime = sites.iter().position(|site| is_setting(&site.path, "lifetime"));
    interface.lifetime =
        lifetime.filter(|&index| plan.results[index].host_slot == 0).map(|index| (bounds, index));

    let twin = settings.custom.as_ref().map(|custom| custom.twin.clone()).unwrap_or_default();
    let code =
        CustomCode::new(&of_kernels, of_host.as_deref(), twin, interface).map_err(|cause| {
            match settings.custom {
                Some(_) => written.fault(cause),
                None => {
                    EffectError::new(Problem::Wgsl, format!("the code of its expressions: {cause}"))
                }
            }
        })?;
    for (index, (site, [ever, mut usual])) in sites.iter_mut().zip(intervals).enumerate() {
        let (resolved, most) = (plan.results[index], formulas.all[index].range[1]);
        // An estimate of rates and lifetimes that knows no bound would have the pool grow to its limit.
        if site.kind == Kind::Number && hull(usual.clone())[1] >= most && resolved.host_slot != 0 {
            usual = resolved
                .among(&code.inputs(&Given::default()))
                .map_or(usual, |result| vec![[result[0].into(); 2]]);
        }
        note(site, resolved, [&ever, &usual]);
    }
    Ok(Some(code))
}

fn formula_of<'a>(site: &Site, emitter: &Emitter, names: &Names<'a>) -> Formula<'a> {
    let mut formula = Formula::new(site.path.clone(), site.text(), site.kind, site.range, names);
    formula.is_whole = site.is_whole;
    formula.is_of_instance = Reading::of(&site.path, emitter) == Reading::OfInstance;
    if is_setting(&site.path, "lifetime") {
        let rest = emitter.lifetime.range[1] * emitter.lifetime.over_emitter.peak();
        formula.range[1] = formula.range[1].min(MAX_LIFETIME / rest.max(1e-9));
    }
    formula
}

/// Pages are kept for the longest lifetime. A sub-emitter's are laid out before any parameter is known.
fn check_lifetime(
    formula: &Formula,
    [ever, usual]: &[Interval; 2],
    result: Resolved,
    is_child: bool,
) -> Result<(), EffectError> {
    let is_unbounded = |interval: &Interval| hull(interval.clone())[1] >= formula.range[1];
    let remedy = "a lifetime needs a bound that can be worked out: write `min(…, 5)` around it";
    match is_child {
        _ if is_unbounded(usual) && result.host_slot == 0 => Err(formula.fault(remedy)),
        true if is_unbounded(ever) => {
            Err(formula.fault(&format!("{remedy}, or give its parameters a `min` and a `max`")))
        }
        _ => Ok(()),
    }
}

fn note(site: &mut Site, resolved: Resolved, intervals: [&Interval; 2]) {
    let is_split = site.expressions.len() > 1;
    for (axis, expression) in site.expressions.iter_mut().enumerate() {
        let [bounds, usual] = intervals.map(|interval| match site.kind {
            Kind::Vector if !is_split => [0.0, length_of(interval, 3)],
            Kind::Color => hull((0..3).map(|channel| component(interval, channel))),
            _ => component(interval, axis),
        });
        let centre = [0, 1, 2]
            .map(|axis| component(intervals[1], axis))
            .map(|[low, high]| low.midpoint(high));
        let slot = if resolved.slot == 0 { 0 } else { resolved.slot + axis as u32 };
        expression.resolved = Resolved { slot, bounds, usual, centre, ..resolved };
    }
}
