//! Messages: the mails about accounts.

super::messages! {
    invitation_subject(site) => "You are invited to {site}", "邀请你加入 {site}", "邀請你加入 {site}";
    invitation(site, url, days) =>
        "You are invited to make short links at {site}. Make your account here:\n\n{url}\n\nThe link works once, for {days} days.\n",
        "邀请你在 {site} 创建短链接。请在此注册账户：\n\n{url}\n\n此链接 {days} 天内有效，只能使用一次。\n",
        "邀請你在 {site} 建立短連結。請在此註冊帳戶：\n\n{url}\n\n此連結 {days} 天內有效，只能使用一次。\n";
    reset_subject(site) => "Set your password for {site}", "设置你在 {site} 的密码", "設定你在 {site} 的密碼";
    reset(site, url, time) =>
        "Set a new password for your account at {site} here:\n\n{url}\n\nThe link works once, for {time}. If you did not ask for it, you need do nothing.\n",
        "请在此为你的 {site} 账户设置新密码：\n\n{url}\n\n此链接 {time}内有效，只能使用一次。如果不是你本人申请的，请忽略此邮件。\n",
        "請在此為你的 {site} 帳戶設定新密碼：\n\n{url}\n\n此連結 {time}內有效，只能使用一次。如果不是你本人申請的，請忽略這封郵件。\n";
    email_changed_subject(site) => "Your email at {site} was changed", "你在 {site} 的邮箱已更改", "你在 {site} 的電子郵件已變更";
    email_changed(site, email) =>
        "Your account at {site} now uses the email {email}. If you did not change it, tell an admin of the site at once.\n",
        "你的 {site} 账户已改用邮箱 {email}。如果不是你本人操作，请立即联系网站管理员。\n",
        "你的 {site} 帳戶已改用電子郵件 {email}。如果不是你本人操作，請立即聯絡網站管理員。\n";
}
