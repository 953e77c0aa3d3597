use admiralty::{Cascade, Counts, Credibility, Evidence, Grade, Rating, Reliability, Stance, Tier};
use serde_json::{from_value, json, to_value};

#[test]
fn the_stored_forms_are_stable() {
    let values = (
        Tier::Two,
        Reliability::F,
        Credibility::Doubtful,
        "B2".parse::<Rating>().unwrap(),
        Evidence::new(7, Tier::One, Stance::Contradicts),
        Cascade::default().grade(Counts::new(2, 1, 3).unwrap()),
    );
    let stored = json!([
        2, "F", 4, "B2",
        {"origin": 7, "tier": 1, "stance": "contradicts"},
        {"cascade": {"min_corroboration": 2}, "counts": {"support": 2, "tier1_support": 1, "against": 3}},
    ]);
    assert_eq!(to_value(values).unwrap(), stored);
    assert_eq!(values, from_value(stored).unwrap());
}

#[test]
fn stored_values_are_checked() {
    assert!(from_value::<Tier>(json!(0)).is_err());
    assert!(from_value::<Credibility>(json!(7)).is_err());
    assert!(from_value::<Rating>(json!("G1")).is_err());
    let grade = |n: u32, tier1: u32| {
        let counts = json!({"support": 1, "tier1_support": tier1, "against": 0});
        from_value::<Grade>(json!({"cascade": {"min_corroboration": n}, "counts": counts}))
    };
    assert!(grade(1, 1).is_ok());
    assert!(grade(0, 1).is_err());
    assert!(grade(1, 2).is_err());
}
