//! Messages of the dashboard.

super::messages! {
    new_link => "New link", "新建链接", "建立連結";
    long_url => "Long URL", "长网址", "長網址";
    paste_here => "Paste a long URL", "粘贴长网址", "貼上長網址";
    shorten => "Shorten", "缩短", "縮短";
    alias => "Alias", "自定义短码", "自訂短碼";
    alias_here => "alias (optional)", "短码（选填）", "短碼（選填）";
    alias_is_free(alias) => "“{alias}” is available.", "“{alias}”可以使用。", "「{alias}」可以使用。";
    expires => "Expires", "有效期", "有效期限";
    expiry_date => "Expiry date", "到期日期", "到期日期";
    by_default(lifetime) => "Expires in {lifetime} (default)", "{lifetime}后到期（默认）", "{lifetime}後到期（預設）";
    expires_in(lifetime) => "Expires in {lifetime}", "{lifetime}后到期", "{lifetime}後到期";
    on_a_date => "Expires on…", "指定到期日…", "指定到期日…";
    choose_a_date => "Choose the day on which the link expires.", "请选择链接的到期日期。", "請選擇連結的到期日期。";
    never => "Never expires", "永久有效", "永久有效";
    days(count) => "{count} {count|day|days}", "{count} 天", "{count} 天";
    more_options => "More options", "更多选项", "更多選項";
    ready => "Your short link is ready", "短链接已生成", "短連結已建立";
    reused => "You already had this link", "你已有这条链接", "你已有這個連結";
    leads_elsewhere(urls) => "Its split test takes the place of the long URL. Visitors go to {urls}",
        "分流测试取代了长网址，访客将前往 {urls}", "分流測試取代了長網址，訪客將前往 {urls}";
    kept => "Tags and campaign stay for the next link.", "标签和推广参数会保留给下一条链接。", "標籤與行銷活動參數會保留給下一個連結。";
    clear_kept => "Clear", "清空", "清除";
    already_shortened => "You have shortened this URL before:", "你之前缩短过这个网址：", "你之前縮短過這個網址：";
    holds_a_url => "This text has a URL in it.", "这段文字里有一个网址。", "這段文字裡有一個網址。";
    use_the_url => "Use the URL, with the rest as its title", "使用该网址，其余文字作为标题", "使用該網址，其餘文字作為標題";
    use_the_url_alone => "Use the URL alone", "只使用该网址", "只使用該網址";
    all_one_url => "No, it is all one address", "不，整段都是网址", "不，整段都是網址";
    overwrite => "Overwrite the other change", "覆盖别处的修改", "覆寫別處的修改";
    bookmarklet => "Shorten with duan", "用 duan 缩短", "用 duan 縮短";
    drag_it => "To shorten any page in one click, drag this to your bookmarks bar:",
        "把它拖到书签栏，即可一键缩短任意页面：", "把它拖到書籤列，即可一鍵縮短任何頁面：";

    your_links => "Your links", "你的链接", "你的連結";
    search => "Search links", "搜索链接", "搜尋連結";
    status => "Status", "状态", "狀態";
    any_status => "Any status", "全部状态", "所有狀態";
    tag => "Tag", "标签", "標籤";
    any_tag => "Any tag", "全部标签", "所有標籤";
    order => "Order", "排序", "排序";
    newest => "Newest first", "最新优先", "由新到舊";
    oldest => "Oldest first", "最早优先", "由舊到新";
    most_clicked => "Most clicks", "点击最多", "點擊最多";
    no_links => "No links yet", "还没有链接", "還沒有連結";
    no_links_lead => "Paste a long URL above to make the first, or bring yours from another shortener.",
        "在上方粘贴长网址即可创建第一条，也可以从其他短链接服务导入。", "在上方貼上長網址即可建立第一個，也可以從其他短網址服務匯入。";
    import_links => "Import links", "导入链接", "匯入連結";
    no_match => "No link matches", "没有匹配的链接", "沒有符合的連結";
    no_match_lead => "Try part of a short link, a destination, a title or a note.", "试试短链接、目标网址、标题或备注的一部分。", "試試短連結、目的網址、標題或備註的一部分。";
    matching_tags => "Matching tags:", "匹配的标签：", "符合的標籤：";
    clear_filters => "Clear the filters", "清除筛选", "清除篩選";
    clicks(count) => "{count} {count|click|clicks}", "{count} 次点击", "{count} 次點擊";
    expires_on(time) => "Expires {time}", "{time} 到期", "{time} 到期";
    has_password => "Has a password", "有密码", "有密碼";
    has_limit(most) => "Stops after {most} {most|click|clicks}", "点击 {most} 次后失效", "點擊 {most} 次後失效";
    is_routed => "Sends visitors to different pages", "将访客带往不同的页面", "將訪客帶往不同的頁面";
    forwards_path => "Passes on what follows its alias", "转发短码之后的路径", "轉送短碼之後的路徑";
    more_tags(count) => "+{count}", "+{count}", "+{count}";
    just_now => "just now", "刚刚", "剛剛";
    minutes_ago(count) => "{count} min ago", "{count} 分钟前", "{count} 分鐘前";
    hours_ago(count) => "{count} h ago", "{count} 小时前", "{count} 小時前";
    days_ago(count) => "{count} {count|day|days} ago", "{count} 天前", "{count} 天前";
    actions_for(link) => "More for {link}", "{link} 的更多操作", "{link} 的更多操作";
    filters => "Filters", "筛选", "篩選";
    domain => "Domain", "域名", "網域";
    any_domain => "Any domain", "全部域名", "所有網域";
    maker => "Made by", "创建者", "建立者";
    any_maker => "Made by anyone", "全部创建者", "所有建立者";
    over(count) => "Over {count} links", "超过 {count} 条链接", "超過 {count} 個連結";
    key_for_search => "Search", "搜索", "搜尋";

    select(link) => "Select {link}", "选择 {link}", "選取 {link}";
    select_all => "Select all on this page", "全选本页", "全選本頁";
    selected(count) => "{count} selected", "已选 {count} 条", "已選取 {count} 個";
    select_matching(count) => "All {count} that match", "全部 {count} 条符合条件的链接", "全部 {count} 個符合條件的連結";
    select_all_matching => "All that match", "全部符合条件的链接", "全部符合條件的連結";
    all_selected => "Selected:", "已选：", "已選取：";
    unselect => "Clear the selection", "取消选择", "取消選取";
    add_tag => "Add tag", "添加标签", "加上標籤";
    remove_tag => "Remove tag", "移除标签", "移除標籤";
    disable => "Disable", "停用", "停用";
    enable => "Enable", "启用", "啟用";
    tagged(count) => "Tagged {count} {count|link|links}.", "已为 {count} 条链接添加标签。", "已為 {count} 個連結加上標籤。";
    untagged(count) => "Took the tag off {count} {count|link|links}.", "已移除 {count} 条链接的标签。", "已移除 {count} 個連結的標籤。";
    disabled(count) => "Disabled {count} {count|link|links}.", "已停用 {count} 条链接。", "已停用 {count} 個連結。";
    enabled(count) => "Enabled {count} {count|link|links}.", "已启用 {count} 条链接。", "已啟用 {count} 個連結。";
    deleted(count) => "Moved {count} {count|link|links} to the trash.", "已将 {count} 条链接移入回收站。", "已將 {count} 個連結移到垃圾桶。";
    restored(count) => "Restored {count} {count|link|links}.", "已恢复 {count} 条链接。", "已還原 {count} 個連結。";

    their_statistics => "View statistics", "查看统计", "查看統計";
}
