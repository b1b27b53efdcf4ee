//! The report form and the admin's pages.

crate::text::messages! {
    in_workspace(name) => "In the workspace “{name}”", "位于工作区“{name}”", "位於工作區「{name}」";
    report_title => "Report a link", "举报链接", "檢舉連結";
    report_lead => "Tell the people who run this site about a short link that does harm. You need no account.",
        "如果某个短链接有害，请告诉本站管理员。无需登录。", "如果某個短連結有害，請告訴本站管理員。不需登入。";
    short_link => "Short link", "短链接", "短連結";
    what_is_wrong => "What is wrong with it?", "它有什么问题？", "它有什麼問題？";
    note => "Details (optional)", "说明（选填）", "說明（選填）";
    note_hint => "Only admins see this. Your network address is not stored.",
        "只有管理员能看到。不会保存你的网络地址。", "只有管理員看得到。不會儲存你的網路位址。";
    send_report => "Send report", "提交举报", "送出檢舉";
    thanks => "Thank you. An admin will look at this link.", "谢谢，管理员会核查此链接。", "謝謝，管理員會查核此連結。";

    reports_lead => "Reports of one link are one entry. Blocking or banning closes every entry whose link it stops.",
        "同一链接的举报会合并为一条。屏蔽或封禁后，所有被拦截链接的举报都会关闭。",
        "同一連結的檢舉會合併為一筆。封鎖或停權後，所有被擋下連結的檢舉都會結案。";
    open => "Open", "待处理", "待處理";
    closed => "Closed", "已处理", "已結案";
    no_open_reports => "Nothing is waiting", "没有待处理的举报", "沒有待處理的檢舉";
    no_open_reports_text => "Anyone can report a link from its preview page, or from the foot of any page.",
        "任何人都可以在链接的预览页或任一页面的页脚举报链接。", "任何人都可以在連結的預覽頁或任一頁面的頁尾檢舉連結。";
    no_closed_reports => "No report was closed in the last 90 days", "最近 90 天没有已处理的举报", "最近 90 天沒有已結案的檢舉";
    report_count(count) => "{count} {count|report|reports}", "{count} 次举报", "{count} 次檢舉";
    click_count(count) => "{count} {count|click|clicks}", "{count} 次点击", "{count} 次點擊";
    link_count(count) => "{count} {count|link|links}", "{count} 个链接", "{count} 個連結";
    last_reported(time) => "Last reported {time}", "最近举报于 {time}", "最近檢舉於 {time}";
    deleted => "Deleted", "已删除", "已刪除";
    leads_to => "Leads to", "目标网址", "目標網址";
    also_leads_to => "Can also lead to", "其他目标网址", "其他目標網址";
    led_to => "When reported, it led to", "被举报时的目标网址", "被檢舉時的目標網址";
    closed_dismissed => "Dismissed", "已驳回", "已駁回";
    closed_blocked => "Closed by a block", "因屏蔽而关闭", "因封鎖而結案";
    closed_banned => "Closed by its owner's ban", "因所有者被封禁而关闭", "因擁有者被停權而結案";
    dismiss => "Dismiss", "驳回", "駁回";
    dismissed => "Report dismissed.", "已驳回举报。", "已駁回檢舉。";

    block_link => "Block link", "屏蔽链接", "封鎖連結";
    block_url => "Block URL", "屏蔽网址", "封鎖網址";
    block_host => "Block host", "屏蔽域名", "封鎖網域";
    ban_owner => "Ban owner", "封禁所有者", "將擁有者停權";
    block_now => "Block now", "立即屏蔽", "立即封鎖";
    ban_now => "Ban now", "立即封禁", "立即停權";
    link_block_would(link, count) => "Blocking {link} will stop {count} {count|link|links}. Its owner cannot undo that.",
        "屏蔽 {link} 将拦截 {count} 个链接，所有者无法撤销。", "封鎖 {link} 將擋下 {count} 個連結，擁有者無法復原。";
    url_block_would(url, count, owners)
        => "Blocking {url} will stop {count} {count|link|links} of {owners} {owners|user|users}, and refuse new ones.",
        "屏蔽 {url} 将拦截 {owners} 位用户的 {count} 个链接，并拒绝新建。",
        "封鎖 {url} 將擋下 {owners} 位使用者的 {count} 個連結，並拒絕新增。";
    host_block_would(host, count, owners)
        => "Blocking {host} and its subdomains will stop {count} {count|link|links} of {owners} {owners|user|users}, and refuse new ones.",
        "屏蔽 {host} 及其子域名将拦截 {owners} 位用户的 {count} 个链接，并拒绝新建。",
        "封鎖 {host} 及其子網域將擋下 {owners} 位使用者的 {count} 個連結，並拒絕新增。";
    ban_would(email, count) => "Banning {email} will stop {count} {count|link|links}, and end their sessions and API keys.",
        "封禁 {email} 将拦截其 {count} 个链接，并终止其登录和 API 密钥。",
        "將 {email} 停權會擋下其 {count} 個連結，並終止其登入和 API 金鑰。";
    blocked => "Blocked.", "已屏蔽。", "已封鎖。";
    banned => "Banned.", "已封禁该用户。", "已將該使用者停權。";

    blocks_lead => "A block stops every link to an address, whoever owns it, until you lift it.",
        "屏蔽会拦截所有指向该地址的链接，无论属于谁，直到解除为止。", "封鎖會擋下所有指向該位址的連結，不論屬於誰，直到解除為止。";
    new_block => "New block", "新增屏蔽", "新增封鎖";
    new_block_lead => "You see how many links it stops before it takes effect.", "生效前会先显示将拦截多少链接。", "生效前會先顯示將擋下多少連結。";
    kind => "Kind", "类型", "類型";
    host => "Host", "域名", "網域";
    url => "URL", "网址", "網址";
    address => "Address", "地址", "位址";
    review => "Review", "预览影响", "預覽影響";
    since => "Since", "时间", "時間";
    actions => "Actions", "操作", "操作";
    lift => "Lift", "解除", "解除";
    lifted => "Lifted.", "已解除屏蔽。", "已解除封鎖。";
    search_blocks => "Search, or paste an address to see what blocks it", "搜索，或粘贴地址查看它被什么屏蔽", "搜尋，或貼上位址查看它被什麼封鎖";
    no_blocks => "No single blocks", "没有单独的屏蔽", "沒有個別的封鎖";
    no_blocks_text => "Hosts from a list show here when you search for them.", "列表中的域名会在搜索时显示在这里。", "清單中的網域會在搜尋時顯示在這裡。";
    nothing_found => "Nothing matches", "没有匹配的结果", "沒有符合的結果";
    host_lists => "Host lists", "域名列表", "網域清單";
    host_lists_lead => "A text file with one host a line, or a hosts file.", "每行一个域名的文本文件，或 hosts 文件。", "每行一個網域的文字檔，或 hosts 檔案。";
    file => "File", "文件", "檔案";
    load_list => "Block these hosts", "屏蔽这些域名", "封鎖這些網域";
    list_summary(count, date) => "{count} {count|host|hosts}, {date}", "{count} 个域名，{date}", "{count} 個網域，{date}";
    lift_list(name, count) => "Unblock the {count} {count|host|hosts} of {name}? Those that are also blocked another way stay blocked.",
        "要解除 {name} 中的 {count} 个域名吗？另有屏蔽的域名不受影响。", "要解除 {name} 中的 {count} 個網域嗎？另有封鎖的網域不受影響。";
    list_loaded(count) => "Blocked {count} {count|host|hosts}.", "已屏蔽 {count} 个域名。", "已封鎖 {count} 個網域。";
    list_known(before, count) => "{before} {count} {count|was|were} in this list already.",
        "{before}另有 {count} 个已在此列表中。", "{before}另有 {count} 個已在此清單中。";
    list_skipped(before, count, lines) => "{before} Skipped {count} {count|line|lines} with no host ({count|line|lines} {lines}).",
        "{before}跳过了 {count} 行无效内容（第 {lines} 行）。", "{before}略過了 {count} 行無效內容（第 {lines} 行）。";

    all_links_lead => "Everyone's links, newest first.", "所有用户的链接，最新的在前。", "所有使用者的連結，最新的在前。";
    search_links => "Search, or paste a short link", "搜索，或粘贴短链接", "搜尋，或貼上短連結";
    status => "Status", "状态", "狀態";
    owner_email => "Owner's email", "所有者邮箱", "擁有者的電子郵件";
    manage => "Block or transfer", "屏蔽或转移", "封鎖或轉移";
    new_owner => "New owner's email", "新所有者的邮箱", "新擁有者的電子郵件";
    transfer => "Transfer", "转移", "轉移";
    transferred(count, email) => "{count} {count|link now belongs|links now belong} to {email}.",
        "已将 {count} 个链接转给 {email}。", "已將 {count} 個連結轉給 {email}。";

    users_lead => "Open an account to set its limits, ban it or pass its links on.",
        "打开账户即可设置限额、封禁或转移其链接。", "開啟帳號即可設定限額、停權或轉移其連結。";
    search_users => "Search by email, or paste a short link", "按邮箱搜索，或粘贴短链接", "依電子郵件搜尋，或貼上短連結";
    email => "Email", "邮箱", "電子郵件";
    joined => "Joined", "加入时间", "加入時間";
    state_deactivated => "Deactivated", "已停用", "已停用";
    state_banned => "Banned", "已封禁", "已停權";
    invite_title => "Invite someone", "邀请他人", "邀請他人";
    invite_lead => "A sign-up link that works once. Leave the email empty for one that anyone can use.",
        "只能使用一次的注册链接。不填邮箱则任何人都可使用。", "只能使用一次的註冊連結。不填電子郵件則任何人都可使用。";
    invite => "Make invitation", "创建邀请", "建立邀請";
    create_title => "Make an account", "创建账户", "建立帳號";
    create_lead => "It has no password. Its owner gets in by single sign-on, or by a reset link from you.",
        "该账户没有密码，可通过单点登录或你提供的重置链接登录。", "該帳號沒有密碼，可透過單一登入或你提供的重設連結登入。";
    create => "Make account", "创建账户", "建立帳號";
    pass_link_on(time) => "Pass this link on. It works once, until {time}.", "请转交此链接。它只能使用一次，有效期至 {time}。", "請轉交此連結。它只能使用一次，有效期限至 {time}。";
    link_mailed(time) => "This link was also sent by mail. It works once, until {time}.",
        "此链接也已通过邮件发出。它只能使用一次，有效期至 {time}。", "此連結也已透過郵件寄出。它只能使用一次，有效期限至 {time}。";
    joined_on(date) => "Joined {date}", "加入于 {date}", "加入於 {date}";
    its_links => "Its links", "其下的链接", "其下的連結";
    see_links => "See their links", "查看其链接", "查看其連結";
    saved => "Saved.", "已保存。", "已儲存。";
    save => "Save", "保存", "儲存";
    limits_title => "Limits", "限额", "限額";
    limits_lead => "Leave a field empty to use the site's own setting.", "留空则使用站点的设置。", "留空則使用網站的設定。";
    rate_limit => "Rate of new links", "新建链接的速率", "新增連結的速率";
    rate_limit_hint => "Such as 60/minute, 500/day or off.", "例如 60/minute、500/day 或 off。", "例如 60/minute、500/day 或 off。";
    link_quota => "Most links", "链接数上限", "連結數上限";
    transfer_title => "Transfer all links", "转移全部链接", "轉移所有連結";
    transfer_lead => "They keep their codes and statistics. Blocks stay, but this account's ban no longer stops them.",
        "短码和统计数据保持不变。屏蔽仍然有效，但对此账户的封禁不再拦截这些链接。",
        "短碼和統計資料保持不變。封鎖仍然有效，但此帳號的停權不再擋下這些連結。";
    transfer_question(count) => "Give {count} {count|link|links} to the account that you entered?",
        "要将 {count} 个链接转给你填写的账户吗？", "要將 {count} 個連結轉給你填寫的帳號嗎？";
    access_title => "Access", "访问权限", "存取權限";
    reset_text => "For a forgotten password. Earlier reset links stop working.", "用于忘记密码的情况。之前的重置链接将失效。", "用於忘記密碼的情況。先前的重設連結將失效。";
    reset => "Make reset link", "创建重置链接", "建立重設連結";
    admin_text => "Admins see and change every link and account.", "管理员可以查看和修改所有链接与账户。", "管理員可以查看和修改所有連結與帳號。";
    grant_admin => "Make admin", "设为管理员", "設為管理員";
    revoke_admin => "Remove as admin", "取消管理员", "取消管理員";
    deactivate_text => "Deactivating ends their sessions and API keys. Their links go on working.",
        "停用会终止其登录和 API 密钥，链接仍可访问。", "停用會終止其登入和 API 金鑰，連結仍可使用。";
    deactivate => "Deactivate", "停用", "停用";
    reactivate_text => "They can sign in again, unless they are banned too. Their old sessions and API keys stay ended.",
        "若未被封禁，对方可以重新登录，但原有的登录和 API 密钥不会恢复。", "若未被停權，對方可以重新登入，但原有的登入和 API 金鑰不會恢復。";
    reactivate => "Reactivate", "重新启用", "重新啟用";
    ban => "Ban", "封禁", "停權";
    unban_text => "Their links work again, and they can sign in unless they are deactivated too.",
        "其链接将恢复访问；若账户未被停用，对方也可以重新登录。", "其連結將恢復使用；若帳號未被停用，對方也可以重新登入。";
    unban => "Unban", "解封", "解除停權";

    audit_lead => "What admins did, newest first. Entries cannot be changed.", "管理员的操作记录，最新的在前，不可修改。", "管理員的操作記錄，最新的在前，無法修改。";
    search_audit => "Search by admin, action or subject", "按管理员、操作或对象搜索", "依管理員、操作或對象搜尋";
    time => "Time", "时间", "時間";
    action => "Action", "操作", "操作";
    subject => "Subject", "对象", "對象";
    command_line => "Command line", "命令行", "命令列";
    no_entries => "Nothing has been done yet", "还没有任何操作", "還沒有任何操作";

    site_lead => "Shown on every page, including those that visitors see.", "显示在每个页面上，包括访客看到的页面。", "顯示在每個頁面上，包括訪客看到的頁面。";
    site_name => "Site name", "站点名称", "網站名稱";
    footer_links => "Footer links", "页脚链接", "頁尾連結";
    footer_hint => "Such as an abuse contact or an imprint. Each leads to a web or email address.",
        "例如滥用举报邮箱或备案信息。每项可以是网址或邮箱地址。", "例如濫用檢舉信箱或法律聲明。每項可以是網址或電子郵件地址。";
    footer_label(number) => "Label {number}", "文字 {number}", "文字 {number}";
    footer_url(number) => "Address {number}", "地址 {number}", "位址 {number}";
}
