//! The URLs that a request passed through, and what they say about the page.

use url::Url;

use crate::FetchError;

const MOST_REDIRECTS: usize = 10;

const LOGIN_HOSTS: &str = "account accounts auth idp login signin sso";
const LOGIN_PAGES: &str =
    "authwall login logon paywall servicelogin showlogin signin signup sso subscribe wplogin";
const CONSENT_HOSTS: &str = "consent guce myprivacy";
const CONSENT_PAGES: &str = "collectconsent consent cookieabsent cookieconsent cookiewall";

const FRONT_PAGES: &str = "default home homepage index";
const LANGUAGES: &str = "ar cs da de el en es fi fr he hu ja ko nb nl pl pt ro ru sv tr uk zh";
/// Query parameters that do not choose a page, as `p` or `id` may.
const IDLE_PARAMETERS: &str = "aspxerrorpath error from hl lang locale redirect ref source utm";

pub(super) struct RedirectChain {
    passed: Vec<Url>,
    end: Url,
}

impl RedirectChain {
    pub(super) fn new(start: Url) -> Self {
        Self {
            passed: Vec::new(),
            end: start,
        }
    }

    pub(super) fn end(&self) -> &Url {
        &self.end
    }

    pub(super) fn follow(&mut self, next: Url) -> Result<(), FetchError> {
        if self.passed.len() == MOST_REDIRECTS {
            return Err(FetchError::Unreadable(format!(
                "it redirects more than {MOST_REDIRECTS} times"
            )));
        }
        self.passed.push(std::mem::replace(&mut self.end, next));
        Ok(())
    }

    /// Fails if the redirects ended on a wall or gave up on the page. Only the end is judged:
    /// publishers often pass a reader through their login host and back.
    pub(super) fn check_destination(&self) -> Result<(), FetchError> {
        let Some(start) = self.passed.first() else {
            return Ok(());
        };
        if let (None, Some(wall)) = (wall(start), wall(&self.end)) {
            return Err(FetchError::Walled(format!("it redirects to a {wall} page")));
        }
        // A short link or a DOI may rightly lead to another site's front page.
        let deep_link = |url: &Url| !is_front_page(url) && is_within(url, &self.end);
        if is_front_page(&self.end) && !is_front_page(start) && self.passed.iter().any(deep_link) {
            return Err(FetchError::Gone(
                "it redirects to its site's front page".into(),
            ));
        }
        Ok(())
    }
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// The path's segments, without file extensions or session parameters.
fn stems(url: &Url) -> impl Iterator<Item = &str> {
    let segments = url.path().split('/').filter(|it| !it.is_empty());
    segments.filter_map(|segment| segment.split(['.', ';']).next())
}

fn wall(url: &Url) -> Option<&'static str> {
    let subdomain = url.domain().and_then(|name| name.split_once('.'));
    let subdomain = subdomain.filter(|(_, rest)| rest.contains('.'));
    let outer_stems = [stems(url).next(), stems(url).last()];
    let is = |hosts: &str, pages: &str| {
        let names_page = |stem: &&str| is_among(&stem.replace(['-', '_'], ""), pages);
        subdomain.is_some_and(|(label, _)| is_among(label, hosts))
            || outer_stems.iter().flatten().any(names_page)
    };
    if is(CONSENT_HOSTS, CONSENT_PAGES) {
        Some("consent")
    } else {
        is(LOGIN_HOSTS, LOGIN_PAGES).then_some("login")
    }
}

fn is_front_page(url: &Url) -> bool {
    let is_language = |stem: &str| match stem.split_once(['-', '_']) {
        Some((language, region)) => region.len() == 2 && is_among(language, LANGUAGES),
        None => is_among(stem, LANGUAGES),
    };
    let is_idle = |name: &str| is_among(name.split('_').next().unwrap_or(name), IDLE_PARAMETERS);
    stems(url).all(|stem| is_among(stem, FRONT_PAGES) || is_language(stem))
        && url.query_pairs().all(|(name, _)| is_idle(&name))
}

/// Whether `page` is on the host of `site`, or on one under it.
fn is_within(page: &Url, site: &Url) -> bool {
    let host = |url: &Url| {
        let host = url.host_str().unwrap_or("");
        format!(".{}", host.strip_prefix("www.").unwrap_or(host))
    };
    page.port() == site.port() && host(page).ends_with(&host(site))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(chain: &str) -> String {
        let mut urls = chain
            .split(" > ")
            .map(|url| Url::parse(&format!("https://{url}")).unwrap());
        let mut chain = RedirectChain::new(urls.next().unwrap());
        urls.for_each(|url| chain.follow(url).unwrap());
        match chain.check_destination() {
            Ok(()) => "page".into(),
            Err(FetchError::Gone(_)) => "gone".into(),
            Err(other) => other.to_string(),
        }
    }

    #[test]
    fn a_deep_link_that_ends_on_the_front_page_is_gone() {
        for chain in [
            "a.test/2019/story > a.test/",
            "a.test/story > www.a.test/index.html",
            "old.a.test/story > a.test/en-GB/home",
            "a.test/?p=12 > a.test/?utm_source=missing",
            "doi.test/10.1/x > a.test/article/x > a.test/",
        ] {
            assert_eq!(verdict(chain), "gone", "{chain}");
        }
    }

    #[test]
    fn logins_and_consent_pages_are_walls() {
        for (chain, wall) in [
            ("a.test/story > a.test/users/sign_in?next=/story", "login"),
            ("a.test/story > a.test/Login.aspx", "login"),
            ("a.test/ > sso.a.test/", "login"),
            ("a.test/story > consent.b.test/m?continue=x", "consent"),
            ("a.test/doi/1 > a.test/action/cookieAbsent", "consent"),
        ] {
            assert_eq!(verdict(chain), format!("it redirects to a {wall} page"));
        }
    }

    #[test]
    fn ordinary_redirects_are_neither() {
        for chain in [
            "a.test/login",
            "a.test/index.html > www.a.test/",
            "a.test/ > a.test/choose-language > a.test/en/",
            "a.test/story > a.test/?p=12",
            "a.test/blog > blog.a.test/",
            "short.test/x1 > a.test/",
            "banana.test/x > a.test/",
            "a.test/story > idp.a.test/authorize > a.test/story?error=cookies",
            "a.test/1 > a.test/informed-consent-in-trials",
            "a.test/v1/cli/login > a.test/v2/cli/login",
            "www.login.test/help > login.test/help",
        ] {
            assert_eq!(verdict(chain), "page", "{chain}");
        }
    }
}
