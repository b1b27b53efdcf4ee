//! What the audit log calls each action, and the mail about a new report.

crate::text::messages! {
    did_block => "Blocked", "屏蔽", "封鎖";
    did_lift => "Lifted a block", "解除屏蔽", "解除封鎖";
    did_load_list => "Loaded a host list", "载入域名列表", "載入網域清單";
    did_lift_list => "Lifted a host list", "解除域名列表", "解除網域清單";
    did_dismiss => "Dismissed a report", "驳回举报", "駁回檢舉";
    did_ban => "Banned", "封禁用户", "停權使用者";
    did_unban => "Unbanned", "解封用户", "解除停權";
    did_deactivate => "Deactivated", "停用账户", "停用帳號";
    did_reactivate => "Reactivated", "重新启用账户", "重新啟用帳號";
    did_grant_admin => "Made admin", "设为管理员", "設為管理員";
    did_revoke_admin => "Removed as admin", "取消管理员", "取消管理員";
    did_set_limits => "Set limits", "设置限额", "設定限額";
    did_create_user => "Made an account", "创建账户", "建立帳號";
    did_invite => "Made an invitation", "创建邀请", "建立邀請";
    did_revoke_invitation => "Revoked an invitation", "撤销邀请", "撤銷邀請";
    did_reset_link => "Made a reset link", "创建密码重置链接", "建立密碼重設連結";
    did_transfer => "Transferred links", "转移链接", "轉移連結";
    did_edit_link => "Edited someone's link", "修改他人的链接", "修改他人的連結";
    did_delete_link => "Deleted someone's link", "删除他人的链接", "刪除他人的連結";
    did_restore_link => "Restored someone's link", "恢复他人的链接", "還原他人的連結";
    did_save_domain => "Saved a domain", "保存域名", "儲存網域";
    did_remove_domain => "Removed a domain", "移除域名", "移除網域";
    did_open_workspace => "Opened a workspace to everyone", "向所有人开放工作区", "向所有人開放工作區";
    did_close_workspace => "Kept a workspace to its members", "将工作区限于成员", "將工作區限於成員";
    did_appoint_owner => "Appointed a workspace's owner", "指定工作区所有者", "指定工作區擁有者";
    did_edit_site => "Changed the name or footer", "修改站点名称或页脚", "修改網站名稱或頁尾";

    mail_subject(site) => "A link on {site} was reported", "{site} 上有链接被举报", "{site} 上有連結被檢舉";
    mail_body(reason, address) => "Someone reported a link. The reason given: {reason}.\n\nReview it at {address}\n",
        "有人举报了一个链接，原因：{reason}。\n\n请前往 {address} 处理。\n",
        "有人檢舉了一個連結，原因：{reason}。\n\n請前往 {address} 處理。\n";
    reason_phishing => "Phishing", "网络钓鱼", "網路釣魚";
    reason_malware => "Malware", "恶意软件", "惡意軟體";
    reason_spam => "Spam", "垃圾信息", "垃圾訊息";
    reason_other => "Something else", "其他", "其他";
}
