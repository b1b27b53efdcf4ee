//! Messages: why a link, or a change to one, was refused.

super::messages! {
    url_missing => "Enter the address that the link should lead to.", "请输入链接要指向的网址。", "請輸入連結要前往的網址。";
    url_malformed => "That is not a web address. Write one such as https://example.com/page.",
        "这不是有效的网址，请按 https://example.com/page 的形式填写。", "這不是有效的網址，請依 https://example.com/page 的形式填寫。";
    url_too_long(bytes) => "The address is longer than the limit of {bytes} bytes.",
        "网址超过了 {bytes} 字节的上限。", "網址超過了 {bytes} 位元組的上限。";
    url_twice => "This holds “http” twice. Give one address, and write a space inside it as %20.",
        "这里出现了两次“http”。请只填写一个网址，其中的空格请写成 %20。", "這裡出現了兩次「http」。請只填寫一個網址，其中的空格請寫成 %20。";
    url_with_words => "There are words beside the address. Remove them, or write a space inside it as %20.",
        "网址旁还有其他文字，请删除；网址中的空格请写成 %20。", "網址旁還有其他文字，請移除；網址中的空格請寫成 %20。";
    url_or_words => "This looks like a URL with words beside it. Remove them, or say below what you meant.",
        "这看起来是一个网址加上一些文字，请删除文字，或在下方选择如何处理。", "這看起來是一個網址加上一些文字，請移除文字，或在下方選擇如何處理。";
    changed_meanwhile => "This was changed elsewhere after you opened the page. Reload to see how, or tick the box above Save to overwrite it.",
        "你打开此页面后，这一项已在别处被修改。请刷新查看，或勾选“保存”上方的选项以覆盖。", "你開啟此頁面後，這一項已在別處被修改。請重新整理查看，或勾選「儲存」上方的選項以覆寫。";
    url_line_break => "The address has a line break inside. Enter one address, on one line.",
        "网址中含有换行，请只填写一个网址。", "網址中含有換行，請只填寫一個網址。";
    url_scheme(scheme, allowed) => "Links cannot lead to \"{scheme}:\" addresses here. Allowed: {allowed}.",
        "不支持“{scheme}:”开头的地址，允许的协议：{allowed}。", "不支援「{scheme}:」開頭的位址，允許的協定：{allowed}。";
    url_credentials => "The address has a user name or password before an @, which can disguise where it leads. Remove that part.",
        "网址的 @ 之前含有用户名或密码，可能掩盖真实去向，请删除这一部分。", "網址的 @ 之前含有使用者名稱或密碼，可能掩蓋真正的去向，請移除這一部分。";
    url_own => "That is already a short link of this server. Enter the address that it leads to.",
        "这已经是本站的短链接，请输入它所指向的网址。", "這已經是本站的短連結，請輸入它所前往的網址。";
    url_blocked => "An admin has blocked this address, so no link can lead to it.",
        "管理员已屏蔽此网址，无法为它创建链接。", "管理員已封鎖此網址，無法為它建立連結。";
    blocked_link => "An admin has blocked this link, so where it leads cannot be changed.",
        "管理员已屏蔽此链接，无法更改其目标网址。", "管理員已封鎖此連結，無法變更其目的網址。";

    alias_length(most) => "An alias has 1 to {most} characters.", "别名须为 1 至 {most} 个字符。", "別名須為 1 至 {most} 個字元。";
    alias_character(character) => "An alias cannot hold {character}. Use letters, digits, emoji, - and _, and dots or slashes inside.",
        "别名不能包含 {character}。可使用文字、数字、表情符号、- 和 _，中间还可使用句点和斜杠。",
        "別名不能包含 {character}。可使用文字、數字、表情符號、- 和 _，中間也可使用句點與斜線。";
    alias_edge(character) => "Neither an alias nor a part between its slashes can start or end with {character}.",
        "别名及其以斜杠分隔的各段都不能以 {character} 开头或结尾。", "別名及其以斜線分隔的各段都不能以 {character} 開頭或結尾。";
    alias_slash => "A slash stands between two parts of an alias, as in docs/api.",
        "斜杠只能位于别名的两段之间，如 docs/api。", "斜線只能位於別名的兩段之間，如 docs/api。";
    alias_segments(most) => "An alias has at most {most} parts between slashes.", "别名最多可用斜杠分为 {most} 段。", "別名最多可用斜線分為 {most} 段。";
    segment_taken(segment) => "Aliases that start with “{segment}” belong to another workspace. Choose another start.",
        "以“{segment}”开头的别名属于其他工作区，请换一个开头。", "以「{segment}」開頭的別名屬於其他工作區，請換一個開頭。";
    segment_split(link) => "All codes at and under {link} belong to one workspace, deleted ones too. Move their links together.",
        "{link} 及其下的所有短码（包括已删除的）须属于同一个工作区，请将这些链接一起移动。",
        "{link} 及其下的所有短碼（包括已刪除的）須屬於同一個工作區，請將這些連結一起移動。";
    a_space => "a space", "空格", "空格";
    quoted(words) => "“{words}”", "“{words}”", "「{words}」";
    alias_reserved(alias) => "“{alias}” is reserved. Choose another alias.", "“{alias}”是保留字，请换一个别名。", "「{alias}」是保留字，請換一個別名。";
    alias_taken(alias) => "“{alias}” is taken. Choose another alias.", "“{alias}”已被占用，请换一个别名。", "「{alias}」已被使用，請換一個別名。";

    bad_time => "Write a date such as 2030-12-31, a time such as 2030-12-31 18:00, or an RFC 3339 instant.",
        "请填写日期（如 2030-12-31）、时间（如 2030-12-31 18:00）或 RFC 3339 时刻。",
        "請填寫日期（如 2030-12-31）、時間（如 2030-12-31 18:00）或 RFC 3339 時刻。";
    expiry_past => "That time has passed. Choose an expiry in the future.", "该时间已过，请选择将来的到期时间。", "該時間已過，請選擇未來的到期時間。";
    expiry_before_start => "The link would expire before it starts. Move one of the two.",
        "到期时间必须晚于生效时间。", "到期時間必須晚於生效時間。";

    title_too_long(most) => "A title has at most {most} characters.", "标题最多 {most} 个字符。", "標題最多 {most} 個字元。";
    bad_tag(most) => "A tag has 1 to {most} characters, on one line.", "标签须为 1 至 {most} 个字符，且不能换行。", "標籤須為 1 至 {most} 個字元，且不能換行。";
    one_tag => "A comma separates tags, and this takes one. For a name with a comma, put it in \"double quotes\".",
        "逗号用于分隔标签，而这里只能填一个。名称中含逗号时，请加上英文双引号。", "逗號用於分隔標籤，而這裡只能填一個。名稱中含逗號時，請加上半形雙引號。";
    too_many_tags(most) => "A link has at most {most} tags.", "每个链接最多 {most} 个标签。", "每個連結最多 {most} 個標籤。";
    bad_password(most) => "A link's password has 1 to {most} characters.", "链接密码须为 1 至 {most} 个字符。", "連結密碼須為 1 至 {most} 個字元。";
    bad_max_clicks(most) => "A click limit is a whole number from 1 to {most}.", "点击上限须为 1 至 {most} 的整数。", "點擊上限須為 1 至 {most} 的整數。";
    too_many_rules(most) => "A link has at most {most} rules.", "每个链接最多 {most} 条规则。", "每個連結最多 {most} 條規則。";
    too_many_targets(most) => "A split has at most {most} targets.", "分流最多 {most} 个目标。", "分流最多 {most} 個目標。";
    in_rule(number, problem) => "Rule {number}: {problem}", "规则 {number}：{problem}", "規則 {number}：{problem}";
    in_target(number, problem) => "Target {number}: {problem}", "目标 {number}：{problem}", "目標 {number}：{problem}";
    no_condition => "Choose a device, a country or a language.", "请至少指定设备、国家或语言中的一项。", "請至少指定裝置、國家或語言其中一項。";
    bad_country => "Write the country’s two-letter ISO code, such as GB for the United Kingdom.",
        "请填写国家或地区的两位 ISO 代码，如英国为 GB。", "請填寫國家或地區的兩碼 ISO 代碼，如英國為 GB。";
    bad_language => "Write the language as browsers do, such as zh, zh-Hant or en-GB.",
        "请按浏览器的写法填写语言代码，如 zh、zh-Hant 或 en-GB。", "請依瀏覽器的寫法填寫語言代碼，如 zh、zh-Hant 或 en-GB。";
    bad_weight(most) => "A weight is a whole number from 1 to {most}.", "权重须为 1 至 {most} 的整数。", "權重須為 1 至 {most} 的整數。";

    too_fast(wait) => "You are making links too quickly. Try again in {wait}.", "创建链接过于频繁，请在 {wait}后再试。", "建立連結過於頻繁，請在 {wait}後再試。";
    renaming_too_fast(wait) => "You are renaming links too quickly. Try again in {wait}.",
        "重命名链接过于频繁，请在 {wait}后再试。", "重新命名連結過於頻繁，請在 {wait}後再試。";
    passwords_too_fast(wait) => "You are giving links passwords too quickly. Try again in {wait}.",
        "设置链接密码过于频繁，请在 {wait}后再试。", "設定連結密碼過於頻繁，請在 {wait}後再試。";
    quota(most) => "Your account may hold {most} {most|link|links}. Delete some, or ask an admin for more.",
        "你的账号最多可有 {most} 个链接。请删除一些，或请管理员提高配额。", "你的帳號最多可有 {most} 個連結。請刪除一些，或請管理員提高配額。";
    too_many_at_once(most) => "At most {most} new {most|link|links} can be made at once. Shorten the text in parts.",
        "一次最多创建 {most} 个新链接，请分段处理。", "一次最多建立 {most} 個新連結，請分段處理。";
    post_too_long(most) => "A post has at most {most} characters.", "帖子最多 {most} 个字符。", "貼文最多 {most} 個字元。";
    post_refused(url) => "Nothing was shortened: an admin has blocked {url}", "未缩短任何网址：管理员已屏蔽 {url}", "未縮短任何網址：管理員已封鎖 {url}";

    bad_limit(most) => "The limit is a number from 1 to {most}.", "limit 须为 1 至 {most} 的整数。", "limit 須為 1 至 {most} 的整數。";
    bad_cursor => "That is no cursor of this list. Start again from its first page.", "分页位置无效，请从第一页重新开始。", "分頁位置無效，請從第一頁重新開始。";
    bad_selection(most) => "Select 1 to {most} links.", "请选择 1 至 {most} 个链接。", "請選取 1 至 {most} 個連結。";
    cannot_restore => "This can no longer be undone: too much time has passed, or its code or external ID is in use again.",
        "已无法撤销：时间已过，或短码已被重新使用。", "已無法復原：時間已過，或短碼已被重新使用。";

    unknown_domain(host) => "{host} is not a domain of this server. An admin can add it.",
        "{host} 不是本站的域名，可请管理员添加。", "{host} 不是本站的網域，可請管理員新增。";
    bad_host => "Write a host name alone, such as go.example.com.", "请只填写主机名，如 go.example.com。", "請只填寫主機名稱，如 go.example.com。";
    host_is_fixed => "A domain's host cannot be changed. Add the other one as a new domain.",
        "域名的主机名不能修改，请另外添加一个域名。", "網域的主機名稱不能修改，請另外新增一個網域。";
    too_many_workspaces(most) => "A domain can be kept to {most} workspaces at most.",
        "一个域名最多可限定给 {most} 个工作区。", "一個網域最多可限定給 {most} 個工作區。";
    domain_exists(host) => "{host} is a domain of this server already.", "{host} 已经是本站的域名。", "{host} 已經是本站的網域。";
    domain_in_use(count) => "{count} {count|link answers|links answer} on this domain. Delete {count|it|them} first.",
        "此域名下仍有 {count} 个链接，请先删除。", "此網域下仍有 {count} 個連結，請先刪除。";
    root_loop => "That would send visitors round in a circle. Enter another address.",
        "这会造成循环跳转，请换一个网址。", "這會造成循環轉址，請換一個網址。";
    other_hosts_too_many(most) => "A domain has at most {most} other names.", "一个域名最多可有 {most} 个其他名称。", "一個網域最多可有 {most} 個其他名稱。";

    path_in_host => "{path} can stand in the path, the query or the fragment of an address, but not in its host.",
        "{path} 可以放在网址的路径、查询参数或片段中，但不能放在主机名中。", "{path} 可以放在網址的路徑、查詢參數或片段中，但不能放在主機名稱中。";
    bad_redirect => "A redirect’s status is 301, 302, 307 or 308.", "跳转状态码须为 301、302、307 或 308。", "轉址狀態碼須為 301、302、307 或 308。";
    notes_too_long(most) => "Notes have at most {most} characters.", "备注最多 {most} 个字符。", "備註最多 {most} 個字元。";
    bad_external_id(most) => "An external ID has 1 to {most} characters, on one line.",
        "外部 ID 须为 1 至 {most} 个字符，且不能换行。", "外部 ID 須為 1 至 {most} 個字元，且不能換行。";
    external_id_taken => "Another link in the workspace has this external ID.", "该工作区的另一条链接已使用此外部 ID。", "該工作區的另一個連結已使用此外部 ID。";
    external_id_there(id) => "A link with the external ID “{id}” is there already. Change one of the two first.",
        "目标处已有外部 ID 为“{id}”的链接，请先修改其中一个。", "目的地已有外部 ID 為「{id}」的連結，請先修改其中一個。";
    bad_card_title(most) => "A card’s title has at most {most} characters.", "卡片标题最多 {most} 个字符。", "卡片標題最多 {most} 個字元。";
    bad_card_description(most) => "A card’s description has at most {most} characters.", "卡片描述最多 {most} 个字符。", "卡片說明最多 {most} 個字元。";
    bad_card_image => "A card’s image needs an address that starts with https://.", "卡片图片的网址须以 https:// 开头。", "卡片圖片的網址須以 https:// 開頭。";
    no_cards_here => "Anyone can sign up on this site, so only a workspace with an admin among its owners can have preview cards.",
        "本站允许任何人注册，因此只有所有者中有管理员的工作区才能使用预览卡片。", "本站允許任何人註冊，因此只有擁有者中有管理員的工作區才能使用預覽卡片。";
}
