//! Messages of the pages that a short link's visitors see.

super::messages! {
    unknown => "No such link", "链接不存在", "連結不存在";
    unknown_lead => "Check the address for a typing mistake: capital letters matter in some short links.",
        "请检查地址是否输入有误：有些短链接区分大小写。", "請檢查網址是否輸入有誤：有些短連結區分大小寫。";
    scheduled => "This link is not open yet", "链接尚未开放", "連結尚未開放";
    scheduled_lead => "The address is right, but its owner has set it to start later. Please come back then.",
        "地址没有错，但创建者设定了稍后才开放，请届时再来。", "網址沒有錯，但建立者設定了稍後才開放，請屆時再來。";
    gone => "This link has ended", "链接已失效", "連結已失效";
    gone_lead => "It has expired, or its owner has switched it off. Whoever gave it to you may have a new one.",
        "它已过期，或已被创建者停用。可以向分享者索取新的链接。", "它已過期，或已被建立者停用。可以向分享者索取新的連結。";
    blocked => "This link is blocked", "链接已被屏蔽", "連結已被封鎖";
    blocked_lead => "An admin of this site has blocked it, because it may be unsafe or break the site's rules.",
        "它可能不安全或违反了本站规则，已被管理员屏蔽。", "它可能不安全或違反本站規則，已被管理員封鎖。";
    unavailable => "Back in a moment", "请稍候", "請稍候";
    failed => "That did not work", "操作未成功", "操作未成功";
    protected => "This link has a password", "此链接需要密码", "此連結需要密碼";
    protected_lead => "Enter the password that came with it.", "请输入分享者提供的密码。", "請輸入分享者提供的密碼。";
    password => "Password", "密码", "密碼";
    limited => "Open this link?", "打开此链接？", "開啟此連結？";
    limited_lead => "It can be opened only a limited number of times. Continuing uses one of them.",
        "它只能打开有限的次数，继续将用掉一次。", "它只能開啟有限的次數，繼續將用掉一次。";
    go_on => "Continue", "继续", "繼續";
    preview => "Link preview", "链接预览", "連結預覽";
    leads_to(link) => "{link} leads to:", "{link} 指向：", "{link} 指向：";
    leads_to_one_of(link) => "{link} leads to one of these:", "{link} 指向以下地址之一：", "{link} 指向下列位址之一：";
    leads_to_fallback(link) => "{link} has ended, and now leads to:", "{link} 已失效，现在指向：", "{link} 已失效，現在指向：";
    hidden(link) => "{link} is protected, so its destination is not shown.",
        "{link} 受到保护，因此不显示目标地址。", "{link} 受到保護，因此不顯示目的網址。";
    not_active(link, status) => "{link} leads nowhere at present ({status}).",
        "{link} 目前无法访问（{status}）。", "{link} 目前無法開啟（{status}）。";
    qr_code => "QR code of this link", "此链接的二维码", "此連結的 QR 碼";
    report => "Report this link", "举报此链接", "檢舉此連結";
    make_it => "Make this link", "创建此链接", "建立此連結";
    search_for_it => "Search your links", "搜索我的链接", "搜尋我的連結";
    members_only => "This link is only for the members of its workspace. Sign in with another account, or ask for an invitation.",
        "此链接仅限其工作区的成员访问，请换一个账户登录，或向分享者索取邀请。", "此連結僅限其工作區的成員開啟，請改用其他帳戶登入，或向分享者索取邀請。";
    signed_in => "You are signed in", "你已登录", "你已登入";
    signed_in_lead => "The link opens in a moment.", "链接即将打开。", "連結即將開啟。";
    card_lead => "Chat and social apps show this card:", "聊天和社交应用会显示这张卡片：", "聊天與社群應用程式會顯示這張卡片：";
}
