//! Long work that goes on in the background.

crate::text::messages! {
    renaming_tag(from, to) => "Renaming “{from}” to “{to}”", "正在将“{from}”重命名为“{to}”", "正在將「{from}」重新命名為「{to}」";
    deleting_tag(tag) => "Taking “{tag}” off its links", "正在从链接上移除“{tag}”", "正在從連結上移除「{tag}」";
    transferring(from, to) => "Giving the links of {from} to {to}", "正在将 {from} 的链接转给 {to}", "正在將 {from} 的連結轉給 {to}";
    progress(done, total) => "{done} of {total} links", "{done} / {total} 个链接", "{done} / {total} 個連結";
    may_leave => "This goes on if you leave the page.", "离开此页面后仍会继续。", "離開此頁面後仍會繼續。";
    stopped_short(label, done, total, cause) => "{label} stopped after {done} of {total} links. {cause}",
        "{label}：完成 {done} / {total} 个链接后中止。{cause}", "{label}：完成 {done} / {total} 個連結後中止。{cause}";
    too_many(most, wait) => "{most} changes like this one are waiting already. Try again in {wait}.",
        "已有 {most} 项同类操作在排队，请在 {wait}后再试。", "已有 {most} 項同類操作在排隊，請在 {wait}後再試。";
    kept_stopping => "The server stopped each time that it took this work up, so it was given up.",
        "服务器每次处理这项任务时都中断了，因此已放弃。", "伺服器每次處理這項工作時都中斷了，因此已放棄。";
}
