//! What one source says of one claim: the judge's verdict, held to the claim's speaker, subject and scope.

use admiralty_core::{PortError, Stance};
use admiralty_evidence::text::{Facts, sentences};
use admiralty_evidence::{Judge, Passage, Verdict};

use crate::extract::cells::cell_saying;
use crate::extract::context::part_at;
use crate::language::attribution::attributed;
use crate::language::grammar::bare;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;
use crate::verify::arithmetic::{Derivation, derive};
use crate::verify::quantities::is_in_cells;
use crate::verify::witness::Witness;

/// A sentence with this share of a claim's words gives the same measure.
const SAME_MEASURE: f32 = 0.6;

/// A second opinion agrees from this confidence.
const LIKELY: f32 = 0.6;

/// A claim as it is put to a source.
#[derive(Clone, Copy)]
pub(crate) struct Put<'a> {
    /// What the judge reads.
    pub statement: &'a str,
    /// The same with the context that says whose it is, and of which part.
    pub in_context: &'a str,
    /// Whether the words were quoted from this very source, so that their scope is its own.
    pub is_quoted_from_it: bool,
}

impl<'a> Put<'a> {
    pub(crate) fn plain(claim: &'a str) -> Self {
        Self {
            statement: claim,
            in_context: claim,
            is_quoted_from_it: false,
        }
    }
}

pub(crate) struct Heard {
    /// Its quotes are bytes of the snapshot.
    pub verdict: Verdict,
    /// The calculation behind it.
    pub working: Option<String>,
}

impl From<Verdict> for Heard {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            working: None,
        }
    }
}

/// # Errors
///
/// If the judge fails.
pub(crate) async fn hear(
    judge: &dyn Judge,
    claim: Put<'_>,
    witness: &Witness<'_>,
) -> Result<Heard, PortError> {
    let text = &witness.text;
    let mut stretches = witness.excerpt.stretches.iter();
    if let Some(cell) =
        stretches.find_map(|bytes| cell_saying(&text.snapshot, bytes.clone(), claim.statement))
    {
        return Ok(Verdict::new(Stance::Supports, 1.0, text.all(), [cell]).into());
    }
    if claim.is_quoted_from_it {
        return Ok(witness
            .in_snapshot(ask(judge, claim.statement, witness.passage()).await?)
            .into());
    }
    let Some(statement) = as_said_by(claim.statement, witness) else {
        return Ok(Verdict::neutral(1.0).into());
    };
    let heard = on_its_subject(judge, statement, witness).await?;
    if heard.verdict.stance() == Some(Stance::Contradicts)
        && heard
            .verdict
            .quotes()
            .first()
            .is_some_and(|quote| cannot_deny(&text.all()[quote.clone()], statement))
    {
        return Ok(Verdict::neutral(1.0).into());
    }
    let is_elsewhere = |byte| is_of_another_part(claim.in_context, witness, byte);
    if !heard
        .verdict
        .quotes()
        .first()
        .is_some_and(|quote| is_elsewhere(quote.start))
    {
        return Ok(heard);
    }
    // A part's figure stands for the whole only if the whole has none of its own.
    let rest = witness.without(is_elsewhere);
    let of_the_whole = on_its_subject(judge, statement, &rest).await?;
    let stands = heard.verdict.stance() == Some(Stance::Supports)
        && of_the_whole.verdict.stance().is_none()
        && !gives_the_measure(statement, &rest);
    Ok(if stands { heard } else { of_the_whole })
}

/// How things should be does not deny how they are, and another's own view does not deny that X said P.
fn cannot_deny(quote: &str, claim: &str) -> bool {
    let wishes = |text: &str| {
        text.split(' ')
            .any(|word| matches!(&*bare(word), "should" | "ought"))
    };
    let is_unmentioned = |speaker| Terms::of(speaker).share_in(&Terms::of(quote)) < 1.0;
    (wishes(quote) && !wishes(claim) && !Facts::of(claim).adds_figure_to(&Facts::of(quote)))
        || attributed(claim).is_some_and(|credited| is_unmentioned(credited.speaker))
}

/// What a second opinion makes of a contradiction. None if the judge has none.
pub(crate) async fn second_opinion(
    judge: &dyn Judge,
    statement: &str,
    witness: &Witness<'_>,
) -> Result<Option<bool>, PortError> {
    let statement = as_said_by(statement, witness).unwrap_or(statement);
    let Some(verdict) = judge.reconsider(statement, &witness.passage()).await? else {
        return Ok(None);
    };
    let is_likely = verdict.stance() == Some(Stance::Contradicts) && verdict.confidence() >= LIKELY;
    let Some(quote) = verdict.quotes().first().filter(|_| is_likely) else {
        return Ok(Some(false));
    };
    // The next sentence may take back what the quote seems to say.
    let text = &witness.excerpt.text;
    let paragraph = text[quote.start..].split("\n\n").next().unwrap_or_default();
    let Some(next) = sentences(paragraph)
        .into_iter()
        .find(|next| next.start >= quote.len())
    else {
        return Ok(Some(true));
    };
    let with_next = ask(judge, statement, witness.speaking(&paragraph[..next.end])).await?;
    Ok(Some(with_next.stance() == Some(Stance::Contradicts)))
}

/// The judge's verdict on a `derivation`, read as the words of `witness`.
pub(super) async fn bears_out(
    judge: &dyn Judge,
    claim: &str,
    derivation: &Derivation,
    witness: &Witness<'_>,
) -> Result<Option<f32>, PortError> {
    let verdict = ask(judge, claim, witness.speaking(&derivation.premise)).await?;
    Ok((verdict.stance() == Some(Stance::Supports)).then(|| verdict.confidence()))
}

async fn ask(judge: &dyn Judge, claim: &str, passage: Passage<'_>) -> Result<Verdict, PortError> {
    let verdict = judge.judge(claim, &[passage]).await?.pop();
    verdict.ok_or_else(|| PortError::permanent("the judge gave no verdict"))
}

/// "X says that P" is just P on X's own page. None if the source neither is X nor mentions X.
fn as_said_by<'a>(claim: &'a str, witness: &Witness<'_>) -> Option<&'a str> {
    let Some(credited) = attributed(claim) else {
        return Some(claim);
    };
    let speaker = Terms::of(credited.speaker);
    let is_in_address = || {
        let letters = |text: &str| {
            text.replace(|c: char| !c.is_alphanumeric(), "")
                .to_lowercase()
        };
        let host = witness
            .source
            .url
            .split('/')
            .nth(2)
            .filter(|_| witness.source.has_url());
        host.is_some_and(|host| {
            host.split('.')
                .any(|label| letters(label) == letters(credited.speaker))
        })
    };
    if speaker.share_in(&witness.voice()) >= 1.0 || is_in_address() {
        return Some(credited.said);
    }
    let page = format!("{}\n{}", witness.context_at(0), witness.excerpt.text);
    (!Facts::of(credited.speaker).adds_name_to(&Facts::of(&page))).then_some(claim)
}

async fn on_its_subject(
    judge: &dyn Judge,
    claim: &str,
    witness: &Witness<'_>,
) -> Result<Heard, PortError> {
    let verdict = witness.in_snapshot(ask(judge, claim, witness.passage()).await?);
    let has_amount = Facts::of(claim)
        .figures()
        .iter()
        .any(|figure| !figure.is_label());
    let key = verdict.quotes().first().filter(|_| has_amount);
    let is_in_table = key.is_some_and(|key| is_in_cells(witness, key.start));
    let mut heard = Heard::from(verdict);
    if is_in_table || heard.verdict.stance() != Some(Stance::Supports) {
        if let Some(derivation) = derive(claim, &[witness])
            && let Some(confidence) = bears_out(judge, claim, &derivation, witness).await?
        {
            let quotes = derivation.quotes.into_iter().map(|(_, bytes)| bytes);
            heard = Heard {
                verdict: Verdict::new(Stance::Supports, confidence, witness.text.all(), quotes),
                working: derivation.working,
            };
        } else if is_in_table && heard.verdict.confidence() < 1.0 {
            return Ok(Verdict::neutral(1.0).into());
        }
    }
    let is_anothers = has_amount
        && heard
            .verdict
            .quotes()
            .iter()
            .any(|quote| is_anothers(claim, witness, quote.clone()));
    Ok(if is_anothers {
        Verdict::neutral(1.0).into()
    } else {
        heard
    })
}

/// Whether a quote gives "our" figure, and the claim is about someone other than the speaker.
fn is_anothers(claim: &str, witness: &Witness<'_>, quote: std::ops::Range<usize>) -> bool {
    let words = &witness.text.all()[quote.clone()];
    let (ours, theirs) = (Facts::of(claim), Facts::of(words));
    let is_ours = words.contains("the Company")
        || words.contains("The Company")
        || words.split_whitespace().any(|word| bare(word) == "our");
    let has_the_figure = ours.figures().iter().any(|figure| {
        theirs
            .figures()
            .iter()
            .any(|other| other.agrees_with(figure))
    });
    let is_speaker_known = witness.source.issuer.is_some() || witness.source.title.is_some();
    let known = Terms::of(&format!("{} {words}", witness.context_at(quote.start)));
    let is_stranger =
        |name: Terms| name.share_in(&known) == 0.0 && name.share_in(&witness.voice()) == 0.0;
    let subject = ours
        .names()
        .first()
        .map(|name| Terms::of(&claim[name.range()]));
    is_ours && has_the_figure && is_speaker_known && subject.is_some_and(is_stranger)
}

/// Whether a claim with an amount does not name the part that this byte is of.
fn is_of_another_part(claim: &str, witness: &Witness<'_>, byte: usize) -> bool {
    if Facts::of(claim)
        .figures()
        .iter()
        .all(|figure| figure.is_label())
    {
        return false;
    }
    let book = Phrasebook::for_text(claim);
    let is_name = |word: &&str| !book.parts.has(word);
    let names =
        |text: &str| Terms::of(&Vec::from_iter(text.split_whitespace().filter(is_name)).join(" "));
    match part_at(witness.source, &witness.text, byte, book) {
        Some(part) => {
            names(&part).iter().next().is_some() && names(&part).share_in(&Terms::of(claim)) == 0.0
        }
        None => false,
    }
}

/// Whether some sentence or row gives a figure for what `claim` measures.
fn gives_the_measure(claim: &str, witness: &Witness<'_>) -> bool {
    let facts = Facts::of(claim);
    let mut measure = claim.to_owned();
    let ranges = (facts
        .names()
        .iter()
        .map(|it| it.range())
        .filter(|range| range.start > 0 || claim[..range.end].ends_with("'s")))
    .chain(facts.dates().iter().map(|it| it.range()))
    .chain(facts.figures().iter().map(|it| it.range()));
    for range in ranges {
        measure.replace_range(range.clone(), &" ".repeat(range.len()));
    }
    let (measure, text) = (Terms::of(&measure), &witness.excerpt.text);
    let mut others = sentences(text).into_iter().map(|bytes| &text[bytes]);
    Phrasebook::for_text(claim).totals.count_in(claim) > 0
        || others.any(|words| {
            words.contains(char::is_numeric) && measure.share_in(&Terms::of(words)) >= SAME_MEASURE
        })
}

#[cfg(test)]
mod tests {
    use super::cannot_deny;

    #[test]
    fn a_wish_or_anothers_view_denies_nothing() {
        assert!(cannot_deny(
            "Ideally the lock should take yachts.",
            "The lock does not take yachts."
        ));
        assert!(!cannot_deny(
            "The lock takes yachts.",
            "The lock does not take yachts."
        ));
        let credited = "According to the Harbour Board, the lock cost 40 million crowns.";
        assert!(cannot_deny("The lock cost 55 million crowns.", credited));
        assert!(!cannot_deny(
            "The Harbour Board put the cost at 55 million crowns.",
            credited
        ));
    }
}
