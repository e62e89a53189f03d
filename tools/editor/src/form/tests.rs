use serde_json::json;

use super::*;

fn form_of(path: &str) -> &'static Form {
    let mut keys = path.split('.');
    let first = &emitter_form().setting(keys.next().unwrap()).unwrap().form;
    keys.fold(first, |form, key| &form.group_of(&json!({})).unwrap().setting(key).unwrap().form)
}

fn way<'a>(form: &'a Form, title: &str) -> &'a Form {
    let Form::Either(ways) = form else { panic!("{form:?} has one way only") };
    ways.iter().find(|way| way.title() == title).unwrap()
}

fn visit(form: &Form, check: &mut impl FnMut(&Setting)) {
    match form {
        Form::Group(group) => group.settings.iter().for_each(|setting| {
            check(setting);
            visit(&setting.form, check);
        }),
        Form::Kinds(kinds) => {
            kinds.iter().for_each(|kind| visit(&Form::Group(kind.clone()), check))
        }
        Form::Either(ways) => ways.iter().for_each(|way| visit(way, check)),
        Form::Tuple(item, _) | Form::List(item) | Form::Named(item) => visit(item, check),
        _ => {}
    }
}

#[test]
fn every_setting_has_help_and_a_widget_that_fits_its_default() {
    let mut count = 0;
    for group in [effect_form(), emitter_form()] {
        visit(&Form::Group(group.clone()), &mut |Setting { key, help, default, form, .. }| {
            count += 1;
            assert!(!help.is_empty(), "`{key}` has no help");
            assert!(default.is_null() || form.fits(default), "`{key}` doesn't fit {default}");
            assert!(form.fits(&form.initial()), "`{key}` can't be switched on");
            let is_tier = ["low", "medium", "high", "ultra"].contains(&key.as_str());
            assert_eq!(*form == Form::Overrides, is_tier, "`{key}` has no widget of its own");
        });
    }
    assert!(count > 300);
}

#[test]
fn a_setting_keeps_its_number_when_it_is_written_another_way() {
    let size = form_of("size");
    let range = way(size, "Range").adopt(&json!(2));
    assert_eq!(range, json!([2, 2]));
    let curved = way(size, "With curves").adopt(&json!([2, 3]));
    assert_eq!((&curved["value"], &curved["over_life"]), (&json!([2, 3]), &json!([])));
    assert_eq!(way(size, "Range").adopt(&curved), json!([2, 3]));
    assert_eq!(way(size, "Constant").adopt(&curved), json!(2));
    assert_eq!(way(size, "Expression").adopt(&curved), "= mix(2, 3, random(0))");
    assert_eq!(way(size, "With curves").adopt(&json!("= heat"))["value"], "= heat");

    let color = form_of("color");
    assert_eq!(way(color, "Range").adopt(&json!([2, 1, 0])), json!([[2, 1, 0], [2, 1, 0]]));
    assert_eq!(way(color, "Constant").adopt(&json!(["#ff0000", "#00ff00"])), "#ff0000");
    assert_eq!(
        way(form_of("launch.direction"), "Each axis").adopt(&json!("both")),
        json!([0, 1, 0])
    );
}
