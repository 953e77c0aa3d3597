//! Flags written out again, for a command that the user is to run next.

use std::path::Path;

use crate::flags::{ClusterFlags, GeneralFlags, RunFlags};

/// The command that runs the plan, with the flags that a plan does not hold.
pub(crate) fn how_to_run(plan: &Path, flags: &RunFlags, general: &GeneralFlags) -> Vec<String> {
    let mut command = format!(
        "  deep-research run --plan {} --out {}",
        quoted(plan),
        quoted(&flags.out)
    );
    command += &(general.repeated() + &flags.cluster.repeated());
    command += &with_values([("output", &flags.output)]);
    command += &switched_on([
        (" --notify", flags.notify),
        (" --force", flags.force),
        (" --strict", flags.strict),
    ]);
    vec![
        format!(
            "Nothing has been searched. Read or edit {}, then run it:",
            plan.display()
        ),
        command,
    ]
}

impl GeneralFlags {
    /// These flags again, for a command that is to be repeated.
    pub(crate) fn repeated(&self) -> String {
        let files = [
            ("config", &self.config),
            ("registry", &self.registry),
            ("overlay", &self.overlay),
            ("experts", &self.experts),
        ];
        let switches = [
            (" --offline", self.offline),
            (" --allow-private-hosts", self.allow_private_hosts),
        ];
        with_values(files) + &switched_on(switches)
    }
}

impl ClusterFlags {
    /// The flags again, for a command that is to be repeated.
    pub(crate) fn repeated(&self) -> String {
        let given = [
            ("temporal", &self.temporal),
            ("shared-store", &self.shared_store),
        ];
        with_values(given)
    }
}

fn with_values<const N: usize>(flags: [(&str, &Option<impl AsRef<Path>>); N]) -> String {
    flags
        .into_iter()
        .filter_map(|(flag, value)| Some(format!(" --{flag} {}", quoted(value.as_ref()?.as_ref()))))
        .collect()
}

fn switched_on<const N: usize>(switches: [(&str, bool); N]) -> String {
    switches
        .into_iter()
        .filter_map(|(flag, is_on)| is_on.then_some(flag))
        .collect()
}

/// A path as one word for a shell.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
