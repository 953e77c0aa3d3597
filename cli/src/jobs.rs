//! The commands other than a run.

use std::io::{self, BufRead};
use std::path::Path;

use admiralty_setup::{Health, Setup};
use admiralty_tasks::{self as tasks, ClaimLine, Item, PairLine, QueryLine, ReadText, read_batch};
use futures::{StreamExt, stream};
use serde::de::DeserializeOwned;

use crate::console::Console;
use crate::flags::{CheckFlags, SearchFlags};
use crate::json::BadUrl;
use crate::{Exit, Result, show};

/// One line is read and prepared while the models work on another.
const LINES_AT_ONCE: usize = 3;

pub(crate) async fn verify(
    setup: &Setup,
    console: &Console,
    dir: &Path,
    strict: bool,
) -> Result<Exit> {
    let found = crate::snapshots::with_snapshots(setup, console, async |blobs| {
        tasks::verify(dir, blobs).await
    })
    .await?;
    console.conclude(&found, || show::verification(&found))?;
    let gate_failed = found.gates.iter().any(|gate| gate.remedy().is_some());
    Ok(Exit::failed_if(!found.passed() || (strict && gate_failed)))
}

pub(crate) async fn check(setup: &Setup, console: &Console, flags: CheckFlags) -> Result<Exit> {
    let claims = inputs(
        setup,
        &flags.claim,
        flags.claims.as_deref(),
        |line: ClaimLine| line.claim,
    )?;
    let (options, corpora) = flags.sources.over(&setup.config().run);
    let inquiry = setup.inquiry(options, &corpora)?;
    let mut results = stream::iter(&claims)
        .map(|line| async { (line.id.clone(), inquiry.check(&line.fields).await) })
        .buffered(LINES_AT_ONCE);
    let mut all_sound = true;
    while let Some((id, checked)) = results.next().await {
        let item = Item::new(id, checked?);
        all_sound &= !item.fields.admiralty_credibility.needs_verification();
        console.warn(
            inquiry
                .caveats()
                .into_iter()
                .chain(item.fields.caveats.clone()),
        );
        let print = if flags.strict {
            Console::conclude
        } else {
            Console::result
        };
        print(console, &item, || show::checked(&item))?;
    }
    Ok(Exit::failed_if(flags.strict && !all_sound))
}

pub(crate) async fn search(setup: &Setup, console: &Console, flags: SearchFlags) -> Result<Exit> {
    let queries = inputs(
        setup,
        &flags.query,
        flags.queries.as_deref(),
        |line: QueryLine| line.query,
    )?;
    let (options, corpora) = flags.sources.over(&setup.config().run);
    let inquiry = setup.inquiry(options, &corpora)?;
    let mut results = stream::iter(&queries)
        .map(|line| async { (line.id.clone(), inquiry.search(&line.fields).await) })
        .buffered(LINES_AT_ONCE);
    while let Some((id, found)) = results.next().await {
        let item = Item::new(id, found?);
        console.warn(
            inquiry
                .caveats()
                .into_iter()
                .chain(item.fields.caveats.clone()),
        );
        console.result(&item, || show::results(&item))?;
    }
    Ok(Exit::Done)
}

pub(crate) async fn read(
    setup: &Setup,
    console: &Console,
    target: &Path,
    url: Option<&str>,
) -> Result<Exit> {
    let name = target.to_string_lossy();
    let documents: std::result::Result<Vec<_>, _> = if name.contains("://") {
        let pages = setup.fetcher()?.fetch(&[name.to_string()]).await;
        pages
            .into_iter()
            .map(|page| page.map_err(|error| error.to_string()))
            .collect()
    } else {
        target
            .metadata()
            .map_err(|error| format!("cannot read {name}: {error}"))?;
        let read = setup
            .reader()
            .file_with_caveats(target, url)
            .map_err(|error| error.to_string());
        read.map(|(documents, caveats)| {
            console.warn(caveats);
            documents
        })
    };
    match documents {
        Ok(documents) => {
            for read in documents.into_iter().map(ReadText::from) {
                console.result(&read, || show::text(&read))?;
            }
        }
        Err(error) if console.is_json() => console.result(
            &BadUrl {
                url: url.unwrap_or(&name),
                error: &error,
            },
            Vec::new,
        )?,
        Err(error) => return Err(format!("cannot read {name}: {error}").into()),
    }
    Ok(Exit::Done)
}

pub(crate) async fn judge(setup: &Setup, console: &Console, file: &Path) -> Result<Exit> {
    let pairs = read_batch::<PairLine>(file, &setup.config().limits)?;
    let judge = setup.judge();
    let judged = |line| async {
        let Item {
            id,
            fields: PairLine { claim, text, .. },
            ..
        } = line;
        tasks::judge(&*judge, &claim, &text)
            .await
            .map(|judgement| Item::new(id, judgement))
    };
    let mut results = stream::iter(pairs).map(judged).buffered(LINES_AT_ONCE);
    while let Some(item) = results.next().await.transpose()? {
        console.warn(judge.caveats());
        console.result(&item, || show::judgement(&item))?;
    }
    Ok(Exit::Done)
}

pub(crate) async fn doctor(
    setup: &Setup,
    console: &Console,
    model: Option<String>,
    search: Vec<String>,
) -> Result<Exit> {
    let mut options = setup.config().run.clone();
    options.model = model.or(options.model);
    options.search.extend(search);
    let checkups = setup.doctor(&options).await;
    for checkup in &checkups {
        console.conclude(checkup, || show::checkup(checkup))?;
    }
    Ok(Exit::failed_if(
        checkups
            .iter()
            .any(|checkup| checkup.health == Health::Failed),
    ))
}

pub(crate) fn grade(setup: &Setup, console: &Console, urls: &[String]) -> Result<Exit> {
    let registry = setup.registry()?;
    let grade = |url: &str| match tasks::grade_url(&registry, url) {
        Ok(graded) => console.result(&graded, || vec![format!("{url}  {}", graded.reason)]),
        Err(error) => {
            let error = error.to_string();
            console.result(&BadUrl { url, error: &error }, || {
                vec![format!("{url}  error: {error}")]
            })
        }
    };
    for url in urls {
        if url != "-" {
            grade(url)?;
            continue;
        }
        for line in admiralty_core::decode_text(io::stdin()).split(b'\n') {
            let line = line?;
            String::from_utf8_lossy(&line)
                .split('\r')
                .map(str::trim)
                .filter(|url| !url.is_empty())
                .try_for_each(grade)?;
        }
    }
    Ok(Exit::Done)
}

/// The lines of `file`, or else `words` as one. All are checked before any is worked on.
fn inputs<T: DeserializeOwned>(
    setup: &Setup,
    words: &[String],
    file: Option<&Path>,
    text: impl Fn(T) -> String,
) -> Result<Vec<Item<String>>> {
    let limits = &setup.config().limits;
    let items = match file {
        Some(file) => read_batch(file, limits)?
            .into_iter()
            .map(|line| Item::new(line.id, text(line.fields)))
            .collect(),
        None => vec![Item::new(None, words.join(" "))],
    };
    for item in &items {
        limits
            .check_question(&item.fields)
            .map_err(|error| format!("{}{error}", show::id(item)))?;
    }
    Ok(items)
}
