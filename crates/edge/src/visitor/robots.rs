//! Tells robots from people: by what every browser's User-Agent looks like, by the words that robots use of
//! themselves, and by the `isbot` library's list.

use isbot::Bots;
use regex::Regex;

/// How a browser starts, and the engine that it names.
const BROWSER: &str = r"^(?:mozilla/5\.0 ?\(.*(?:applewebkit|gecko|trident)/|opera/\d.*presto/|ucweb/)";

/// No app's browser says these.
const CONFESSIONS: &str = r"bot(?:[^a-z]|$)|crawl|spider|scrap|headless|preview|externalhit|https?:";

/// Trades, tools that drive browsers, and ways to reach an operator.
const SIGNS: &str = concat!(
    "compatible|scan|monitor|check|fetch|archiv|index|audit|inspect|validat|verif|synthetic|uptime|probe|survey",
    "|research|analy[sz]|insight|metrics|collect|harvest|extract|render|screenshot|thumbnail|capture|proxy|resolver",
    r"|finder|parser|agent|-user\b|\btest|security|\bseo|feed|rss|favicon|lighthouse|playwright|puppeteer|selenium",
    r"|webdriver|cypress|jsdom|python|http|www\.|\w@[\w-]+\.[a-z]|[a-z]\.(?:com|net|org|info|io|ai|co)(?:[^\w.]|$)",
    r"|like gecko; *\w",
);

/// Harmless words in which the patterns would find a robot: phones, Internet Explorer, and browsers whose makers
/// also run crawlers.
const INNOCENT: &str = r"cubot|\bbot [a-z]\d|compatible; msie (?:9|10)\.0|sogou(?:mobilebrowser|mse|search)|daumapps";

pub struct Robots {
    browser: Regex,
    confessions: Regex,
    signs: Regex,
    innocent: Regex,
    listed: Bots,
}

impl Robots {
    pub fn new() -> Self {
        let compile = |pattern| Regex::new(pattern).expect("the patterns above are valid");
        Self {
            browser: compile(BROWSER),
            confessions: compile(CONFESSIONS),
            signs: compile(SIGNS),
            innocent: compile(INNOCENT),
            listed: Bots::default(),
        }
    }

    /// Judges a lower-case User-Agent. Apps append carriers, channels and package names, so they get more doubt.
    pub fn sent(&self, agent: &str, in_app: bool) -> bool {
        let agent = self.innocent.replace_all(agent, "");
        if in_app {
            return !agent.contains("mozilla/5.0") || self.confessions.is_match(&agent);
        }
        !self.browser.is_match(&agent)
            || self.confessions.is_match(&agent)
            || self.signs.is_match(&agent)
            || self.listed.is_bot(&agent)
    }
}
