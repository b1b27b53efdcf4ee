//! Messages about the checks of destinations.

super::messages! {
    unknown => "Not known", "状态未知", "狀態不明";
    ok => "Working", "正常", "正常";
    broken => "Broken", "已失效", "已失效";
    health => "Destination check", "目标检查", "目標檢查";
    any_health => "Working or not", "正常与否", "正常與否";
    check_now => "Check now", "立即检查", "立即檢查";
    not_checked => "Not checked yet. Destinations are checked each week.", "尚未检查。目标网址每周检查一次。", "尚未檢查。目標網址每週檢查一次。";
    checked_on(time) => "Checked {time}", "检查于 {time}", "檢查於 {time}";
    why_broken => "Its destination has been dead for two days or more. Visitors are still sent there.",
        "目标网址已失效至少两天，访客仍会被转到该处。", "目標網址已失效至少兩天，訪客仍會被轉到該處。";
    some_broken(count) => "{count} {count|link leads|links lead} to a dead page.", "有 {count} 个链接的目标已失效。", "有 {count} 個連結的目標已失效。";
    show_broken => "Show broken links", "查看失效的链接", "檢視失效的連結";

    switched_off => "This server does not check destinations. An admin can start it with DUAN_FETCH=on.",
        "本服务器不检查目标网址。管理员可用 DUAN_FETCH=on 启动以开启。", "本伺服器不檢查目標網址。管理員可用 DUAN_FETCH=on 啟動以開啟。";
    guarded => "A link with a password, a click limit or for members only is never fetched.",
        "设有密码、点击上限或仅限成员的链接从不检查。", "設有密碼、點擊上限或僅限成員的連結一律不檢查。";
    not_active => "Only active links are checked.", "只检查生效中的链接。", "只檢查生效中的連結。";
    nothing_to_fetch => "It has no web address that can be fetched as it stands.", "它没有可直接访问的网页地址。", "它沒有可直接存取的網頁位址。";
    changed_meanwhile => "The link changed during the check. Check it again.", "检查期间链接已被修改，请重新检查。", "檢查期間連結已被修改，請重新檢查。";
    too_many_checks(wait) => "That is a lot of checks. Try again in {wait}.", "检查过于频繁，请在 {wait}后再试。", "檢查過於頻繁，請在 {wait}後再試。";

    answers(host) => "{host} answers as it should.", "{host} 响应正常。", "{host} 回應正常。";
    missing(host, status) => "{host} answered {status}.", "{host} 返回了 {status}。", "{host} 回應了 {status}。";
    proves_nothing(host, status) => "{host} answered {status}, which does not tell whether the page is there.",
        "{host} 返回了 {status}，无法据此判断页面是否存在。", "{host} 回應了 {status}，無法據此判斷頁面是否存在。";
    in_doubt(cause) => "{cause} The link counts as broken if that holds on three checks over two days.",
        "{cause}若两天内三次检查均如此，链接即视为失效。", "{cause}若兩天內三次檢查皆如此，連結即視為失效。";
}
