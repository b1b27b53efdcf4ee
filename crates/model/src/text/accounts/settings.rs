//! Messages: the settings page.

super::messages! {
    settings => "Settings", "设置", "設定";
    account => "Account", "账户", "帳戶";
    security => "Security", "安全", "安全性";
    api_keys => "API keys", "API 密钥", "API 金鑰";
    current_password => "Current password", "当前密码", "目前的密碼";

    time_zone => "Time zone", "时区", "時區";
    time_zone_lead => "Times are shown in it, and the days of your statistics and expiry dates end by its clock.",
        "时间按此时区显示，统计和到期日也按它划分。", "時間依此時區顯示，統計和到期日也依它劃分。";
    save_time_zone => "Save time zone", "保存时区", "儲存時區";
    use_browser_zone(zone) => "Use this browser's: {zone}", "使用此浏览器的时区：{zone}", "使用此瀏覽器的時區：{zone}";
    time_zone_saved => "Time zone saved.", "时区已保存。", "時區已儲存。";
    email_lead(email) => "You sign in as {email}.", "你当前使用 {email} 登录。", "你目前使用 {email} 登入。";
    new_email => "New email", "新邮箱", "新的電子郵件";
    change_email => "Change email", "更改邮箱", "變更電子郵件";
    email_changed => "Email changed.", "邮箱已更改。", "電子郵件已變更。";
    your_data => "Your data", "你的数据", "你的資料";
    your_data_lead => "One JSON file with your account, the names of your keys, and your links with their click totals.",
        "一个 JSON 文件，包含你的账户信息、密钥名称，以及全部链接和点击总数。",
        "一個 JSON 檔案，包含你的帳戶資訊、金鑰名稱，以及全部連結和點擊總數。";
    download_data => "Download my data", "下载我的数据", "下載我的資料";
    delete_account => "Delete account", "删除账户", "刪除帳戶";
    delete_lead => "Your personal links stop working, and their statistics go with them. Nobody else can take their codes. This cannot be undone.",
        "你的个人链接将失效，统计数据一并删除，短码不会再分配给他人。此操作无法撤销。",
        "你的個人連結將失效，統計資料一併刪除，短碼不會再分配給他人。此操作無法復原。";
    type_email(email) => "Type {email} to confirm", "输入 {email} 以确认", "輸入 {email} 以確認";
    delete_my_account => "Delete my account", "删除我的账户", "刪除我的帳戶";

    password_lead => "A new password signs you out on every other device.",
        "设置新密码后，其他设备上的登录都会退出。", "設定新密碼後，其他裝置都會登出。";
    change_password => "Change password", "更改密码", "變更密碼";
    password_changed => "Password changed. Other devices are signed out.",
        "密码已更改，其他设备已退出登录。", "密碼已變更，其他裝置已登出。";
    sso => "Single sign-on", "单点登录", "單一登入";
    sso_lead => "Sign in through your organisation's provider.", "通过所在组织的登录服务登录。", "透過所屬組織的登入服務登入。";
    link_sso => "Link single sign-on", "关联单点登录", "連結單一登入";
    linked => "Linked", "已关联", "已連結";
    unlink_sso => "Unlink", "取消关联", "取消連結";
    sso_unlinked => "Single sign-on is unlinked.", "已取消关联单点登录。", "已取消連結單一登入。";
    sessions => "Sessions", "登录状态", "登入狀態";
    sessions_lead => "Signs you out on every device, this one too. API keys go on working.",
        "在包括本设备在内的所有设备上退出登录。API 密钥不受影响。", "在包括本裝置在內的所有裝置上登出。API 金鑰不受影響。";
    sign_out_everywhere => "Sign out everywhere", "在所有设备上退出", "在所有裝置上登出";

    two_step_lead => "Signing in also takes a code from an authenticator app on your phone.",
        "登录时还需输入手机上身份验证器应用中的验证码。", "登入時還需輸入手機上驗證器應用程式中的驗證碼。";
    set_up_two_step => "Set up an authenticator app", "设置身份验证器应用", "設定驗證器應用程式";
    scan_this => "Scan this with your app, or type in the key below. Then enter the code that the app shows.",
        "用应用扫描此二维码，或手动输入下方密钥，然后填写应用显示的验证码。",
        "用應用程式掃描此 QR 碼，或手動輸入下方金鑰，然後填寫應用程式顯示的驗證碼。";
    qr_code => "QR code for an authenticator app", "供身份验证器应用扫描的二维码", "供驗證器應用程式掃描的 QR 碼";
    turn_on => "Turn on", "开启", "開啟";
    on => "On", "已开启", "已開啟";
    codes_left(count) => "{count} recovery {count|code|codes} left", "剩余 {count} 个恢复码", "剩餘 {count} 組復原碼";
    new_recovery_codes => "Get new recovery codes", "获取新的恢复码", "取得新的復原碼";
    replace_codes => "Replace the old codes", "替换旧的恢复码", "取代舊的復原碼";
    stop_two_step => "Stop using two-step sign-in", "停用两步验证", "停用兩步驟驗證";
    turn_off => "Turn off", "关闭", "關閉";
    two_step_turned_off => "Two-step sign-in is off.", "两步验证已关闭。", "兩步驟驗證已關閉。";
    recovery_codes => "Recovery codes", "恢复码", "復原碼";
    recovery_codes_lead => "Keep these somewhere safe: they are not shown again. Each signs you in once if you lose your phone.",
        "请妥善保存，它们不会再次显示。丢失手机时，每个恢复码可用于登录一次。",
        "請妥善保存，它們不會再次顯示。遺失手機時，每組復原碼可用於登入一次。";

    new_key => "New API key", "新建 API 密钥", "新增 API 金鑰";
    new_key_lead => "A key lets a script, an app or a browser extension act for you.",
        "脚本、应用或浏览器扩展可凭密钥代你操作。", "指令碼、應用程式或瀏覽器擴充功能可憑金鑰代你操作。";
    key_name => "Name", "名称", "名稱";
    key_name_example => "Browser extension", "浏览器扩展", "瀏覽器擴充功能";
    read_only => "Read-only", "只读", "唯讀";
    read_only_hint => "Sees links and statistics, and changes nothing.", "可查看链接和统计，不能修改。", "可檢視連結和統計，不能修改。";
    create_key => "Create key", "创建密钥", "建立金鑰";
    api_reference => "API reference", "API 文档", "API 文件";
    copy_key_now => "Copy your key now. It is not shown again.", "请立即复制密钥，它不会再次显示。", "請立即複製金鑰，它不會再次顯示。";
    your_keys => "Your keys", "你的密钥", "你的金鑰";
    no_keys => "You have no keys yet.", "你还没有密钥。", "你還沒有金鑰。";
    made_on(date) => "Made {date}", "创建于 {date}", "建立於 {date}";
    last_used(time) => "Last used {time}", "最近使用于 {time}", "最近使用於 {time}";
    never_used => "Never used", "从未使用", "從未使用";
    revoke => "Revoke", "撤销", "撤銷";
    revoke_question(name) => "Revoke “{name}”? Whatever uses it stops working at once.",
        "撤销“{name}”？使用它的程序将立即失效。", "撤銷「{name}」？使用它的程式將立即失效。";
    key_revoked => "Key revoked.", "密钥已撤销。", "金鑰已撤銷。";
}
