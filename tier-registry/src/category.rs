//! What kind of source a page is.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What kind of source a page is. Data files name it in kebab case, such as `trade-press`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Category {
    /// A journal, conference or scholarly publisher.
    Journal,
    /// A preprint server or an index of scholarly work.
    Repository,
    /// A government, legislature, court, regulator or central bank.
    Government,
    /// An intergovernmental body.
    Intergovernmental,
    /// An official statistics office.
    Statistics,
    /// A standards body.
    Standards,
    /// A university.
    University,
    /// A research institute, learned society, hospital, library or museum.
    Institute,
    /// A company's research lab.
    Lab,
    /// Official documentation.
    Documentation,
    /// A general news outlet.
    Press,
    /// An analyst or consultancy.
    Analyst,
    /// Trade or specialist press.
    TradePress,
    /// An encyclopaedia or other reference work.
    Reference,
    /// A campaign group, charity or trade association.
    Advocacy,
    /// A company's own site.
    Vendor,
    /// A seller of market reports.
    MarketReports,
    /// An outlet whose editorial line a state controls.
    StateMedia,
    /// A portal that republishes other outlets.
    Portal,
    /// A blog.
    Blog,
    /// Opinion, columns and contributors' pieces.
    Opinion,
    /// Content that an advertiser paid for.
    Sponsored,
    /// Press releases, carried unedited.
    PressRelease,
    /// One person's own pages.
    PersonalPage,
    /// A forum or question site.
    Forum,
    /// Social media and open publishing.
    Platform,
    /// A journal with no credible peer review, or a content farm.
    Unvetted,
    /// Satire, or an outlet with a record of fabrication.
    Unreliable,
    /// A shortener, resolver or archive whose address does not show its target.
    Redirect,
}

impl Category {
    /// Whether the works here have authors of their own, who do not speak for the host.
    pub(crate) fn hosts_others_work(self) -> bool {
        matches!(
            self,
            Self::Journal
                | Self::Repository
                | Self::PressRelease
                | Self::Forum
                | Self::Platform
                | Self::Redirect
        )
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Journal => "journal or scholarly publisher",
            Self::Repository => "preprint server or scholarly index",
            Self::Government => "government or public authority",
            Self::Intergovernmental => "intergovernmental body",
            Self::Statistics => "official statistics",
            Self::Standards => "standards body",
            Self::University => "university",
            Self::Institute => "institute or learned body",
            Self::Lab => "research lab",
            Self::Documentation => "official documentation",
            Self::Press => "news outlet",
            Self::Analyst => "analyst",
            Self::TradePress => "trade or specialist press",
            Self::Reference => "reference work",
            Self::Advocacy => "campaign group, charity or trade association",
            Self::Vendor => "company site",
            Self::MarketReports => "seller of market reports",
            Self::StateMedia => "state-run media",
            Self::Portal => "portal that republishes others",
            Self::Blog => "blog",
            Self::Opinion => "opinion",
            Self::Sponsored => "sponsored content",
            Self::PressRelease => "unedited press release",
            Self::PersonalPage => "personal page",
            Self::Forum => "forum",
            Self::Platform => "social media or open publishing",
            Self::Unvetted => "publisher with no credible review",
            Self::Unreliable => "satire, or a record of fabrication",
            Self::Redirect => "link whose target is not known",
        })
    }
}
