use admiralty::{Credibility, Rating, Reliability, Tier};

#[test]
fn every_rating_prints_and_parses() {
    for (letter, reliability) in ('A'..).zip(Reliability::ALL) {
        for (number, credibility) in (1..).zip(Credibility::ALL) {
            let rating = Rating::new(reliability, credibility);
            assert_eq!(rating.to_string(), format!("{letter}{number}"));
            assert_eq!(rating.to_string().parse(), Ok(rating));
        }
    }
}

#[test]
fn typed_spellings_are_read() {
    for text in ["b2", " B2\r\n", "B 2", "B-2", "b/2"] {
        assert_eq!(text.parse::<Rating>().unwrap().to_string(), "B2");
    }
    for text in ["3", " 3 ", "Tier 3", "TIER3"] {
        assert_eq!(text.parse(), Ok(Tier::Three));
    }
    assert_eq!("probably true".parse(), Ok(Credibility::ProbablyTrue));
}

#[test]
fn values_off_the_scales_are_refused() {
    for text in [
        "", "B", "2", "2B", "G1", "A0", "A7", "B22", "B+2", "B2x", "é2", "Bé",
    ] {
        assert_eq!(text.parse::<Rating>().unwrap_err().input(), text);
    }
    for text in ["", "0", "5", "-1", "257", "tier"] {
        assert_eq!(text.parse::<Tier>().unwrap_err().input(), text);
    }
    assert_eq!(
        Tier::try_from(5).unwrap_err().to_string(),
        "\"5\" is not a tier: use 1, 2, 3 or 4"
    );
    assert!(Credibility::try_from(0).is_err() && Credibility::try_from(7).is_err());
}

#[test]
fn tiers_and_letters_correspond() {
    assert_eq!(
        Tier::ALL.map(|tier| tier.reliability().letter()),
        ['A', 'B', 'C', 'D']
    );
    assert_eq!(
        Reliability::ALL.map(|letter| letter.tier().number()),
        [1, 2, 3, 4, 4, 4]
    );
    assert_eq!(Tier::ALL.map(Tier::is_trusted), [true, true, false, false]);
}

#[test]
fn unverified_is_off_the_scale() {
    for credibility in Credibility::ALL {
        assert!(!credibility.is_better_than(Credibility::Unverified));
        assert!(!Credibility::Unverified.is_better_than(credibility));
        assert_eq!(credibility.needs_verification(), credibility.number() >= 4);
    }
}
