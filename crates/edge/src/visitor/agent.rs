//! What a User-Agent says about the device, the browser and the system.
//!
//! Journals and the database hold positions in these tables, so a new name goes at the end of its table.

pub const DEVICES: [&str; 4] = ["unknown", "desktop", "mobile", "tablet"];
pub const SYSTEMS: [&str; 8] = ["unknown", "Windows", "macOS", "iOS", "Android", "Linux", "ChromeOS", "HarmonyOS"];

pub struct BrowserKind {
    pub name: &'static str,
    /// Any of these in a lower-case User-Agent gives it away.
    pub(super) marks: &'static [&'static str],
    /// Lives inside an app, which gets the credit for a click that has no referrer.
    pub in_app: bool,
}

const fn browser(name: &'static str, marks: &'static [&'static str]) -> BrowserKind {
    BrowserKind { name, marks, in_app: false }
}

const fn app(name: &'static str, marks: &'static [&'static str]) -> BrowserKind {
    BrowserKind { name, marks, in_app: true }
}

/// The last that matches wins, since browsers also name those they descend from.
pub const BROWSERS: &[BrowserKind] = &[
    browser("unknown", &[]),
    browser("Safari", &["safari/", "(iphone", "(ipad"]),
    browser("Chrome", &["chrome/", "crios/", "chromium/"]),
    browser("Firefox", &["firefox/", "fxios/"]),
    browser("Internet Explorer", &["trident/"]),
    browser("Edge", &["edg/", "edge/", "edga/", "edgios/"]),
    browser("Opera", &["opr/", "opera", "opt/", "opx/", "opios/"]),
    browser("Samsung Internet", &["samsungbrowser/"]),
    browser("Vivaldi", &["vivaldi"]),
    browser("Brave", &["brave"]),
    browser("DuckDuckGo", &["duckduckgo/", "ddg/"]),
    browser("Yandex Browser", &["yabrowser/"]),
    browser("Whale", &["whale/"]),
    browser("Silk", &["silk/"]),
    browser("UC Browser", &["ucbrowser/", "ucweb/"]),
    browser("Quark", &["quark/", "quarkpc/"]),
    browser("QQ Browser", &["qqbrowser/"]),
    browser("Sogou Browser", &["sogoumobilebrowser", "metasr"]),
    browser("Huawei Browser", &["huaweibrowser/"]),
    browser("Xiaomi Browser", &["miuibrowser/"]),
    browser("vivo Browser", &["vivobrowser/"]),
    browser("OPPO Browser", &["heytapbrowser/", "oppobrowser/"]),
    app("Google", &[" gsa/"]),
    app("Baidu", &["baiduboxapp/"]),
    app("Naver", &["naver(inapp"]),
    app("Facebook", &["fban/", "fbav/", "fb_iab/"]),
    app("Messenger", &["fban/messenger", "fb_iab/messenger", "fb_iab/orca"]),
    app("Instagram", &[" instagram "]),
    app("Threads", &[" barcelona "]),
    app("X", &["twitter for ", "twitterandroid"]),
    app("LinkedIn", &["linkedinapp"]),
    app("Pinterest", &["[pinterest/"]),
    app("Snapchat", &[" snapchat/"]),
    app("TikTok", &["musical_ly", " trill_"]),
    app("Douyin", &[" aweme"]),
    app("Telegram", &["telegram-android/"]),
    app("KakaoTalk", &["kakaotalk ", "kakaotalk/"]),
    app("LINE", &[" line/"]),
    app("QQ", &[" qq/"]),
    app("Weibo", &["__weibo__", " weibo (", "weibointl"]),
    app("WeChat", &["micromessenger/"]),
    app("WeCom", &["wxwork/"]),
    app("DingTalk", &["dingtalk"]),
    app("Feishu", &[" lark/", " feishu/"]),
    app("Alipay", &["alipayclient/"]),
    app("Zhihu", &["zhihuhybrid"]),
    app("Bilibili", &["biliapp/"]),
    app("Xiaohongshu", &["xhsdiscover", " discover/"]),
];

/// Positions in the tables above. A robot has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Agent {
    pub bot: bool,
    pub device: u8,
    pub browser: u8,
    pub system: u8,
}

impl Agent {
    pub const ROBOT: Self = Self { bot: true, device: 0, browser: 0, system: 0 };

    /// Reads the lower-case User-Agent of a person.
    pub fn read(agent: &str) -> Self {
        let has = |marks: &[&str]| marks.iter().any(|mark| agent.contains(mark));
        let systems: [(&str, &[&str]); 7] = [
            ("HarmonyOS", &["openharmony"]),
            ("Android", &["android"]),
            ("iOS", &["iphone", "ipad", "ipod"]),
            ("Windows", &["windows"]),
            ("ChromeOS", &["; cros "]),
            ("macOS", &["macintosh"]),
            ("Linux", &["linux"]),
        ];
        let system = systems.iter().find(|(_, marks)| has(marks)).map_or("unknown", |(name, _)| name);
        let device = match system {
            _ if has(&["smart-tv", "smarttv", "hbbtv", "playstation", "xbox"]) => "unknown",
            "Windows" | "macOS" | "ChromeOS" => "desktop",
            _ if has(&["(ipad", "tablet"]) => "tablet",
            _ if has(&["mobi", "phone", "ipod", "opera mini"]) => "mobile",
            "Android" => "tablet",
            _ if has(&["x11", "(pc;"]) => "desktop",
            _ => "unknown",
        };
        let position = |names: &[&str], name| names.iter().position(|known| *known == name).unwrap_or(0) as u8;
        Self {
            bot: false,
            device: position(&DEVICES, device),
            browser: BROWSERS.iter().rposition(|browser| has(browser.marks)).unwrap_or(0) as u8,
            system: position(&SYSTEMS, system),
        }
    }

    // During an upgrade a newer node may store a place that this one has no name for.
    pub fn device_name(place: u8) -> &'static str {
        DEVICES.get(usize::from(place)).unwrap_or(&DEVICES[0])
    }

    pub fn browser_name(place: u8) -> &'static str {
        BROWSERS.get(usize::from(place)).unwrap_or(&BROWSERS[0]).name
    }

    pub fn system_name(place: u8) -> &'static str {
        SYSTEMS.get(usize::from(place)).unwrap_or(&SYSTEMS[0])
    }

    /// The app whose own browser this is.
    pub fn app(self) -> Option<&'static str> {
        BROWSERS.get(usize::from(self.browser)).filter(|browser| browser.in_app).map(|browser| browser.name)
    }

    pub fn to_bytes(self) -> [u8; 3] {
        [self.device | u8::from(self.bot) << 7, self.browser, self.system]
    }

    pub fn from_bytes([first, browser, system]: [u8; 3]) -> Self {
        Self { bot: first >> 7 == 1, device: first & 0x7F, browser, system }
    }
}
