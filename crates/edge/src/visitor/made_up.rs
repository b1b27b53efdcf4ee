//! A User-Agent for programs that want one. The real one is never kept.

use super::BROWSERS;

const ENGINE: &str = "AppleWebKit/537.36 (KHTML, like Gecko)";

/// One that duan, and the usual parsers, read as this device, browser and system.
pub fn made_up_user_agent(device: &str, browser: &str, system: &str) -> String {
    let platform = match (system, device) {
        ("Windows", _) => "Windows NT 10.0; Win64; x64",
        ("macOS", _) => "Macintosh; Intel Mac OS X 10_15_7",
        ("iOS", "tablet") => "iPad; CPU OS 18_0 like Mac OS X",
        ("iOS", _) => "iPhone; CPU iPhone OS 18_0 like Mac OS X",
        ("Android", _) => "Linux; Android 10; K",
        ("Linux", _) => "X11; Linux x86_64",
        ("ChromeOS", _) => "X11; CrOS x86_64 1.0",
        ("HarmonyOS", "tablet") => "Tablet; OpenHarmony 5.0",
        ("HarmonyOS", "desktop") => "PC; OpenHarmony 5.0",
        ("HarmonyOS", _) => "Phone; OpenHarmony 5.0",
        _ => "Unknown",
    };
    let mobile = if device == "mobile" { "Mobile " } else { "" };
    let chrome = format!("{ENGINE} Chrome/120.0 {mobile}Safari/537.36");
    let product = match browser {
        "Safari" => format!("{ENGINE} Version/18.0 {mobile}Safari/605.1.15"),
        "Firefox" => format!("Gecko/20100101 {mobile}Firefox/120.0"),
        "Internet Explorer" => "Trident/7.0; rv:11.0 like Gecko".to_owned(),
        "Chrome" => chrome,
        _ => match BROWSERS.iter().find(|known| known.name == browser).and_then(|known| known.marks.first()) {
            Some(mark) => format!("{chrome} {mark}1.0"),
            None => ENGINE.to_owned(),
        },
    };
    format!("Mozilla/5.0 ({platform}) {product}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::visitor::{Agent, SYSTEMS};

    #[test]
    fn it_reads_as_the_same_browser_and_system() {
        for (browser, kind) in BROWSERS.iter().enumerate() {
            // A web view on iOS that names no browser is Safari, and Telegram names itself only on Android.
            let occurs = |system| match kind.name {
                "unknown" => system != "iOS",
                "Telegram" => system == "Android",
                _ => true,
            };
            for (system, name) in SYSTEMS.iter().enumerate().filter(|(_, name)| occurs(**name)) {
                let made = made_up_user_agent("mobile", kind.name, name);
                let read = Agent::read(&made.to_ascii_lowercase());
                assert_eq!((read.browser.into(), read.system.into()), (browser, system), "{made}");
            }
        }
    }
}
