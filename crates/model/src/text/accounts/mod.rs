//! Messages: accounts. Refusals are here; the pages and the mails have modules of their own.

pub mod invitations;
pub mod mail;
pub mod settings;
pub mod signing_in;

use super::message::messages;

messages! {
    invalid_email => "Enter an email address, such as name@example.com.",
        "请输入电子邮箱地址，例如 name@example.com。", "請輸入電子郵件地址，例如 name@example.com。";
    email_taken => "There is already an account with this email.", "此邮箱已有账户。", "此電子郵件已有帳戶。";
    email_invited => "An invitation is waiting for this email. If it is yours, ask an admin to revoke that first.",
        "此邮箱有一份尚未使用的邀请。如果邮箱是你的，请先让管理员撤销该邀请。",
        "此電子郵件有一份尚未使用的邀請。如果地址是你的，請先請管理員撤銷該邀請。";
    email_from_sso => "Your email came from single sign-on. To change it, ask an admin of this site.",
        "你的邮箱来自单点登录。如需更改，请联系本站管理员。", "你的電子郵件來自單一登入。如需變更，請聯絡本站管理員。";
    no_such_account(email) => "There is no account with the email {email}.",
        "没有邮箱为 {email} 的账户。", "沒有電子郵件為 {email} 的帳戶。";
    password_length(least, most) => "A password has {least} to {most} characters.",
        "密码长度须为 {least} 至 {most} 个字符。", "密碼長度須為 {least} 至 {most} 個字元。";
    wrong_credentials => "The email or the password is wrong.", "邮箱或密码不正确。", "電子郵件或密碼不正確。";
    wrong_password => "That is not your current password.", "当前密码不正确。", "目前的密碼不正確。";
    too_many_tries(wait) => "Too many tries. Try again in {wait}.",
        "尝试次数过多，请在 {wait}后再试。", "嘗試次數過多，請在 {wait}後再試。";
    hasher_busy(wait) => "The server is checking too many passwords at once. Try again in {wait}.",
        "服务器正在验证的密码过多，请在 {wait}后再试。", "伺服器正在驗證的密碼過多，請在 {wait}後再試。";
    account_closed => "An admin has closed this account.", "此账户已被管理员停用。", "此帳戶已被管理員停用。";
    sign_in_needed => "Sign in to go on.", "请先登录。", "請先登入。";
    https_needed(base_url) => "Signing in works only over HTTPS, and this page came over plain HTTP. Open {base_url} instead.",
        "只能通过 HTTPS 登录，而此页面是通过 HTTP 打开的。请改用 {base_url} 访问。",
        "只能透過 HTTPS 登入，而此頁面是透過 HTTP 開啟的。請改用 {base_url} 開啟。";
    use_single_sign_on => "Only admins may use a password here. Use single sign-on.",
        "本站只有管理员可以使用密码，请使用单点登录。", "本站只有管理員可以使用密碼，請使用單一登入。";
    no_admin_yet => "This site has no admin yet. Open the set-up link that the server printed when it started.",
        "本站还没有管理员。请打开服务器启动时输出的初始设置链接。", "本站還沒有管理員。請開啟伺服器啟動時顯示的初始設定連結。";
    invitation_needed => "Signing up needs an invitation. Ask an admin of this site for one.",
        "注册需要邀请，请向本站管理员索取。", "註冊需要邀請，請向本站管理員索取。";
    sign_up_closed => "Sign-up is closed. Ask an admin of this site for an account.",
        "本站未开放注册，请联系管理员开通账户。", "本站未開放註冊，請聯絡管理員開通帳戶。";
    sign_up_by_sso => "Accounts here come from single sign-on. Yours is made when you first sign in.",
        "本站账户来自单点登录，首次登录时会自动创建。", "本站帳戶來自單一登入，首次登入時會自動建立。";
    invitations_off => "Invitations work only while DUAN_SIGNUP is open or invite.",
        "只有 DUAN_SIGNUP 为 open 或 invite 时才能使用邀请。", "只有 DUAN_SIGNUP 為 open 或 invite 時才能使用邀請。";
    invitation_spent => "This invitation has been used or has expired, or it was revoked. Ask an admin for a new one.",
        "此邀请已被使用、已过期或已被撤销，请向管理员索取新的邀请。", "此邀請已被使用、已過期或已被撤銷，請向管理員索取新的邀請。";
    invitation_gone => "This invitation has already been used or revoked.", "此邀请已被使用或撤销。", "此邀請已被使用或撤銷。";
    invitation_is_for(email) => "This invitation is for {email}.", "此邀请仅限 {email} 使用。", "此邀請僅限 {email} 使用。";
    setup_done => "This site already has an admin, so set-up is over.",
        "本站已有管理员，初始设置已完成。", "本站已有管理員，初始設定已完成。";
    setup_link_wrong => "This is not the set-up link. Copy the whole address that the server printed when it started.",
        "这不是初始设置链接。请完整复制服务器启动时输出的地址。", "這不是初始設定連結。請完整複製伺服器啟動時顯示的位址。";
    reset_spent => "This link has been used or has expired. Ask for a new one.",
        "此链接已被使用或已过期，请重新申请。", "此連結已被使用或已過期，請重新申請。";
    no_mail => "This site sends no mail. Ask an admin for a link to reset your password.",
        "本站不发送邮件，请向管理员索取重置密码的链接。", "本站不寄送郵件，請向管理員索取重設密碼的連結。";
    last_admin => "This is the last admin. Make someone else an admin first.",
        "这是最后一位管理员，请先将其他人设为管理员。", "這是最後一位管理員，請先將其他人設為管理員。";
    type_your_email => "Type this account's email to confirm.", "请输入此账户的邮箱以确认。", "請輸入此帳戶的電子郵件以確認。";
    unknown_time_zone => "Choose a time zone from the list, such as Asia/Taipei.",
        "请从列表中选择时区，例如 Asia/Shanghai。", "請從清單中選擇時區，例如 Asia/Taipei。";
    key_name_length(most) => "Give the key a name of 1 to {most} characters on one line.",
        "请为密钥取一个 1 至 {most} 个字符的单行名称。", "請為金鑰取一個 1 至 {most} 個字元的單行名稱。";
    too_many_keys(most) => "An account holds at most {most} API keys. Revoke one first.",
        "每个账户最多有 {most} 个 API 密钥，请先撤销一个。", "每個帳戶最多有 {most} 個 API 金鑰，請先撤銷一個。";
    wrong_code => "That code is wrong or has been used. Enter the next one that your app shows.",
        "验证码不正确或已被使用，请输入应用显示的下一个验证码。", "驗證碼不正確或已被使用，請輸入應用程式顯示的下一組驗證碼。";
    code_too_late => "That took too long. Sign in again.", "等待时间过长，请重新登录。", "等待時間過長，請重新登入。";
    two_step_is_on => "Two-step sign-in is already on.", "两步验证已经开启。", "兩步驟驗證已經開啟。";
    unlink_needs_password => "Set a password first, or you could not sign in again.",
        "请先设置密码，否则将无法再次登录。", "請先設定密碼，否則將無法再次登入。";
    sso_unreachable => "Single sign-on did not work. Try again; if it still fails, the server's log has the cause.",
        "单点登录未成功，请重试；如果仍然失败，原因已写入服务器日志。", "單一登入未成功，請再試一次；如果仍然失敗，原因已寫入伺服器記錄檔。";
    sso_interrupted => "Single sign-on was cancelled or took too long. Try again.",
        "单点登录已取消或已超时，请重试。", "單一登入已取消或已逾時，請再試一次。";
    sso_too_many => "Too many sign-ons have come from your network. Try again in a minute.",
        "来自你所在网络的单点登录过多，请在 1 分钟后再试。", "來自你所在網路的單一登入過多，請在 1 分鐘後再試。";
    sso_no_email => "Your sign-on provider gave no email address. Ask its admin to share one.",
        "登录服务未提供邮箱地址，请联系其管理员。", "登入服務未提供電子郵件地址，請聯絡其管理員。";
    sso_email_taken => "An account with your email exists. Sign in to it, then link single sign-on in its settings.",
        "你的邮箱已有账户。请先登录该账户，再在设置中关联单点登录。", "你的電子郵件已有帳戶。請先登入該帳戶，再到設定中連結單一登入。";
    sso_email_unverified => "An account waits for your email, but your sign-on provider has not verified that it is yours.",
        "已有账户预留给你的邮箱，但登录服务尚未验证该邮箱属于你。", "已有帳戶保留給你的電子郵件，但登入服務尚未驗證該地址屬於你。";
    sso_no_account => "You have no account here yet. Ask an admin of this site for one.",
        "你在本站还没有账户，请联系管理员开通。", "你在本站還沒有帳戶，請聯絡管理員開通。";
    sso_identity_taken => "That identity is linked to another account, or this account already has one.",
        "该身份已关联其他账户，或此账户已关联其他身份。", "該身分已連結其他帳戶，或此帳戶已連結其他身分。";
}
