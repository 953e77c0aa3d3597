//! Works out a claim's figures from those of its sources.
//!
//! Code finds a calculation that gives each figure, and says it in words. The judge then reads those
//! words, so the subject and the direction must match too.

use std::ops::Range;

use admiralty_evidence::text::{Facts, Figure};

use crate::language::time::years;
use crate::verify::quantities::{Quantity, quantities, written};
use crate::verify::witness::Witness;

/// What the sources say of a claim's figures, once cells are read and sums are done.
pub(super) struct Derivation {
    pub premise: String,
    /// Each with the number of its witness.
    pub quotes: Vec<(usize, Range<usize>)>,
    /// The calculations, if there are any.
    pub working: Option<String>,
}

struct Step<'a> {
    operands: Vec<&'a Quantity>,
    conclusion: String,
    working: String,
}

/// None unless every figure of `claim` is accounted for, and one needs a cell or a calculation.
pub(super) fn derive(claim: &str, witnesses: &[&Witness<'_>]) -> Option<Derivation> {
    let facts = Facts::of(claim);
    let amounts = Vec::from_iter(facts.figures().iter().filter(|figure| !figure.is_label()));
    if amounts.is_empty() {
        return None;
    }
    let mut known = quantities(claim, witnesses);
    let years = years(&facts);
    let is_asked =
        |it: &Quantity| years.is_empty() || it.year.is_none_or(|year| years.contains(&year));
    known.sort_by_key(|it| !is_asked(it));
    let (mut operands, mut steps) = (Vec::new(), Vec::new());
    for figure in amounts {
        match known.iter().find(|it| it.figure.agrees_with(figure)) {
            Some(stated) => operands.push(stated),
            None => steps.push(calculation(figure, written(claim, figure), &known)?),
        }
    }
    if steps.is_empty() && operands.iter().all(|it| it.cell.is_none()) {
        return None;
    }
    operands.extend(steps.iter().flat_map(|step| &step.operands));
    // What a table measures may stand only in its caption.
    let caption = operands.iter().find_map(|it| {
        let table = witnesses[it.witness]
            .text
            .snapshot
            .table_at(it.bytes.start)?;
        Some(format!(
            "{}:",
            table.caption.as_deref()?.trim_end_matches(['.', ':'])
        ))
    });
    let (mut sentences, mut quotes) = (Vec::from_iter(caption.as_deref()), Vec::new());
    for operand in operands {
        let quote = (operand.witness, operand.bytes.clone());
        sentences.extend(Some(&*operand.sentence).filter(|it| !sentences.contains(it)));
        quotes.extend(Some(quote).filter(|it| !quotes.contains(it)));
    }
    sentences.extend(steps.iter().map(|step| &*step.conclusion));
    let working = Vec::from_iter(steps.iter().map(|step| &*step.working)).join("; ");
    Some(Derivation {
        premise: sentences.join(" "),
        quotes,
        working: (!steps.is_empty()).then_some(working),
    })
}

fn calculation<'a>(wanted: &Figure, result: &str, known: &'a [Quantity]) -> Option<Step<'a>> {
    let converted = known.iter().find(|it| {
        it.figure.unit() != wanted.unit() && wanted.is_amount_of(&it.figure) == Some(true)
    });
    if let Some(from) = converted {
        return Some(Step {
            operands: vec![from],
            conclusion: from.sentence.replacen(&from.written, result, 1),
            working: format!("{} = {result}", from.written),
        });
    }
    let pairs = || {
        known
            .iter()
            .enumerate()
            .flat_map(|(at, a)| known[at + 1..].iter().map(move |b| (a, b)))
            .filter(|(a, b)| are_alike(a, b))
    };
    let of_two = |(a, b)| {
        change(wanted, result, a, b)
            .or_else(|| sum(wanted, result, vec![a, b]))
            .or_else(|| ratio(wanted, result, a, b))
    };
    let of_three = |(a, b): (&'a Quantity, &'a Quantity)| {
        let mut thirds = known.iter().filter(|&c| {
            [a, b]
                .iter()
                .all(|it| !std::ptr::eq(*it, c) && are_alike(it, c))
        });
        thirds.find_map(|c| sum(wanted, result, vec![a, b, c]))
    };
    pairs()
        .find_map(of_two)
        .or_else(|| pairs().find_map(of_three))
}

/// Whether two amounts have one unit and, if they are cells, one row or one column.
fn are_alike(a: &Quantity, b: &Quantity) -> bool {
    let units = a.figure.unit().zip(b.figure.unit());
    match (&a.cell, &b.cell) {
        (Some(ours), Some(theirs)) => {
            (ours.label == theirs.label || ours.header == theirs.header)
                && units.is_none_or(|(a, b)| a == b)
        }
        _ => a.figure.unit() == b.figure.unit(),
    }
}

fn has_unit_of(wanted: &Figure, operand: &Quantity) -> bool {
    let (ours, theirs) = (wanted.unit(), operand.figure.unit());
    ours == theirs || ours.is_none() || (theirs.is_none() && ours != Some("%"))
}

/// A difference, as an amount or as a percentage.
fn change<'a>(wanted: &Figure, result: &str, a: &'a Quantity, b: &'a Quantity) -> Option<Step<'a>> {
    let years = a.year.zip(b.year).filter(|(a, b)| a != b);
    let orders = [(a, b), (b, a)]
        .into_iter()
        .filter(|(from, to)| years.is_none() || from.year < to.year);
    orders.into_iter().find_map(|(from, to)| {
        let (start, difference) = (from.figure.value(), to.figure.value() - from.figure.value());
        let (high, low) = if difference > 0.0 {
            (to, from)
        } else {
            (from, to)
        };
        let subtraction = format!("{} − {}", high.written, low.written);
        let working = if has_unit_of(wanted, from) && wanted.is_rounding_of(difference) {
            format!("{subtraction} = {result}")
        } else if wanted.unit() == Some("%")
            && start > 0.0
            && wanted.is_rounding_of(100.0 * difference / start)
        {
            format!("({subtraction}) ÷ {} = {result}", from.written)
        } else {
            return None;
        };
        let (verb, comparison) = if difference > 0.0 {
            ("rose", "more")
        } else {
            ("fell", "less")
        };
        let conclusion = match from.year.zip(to.year).filter(|_| years.is_some()) {
            Some((first, last)) => format!(
                "{} {verb} by {result} from {first} to {last}.",
                to.cell.as_ref().map_or("So it", |cell| &cell.label)
            ),
            None => format!("{} is {result} {comparison} than {}.", name(to), name(from)),
        };
        Some(Step {
            operands: vec![from, to],
            conclusion,
            working,
        })
    })
}

fn sum<'a>(wanted: &Figure, result: &str, operands: Vec<&'a Quantity>) -> Option<Step<'a>> {
    let total = operands.iter().map(|it| it.figure.value()).sum();
    let is_it = has_unit_of(wanted, operands.first()?) && wanted.is_rounding_of(total);
    is_it.then(|| Step {
        conclusion: format!("Together that makes {result} in total."),
        working: format!(
            "{} = {result}",
            Vec::from_iter(operands.iter().map(|it| &*it.written)).join(" + ")
        ),
        operands,
    })
}

/// One amount as a percentage, or a multiple, of another.
fn ratio<'a>(wanted: &Figure, result: &str, a: &'a Quantity, b: &'a Quantity) -> Option<Step<'a>> {
    [(a, b), (b, a)].into_iter().find_map(|(part, whole)| {
        let ratio = part.figure.value() / whole.figure.value();
        let link = match wanted.unit() {
            Some("%") if wanted.is_rounding_of(100.0 * ratio) => "of",
            None if ratio > 1.0 && wanted.is_rounding_of(ratio) => "times",
            _ => return None,
        };
        Some(Step {
            operands: vec![part, whole],
            conclusion: format!("{} is {result} {link} {}.", name(part), name(whole)),
            working: format!("{} ÷ {} = {result}", part.written, whole.written),
        })
    })
}

fn name(quantity: &Quantity) -> String {
    match &quantity.cell {
        Some(cell) => format!("{} ({})", cell.label, quantity.written),
        None => quantity.written.clone(),
    }
}
