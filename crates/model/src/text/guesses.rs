//! What a visitor is told about a link's password.

super::messages! {
    wrong => "That is not the password. Try again.", "密码不正确，请重试。", "密碼不正確，請再試一次。";
    too_fast(wait) => "Too many passwords have come from your network. Try again in {wait}.",
        "来自你所在网络的密码尝试过多，请在 {wait}后再试。", "來自你所在網路的密碼嘗試過多，請在 {wait}後再試。";
    too_many(wait) => "Too many wrong passwords. Try again in {wait}.",
        "密码错误次数过多，请在 {wait}后再试。", "密碼錯誤次數過多，請在 {wait}後再試。";
}
