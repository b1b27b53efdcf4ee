//! Messages: the pages for signing in, signing up and getting back into an account.

super::messages! {
    email => "Email", "邮箱", "電子郵件";
    password => "Password", "密码", "密碼";
    new_password => "New password", "新密码", "新密碼";
    password_hint(least) => "At least {least} characters.", "至少 {least} 个字符。", "至少 {least} 個字元。";
    sign_in => "Sign in", "登录", "登入";
    sign_in_with_sso => "Sign in with single sign-on", "使用单点登录", "使用單一登入";
    or => "or", "或", "或";
    account_deleted => "Your account and its links are deleted.", "你的账户及其链接已删除。", "你的帳戶及其連結已刪除。";
    admin_password => "Admins: sign in with a password", "管理员：使用密码登录", "管理員：使用密碼登入";
    forgot_password => "Forgot your password?", "忘记密码？", "忘記密碼？";
    forgot_without_mail => "Forgot your password? Ask an admin of this site for a reset link.",
        "忘记密码？请向本站管理员索取重置链接。", "忘記密碼？請向本站管理員索取重設連結。";
    signed_in_as(email) => "You are signed in as {email}.", "你已使用 {email} 登录。", "你已使用 {email} 登入。";
    go_on => "Go on with this account", "使用此账户继续", "使用此帳戶繼續";
    open_over_https => "Open this page over HTTPS", "通过 HTTPS 打开此页面", "透過 HTTPS 開啟此頁面";
    new_here => "New here?", "还没有账户？", "還沒有帳戶？";
    sign_up => "Sign up", "注册", "註冊";
    sign_up_uninvited => "Sign up without an invitation", "不使用邀请直接注册", "不使用邀請直接註冊";
    have_account => "Already have an account?", "已有账户？", "已有帳戶？";
    create_account => "Create account", "创建账户", "建立帳戶";
    invited_lead => "You have been invited. Choose a password to make your account.", "你已受邀加入，设置密码即可创建账户。", "你已受邀加入，設定密碼即可建立帳號。";
    sign_up_lead => "Make short links and see who follows them.", "创建短链接，查看访问情况。", "建立短連結，查看造訪情形。";
    setup_title => "Set up your site", "初始设置", "初始設定";
    setup_lead => "The account that you make here is the admin.", "在此创建的账户将成为管理员。", "在此建立的帳戶將成為管理員。";
    back_to_sign_in => "Back to sign-in", "返回登录", "返回登入";
    code_title => "Two-step sign-in", "两步验证", "兩步驟驗證";
    code_lead => "Enter the code from your authenticator app, or one of your recovery codes.",
        "请输入身份验证器应用中的验证码，或一个恢复码。", "請輸入驗證器應用程式中的驗證碼，或一組復原碼。";
    code => "Code", "验证码", "驗證碼";
    forgot_title => "Reset your password", "重置密码", "重設密碼";
    forgot_lead => "We will mail you a link to set a new one.", "我们会通过邮件发送设置新密码的链接。", "我們會以郵件寄送設定新密碼的連結。";
    send_link => "Send the link", "发送链接", "寄送連結";
    link_sent => "If that email has an account, a link is on its way. It works for an hour.",
        "如果该邮箱已有账户，链接已经发出，1 小时内有效。", "如果該電子郵件已有帳戶，連結已經寄出，1 小時內有效。";
    get_new_link => "Get a new link", "获取新链接", "取得新連結";
    reset_title => "Choose a password", "设置密码", "設定密碼";
    set_password => "Set password", "设置密码", "設定密碼";
}
