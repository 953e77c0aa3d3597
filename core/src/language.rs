use crate::spelling::keywords;

/// A language in which a report's headings can be written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// `en`
    #[default]
    English,
    /// `zh`
    Chinese,
    /// `fr`
    French,
    /// `de`
    German,
    /// `es`
    Spanish,
    /// `ja`
    Japanese,
}

keywords!(Language, "a known language: use en, zh, fr, de, es or ja",
    English => "en" | "english" | "en-us" | "en-gb",
    Chinese => "zh" | "chinese" | "zh-cn" | "zh-hans" | "中文",
    French => "fr" | "french" | "fr-fr" | "fr-ca" | "français",
    German => "de" | "german" | "de-de" | "deutsch",
    Spanish => "es" | "spanish" | "es-es" | "es-mx" | "español",
    Japanese => "ja" | "japanese" | "ja-jp" | "日本語",
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_names_and_locales_parse() {
        for spelling in ["zh", "ZH", "zh_CN", "Chinese", " 中文 "] {
            assert_eq!(spelling.parse(), Ok(Language::Chinese), "{spelling}");
        }
        let error = "klingon".parse::<Language>().unwrap_err().to_string();
        assert_eq!(
            error,
            "\"klingon\" is not a known language: use en, zh, fr, de, es or ja"
        );
    }
}
