//! Why a report or an admin's request was refused.

crate::text::messages! {
    bad_cursor => "That cursor is not from this list. Start again from the first page.",
        "该游标不属于此列表，请从第一页重新开始。", "該游標不屬於此清單，請從第一頁重新開始。";
    bad_limit(most) => "The limit must be from 1 to {most}.", "limit 必须在 1 到 {most} 之间。", "limit 必須介於 1 到 {most} 之間。";

    short_url_needed => "Paste the short link that you want to report.", "请粘贴要举报的短链接。", "請貼上要檢舉的短連結。";
    no_such_short_url => "This site has no such short link. Check it for a typing mistake; it may also have been deleted.",
        "本站没有这个短链接。请检查是否输入有误，它也可能已被删除。", "本站沒有這個短連結。請檢查是否輸入有誤，它也可能已被刪除。";
    reason_needed => "Choose a reason.", "请选择原因。", "請選擇原因。";
    note_too_long(most) => "A note can have at most {most} characters.", "说明最多 {most} 个字符。", "說明最多 {most} 個字元。";
    too_many_reports(wait) => "Many reports have come from your address. Try again in {wait}.",
        "来自你的网络地址的举报过多，请在 {wait}后再试。", "來自你的網路位址的檢舉過多，請在 {wait}後再試。";

    one_target => "Give exactly one of link_id, url and host.",
        "link_id、url 和 host 必须且只能提供一个。", "link_id、url 和 host 必須且只能提供一個。";
    bad_url => "That is not a URL. Write one such as https://example.com/page.",
        "这不是有效的网址，格式应如 https://example.com/page。", "這不是有效的網址，格式應如 https://example.com/page。";
    url_too_long(most) => "A URL can have at most {most} bytes.", "网址最多 {most} 字节。", "網址最多 {most} 位元組。";
    bad_host => "That is not a host. Write one such as example.com.",
        "这不是有效的域名，格式应如 example.com。", "這不是有效的網域，格式應如 example.com。";
    own_domain(host) => "{host} is this site's own domain, and a host block stops only links that lead to a host. To stop a short link, paste all of it.",
        "{host} 是本站自己的域名，而屏蔽域名只会拦截指向该域名的链接。要拦截某个短链接，请粘贴完整的短链接。",
        "{host} 是本站自己的網域，而封鎖網域只會擋下指向該網域的連結。要擋下某個短連結，請貼上完整的短連結。";
    unreadable_list(cause) => "The file could not be read: {cause}", "无法读取文件：{cause}", "無法讀取檔案：{cause}";
    no_hosts => "The file names no host. Give a text file with one host a line, or a hosts file.",
        "文件中没有域名。请提供每行一个域名的文本文件，或 hosts 文件。", "檔案中沒有網域。請提供每行一個網域的文字檔，或 hosts 檔案。";
    list_too_large(mebibytes) => "The file is larger than the limit of {mebibytes} MiB. Load it with \"duan block import\".",
        "文件超过了 {mebibytes} MiB 的上限，请用“duan block import”载入。",
        "檔案超過了 {mebibytes} MiB 的上限，請用「duan block import」載入。";

    bad_rate => "Write a rate such as 60/minute (second, minute, hour or day), or off.",
        "请填写如 60/minute 的速率（second、minute、hour 或 day），或填 off。",
        "請填寫如 60/minute 的速率（second、minute、hour 或 day），或填 off。";
    bad_quota => "The quota must be a whole number, 0 or more, such as 1500.", "配额必须是不小于 0 的整数，例如 1500。", "配額必須是不小於 0 的整數，例如 1500。";
    state_or_facts => "Give either state, or banned and deactivated.", "state 不能与 banned 或 deactivated 同时提供。", "state 不能與 banned 或 deactivated 同時提供。";
    not_yourself => "You cannot ban or deactivate your own account. Ask another admin.",
        "不能封禁或停用自己的账户，请让另一位管理员操作。", "不能停權或停用自己的帳號，請由另一位管理員操作。";
    no_such_user => "No active account has this email.", "没有使用此邮箱的有效账户。", "沒有使用此電子郵件的有效帳號。";
    same_owner => "That account is the owner already. Name another.", "该账户已是所有者，请指定其他账户。", "該帳號已是擁有者，請指定其他帳號。";

    one_short_line(most) => "Write one line of 1 to {most} characters.", "请填写一行 1 到 {most} 个字符的文字。", "請填寫一行 1 到 {most} 個字元的文字。";
    bad_footer_url => "Give a web address, an email address, or a phone number that starts with tel:.",
        "请填写网址、邮箱地址，或以 tel: 开头的电话号码。", "請填寫網址、電子郵件地址，或以 tel: 開頭的電話號碼。";
}
