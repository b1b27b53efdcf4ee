//! Messages of a link's options and of the pages for editing, tags, posts and domains.

super::messages! {
    destination => "Destination", "目标网址", "目的網址";
    alias => "Alias", "自定义短码", "自訂短碼";
    alias_hint => "After a change, the old short URL keeps working.", "修改后，原来的短链接仍然有效。", "變更後，原本的短連結仍然有效。";
    expires => "Expires", "到期时间", "到期時間";
    in_zone(zone) => "In your time zone, {zone}.", "按你的时区（{zone}）计。", "依你的時區（{zone}）計算。";
    disabled => "Disabled", "停用", "停用";
    disabled_hint => "Visitors are told that the link is gone.", "访客会看到链接已失效。", "訪客會看到連結已失效。";
    title => "Title", "标题", "標題";
    tags => "Tags", "标签", "標籤";
    tags_hint => "Separate them with commas. A tag that holds one goes in \"double quotes\".",
        "用逗号分隔。含逗号的标签请加上英文双引号。", "以逗號分隔。含逗號的標籤請加上半形雙引號。";
    domain => "Domain", "域名", "網域";
    owner => "Owner", "所有者", "擁有者";
    saved => "Saved.", "已保存。", "已儲存。";
    destination_unused => "No visitor goes here: the rules and the split under Routing decide instead.",
        "没有访客会前往此网址：去向由“跳转规则”中的规则和分流决定。", "沒有訪客會前往此網址：去向由「轉址規則」中的規則與分流決定。";
    saved_but_unused => "The destination is stored, but no visitor goes there. Change the rules or the split under Routing.",
        "目标网址已记录，但没有访客会前往。请修改“跳转规则”中的规则或分流。", "目的網址已記錄，但沒有訪客會前往。請變更「轉址規則」中的規則或分流。";
    destination_for_unknown_devices => "Only visitors whose device is unknown go here: the rules under Routing take all the others.",
        "只有设备未知的访客会前往此网址：其余访客的去向由“跳转规则”决定。", "只有裝置不明的訪客會前往此網址：其餘訪客的去向由「轉址規則」決定。";
    saved_for_unknown_devices => "The destination is stored, but only visitors whose device is unknown go there. See the rules under Routing.",
        "目标网址已记录，但只有设备未知的访客会前往。请查看“跳转规则”。", "目的網址已記錄，但只有裝置不明的訪客會前往。請查看「轉址規則」。";
    link_deleted => "The link is deleted.", "链接已删除。", "連結已刪除。";
    link_restored => "The link is back.", "链接已恢复。", "連結已復原。";
    recently_deleted => "Recently deleted", "最近删除", "最近刪除";
    recently_deleted_lead => "A link that you delete is kept for an hour, with its statistics and history.",
        "你删除的链接连同统计数据和历史记录会保留一小时。", "你刪除的連結連同統計資料與歷史記錄會保留一小時。";
    nothing_deleted => "Nothing to restore", "没有可恢复的链接", "沒有可還原的連結";
    kept_until(time) => "Kept until {time}", "保留至 {time}", "保留至 {time}";
    cannot_return => "Cannot be restored: its code is in use again, or its domain or owner is gone.",
        "无法恢复：短码已被重新使用，或其域名、所有者已不存在。", "無法還原：短碼已被重新使用，或其網域、擁有者已不存在。";
    delete_link => "Delete link", "删除链接", "刪除連結";
    delete_lead => "Its short URL stops working, and never goes to anyone else.",
        "短链接将失效，且不会再分配给其他人。", "短連結將失效，且不會再分配給其他人。";

    access => "Access", "访问控制", "存取控制";
    starts => "Starts", "生效时间", "生效時間";
    password => "Password", "密码", "密碼";
    password_hint => "Visitors must enter it to go on.", "访客需输入密码才能继续。", "訪客需輸入密碼才能繼續。";
    password_kept => "Leave it empty to keep the current one.", "留空则保留当前密码。", "留空則保留目前的密碼。";
    remove_password => "Remove the password", "移除密码", "移除密碼";
    click_limit => "Click limit", "点击上限", "點擊上限";
    click_limit_hint => "Chat previews and robots use none up.", "聊天预览和机器人不会消耗次数。", "聊天預覽和機器人不會消耗次數。";
    fallback => "Fallback URL", "备用网址", "備用網址";
    fallback_hint => "Where visitors go once the link has expired or is used up.",
        "链接到期或次数用完后，访客将前往此网址。", "連結到期或次數用完後，訪客將前往此網址。";

    routing => "Routing", "跳转规则", "轉址規則";
    forward_query => "Forward the query", "转发查询参数", "轉送查詢參數";
    forward_query_hint => "What follows ? in the short URL is added to the destination.",
        "短链接中 ? 之后的内容会附加到目标网址。", "短連結中 ? 之後的內容會附加到目的網址。";
    rules => "Rules", "规则", "規則";
    rules_hint => "The first rule whose conditions all hold decides where a visitor goes.",
        "访客将按第一条所有条件都满足的规则跳转。", "訪客會依第一條所有條件都符合的規則轉址。";
    rule(number) => "Rule {number}", "规则 {number}", "規則 {number}";
    add_rule => "Add a rule", "添加规则", "新增規則";
    device => "Device", "设备", "裝置";
    any => "Any", "不限", "不限";
    ios => "iOS", "iOS", "iOS";
    android => "Android", "Android", "Android";
    mobile => "Mobile", "移动设备", "行動裝置";
    desktop => "Desktop", "电脑", "電腦";
    country => "Country", "国家或地区", "國家或地區";
    country_example => "e.g. GB", "如 CN", "如 TW";
    language => "Language", "语言", "語言";
    language_example => "e.g. zh", "如 zh", "如 zh";
    goes_to => "Goes to", "前往", "前往";
    split => "Split", "分流", "分流";
    split_hint => "Visitors who match no rule are shared among these by weight, in place of the destination.",
        "未匹配任何规则的访客将按权重分配到以下网址，而不再前往目标网址。", "不符合任何規則的訪客會依權重分配到以下網址，而不再前往目的網址。";
    target(number) => "Target {number}", "目标 {number}", "目標 {number}";
    everyone_else => "Everyone else", "其他访客", "其他訪客";
    share_of_clicks(percent) => "{percent}% of clicks", "{percent}% 的点击", "{percent}% 的點擊";
    share_of_the_rest(percent) => "{percent}% of the rest", "其余点击的 {percent}%", "其餘點擊的 {percent}%";
    add_target => "Add a target", "添加目标", "新增目標";
    weight => "Weight", "权重", "權重";
    remove => "Remove", "移除", "移除";
    rows_without_script => "Save to get another row. Empty a row to remove it.",
        "保存后会出现新的一行；清空一行即可将其移除。", "儲存後會出現新的一列；清空一列即可將其移除。";

    campaign => "Campaign (UTM)", "推广参数（UTM）", "行銷活動參數（UTM）";
    campaign_hint => "These go on the destination and on every URL of the rules and the split. The rest of each query stays.",
        "这些参数会加到目标网址以及规则和分流的每个网址中，原有的其他参数保持不变。",
        "這些參數會加到目的網址以及規則與分流的每個網址中，原有的其他參數維持不變。";
    utm_differs(values) => "Differs by URL: {values}", "各网址不同：{values}", "各網址不同：{values}";
    utm_source => "Source", "来源", "來源";
    utm_medium => "Medium", "媒介", "媒介";
    utm_campaign => "Campaign", "活动名称", "活動名稱";
    utm_term => "Term", "关键词", "關鍵字";
    utm_content => "Content", "内容", "內容";

    qr_code => "QR code", "二维码", "QR 碼";
    qr_codes => "QR codes", "二维码", "QR 碼";
    qr_lead => "Scans are counted as “qr”. It stays valid whatever you change.",
        "扫码访问计入“qr”来源。修改链接后二维码依然有效。", "掃描次數會計入「qr」來源。修改連結後 QR 碼仍然有效。";
    qr_of(link) => "QR code of {link}", "{link} 的二维码", "{link} 的 QR 碼";

    history => "History", "修改记录", "修改紀錄";
    made_on(time) => "Made {time}.", "创建于 {time}。", "建立於 {time}。";
    unchanged => "Nothing has been changed since.", "此后未作修改。", "之後未曾修改。";
    deleted_account => "a deleted account", "已注销的账号", "已刪除的帳號";
    none => "none", "无", "無";
    on => "on", "开启", "開啟";
    off => "off", "关闭", "關閉";
    became => "became", "改为", "改為";
    password_changed => "Changed", "已更换", "已更換";
    restore => "Restore", "恢复", "還原";
    destination_restored => "The earlier destination is back.", "已恢复之前的目标网址。", "已還原先前的目的網址。";

    tags_lead => "Tag the links of a campaign, and compare campaigns here. Renaming a tag to one that exists merges the two.",
        "为同一活动的链接加上标签，即可在此比较各个活动。重命名为已有的标签会将两者合并。",
        "為同一活動的連結加上標籤，即可在此比較各個活動。重新命名為現有的標籤會將兩者合併。";
    no_tags => "No tags yet", "还没有标签", "還沒有標籤";
    no_tags_lead => "Add tags under a link's options, or select several links and tag them together.",
        "可在链接的选项中添加标签，或选中多条链接一起添加。", "可在連結的選項中加上標籤，或選取多個連結一起加上。";
    go_to_links => "Go to your links", "前往我的链接", "前往我的連結";
    link_count(count) => "{count} {count|link|links}", "{count} 条链接", "{count} 個連結";
    name_of(tag) => "Name of the tag {tag}", "标签 {tag} 的名称", "標籤 {tag} 的名稱";
    rename => "Rename", "重命名", "重新命名";
    one_name_only => "A comma separates tags. Give one name, in \"double quotes\" if it holds a comma.",
        "逗号用于分隔标签。请只填一个名称；含逗号的名称请加上英文双引号。", "逗號用於分隔標籤。請只填一個名稱；含逗號的名稱請加上半形雙引號。";
    tag_renamed(count) => "Renamed the tag on {count} {count|link|links}.", "已重命名 {count} 条链接的标签。", "已重新命名 {count} 個連結的標籤。";
    delete_tag(tag) => "Take “{tag}” off all its links? The links stay.",
        "从所有链接上移除“{tag}”？链接本身会保留。", "要從所有連結移除「{tag}」嗎？連結本身會保留。";
    tag_deleted(count) => "Took the tag off {count} {count|link|links}.", "已从 {count} 条链接上移除该标签。", "已從 {count} 個連結移除該標籤。";

    post_title => "Shorten a post", "缩短帖子", "縮短貼文";
    post_lead => "Paste a text and get it back with a short link in place of each URL.",
        "粘贴一段文字，其中的每个网址都会换成短链接。", "貼上一段文字，其中的每個網址都會換成短連結。";
    your_text => "Your text", "原文", "原文";
    find_urls => "Find URLs", "查找网址", "尋找網址";
    end_earlier(number) => "End URL {number} earlier", "将第 {number} 个网址的结尾前移", "將第 {number} 個網址的結尾前移";
    end_later(number) => "End URL {number} later", "将第 {number} 个网址的结尾后移", "將第 {number} 個網址的結尾後移";
    moving_ends => "If a URL ends in the wrong place, move its end with the arrows.",
        "如果网址的结尾不对，可用箭头调整。", "如果網址的結尾不對，可用箭頭調整。";
    shorten_post => "Shorten the URLs", "缩短网址", "縮短網址";
    urls_found(count) => "{count} {count|URL|URLs} found", "找到 {count} 个网址", "找到 {count} 個網址";
    length(count, most) => "{count} of {most} characters", "{count} / {most} 字", "{count} / {most} 字";
    too_long_by(count, most, over) => "{count} of {most} characters: {over} over", "{count} / {most} 字，超出 {over} 字", "{count} / {most} 字，超出 {over} 字";
    shortened_text => "With short links", "缩短结果", "縮短結果";

    domains_lead => "Other hosts for short links. Point each at this server first; its links use the scheme and port of the default domain.",
        "短链接可使用的其他域名。请先将域名指向本服务器；其链接沿用默认域名的协议和端口。",
        "短連結可使用的其他網域。請先將網域指向本伺服器；其連結沿用預設網域的協定與連接埠。";
    default_domain => "Default", "默认", "預設";
    add_domain => "Add a domain", "添加域名", "新增網域";
    add => "Add", "添加", "新增";
    host => "Host", "主机名", "主機名稱";
    root_url => "Its root leads to", "根路径跳转到", "根路徑轉址到";
    root_url_hint => "Empty: the sign-in page.", "留空则为登录页。", "留空則為登入頁。";
    not_found_url => "Unknown codes lead to", "未知短码跳转到", "未知短碼轉址到";
    not_found_url_hint => "Empty: a “not found” page.", "留空则显示“未找到”页面。", "留空則顯示「找不到」頁面。";
    domain_added => "The domain is added.", "域名已添加。", "已新增網域。";
    remove_domain(host) => "Remove {host}? It loses any certificate that duan got for it, and requests that still arrive are answered as the default domain.",
        "移除 {host}？duan 为它申请的证书将停用，仍然到达的请求将按默认域名处理。", "要移除 {host} 嗎？duan 為它申請的憑證將停用，仍然送達的請求會依預設網域處理。";
    domain_removed => "The domain is removed.", "域名已移除。", "已移除網域。";
}
