//! One name for the referrers that are one place. Visits keep their host, so a change here holds for the past too.

use std::sync::LazyLock;

use foldhash::HashMap;

/// What big sites put before their name, for phones and for links that lead out.
const PREFIXES: [&str; 10] = ["", "m.", "l.", "lm.", "mobile.", "web.", "out.", "old.", "link.", "links."];
const GOOGLE_ENDINGS: &str = "com ae at be ca ch cl cn co.id co.il co.in co.jp co.kr co.nz co.th co.uk co.za com.ar \
    com.au com.bd com.br com.co com.eg com.hk com.mx com.my com.ng com.np com.pe com.ph com.pk com.sa com.sg com.tr \
    com.tw com.ua com.vn cz de dk es fi fr gr hu ie it nl no pl pt ro ru se";

/// Hosts and Android apps. An app's own browser already reports under the source's name.
const SOURCES: &[(&str, &str)] = &[
    ("Baidu", "baidu.com tieba.baidu.com zhidao.baidu.com mbd.baidu.com com.baidu.searchbox"),
    ("Bilibili", "bilibili.com t.bilibili.com b23.tv tv.danmaku.bili"),
    ("Bing", "bing.com cn.bing.com"),
    ("Bluesky", "bsky.app go.bsky.app xyz.blueskyweb.app"),
    ("ChatGPT", "chatgpt.com chat.openai.com"),
    ("Discord", "discord.com discordapp.com com.discord"),
    ("Douban", "douban.com"),
    ("Douyin", "douyin.com iesdouyin.com com.ss.android.ugc.aweme"),
    ("DuckDuckGo", "duckduckgo.com"),
    ("Facebook", "facebook.com business.facebook.com fb.com fb.me com.facebook.katana"),
    ("GitHub", "github.com gist.github.com"),
    ("Gmail", "mail.google.com com.google.android.gm"),
    ("Google", "com.google.android.googlequicksearchbox"),
    ("Hacker News", "news.ycombinator.com"),
    ("Instagram", "instagram.com com.instagram.android"),
    ("LINE", "line.me jp.naver.line.android"),
    ("LinkedIn", "linkedin.com lnkd.in com.linkedin.android"),
    ("Messenger", "messenger.com com.facebook.orca"),
    ("Microsoft Teams", "teams.microsoft.com teams.live.com statics.teams.cdn.office.net com.microsoft.teams"),
    ("Naver", "naver.com search.naver.com blog.naver.com cafe.naver.com"),
    ("Outlook", "outlook.live.com outlook.office.com outlook.office365.com com.microsoft.office.outlook"),
    ("Pinterest", "pinterest.com pin.it com.pinterest"),
    ("QQ", "qzone.qq.com user.qzone.qq.com c.pc.qq.com com.tencent.mobileqq"),
    ("Reddit", "reddit.com redd.it com.reddit.frontpage"),
    ("Slack", "slack.com app.slack.com com.slack"),
    ("Snapchat", "snapchat.com com.snapchat.android"),
    ("Sogou", "sogou.com"),
    ("Telegram", "t.me telegram.org org.telegram.messenger"),
    ("Threads", "threads.net threads.com com.instagram.barcelona"),
    ("TikTok", "tiktok.com com.zhiliaoapp.musically"),
    ("WeChat", "weixin.qq.com mp.weixin.qq.com wx.qq.com wx2.qq.com servicewechat.com com.tencent.mm"),
    ("Weibo", "weibo.com weibo.cn s.weibo.com t.cn com.sina.weibo"),
    ("WhatsApp", "whatsapp.com wa.me wl.co com.whatsapp"),
    ("X", "t.co x.com twitter.com com.twitter.android"),
    ("Xiaohongshu", "xiaohongshu.com xhslink.com com.xingin.xhs"),
    ("Yahoo", "yahoo.com search.yahoo.com yahoo.co.jp search.yahoo.co.jp"),
    ("Yandex", "yandex.ru yandex.com ya.ru"),
    ("YouTube", "youtube.com youtu.be com.google.android.youtube"),
    ("Zhihu", "zhihu.com zhuanlan.zhihu.com com.zhihu.android"),
];

/// Every referrer is listed, so that a filter by source is a list of referrers in any store.
static BY_REFERRER: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let mut all: HashMap<_, _> = GOOGLE_ENDINGS.split(' ').map(|end| (format!("google.{end}"), "Google")).collect();
    for (source, hosts) in SOURCES {
        all.extend(hosts.split(' ').flat_map(|host| PREFIXES.map(|prefix| (format!("{prefix}{host}"), *source))));
    }
    all
});

pub(super) fn source_of(referrer: &str) -> &str {
    BY_REFERRER.get(referrer).copied().unwrap_or(referrer)
}

pub(super) fn referrers_of(source: &str) -> Vec<String> {
    let candidates = BY_REFERRER.keys().map(String::as_str).chain([source]);
    candidates.filter(|referrer| source_of(referrer) == source).map(str::to_owned).collect()
}
