//! Messages: an admin's list of invitations, and the one-time links that they pass on.

super::messages! {
    title => "Open invitations", "未使用的邀请", "未使用的邀請";
    anyone => "Anyone with the link", "持有链接的任何人", "持有連結的任何人";
    terms(admin, time) => "From {admin} · until {time}", "由 {admin} 创建 · 有效期至 {time}", "由 {admin} 建立 · 有效期限至 {time}";
    revoke_question(whom) => "Revoke the invitation for “{whom}”? Its link stops working at once.",
        "撤销发给“{whom}”的邀请？其链接将立即失效。", "撤銷發給「{whom}」的邀請？其連結將立即失效。";
    revoked => "Invitation revoked.", "邀请已撤销。", "邀請已撤銷。";
    mail_failed => "The mail could not be sent; the server's log has the cause.",
        "邮件未能发出，原因已写入服务器日志。", "郵件未能寄出，原因已寫入伺服器記錄檔。";
}
