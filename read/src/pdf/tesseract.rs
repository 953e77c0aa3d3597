//! Runs the `tesseract` program.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use super::image::Bitmap;
use super::omissions::Cause;
use super::scan::DPI;

const PROGRAM: &str = "tesseract";
const OUTPUT_LIMIT: u64 = 16 << 20;
/// Each further language slows it down, and gives it more ways to misread.
const MOST_LANGUAGES: usize = 4;
/// The pack that tells a page's orientation and script.
const DETECTOR: &str = "osd";

pub(super) struct Tesseract {
    program: PathBuf,
    packs: Vec<String>,
    pub(super) deadline: Instant,
}

/// What a first look at a page shows.
#[derive(Default)]
pub(super) struct Glance {
    /// How many quarter turns clockwise set it upright.
    pub(super) quarters: u8,
    pub(super) script: String,
}

/// How it looks for lines of text.
#[derive(Clone, Copy)]
pub(super) enum Lines {
    /// It finds every cell of a table, but garbles columns whose lines are not level with each other.
    AcrossPage,
    /// It tells columns and photographs apart, but can take half of a table's figures for specks.
    InRegions,
}

/// Whether the program that reads scanned pages is installed.
pub fn reads_scans() -> bool {
    which::which(PROGRAM).is_ok()
}

impl Tesseract {
    pub(super) fn find(deadline: Instant) -> Result<Self, Cause> {
        let mut found = Self {
            program: which::which(PROGRAM).map_err(|_| Cause::NoTesseract)?,
            packs: Vec::new(),
            deadline,
        };
        let listed = found.run(&["--list-langs"], Vec::new())?;
        found.packs = listed.lines().skip(1).map(str::to_owned).collect();
        Ok(found)
    }

    /// Whether so many languages are installed that the page's script must choose among them.
    pub(super) fn needs_script(&self) -> bool {
        languages(&self.packs).len() > MOST_LANGUAGES
    }

    /// Says nothing where the page has too little text to tell by.
    pub(super) fn glance(&self, bitmap: &Bitmap) -> Glance {
        let said = self
            .look(bitmap, &["--psm", "0", "-l", DETECTOR])
            .unwrap_or_default();
        let field = |name| {
            Some(
                said.lines()
                    .find_map(|line| line.strip_prefix(name))?
                    .trim(),
            )
        };
        let degrees = field("Rotate:").and_then(|degrees| degrees.parse::<u16>().ok());
        Glance {
            quarters: (degrees.unwrap_or(0) / 90 % 4) as u8,
            script: field("Script:").unwrap_or_default().to_owned(),
        }
    }

    /// The page's words and their places, as hOCR.
    pub(super) fn read(
        &self,
        bitmap: &Bitmap,
        script: &str,
        lines: Lines,
    ) -> Result<String, Cause> {
        let languages = chosen(&self.packs, script);
        let mode = match lines {
            Lines::AcrossPage => "6",
            Lines::InRegions => "3",
        };
        self.look(
            bitmap,
            &[
                "--psm",
                mode,
                "-l",
                &languages,
                "-c",
                "tessedit_create_hocr=1",
            ],
        )
    }

    fn look(&self, bitmap: &Bitmap, options: &[&str]) -> Result<String, Cause> {
        let header = format!("P5\n{} {}\n255\n", bitmap.width, bitmap.height);
        let dpi = DPI.to_string();
        let arguments = [&["stdin", "stdout", "--dpi", &dpi], options].concat();
        self.run(&arguments, [header.as_bytes(), &bitmap.pixels].concat())
    }

    fn run(&self, arguments: &[&str], input: Vec<u8>) -> Result<String, Cause> {
        let mut child = Command::new(&self.program)
            .args(arguments)
            // Its threads spend more time waiting for one another than they save.
            .env("OMP_THREAD_LIMIT", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|_| Cause::TesseractFailed)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (sender, receiver) = mpsc::channel();
        // It reads all its input before it writes, so one thread can serve both pipes.
        let _ = thread::Builder::new().spawn(move || {
            let (mut stdin, stdout) = pipes?;
            stdin.write_all(&input).ok()?;
            drop(stdin);
            let mut output = String::new();
            stdout.take(OUTPUT_LIMIT).read_to_string(&mut output).ok()?;
            sender.send(output).ok()
        });
        let output = receiver.recv_timeout(self.deadline.saturating_duration_since(Instant::now()));
        if output.is_err() {
            let _ = child.kill();
        }
        match (output, child.wait()) {
            (Ok(output), Ok(status)) if status.success() => Ok(output),
            (Err(mpsc::RecvTimeoutError::Timeout), _) => Err(Cause::OutOfTime),
            _ => Err(Cause::TesseractFailed),
        }
    }
}

fn languages(packs: &[String]) -> Vec<&str> {
    let is_language =
        |pack: &&str| ![DETECTOR, "equ", "snum"].contains(pack) && !pack.ends_with("_vert");
    packs
        .iter()
        .map(String::as_str)
        .filter(is_language)
        .collect()
}

/// A few packs were installed to be used. Of many, the one for the whole script is taken.
fn chosen(packs: &[String], script: &str) -> String {
    let mut languages = languages(packs);
    if languages.len() > MOST_LANGUAGES {
        let script = match script {
            "Han" => "HanS",
            "Korean" => "Hangul",
            script => script,
        };
        let is_for_script = |pack: &&&str| pack.rsplit(['/', '\\']).next() == Some(script);
        if let Some(pack) = languages.iter().find(is_for_script) {
            return (*pack).to_owned();
        }
    }
    // The first is tried first. English comes with the program, and the others were chosen.
    let has_english = languages.contains(&"eng");
    languages.retain(|&language| language != "eng");
    languages.truncate(MOST_LANGUAGES - usize::from(has_english));
    languages.extend(has_english.then_some("eng"));
    languages.join("+")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_languages_are_all_used_and_the_script_chooses_among_many() {
        for (packs, expected) in [
            ("eng osd snum", "eng"),
            ("eng jpn jpn_vert osd", "jpn+eng"),
            (
                "afr deu eng rus script/Cyrillic script/Latin",
                "script/Cyrillic",
            ),
        ] {
            let packs = Vec::from_iter(packs.split(' ').map(str::to_owned));
            assert_eq!(chosen(&packs, "Cyrillic"), expected);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_program_that_runs_too_long_is_stopped() {
        let start = Instant::now();
        let slow = Tesseract {
            program: "sleep".into(),
            packs: Vec::new(),
            deadline: start + std::time::Duration::from_millis(50),
        };
        assert_eq!(slow.run(&["60"], Vec::new()), Err(Cause::OutOfTime));
        assert!(start.elapsed().as_secs() < 30);
    }
}
