//! Dated values of one quantity as a bar chart. Each bar opens its claim's evidence.

use std::collections::BTreeMap;

use admiralty_core::internal::exhibits::Point;

use super::chrome::both;
use super::{each, escaped};
use crate::records::ClaimRecord;
use crate::verify::Run;

pub(super) fn charts(run: &Run) -> String {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (claim, point) in run
        .claims
        .iter()
        .filter_map(|claim| Some((claim, claim.point.as_ref()?)))
    {
        all.entry(point.series).or_default().push((claim, point));
    }
    each(all.into_values(), chart)
}

fn chart(mut points: Vec<(&ClaimRecord, &Point)>) -> String {
    points.sort_by_key(|(_, point)| point.date.earliest());
    let largest = points
        .iter()
        .map(|(_, point)| point.value.abs())
        .fold(f64::MIN_POSITIVE, f64::max);
    let bars = each(&points, |(claim, point)| {
        format!(
            r#"<div class="point g{grade}" data-claim="{}" data-grade="{grade}" role="button" tabindex="0" title="{}" aria-controls="evidence" aria-expanded="false"><span>{}</span><svg height="14" aria-hidden="true"><rect width="{:.1}%" height="14" rx="2"/></svg><span class="value">{}</span></div>"#,
            claim.claim_id,
            escaped(&claim.claim_text),
            point.date,
            100.0 * point.value.abs() / largest,
            escaped(&point.label),
            grade = claim.admiralty_credibility.number(),
        )
    });
    format!(
        r#"<figure class="series"><figcaption>{}</figcaption>{bars}</figure>"#,
        both("The figures over time", "数值随时间的变化")
    )
}
