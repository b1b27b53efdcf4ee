//! Why a request was refused before any route had read it.

super::messages! {
    too_large_signed_out(kibibytes) => "Sign in to send this form. Without that, the limit is {kibibytes} KiB.",
        "请先登录再提交此表单。未登录时上限为 {kibibytes} KiB。", "請先登入再送出此表單。未登入時上限為 {kibibytes} KiB。";
    too_many_fields(most) => "A form or a query may have at most {most} fields.",
        "表单或查询参数最多只能有 {most} 个字段。", "表單或查詢參數最多只能有 {most} 個欄位。";
    stalled => "The rest of the request did not arrive. Check your connection and send it again.",
        "请求的其余部分没有送达，请检查网络后重新发送。", "請求的其餘部分沒有送達，請檢查網路後重新送出。";
    no_room(wait) => "Too many large requests are arriving at once. Try again in {wait}.",
        "同时收到的大请求过多，请在 {wait}后再试。", "同時收到的大型請求過多，請在 {wait}後再試。";
    one_host => "A request needs exactly one Host header.", "请求必须有且只有一个 Host 头。", "請求必須有且只有一個 Host 標頭。";
}
