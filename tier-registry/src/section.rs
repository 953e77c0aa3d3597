//! The parts of a site that its editors do not stand behind: blogs, forums, opinion and the like.

use admiralty::Tier;

use crate::Category::{self, *};

/// Outside the press, a word deep in a path is a page's subject and not a section's name.
const SECTION_DEPTH: usize = 3;

/// The weakest section that the subdomain or the path names, with the best tier that it can have.
///
/// The caller passes only what the site's entry did not name, so an entry can vouch for a section.
pub(crate) fn weakest<'a>(
    site: Category,
    subdomain: &str,
    segments: impl Iterator<Item = &'a str>,
) -> Option<(Tier, Category)> {
    let depth = if is_press(site) {
        usize::MAX
    } else {
        SECTION_DEPTH
    };
    let by_host = subdomain
        .split('.')
        .filter_map(|label| by_label(site, label));
    let by_path = segments
        .take(depth)
        .filter_map(|segment| by_segment(site, segment));
    by_host
        .chain(by_path)
        .map(|section| (best_tier(section), section))
        .max_by_key(|&(tier, _)| tier)
}

fn best_tier(section: Category) -> Tier {
    if matches!(section, Blog | Opinion) {
        Tier::Three
    } else {
        Tier::Four
    }
}

fn is_press(site: Category) -> bool {
    matches!(site, Press | TradePress | StateMedia | Portal)
}

fn by_label(site: Category, label: &str) -> Option<Category> {
    let is_academic = matches!(site, University | Institute);
    Some(match label {
        // A lab's blog is where it publishes.
        "blog" | "blogs" | "weblog" | "weblogs" | "blogues" if site != Lab => Blog,
        "forum" | "forums" | "foro" | "foros" | "bbs" | "discuss" | "discussions" | "discourse"
        | "lists" | "mailman" => Forum,
        "community" | "communities" | "answers" if site != Government => Forum,
        "people" | "personal" | "personalpages" | "users" | "homes" | "homepage" | "homepages"
        | "pages" | "sites" | "perso" | "staff" | "faculty" | "student" | "students" | "myweb"
        | "mypage" | "wordpress"
            if is_academic =>
        {
            PersonalPage
        }
        "wiki" | "wikis" if site != Reference => Platform,
        "opinion" | "opinions" if is_press(site) => Opinion,
        "sponsored" | "paidpost" | "partnercontent" | "brandstudio" | "advertorial" => Sponsored,
        "partners" if is_press(site) => Sponsored,
        _ => return None,
    })
}

fn by_segment(site: Category, segment: &str) -> Option<Category> {
    if segment.starts_with('~') {
        return Some(PersonalPage);
    }
    let mut buffer = [0; 24];
    let word = buffer.get_mut(..segment.len())?;
    word.copy_from_slice(segment.as_bytes());
    word.make_ascii_lowercase();
    Some(match &*word {
        b"blog" | b"blogs" | b"weblog" | b"blogues" if site != Lab => Blog,
        b"sponsored" | b"sponsored-content" | b"sponsor-content" | b"paid-post" | b"paidpost"
        | b"paid-content" | b"partner-content" | b"partnercontent" | b"advertorial"
        | b"advertorials" | b"brandstudio" | b"brand-studio" | b"branded-content"
            // A university's "sponsored" pages are about research grants.
            if !matches!(site, University | Government) =>
        {
            Sponsored
        }
        b"pipermail" | b"phpbb" => Forum,
        b"forum" | b"forums" if matches!(site, Documentation | Vendor | TradePress) => Forum,
        // Courts publish opinions and governments press releases: these words warn only in the press.
        _ if !is_press(site) => return None,
        b"opinion" | b"opinions" | b"opiniones" | b"opinioni" | b"opiniao" | b"opinie" | b"op-ed"
        | b"oped" | b"comment" | b"commentary" | b"commentisfree" | b"editorial" | b"editorials"
        | b"editoriaux" | b"column" | b"columns" | b"columnist" | b"columnists" | b"letters"
        | b"voices" | b"contributors" | b"meinung" | b"kommentar" | b"kommentare" | b"kolumne"
        | b"debatte" | b"idees" | b"idees-debats" | b"debats" | b"tribunes" | b"chroniques" => Opinion,
        b"sponsor" | b"advertising" | b"advertiser-content" | b"anzeige" | b"publireportage"
        | b"contenido-patrocinado" | b"brandvoice" | b"brand-connect" | b"brandconnect" => Sponsored,
        b"press-release" | b"press-releases" | b"pressrelease" | b"pressreleases"
        | b"press_release" | b"press_releases" | b"prnewswire" | b"pr-newswire" | b"businesswire"
        | b"business-wire" | b"globenewswire" | b"presseportal" => PressRelease,
        _ => return None,
    })
}
