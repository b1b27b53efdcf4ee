//! Messages of the frame around every page, and of the shared components.

super::messages! {
    skip => "Skip to content", "跳到正文", "跳至內容";
    sections => "Main", "主导航", "主要導覽";
    links => "Links", "链接", "連結";
    statistics => "Statistics", "统计", "統計";
    most_visited => "Most visited", "热门链接", "熱門連結";
    post => "Shorten a post", "缩短帖子", "縮短貼文";
    more => "More", "更多", "更多";
    import => "Import", "导入", "匯入";
    settings => "Settings", "设置", "設定";
    admin => "Admin", "管理", "管理";
    an_admin => "Admin", "管理员", "管理員";
    sign_out => "Sign out", "退出登录", "登出";
    overview => "Overview", "概览", "總覽";
    reports => "Reports", "举报", "檢舉";
    all_links => "All links", "全部链接", "所有連結";
    users => "Users", "用户", "使用者";
    blocks => "Blocks", "屏蔽", "封鎖";
    domains => "Domains", "域名", "網域";
    audit_log => "Audit log", "审计日志", "稽核記錄";
    site => "Site", "站点", "網站";
    open_reports(count) => "{count} open {count|report|reports}", "{count} 条待处理的举报", "{count} 則待處理的檢舉";
    report_a_link => "Report a link", "举报链接", "檢舉連結";
    language => "Language", "语言", "語言";
    other_base_url(origin, base_url) =>
        "You opened this page at {origin}, but short links start with {base_url}. If this is the address that people use, set",
        "你通过 {origin} 打开了此页面，但短链接以 {base_url} 开头。如果大家使用的是当前地址，请设置",
        "你透過 {origin} 開啟此頁面，但短連結以 {base_url} 開頭。如果大家使用的是目前的位址，請設定";
    untrusted_proxy(address) =>
        "A proxy at {address} is not trusted, so all its visitors share one address for countries and limits. If it is yours, set",
        "位于 {address} 的代理未被信任，经过它的访客在国家统计和限流中会被视为同一地址。如果这是你的代理，请设置",
        "位於 {address} 的代理伺服器未受信任，經過它的訪客在國家統計與流量限制中會被視為同一位址。如果這是你的代理伺服器，請設定";

    not_found => "Not found", "未找到", "找不到";
    not_allowed => "You cannot open this", "无权访问", "無權存取";
    not_loaded => "This could not be loaded", "无法加载", "無法載入";
    no_answer => "The server did not answer. Check your connection and try again.",
        "服务器没有响应，请检查网络后重试。", "伺服器沒有回應，請檢查網路後再試一次。";
    cross_site => "This form was sent from another site, so nothing was done.",
        "此表单来自其他网站，因此未执行任何操作。", "此表單來自其他網站，因此未執行任何操作。";
    other_account(email) => "This browser is now signed in as {email}. This page was opened for another account, so it can change nothing.",
        "此浏览器现已登录为 {email}。此页面是为另一个账户打开的，因此无法进行任何更改。",
        "此瀏覽器現已登入為 {email}。此頁面是為另一個帳戶開啟的，因此無法進行任何變更。";
    continue_as(email) => "Continue as {email}", "以 {email} 的身份继续", "以 {email} 的身分繼續";
    already_sent => "This form was already sent, so it was not sent again.",
        "此表单已提交过，因此没有再次提交。", "此表單已送出過，因此沒有再次送出。";
    sending_unfinished => "This form was sent before, and that has not finished. Check whether it took effect before you send it again.",
        "此表单之前已提交，但尚未完成。请先确认是否已生效，再重新提交。", "此表單先前已送出，但尚未完成。請先確認是否已生效，再重新送出。";
    not_updated => "This page could not be updated, and may be out of date.",
        "此页面未能更新，内容可能已过时。", "此頁面未能更新，內容可能已過時。";
    go_home => "Go to the start page", "返回首页", "回到首頁";
    try_again => "Try again", "重试", "再試一次";
    start_over => "Start over", "重新开始", "重新開始";

    apply => "Apply", "应用", "套用";
    cancel => "Cancel", "取消", "取消";
    save => "Save", "保存", "儲存";
    edit => "Edit", "编辑", "編輯";
    delete => "Delete", "删除", "刪除";
    draft_waits => "Your changes are not saved. They wait on the page that you left.", "你的修改尚未保存，仍留在刚才的页面。", "你的修改尚未儲存，仍留在剛才的頁面。";
    draft_is_back => "Your unsaved changes are back. Reload to drop them.", "已恢复未保存的修改，刷新页面即可放弃。", "已還原未儲存的修改，重新整理即可捨棄。";
    undo => "Undo", "撤销", "復原";
    dismiss => "Dismiss", "关闭", "關閉";
    copy => "Copy", "复制", "複製";
    copied => "Copied", "已复制", "已複製";
    share => "Share", "分享", "分享";
    pages => "Pages", "分页", "分頁";
    first_page => "First page", "第一页", "第一頁";
    previous_page => "Previous", "上一页", "上一頁";
    next_page => "Next", "下一页", "下一頁";

    this_link => "This link", "此链接", "此連結";
    active => "Active", "有效", "有效";
    scheduled => "Scheduled", "未开始", "尚未開始";
    expired => "Expired", "已过期", "已過期";
    disabled => "Disabled", "已停用", "已停用";
    blocked => "Blocked", "已屏蔽", "已封鎖";
    why_blocked => "An admin has blocked this link or its destination, so visitors are not sent on.",
        "管理员已屏蔽此链接或其目标网址，访客不会被跳转。", "管理員已封鎖此連結或其目的網址，訪客不會被轉址。";
    why_used_up(most) => "This link has used up its limit of {most} {most|click|clicks}. Raise the limit to revive it.",
        "此链接已用完 {most} 次的点击上限，提高上限即可恢复。", "此連結已用完 {most} 次的點擊上限，提高上限即可恢復。";
}
