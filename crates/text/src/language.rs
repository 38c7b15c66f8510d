//! Turns a [`Text`] into English or Chinese.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};

use crate::{Text, printable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Chinese,
}

macro_rules! locale {
    ($language:literal) => {
        &[
            include_str!(concat!("../locales/", $language, "/cli.ftl")),
            include_str!(concat!("../locales/", $language, "/findings.ftl")),
            include_str!(concat!("../locales/", $language, "/plan.ftl")),
        ]
    };
}

impl Language {
    /// From a locale name such as `zh_CN.UTF-8` or `zh-Hans`.
    pub fn from_locale(locale: &str) -> Self {
        if locale.to_ascii_lowercase().starts_with("zh") { Self::Chinese } else { Self::English }
    }

    fn sources(self) -> &'static [&'static str] {
        match self {
            Self::English => locale!("en"),
            Self::Chinese => locale!("zh"),
        }
    }
}

pub struct Translator {
    bundle: FluentBundle<FluentResource>,
    language: Language,
}

impl Translator {
    pub fn new(language: Language) -> Self {
        let mut bundle = FluentBundle::default();
        // Direction marks around each argument would end up in pasted paths.
        bundle.set_use_isolating(false);
        for source in language.sources() {
            let resource = FluentResource::try_new((*source).to_owned());
            bundle.add_resource_overriding(resource.unwrap_or_else(|(parsed, _)| parsed));
        }
        Self { bundle, language }
    }

    pub fn render(&self, text: &Text) -> String {
        let join = |items: &[Text], in_chinese| {
            let items: Vec<_> = items.iter().map(|item| self.render(item)).collect();
            items.join(if self.language == Language::Chinese { in_chinese } else { ", " })
        };
        match text {
            Text::Literal(literal) => printable(literal),
            Text::List(items) => join(items, "、"),
            Text::Clauses(items) => join(items, "，"),
            Text::Message(id, arguments) => {
                let pattern = self.bundle.get_message(id).and_then(|message| message.value());
                let Some(pattern) = pattern else { return (*id).to_owned() };
                let arguments: FluentArgs =
                    arguments.iter().map(|(name, value)| (*name, self.render(value))).collect();
                self.bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned()
            }
        }
    }
}
