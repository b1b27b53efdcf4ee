//! Messages about shared pages of statistics.

super::messages! {
    link_or_tag => "Give a link or a tag, not both.", "链接和标签只能选其一。", "連結與標籤只能擇一。";
    end_has_passed => "That time has passed. Choose a later one.", "该时间已过，请选择更晚的时间。", "該時間已過，請選擇更晚的時間。";
    too_many(most) => "A workspace has at most {most} shared pages. Revoke one first.",
        "每个工作区最多有 {most} 个共享页面，请先撤销一个。", "每個工作區最多有 {most} 個共用頁面，請先撤銷一個。";
    no_such_page => "This page is no longer shared, or its address is wrong. Ask whoever sent it for a new one.",
        "此页面已停止共享，或地址有误。请向发送者索取新地址。", "此頁面已停止共用，或網址有誤。請向傳送者索取新網址。";

    share => "Share statistics", "共享统计", "共用統計";
    lead => "Anyone with the address sees live figures, but no single visits, emails or destinations.",
        "知道地址的人都能看到实时数据，但看不到单次访问、邮箱或目标网址。", "知道網址的人都能看到即時數據，但看不到單次造訪、電子郵件或目標網址。";
    not_filtered => "Your filters are not shared. Readers see all the figures of what you choose below.",
        "筛选条件不会共享。读者能看到下方所选内容的全部数据。", "篩選條件不會共用。讀者能看到下方所選內容的全部數據。";
    what => "What to share", "共享内容", "共用內容";
    all_links => "All links", "全部链接", "全部連結";
    tagged(tag) => "Links tagged “{tag}”", "带“{tag}”标签的链接", "有「{tag}」標籤的連結";
    password => "Password", "密码", "密碼";
    last_day => "Last day", "截止日期", "截止日期";
    optional => "Optional.", "可不填。", "可不填。";
    create => "Create address", "生成地址", "產生網址";
    created => "Shared. Copy its address from the list.", "已共享，请从列表中复制地址。", "已共用，請從清單複製網址。";
    shared_pages => "Shared pages", "共享页面", "共用頁面";
    none_yet => "Nothing is shared yet.", "还没有共享任何内容。", "還沒有共用任何內容。";
    made_on(day) => "Shared on {day}", "共享于 {day}", "共用於 {day}";
    until(day) => "until {day}", "有效期至 {day}", "有效至 {day}";
    open => "Open", "打开", "開啟";
    revoke => "Revoke", "撤销", "撤銷";
    revoke_question => "Revoke this page? Its address stops working for everyone, for good.",
        "要撤销此页面吗？其地址将对所有人永久失效。", "要撤銷此頁面嗎？其網址將對所有人永久失效。";
    revoked => "Revoked.", "已撤销。", "已撤銷。";
    back => "Back to the statistics", "返回统计", "返回統計";

    shared_statistics => "Shared statistics", "共享的统计", "共用的統計";
    needs_password => "These statistics have a password.", "查看这些统计需要密码。", "查看這些統計需要密碼。";
    show => "Show statistics", "查看统计", "查看統計";
}
