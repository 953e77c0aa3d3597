//! `models fetch`.

use admiralty_core::Language;
use admiralty_setup::Setup;
use indicatif::HumanBytes;

use crate::console::Console;
use crate::flags::ModelsCommand;
use crate::{Exit, Result};

pub(crate) async fn manage(
    setup: &Setup,
    console: &Console,
    command: ModelsCommand,
) -> Result<Exit> {
    let ModelsCommand::Fetch { lang } = command;
    // Every language but English has the same models.
    for language in lang.map_or(vec![Language::English, Language::Chinese], |lang| {
        vec![lang]
    }) {
        for model in setup.models().fetch(language).await? {
            let outcome = match model.download_bytes {
                0 => "already there".to_owned(),
                bytes => format!("downloaded {}", HumanBytes(bytes)),
            };
            console.conclude(&model, || {
                vec![format!("{} ({}): {outcome}", model.name, model.role)]
            })?;
        }
    }
    console.note(&format!(
        "They are in {}.",
        setup.config().models.cache.display()
    ));
    Ok(Exit::Done)
}
