//! Messages that every part of duan uses.

super::messages! {
    not_found => "There is nothing at this address.", "此地址没有内容。", "此位址沒有內容。";
    unavailable => "The database cannot be reached just now. Try again in a few seconds.",
        "暂时无法连接数据库，请过几秒再试。", "暫時無法連線到資料庫，請過幾秒再試。";
    busy => "The database is too busy for this just now. Try again in a few seconds.",
        "数据库暂时繁忙，请过几秒再试。", "資料庫暫時忙碌，請過幾秒再試。";
    disk_full => "The database's disk is full, so nothing can be saved. Tell whoever runs this site.",
        "数据库的磁盘已满，无法保存任何内容。请告知本站管理员。", "資料庫的磁碟已滿，無法儲存任何內容。請告知本站管理員。";
    read_only => "The database is read-only just now, so nothing can be saved. Try again later.",
        "数据库暂时为只读，无法保存任何内容。请稍后再试。", "資料庫暫時為唯讀，無法儲存任何內容。請稍後再試。";
    no_connections => "The database allows no more connections just now. Try again in a few seconds.",
        "数据库暂时不接受更多连接，请过几秒再试。", "資料庫暫時不接受更多連線，請過幾秒再試。";
    internal => "Something went wrong on the server. Its log has the cause.",
        "服务器出错了，原因已写入日志。", "伺服器發生錯誤，原因已寫入記錄檔。";
    method_not_allowed => "This address does not take that method.", "此地址不支持该请求方法。", "此位址不支援該請求方法。";
    unreadable_request(cause) => "The request could not be read: {cause}", "无法读取请求：{cause}", "無法讀取請求：{cause}";
    object_needed => "The body must be a JSON object, not an array.", "请求体必须是 JSON 对象，不能是数组。", "請求內容必須是 JSON 物件，不能是陣列。";
    unstorable_text => "The request holds a NUL character or a value out of range. Remove it and try again.",
        "请求中含有空字符或超出范围的值，请删除后再试。", "請求中含有空字元或超出範圍的值，請移除後再試。";
    body_too_large(mebibytes) => "The request is larger than the limit of {mebibytes} MiB.",
        "请求超过了 {mebibytes} MiB 的上限。", "請求超過了 {mebibytes} MiB 的上限。";
    key_needed => "Send a valid API key as \"Authorization: Bearer KEY\" or \"X-Api-Key: KEY\".",
        "请通过“Authorization: Bearer KEY”或“X-Api-Key: KEY”提供有效的 API 密钥。",
        "請透過「Authorization: Bearer KEY」或「X-Api-Key: KEY」提供有效的 API 金鑰。";
    read_only_key => "This API key is read-only. Use a full key to change anything.",
        "此 API 密钥为只读，修改内容请使用完整权限的密钥。", "此 API 金鑰為唯讀，修改內容請使用完整權限的金鑰。";
    admins_only => "Only an admin may do this.", "只有管理员可以执行此操作。", "只有管理員可以執行此操作。";
    seconds(count) => "{count} {count|second|seconds}", "{count} 秒", "{count} 秒";
    minutes(count) => "{count} {count|minute|minutes}", "{count} 分钟", "{count} 分鐘";
    hours(count) => "{count} {count|hour|hours}", "{count} 小时", "{count} 小時";
    with_request_id(detail, id) => "{detail} Request ID: {id}", "{detail}请求 ID：{id}", "{detail}請求 ID：{id}";
}
