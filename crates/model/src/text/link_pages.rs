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
    destination_unused => "No visitor goes here: the targeting rules and the split test decide instead.",
        "没有访客会前往此网址：去向由定向规则和分流测试决定。", "沒有訪客會前往此網址：去向由定向規則與分流測試決定。";
    saved_but_unused => "The destination is stored, but no visitor goes there. Change the targeting rules or the split test.",
        "目标网址已记录，但没有访客会前往。请修改定向规则或分流测试。", "目的網址已記錄，但沒有訪客會前往。請變更定向規則或分流測試。";
    destination_for_unknown_devices => "Only visitors whose device is unknown go here: the targeting rules take all the others.",
        "只有设备未知的访客会前往此网址：其余访客的去向由定向规则决定。", "只有裝置不明的訪客會前往此網址：其餘訪客的去向由定向規則決定。";
    saved_for_unknown_devices => "The destination is stored, but only visitors whose device is unknown go there. See the targeting rules.",
        "目标网址已记录，但只有设备未知的访客会前往。请查看定向规则。", "目的網址已記錄，但只有裝置不明的訪客會前往。請查看定向規則。";
    link_deleted => "The link is in the trash.", "链接已移入回收站。", "連結已移到垃圾桶。";
    link_restored => "The link is back.", "链接已恢复。", "連結已復原。";
    trash => "Trash", "回收站", "垃圾桶";
    trash_lead(days) => "Deleted links stay here for {days} days, with their statistics and history.",
        "已删除的链接连同统计数据和修改记录会在此保留 {days} 天。", "已刪除的連結連同統計資料與修改紀錄會在此保留 {days} 天。";
    nothing_deleted => "The trash is empty", "回收站是空的", "垃圾桶是空的";
    deleted_on(time) => "Deleted {time}", "删除于 {time}", "刪除於 {time}";
    erase => "Delete for good", "永久删除", "永久刪除";
    erase_question(link) => "Erase {link}, with its statistics and history? This cannot be undone.",
        "永久删除 {link} 及其统计数据和修改记录？此操作无法撤销。", "要永久刪除 {link} 及其統計資料與修改紀錄嗎？此操作無法復原。";
    restore_all => "Restore all", "全部恢复", "全部還原";
    empty_trash => "Empty the trash", "清空回收站", "清空垃圾桶";
    empty_question => "Erase every link in the trash, with its statistics and history? This cannot be undone.",
        "永久删除回收站中的所有链接及其统计数据和修改记录？此操作无法撤销。", "要永久刪除垃圾桶中的所有連結及其統計資料與修改紀錄嗎？此操作無法復原。";
    erased(count) => "Erased {count} {count|link|links}.", "已永久删除 {count} 条链接。", "已永久刪除 {count} 個連結。";
    kept_until(time) => "Kept until {time}", "保留至 {time}", "保留至 {time}";
    cannot_return => "Cannot be restored: another link has its alias or external ID, or its domain or owner is gone.",
        "无法恢复：其短码或外部 ID 已被其他链接使用，或其域名、所有者已不存在。", "無法還原：其短碼或外部 ID 已被其他連結使用，或其網域、擁有者已不存在。";
    delete_link => "Delete link", "删除链接", "刪除連結";
    delete_lead(days) => "Its short URL stops working, and never goes to anyone else. The trash keeps it for {days} days.",
        "短链接将失效，且不会再分配给其他人。回收站会保留 {days} 天。", "短連結將失效，且不會再分配給其他人。垃圾桶會保留 {days} 天。";
    duplicate => "Duplicate", "创建副本", "建立副本";
    duplicate_of(link) => "A new link like {link}. Change what should differ.", "以 {link} 为模板新建链接，请修改需要不同的部分。", "以 {link} 為範本建立連結，請修改需要不同的部分。";
    password_not_copied => "The password is not copied. Set one below, or the new link opens for everyone.",
        "密码不会被复制。请在下方设置密码，否则任何人都能打开新链接。", "密碼不會被複製。請在下方設定密碼，否則任何人都能開啟新連結。";
    make_link => "Make the link", "创建链接", "建立連結";
    made(link) => "{link} is ready.", "{link} 已生成。", "{link} 已建立。";

    access => "Schedule and protection", "排期与保护", "排程與保護";
    members_only => "Members only", "仅限成员", "僅限成員";
    members_only_hint => "Visitors must sign in, and belong to this workspace.", "访客须登录，且是此工作区的成员。", "訪客須登入，且是此工作區的成員。";
    starts => "Starts", "生效时间", "生效時間";
    password => "Password", "密码", "密碼";
    password_hint => "Visitors must enter it to go on.", "访客需输入密码才能继续。", "訪客需輸入密碼才能繼續。";
    password_kept => "Leave it empty to keep the current one.", "留空则保留当前密码。", "留空則保留目前的密碼。";
    remove_password => "Remove the password", "移除密码", "移除密碼";
    click_limit => "Click limit", "点击上限", "點擊上限";
    click_limit_hint => "Chat previews and robots use none up.", "聊天预览和机器人不会消耗次数。", "聊天預覽和機器人不會消耗次數。";
    fallback => "Once it has ended, go to", "失效后跳转到", "失效後轉址到";
    fallback_hint => "For visitors who come after the expiry or the click limit.",
        "到期或次数用完后到来的访客将前往此网址。", "到期或次數用完後到來的訪客將前往此網址。";

    routing => "Targeting and split test", "定向与分流测试", "定向與分流測試";
    forwarding => "Forwarding and redirect", "转发与跳转", "轉送與轉址";
    forward_path => "Pass on the path", "转发路径", "轉送路徑";
    forward_path_hint => "For jira/ABC-1, the link jira puts ABC-1 in place of {path} in its destination, or else at the end.",
        "访问 jira/ABC-1 时，链接 jira 会用 ABC-1 替换目标网址中的 {path}；若没有，则加在末尾。",
        "開啟 jira/ABC-1 時，連結 jira 會以 ABC-1 取代目的網址中的 {path}；若沒有，則加在結尾。";
    redirect_status => "Redirect type", "跳转类型", "轉址類型";
    redirect_status_hint => "A permanent one tells search engines to credit the destination. Every click is counted either way.",
        "永久跳转会让搜索引擎把权重计给目标网址。无论哪种，每次点击都会计数。", "永久轉址會讓搜尋引擎把權重計給目的網址。無論哪一種，每次點擊都會計算。";
    temporary(status) => "Temporary ({status})", "临时（{status}）", "暫時（{status}）";
    permanent(status) => "Permanent ({status})", "永久（{status}）", "永久（{status}）";
    forward_query => "Pass on URL parameters", "转发查询参数", "轉送查詢參數";
    forward_query_hint => "What follows ? in the short URL is added to the destination.",
        "短链接中 ? 之后的内容会附加到目标网址。", "短連結中 ? 之後的內容會附加到目的網址。";
    rules => "Targeting rules", "定向规则", "定向規則";
    rules_hint => "The first rule whose conditions all hold decides where a visitor goes.",
        "访客将按第一条所有条件都满足的规则跳转。", "訪客會依第一條所有條件都符合的規則轉址。";
    rule(number) => "Rule {number}", "规则 {number}", "規則 {number}";
    add_rule => "Add a rule", "添加规则", "新增規則";
    device => "Device", "设备", "裝置";
    any => "Any", "不限", "不限";
    ios => "iOS", "iOS", "iOS";
    android => "Android", "Android", "Android";
    mobile => "Phone or tablet", "手机或平板", "手機或平板";
    desktop => "Any computer", "任何电脑", "任何電腦";
    windows => "Windows", "Windows", "Windows";
    macos => "macOS", "macOS", "macOS";
    linux => "Linux", "Linux", "Linux";
    country => "Country", "国家或地区", "國家或地區";
    country_example => "e.g. GB", "如 CN", "如 TW";
    language => "Language", "语言", "語言";
    language_example => "e.g. zh", "如 zh", "如 zh";
    goes_to => "Goes to", "前往", "前往";
    split => "Split test", "分流测试", "分流測試";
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
    campaign_hint => "These are added to the destination, so that its analytics show where visitors came from.",
        "这些参数会加到目标网址中，便于网站分析工具识别访客来源。", "這些參數會加到目的網址中，方便網站分析工具辨識訪客來源。";
    utm_differs(values) => "Differs by URL: {values}", "各网址不同：{values}", "各網址不同：{values}";
    utm_source => "Source", "来源", "來源";
    utm_medium => "Medium", "媒介", "媒介";
    utm_campaign => "Campaign", "活动名称", "活動名稱";
    utm_term => "Term", "关键词", "關鍵字";
    utm_content => "Content", "内容", "內容";


    card => "Preview card", "预览卡片", "預覽卡片";
    card_hint => "What chat and social apps show for this link. A link with a password, a click limit or for members has none.",
        "聊天和社交应用为此链接显示的内容。设有密码、点击上限或仅限成员的链接不显示卡片。",
        "聊天與社群應用程式為此連結顯示的內容。設有密碼、點擊上限或僅限成員的連結不會顯示卡片。";
    card_title => "Headline", "卡片标题", "卡片標題";
    card_description => "Description", "描述", "說明";
    card_image => "Image address", "图片网址", "圖片網址";
    card_image_hint => "1200 × 630 pixels suits most apps. Only they load it.", "多数应用适合 1200 × 630 像素。图片仅由这些应用加载。", "多數應用程式適合 1200 × 630 像素。圖片僅由這些應用程式載入。";
    card_sketch => "Sketch of the card", "卡片示意图", "卡片示意圖";
    notes_and_id => "Notes and external ID", "备注与外部 ID", "備註與外部 ID";
    notes => "Notes", "备注", "備註";
    notes_hint => "Visitors never see them.", "访客不会看到。", "訪客不會看到。";
    external_id => "External ID", "外部 ID", "外部 ID";
    external_id_hint => "What another system, such as your CRM, calls this link.", "此链接在其他系统（如 CRM）中的编号。", "此連結在其他系統（如 CRM）中的編號。";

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
    other_hosts => "Other names", "其他名称", "其他名稱";
    other_hosts_hint => "Its links answer under these too, such as go for go.example.com. Separate them with commas.",
        "其链接也可通过这些名称访问，如以 go 代替 go.example.com。用逗号分隔。", "其連結也可透過這些名稱開啟，如以 go 代替 go.example.com。以逗號分隔。";
    root_url => "Its root leads to", "根路径跳转到", "根路徑轉址到";
    root_url_hint => "Empty: the sign-in page.", "留空则为登录页。", "留空則為登入頁。";
    not_found_url => "Unknown codes lead to", "未知短码跳转到", "未知短碼轉址到";
    not_found_url_hint => "Empty: a “not found” page.", "留空则显示“未找到”页面。", "留空則顯示「找不到」頁面。";
    domain_added => "The domain is added.", "域名已添加。", "已新增網域。";
    remove_domain(host) => "Remove {host}? It loses any certificate that duan got for it, and requests that still arrive are answered as the default domain.",
        "移除 {host}？duan 为它申请的证书将停用，仍然到达的请求将按默认域名处理。", "要移除 {host} 嗎？duan 為它申請的憑證將停用，仍然送達的請求會依預設網域處理。";
    domain_removed => "The domain is removed.", "域名已移除。", "已移除網域。";
}
