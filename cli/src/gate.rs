//! Asks the person at the terminal to approve, edit or cancel a plan.

use std::io::{self, IsTerminal};
use std::path::Path;

use admiralty_artifacts::parse_plan;
use admiralty_core::{Limits, read_text};
use dialoguer::Editor;

use crate::Result;
use crate::console::Console;
use crate::json::Unapproved;

/// Whether the plan in `file` is approved. If not, `later` says how to approve it another time.
pub(crate) fn passes(
    console: &Console,
    file: &Path,
    is_approved_unseen: bool,
    limits: &Limits,
    later: impl FnOnce() -> Vec<String>,
) -> Result<bool> {
    let outcome = match is_approved_unseen {
        true => return Ok(true),
        false if !has_terminal() => Unapproved::AwaitingApproval { plan: file },
        false if ask(console, file, limits)? => return Ok(true),
        false => Unapproved::Cancelled { plan: file },
    };
    console.conclude(&outcome, later)?;
    Ok(false)
}

fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Whether the plan in `file` was approved. Edits are saved there as they are made, so that a
/// mistake or a cancel loses none.
fn ask(console: &Console, file: &Path, limits: &Limits) -> Result<bool> {
    read_text(file)?.lines().for_each(|line| console.note(line));
    loop {
        console.note(&format!(
            "The plan is in {}. [a]pprove, [e]dit or [c]ancel?",
            file.display()
        ));
        let Some(answer) = io::stdin().lines().next().transpose()? else {
            return Ok(false);
        };
        let is_approval = match answer.trim().to_lowercase().as_str() {
            "a" | "approve" | "y" | "yes" => true,
            "c" | "cancel" | "n" | "no" | "q" => return Ok(false),
            "e" | "edit" => {
                match Editor::default()
                    .extension(".md")
                    .require_save(false)
                    .trim_newlines(false)
                    .edit(&read_text(file)?)
                {
                    Ok(edited) => edited.map_or(Ok(()), |text| {
                        admiralty_artifacts::replace_file(file, text.as_bytes())
                    })?,
                    Err(error) => console.note(&format!(
                        "cannot start the editor that $VISUAL or $EDITOR names: {error}"
                    )),
                }
                false
            }
            _ => continue,
        };
        match parse_plan(&read_text(file)?, limits) {
            Err(error) => console.note(&format!("the plan cannot run: {error}")),
            Ok(_) if is_approval => return Ok(true),
            Ok(plan) => plan
                .sub_questions
                .iter()
                .for_each(|part| console.note(&format!("  {}: {}", part.id, part.text))),
        }
    }
}
