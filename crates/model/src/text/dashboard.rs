//! Messages of the dashboard.

super::messages! {
    new_link => "New link", "新建链接", "建立連結";
    long_url => "Long URL", "长网址", "長網址";
    paste_here => "Paste a long URL", "粘贴长网址", "貼上長網址";
    shorten => "Shorten", "缩短", "縮短";
    alias => "Alias", "自定义短码", "自訂短碼";
    optional => "Optional", "选填", "選填";
    alias_is_free(alias) => "“{alias}” is available.", "“{alias}”可以使用。", "「{alias}」可以使用。";
    expires => "Expires", "有效期", "有效期限";
    expiry_date => "Expiry date", "到期日期", "到期日期";
    by_default(lifetime) => "Default ({lifetime})", "默认（{lifetime}）", "預設（{lifetime}）";
    days(count) => "{count} {count|day|days}", "{count} 天", "{count} 天";
    never => "Never", "永久", "永久";
    one_hour => "1 hour", "1 小时", "1 小時";
    one_day => "1 day", "1 天", "1 天";
    one_week => "1 week", "1 周", "1 週";
    thirty_days => "30 days", "30 天", "30 天";
    more_options => "More options", "更多选项", "更多選項";
    ready => "Your short link is ready", "短链接已生成", "短連結已建立";
    reused => "You already had this link", "你已有这条链接", "你已有這個連結";
    leads_elsewhere(urls) => "Its routing takes the place of the long URL. Visitors go to {urls}",
        "跳转规则取代了长网址，访客将前往 {urls}", "轉址規則取代了長網址，訪客將前往 {urls}";
    already_shortened => "You have shortened this URL before:", "你之前缩短过这个网址：", "你之前縮短過這個網址：";
    holds_a_url => "This text has a URL in it.", "这段文字里有一个网址。", "這段文字裡有一個網址。";
    use_the_url => "Use the URL, with the rest as its title", "使用该网址，其余文字作为标题", "使用該網址，其餘文字作為標題";
    use_the_url_alone => "Use the URL alone", "只使用该网址", "只使用該網址";
    all_one_url => "No, it is all one address", "不，整段都是网址", "不，整段都是網址";
    qr_code => "QR code", "二维码", "QR 碼";
    bookmarklet => "Shorten with duan", "用 duan 缩短", "用 duan 縮短";
    drag_it => "To shorten any page in one click, drag this to your bookmarks bar:",
        "把它拖到书签栏，即可一键缩短任意页面：", "把它拖到書籤列，即可一鍵縮短任何頁面：";

    your_links => "Your links", "你的链接", "你的連結";
    search => "Search links", "搜索链接", "搜尋連結";
    status => "Status", "状态", "狀態";
    any_status => "Any status", "全部状态", "所有狀態";
    tag => "Tag", "标签", "標籤";
    any_tag => "Any tag", "全部标签", "所有標籤";
    tags => "Tags", "标签", "標籤";
    order => "Order", "排序", "排序";
    newest => "Newest first", "最新优先", "由新到舊";
    oldest => "Oldest first", "最早优先", "由舊到新";
    most_clicked => "Most clicks", "点击最多", "點擊最多";
    no_links => "No links yet", "还没有链接", "還沒有連結";
    no_links_lead => "Paste a long URL above to make the first, or bring yours from another shortener.",
        "在上方粘贴长网址即可创建第一条，也可以从其他短链接服务导入。", "在上方貼上長網址即可建立第一個，也可以從其他短網址服務匯入。";
    import_links => "Import links", "导入链接", "匯入連結";
    no_match => "No link matches", "没有匹配的链接", "沒有符合的連結";
    no_match_lead => "Try part of a code, a URL or a title.", "试试短码、网址或标题的一部分。", "試試短碼、網址或標題的一部分。";
    clear_filters => "Clear the filters", "清除筛选", "清除篩選";
    clicks(count) => "{count} {count|click|clicks}", "{count} 次点击", "{count} 次點擊";
    expires_on(time) => "Expires {time}", "{time} 到期", "{time} 到期";
    has_password => "Has a password", "有密码", "有密碼";

    select(link) => "Select {link}", "选择 {link}", "選取 {link}";
    select_all => "Select all on this page", "全选本页", "全選本頁";
    select_to_change => "Tick links to change several at once", "勾选链接即可批量操作", "勾選連結即可批次處理";
    selected(count) => "{count} selected", "已选 {count} 条", "已選取 {count} 個";
    add_tag => "Add tag", "添加标签", "加上標籤";
    disable => "Disable", "停用", "停用";
    enable => "Enable", "启用", "啟用";
    qr_codes => "QR codes", "二维码", "QR 碼";
    tagged(count) => "Tagged {count} {count|link|links}.", "已为 {count} 条链接添加标签。", "已為 {count} 個連結加上標籤。";
    untagged(count) => "Took the tag off {count} {count|link|links}.", "已移除 {count} 条链接的标签。", "已移除 {count} 個連結的標籤。";
    disabled(count) => "Disabled {count} {count|link|links}.", "已停用 {count} 条链接。", "已停用 {count} 個連結。";
    enabled(count) => "Enabled {count} {count|link|links}.", "已启用 {count} 条链接。", "已啟用 {count} 個連結。";
    deleted(count) => "Deleted {count} {count|link|links}.", "已删除 {count} 条链接。", "已刪除 {count} 個連結。";
    restored(count) => "Restored {count} {count|link|links}.", "已恢复 {count} 条链接。", "已還原 {count} 個連結。";
}
