//! Messages about webhooks: refusals, their pages, and the lines that Slack gets.

super::messages! {
    not_here => "Anyone can sign up here, so only a workspace with an admin among its owners may have webhooks.",
        "本站开放注册，因此只有所有者中有管理员的工作区才能使用 Webhook。", "本站開放註冊，因此只有擁有者中有管理員的工作區才能使用 Webhook。";
    owners_only => "Only the workspace's owners can see and change its webhooks. A key for one workspace never can.",
        "只有工作区的所有者可以查看和修改 Webhook，限于单个工作区的密钥不可以。", "只有工作區的擁有者可以檢視與修改 Webhook，限於單一工作區的金鑰不可以。";
    bad_url(most) => "Give a whole address that starts with https:// or http://, of at most {most} characters.",
        "请填写以 https:// 或 http:// 开头的完整地址，最多 {most} 个字符。", "請填寫以 https:// 或 http:// 開頭的完整網址，最多 {most} 個字元。";
    no_events => "Choose at least one event.", "请至少选择一种事件。", "請至少選擇一種事件。";
    too_many(most) => "A workspace has at most {most} webhooks. Delete one first.",
        "每个工作区最多有 {most} 个 Webhook，请先删除一个。", "每個工作區最多有 {most} 個 Webhook，請先刪除一個。";
    too_many_secrets(most) => "{most} secrets are signing already. Try again when the oldest has run out.",
        "已有 {most} 个密钥在签名，请等最早的一个过期后再试。", "已有 {most} 個密鑰在簽章，請等最早的一個過期後再試。";
    too_many_tries(wait) => "That is a lot of tries. Try again in {wait}.", "尝试过于频繁，请在 {wait}后再试。", "嘗試過於頻繁，請在 {wait}後再試。";
    answered(status) => "The receiver answered {status}.", "接收方返回了 {status}。", "接收端回應了 {status}。";
    redirected(status, place) => "The receiver answered {status}, and redirects are not followed. It points to {place}",
        "接收方返回了 {status}，重定向不会被跟随。它指向 {place}", "接收端回應了 {status}，重新導向不會被跟隨。它指向 {place}";

    webhooks => "Webhooks", "Webhook", "Webhook";
    lead => "duan tells another program, or a Slack channel, when links are made, changed or clicked.",
        "链接被创建、修改或点击时，duan 会通知其他程序或 Slack 频道。", "連結被建立、修改或點擊時，duan 會通知其他程式或 Slack 頻道。";
    of_workspace(name) => "Webhooks of {name}", "{name}的 Webhook", "{name}的 Webhook";
    new_webhook => "New webhook", "新建 Webhook", "新增 Webhook";
    url => "Receiver's URL", "接收方网址", "接收端網址";
    events => "Send when", "发送时机", "傳送時機";
    on_created => "A link is made", "创建链接", "建立連結";
    on_updated => "A link is changed", "修改链接", "修改連結";
    on_deleted => "A link is deleted", "删除链接", "刪除連結";
    on_clicked => "People click links", "有人点击链接", "有人點擊連結";
    on_broken => "A destination dies", "目标网址失效", "目標網址失效";
    on_many => "Many links change at once", "大量链接同时变动", "大量連結同時變動";
    many_for_each => "A batch, an import or a bulk edit sends one links.changed, in place of an event for each link.",
        "批量创建、导入或批量修改只发送一个 links.changed，而不是每个链接一个事件。", "批次建立、匯入或批次修改只傳送一個 links.changed，而不是每個連結一個事件。";
    tag_unused(tag) => "No link has the tag “{tag}” now, and this webhook hears only of those that do.",
        "目前没有链接带有标签“{tag}”，而此 Webhook 只接收带此标签的链接的事件。", "目前沒有連結有標籤「{tag}」，而此 Webhook 只接收有此標籤的連結的事件。";
    tag => "Only links with the tag", "仅限带此标签的链接", "僅限有此標籤的連結";
    any_link => "Any link", "任何链接", "任何連結";
    format => "Format", "格式", "格式";
    standard => "JSON, for a program", "JSON，供程序读取", "JSON，供程式讀取";
    slack => "A line of text, for Slack", "一行文字，供 Slack 显示", "一行文字，供 Slack 顯示";
    add => "Add webhook", "添加 Webhook", "加入 Webhook";
    copy_secret => "Copy the signing secret now. It is not shown again.", "请立即复制签名密钥，它不会再次显示。", "請立即複製簽章密鑰，它不會再次顯示。";
    open_it => "Open the webhook to send a test", "打开此 Webhook 并发送测试", "開啟此 Webhook 並傳送測試";

    active => "Active", "运行中", "運作中";
    failing => "Failing", "发送失败", "傳送失敗";
    paused => "Paused", "已暂停", "已暫停";
    paused_by_owner => "An owner has paused it.", "所有者已将其暂停。", "擁有者已將其暫停。";
    paused_as_gone => "It was paused because its receiver answered 410 Gone.", "接收方返回了 410 Gone，因此已暂停。", "接收端回應了 410 Gone，因此已暫停。";
    paused_as_failing(days) => "It was paused because every try failed for {days} days.", "连续 {days} 天发送均失败，因此已暂停。", "連續 {days} 天傳送皆失敗，因此已暫停。";
    failing_since(time, cause) => "Every try has failed since {time}. {cause}", "自 {time} 起每次发送都失败。{cause}", "自 {time} 起每次傳送都失敗。{cause}";
    waiting(count) => "{count} {count|event waits|events wait}.", "{count} 个事件等待发送。", "{count} 個事件等待傳送。";
    dropped(count, days, most) => "{count} {count|event was|events were} dropped: at most {most} wait, for at most {days} days.",
        "已丢弃 {count} 个事件：最多保留 {most} 个，最长 {days} 天。", "已捨棄 {count} 個事件：最多保留 {most} 個，最長 {days} 天。";
    some_paused(count) => "{count} {count|webhook was|webhooks were} paused because nothing could be delivered.",
        "有 {count} 个 Webhook 因无法送达而暂停。", "有 {count} 個 Webhook 因無法送達而暫停。";
    see_why => "See why", "查看原因", "檢視原因";
    pause => "Pause", "暂停", "暫停";
    resume => "Resume", "恢复", "恢復";
    now_paused => "Paused. Events wait until you resume it.", "已暂停，事件会等到恢复后再发送。", "已暫停，事件會等到恢復後再傳送。";
    resumed => "Resumed. Waiting events are being sent.", "已恢复，正在发送等待中的事件。", "已恢復，正在傳送等待中的事件。";
    send_test => "Send a test", "发送测试", "傳送測試";
    send_again => "Send again", "重新发送", "重新傳送";
    arrived(status) => "Delivered. The receiver answered {status}.", "已送达，接收方返回了 {status}。", "已送達，接收端回應了 {status}。";
    not_arrived(cause) => "Not delivered. {cause}", "未送达。{cause}", "未送達。{cause}";

    deliveries => "Deliveries", "发送记录", "傳送記錄";
    no_deliveries => "Nothing has been sent yet.", "还没有发送过任何内容。", "還沒有傳送過任何內容。";
    is_waiting => "Waiting", "等待中", "等待中";
    is_delivered => "Delivered", "已送达", "已送達";
    is_failed => "Failed", "失败", "失敗";
    tried(count, time) => "Tried {count} {count|time|times}, last on {time}.", "已尝试 {count} 次，最近一次在 {time}。", "已嘗試 {count} 次，最近一次在 {time}。";
    next_try(time) => "Next try: {time}.", "下次尝试：{time}。", "下次嘗試：{time}。";
    data => "Data", "数据", "資料";
    answer => "Answer", "响应", "回應";

    secret => "Signing secret", "签名密钥", "簽章密鑰";
    secret_lead(hours) => "Any Standard Webhooks library verifies requests with it. After a change, the old secret also signs for {hours} hours, so that you can update the receiver.",
        "任何 Standard Webhooks 库都能用它验证请求。更换后，旧密钥会继续签名 {hours} 小时，以便更新接收方。", "任何 Standard Webhooks 程式庫都能用它驗證請求。更換後，舊密鑰會繼續簽章 {hours} 小時，以便更新接收端。";
    old_secret_until(time) => "An old secret signs until {time}.", "旧密钥签名至 {time}。", "舊密鑰簽章至 {time}。";
    change_secret => "Change the secret", "更换密钥", "更換密鑰";
    change_question => "Make a new secret? The receiver will need it.", "要生成新密钥吗？接收方需要随之更新。", "要產生新密鑰嗎？接收端需要隨之更新。";
    delete => "Delete the webhook", "删除 Webhook", "刪除 Webhook";
    delete_question => "Delete this webhook, with its deliveries and the events that wait?",
        "要删除此 Webhook 及其发送记录和等待中的事件吗？", "要刪除此 Webhook 及其傳送記錄與等待中的事件嗎？";
    deleted => "Webhook deleted.", "Webhook 已删除。", "Webhook 已刪除。";

    line_created(link) => "New link: {link}", "新链接：{link}", "新連結：{link}";
    line_updated(link) => "Link changed: {link}", "链接已修改：{link}", "連結已修改：{link}";
    line_deleted(link) => "Link deleted: {link}", "链接已删除：{link}", "連結已刪除：{link}";
    line_broken(link) => "Broken link: {link}", "链接已失效：{link}", "連結已失效：{link}";
    line_clicked(count, links) => "{count} {count|click|clicks} on {links}", "{count} 次点击：{links}", "{count} 次點擊：{links}";
    and_more_links(links, more) => "{links} and {more} more", "{links} 及另外 {more} 个", "{links} 及另外 {more} 個";
    many_created(count) => "{count} {count|link was|links were} added.", "新增了 {count} 个链接。", "新增了 {count} 個連結。";
    many_updated(count) => "{count} {count|link was|links were} changed.", "修改了 {count} 个链接。", "修改了 {count} 個連結。";
    many_deleted(count) => "{count} {count|link was|links were} deleted.", "删除了 {count} 个链接。", "刪除了 {count} 個連結。";
    line_test => "This is a test from duan. The webhook works.", "这是来自 duan 的测试，Webhook 工作正常。", "這是來自 duan 的測試，Webhook 運作正常。";
}
