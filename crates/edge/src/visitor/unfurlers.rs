//! The robots that fetch a link to draw its card in a chat or a feed. Search engines are not among them.

/// Parts of their User-Agents, in lower case. Apple's Messages and LINE name Facebook's robot, and Signal WhatsApp's.
#[rustfmt::skip]
const MARKS: [&str; 22] = [
    "facebookexternalhit", "facebot", "twitterbot", "linkedinbot", "slackbot", "discordbot", "telegrambot", "whatsapp/",
    "skypeuripreview", "microsoftpreview", "pinterestbot", "pinterest/0.", "redditbot", "mastodon/", "bluesky cardyb",
    "snap url preview", "kakaotalk-scrap", "vkshare", "mattermost-bot", "synapse (bot", "iframely", "embedly",
];

/// Ask only of a robot: the browsers inside these apps may use their names too.
pub fn unfurls(user_agent: &[u8]) -> bool {
    let agent = String::from_utf8_lossy(user_agent).to_ascii_lowercase();
    MARKS.iter().any(|mark| agent.contains(mark))
}
