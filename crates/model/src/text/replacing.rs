//! Messages of find and replace, and of other changes to all the links that match.

super::messages! {
    title => "Find and replace", "查找和替换", "尋找與取代";
    lead => "Change where many links lead, as after a site has moved. Their short URLs and QR codes stay the same.",
        "批量修改链接的目标网址，例如在网站搬家之后。短链接和二维码保持不变。", "批次修改連結的目的網址，例如在網站搬家之後。短連結與 QR 碼維持不變。";
    find => "Find in destinations", "在目标网址中查找", "在目的網址中尋找";
    find_hint => "Capital letters count.", "区分大小写。", "區分大小寫。";
    replace => "Replace with", "替换为", "取代為";
    replace_hint => "Leave it empty to take the text out.", "留空则删除该文字。", "留空則刪除該文字。";
    preview => "Preview", "预览", "預覽";
    only_among(filters) => "Only among the links that match {filters}.", "仅限符合 {filters} 的链接。", "僅限符合 {filters} 的連結。";
    in_all_links => "Look in all links", "在全部链接中查找", "在所有連結中尋找";
    nothing_found(find) => "No destination holds “{find}”", "没有目标网址包含“{find}”", "沒有目的網址包含「{find}」";
    would_change(count) => "{count} {count|link|links} would change", "将修改 {count} 条链接", "將修改 {count} 個連結";
    would_refuse(count) => "{count} {count|link|links} would stay as {count|it is|they are}, for the {count|reason|reasons} below.",
        "{count} 条链接将保持不变，原因如下。", "{count} 個連結將維持不變，原因如下。";
    first_shown(count) => "The first {count} are shown.", "仅显示前 {count} 条。", "僅顯示前 {count} 個。";
    confirm(count) => "Replace in {count} {count|link|links}", "替换 {count} 条链接", "取代 {count} 個連結";
    replaced(count) => "Changed {count} {count|link|links}.", "已修改 {count} 条链接。", "已修改 {count} 個連結。";
    replaced_some(count, refused) => "Changed {count} {count|link|links}, and could not change {refused}.",
        "已修改 {count} 条链接，另有 {refused} 条无法修改。", "已修改 {count} 個連結，另有 {refused} 個無法修改。";
    undone(count) => "{count} {count|link is|links are} as before.", "{count} 条链接已恢复原状。", "{count} 個連結已恢復原狀。";
    undone_some(count, kept) => "{count} {count|link is|links are} as before. {kept} changed since, or cannot go back.",
        "{count} 条链接已恢复原状；另有 {kept} 条此后被修改过或无法恢复。", "{count} 個連結已恢復原狀；另有 {kept} 個之後被修改過或無法恢復。";
    recent => "Your recent replacements", "你最近的替换", "你最近的取代";
    recent_lead => "Each can be undone for a day.", "每次替换都可在一天内撤销。", "每次取代都可在一天內復原。";

    bad_find(most) => "Enter the text to find, of 1 to {most} characters.", "请输入要查找的文字，1 至 {most} 个字符。", "請輸入要尋找的文字，1 至 {most} 個字元。";
    bad_replace(most) => "The new text has at most {most} characters.", "替换文字最多 {most} 个字符。", "取代文字最多 {most} 個字元。";
    given_twice(field) => "The body and the query give different values for {field}. Give it once.",
        "请求正文和查询参数中的 {field} 不一致，请只提供一次。", "請求內文與查詢參數中的 {field} 不一致，請只提供一次。";
    too_many(most) => "More than {most} links match. Narrow them down with a filter, and do it in parts.",
        "符合条件的链接超过 {most} 条，请用筛选缩小范围，分批处理。", "符合條件的連結超過 {most} 個，請用篩選縮小範圍，分批處理。";
    grows_too_much(mib) => "This would add more than {mib} MiB to the links’ addresses. Do it in parts.",
        "此操作会使网址总共增加超过 {mib} MiB，请分批处理。", "此操作會使網址總共增加超過 {mib} MiB，請分批處理。";
    cannot_undo => "This has been undone already, or is more than a day old.", "此操作已撤销，或已超过一天。", "此操作已復原，或已超過一天。";
    replacing(find) => "Replacing “{find}”", "正在替换“{find}”", "正在取代「{find}」";
    changing => "Changing links", "正在修改链接", "正在修改連結";
    undoing => "Undoing a change", "正在撤销修改", "正在復原修改";
}
