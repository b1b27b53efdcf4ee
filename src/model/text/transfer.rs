//! Messages: import, export and the compatible APIs.

// The page.
super::messages! {
    title => "Import and export", "导入与导出", "匯入與匯出";
    lead => "Move in from another shortener with every code intact, or make links in bulk.",
        "从其他短链接服务迁入并原样保留每个短码，或批量创建链接。", "從其他短網址服務搬過來並完整保留每個短碼，或批次建立連結。";
    import => "Import", "导入", "匯入";
    import_lead => "You see what will happen first. An import never overwrites a link.",
        "导入前会先显示预检结果。导入绝不会覆盖已有链接。", "匯入前會先顯示預檢結果。匯入絕不會覆寫現有連結。";
    file => "File", "文件", "檔案";
    file_hint(mebibytes) => "CSV or JSON, up to {mebibytes} MiB. The format is recognised by itself.",
        "CSV 或 JSON，最大 {mebibytes} MiB，格式会自动识别。", "CSV 或 JSON，最大 {mebibytes} MiB，格式會自動辨識。";
    check_file => "Check the file", "检查文件", "檢查檔案";
    from_csv => "Its CSV export", "导出的 CSV", "匯出的 CSV";
    from_json => "The JSON list from its API", "API 返回的 JSON 列表", "API 傳回的 JSON 清單";
    from_shlink => "Its CSV export or JSON list", "导出的 CSV 或 JSON 列表", "匯出的 CSV 或 JSON 清單";
    from_yourls => "Its table of links as CSV", "CSV 格式的链接表", "CSV 格式的連結資料表";
    from_duan => "Either export below", "下方任一导出文件", "下方任一匯出檔";
    own_list => "Your own list", "自己的列表", "自己的清單";
    from_list => "One URL a line, or a CSV file with a column “url” and, if you like, “alias”, “title”, “tags” and “expires_at”.",
        "每行一个网址，或含“url”列的 CSV，可另加“alias”“title”“tags”“expires_at”列。",
        "每行一個網址，或含「url」欄的 CSV，可另加「alias」「title」「tags」「expires_at」欄。";
    uploading => "Uploading…", "正在上传…", "正在上傳…";
    checking => "Checking…", "正在检查…", "正在檢查…";
    importing => "Importing…", "正在导入…", "正在匯入…";
    may_leave => "This goes on if you leave the page.", "离开此页面后仍会继续。", "離開此頁面後仍會繼續。";
    stop => "Stop", "停止", "停止";
    another_file => "Choose another file", "选择其他文件", "選擇其他檔案";
    did_not_finish => "This file was not read to its end.", "此文件未能处理完。", "此檔案未能處理完畢。";
    interrupted => "The import was interrupted. Run it again: links that are here already stay as they are.",
        "导入被中断。请重新运行，已导入的链接会保持不变。", "匯入被中斷。請重新執行，已匯入的連結會保持不變。";
    run_again => "Run it again", "重新运行", "重新執行";
    read_as(product) => "Read as a file from {product}.", "已识别为 {product} 的文件。", "已辨識為 {product} 的檔案。";
    read_as_list => "Read as a list of URLs.", "已识别为网址列表。", "已辨識為網址清單。";
    dry_run_done => "This was a dry run. Nothing has been imported yet.", "这只是预检，尚未导入任何内容。", "這只是預檢，尚未匯入任何內容。";
    nothing_new => "This file has no new links to import.", "此文件中没有可导入的新链接。", "此檔案中沒有可匯入的新連結。";
    import_done(count) => "{count} {count|link was|links were} imported.", "已导入 {count} 个链接。", "已匯入 {count} 個連結。";
    to_import => "To import", "将导入", "將匯入";
    imported => "Imported", "已导入", "已匯入";
    unchanged => "Here already", "已存在", "已存在";
    rejected => "Rejected", "被拒绝", "遭拒絕";
    import_links(count) => "Import {count} {count|link|links}", "导入 {count} 个链接", "匯入 {count} 個連結";
    get_results => "Look up their short URLs", "查找对应的短链接", "查詢對應的短網址";
    see_links => "See your links", "查看我的链接", "查看我的連結";
    download_results => "Download with short URLs", "下载（含短链接）", "下載（含短網址）";
    date_options => "How dates are read", "日期的读取方式", "日期的讀取方式";
    zone => "Time zone", "时区", "時區";
    zone_hint => "For times that name none.", "用于未注明时区的时间。", "用於未註明時區的時間。";
    date_order => "03/04/2026 means", "03/04/2026 表示", "03/04/2026 表示";
    dates_unknown => "Not sure: reject such rows", "不确定：拒绝这类行", "不確定：拒絕這類資料列";
    day_first => "3 April (day first)", "4 月 3 日（日在前）", "4 月 3 日（日在前）";
    month_first => "March 4 (month first)", "3 月 4 日（月在前）", "3 月 4 日（月在前）";
    check_again => "Check again", "重新检查", "重新檢查";
    rejected_rows => "Rejected rows", "被拒绝的行", "遭拒絕的資料列";
    rejected_lead => "Download them, put them right, and import that file.", "下载并改正后，可再导入该文件。", "下載並修正後，可再匯入該檔案。";
    first_shown(count) => "The first {count} are shown.", "此处显示前 {count} 行。", "此處顯示前 {count} 列。";
    download_rejected => "Download rejected rows", "下载被拒绝的行", "下載遭拒絕的資料列";
    row => "Row", "行", "列";
    reason => "Reason", "原因", "原因";
    export => "Export", "导出", "匯出";
    export_lead => "All your links with their options and click totals. Passwords are left out.",
        "你的全部链接及其选项和点击总数，不含密码。", "你的所有連結及其選項和點擊總數，不含密碼。";
    export_as(format) => "Export as {format}", "导出为 {format}", "匯出為 {format}";
    tools => "Extensions and apps", "扩展和应用", "擴充功能與應用程式";
    tools_lead => "Browser extensions, phone apps and scripts made for Shlink or YOURLS work with one of your API keys.",
        "为 Shlink 或 YOURLS 开发的浏览器扩展、手机应用和脚本，配上你的 API 密钥即可使用。",
        "為 Shlink 或 YOURLS 開發的瀏覽器擴充功能、手機應用程式和指令碼，搭配你的 API 金鑰即可使用。";
    shlink_how => "Paste this as the server URL, and your key as the API key.",
        "将此地址填为服务器网址，密钥填为 API key。", "將此位址填為伺服器網址，金鑰填為 API key。";
    yourls_how => "Paste this as the API URL, and your key as the signature. Some tools add “yourls-api.php” themselves.",
        "将此地址填为 API 网址，密钥填为签名（signature）。有些工具会自行加上“yourls-api.php”。",
        "將此位址填為 API 網址，金鑰填為簽章（signature）。有些工具會自行加上「yourls-api.php」。";
    sharex_how => "Open the file to make duan ShareX’s URL shortener. It holds a new API key, so keep it to yourself.",
        "打开该文件即可将 duan 设为 ShareX 的短链接服务。文件含有新的 API 密钥，请勿外传。",
        "開啟該檔案即可將 duan 設為 ShareX 的短網址服務。檔案含有新的 API 金鑰，請勿外流。";
    download_sharex => "Download the ShareX file", "下载 ShareX 文件", "下載 ShareX 檔案";
}

// What is wrong with a whole file.
super::messages! {
    upload_too_large(mebibytes) => "The file is larger than the limit of {mebibytes} MiB. Split it, or have an admin run “duan import”.",
        "文件超过了 {mebibytes} MiB 的上限。请拆分文件，或请管理员运行“duan import”。",
        "檔案超過了 {mebibytes} MiB 的上限。請分割檔案，或請管理員執行「duan import」。";
    upload_broken => "The upload did not go through. Try again.", "上传未成功，请重试。", "上傳未成功，請再試一次。";
    one_at_a_time => "You have an import running. Wait until it has finished.", "你有一个导入正在进行，请等它完成。", "你有一個匯入正在進行，請等它完成。";
    unknown_zone(zone) => "“{zone}” is not a time zone. Write one such as Europe/Berlin or UTC.",
        "“{zone}”不是有效的时区，请填写 Asia/Shanghai 或 UTC 之类的名称。", "「{zone}」不是有效的時區，請填寫 Asia/Taipei 或 UTC 之類的名稱。";
    empty_file => "The file is empty.", "文件是空的。", "檔案是空的。";
    unreadable_file(cause) => "The file could not be read: {cause}", "无法读取文件：{cause}", "無法讀取檔案：{cause}";
    unwritable_results(cause) => "The results could not be written: {cause}", "无法写入结果：{cause}", "無法寫入結果：{cause}";
    workbook => "This is a workbook or an archive. Save the sheet as “CSV UTF-8” and import that.",
        "这是工作簿或压缩包。请将工作表另存为“CSV UTF-8”后再导入。", "這是活頁簿或壓縮檔。請將工作表另存為「CSV UTF-8」後再匯入。";
    not_text(line) => "Line {line} is not valid UTF-8 text. Save the file again with the encoding UTF-8 (in Excel, “CSV UTF-8”).",
        "第 {line} 行不是有效的 UTF-8 文本。请以 UTF-8 编码重新保存（在 Excel 中选“CSV UTF-8”）。",
        "第 {line} 行不是有效的 UTF-8 文字。請以 UTF-8 編碼重新儲存（在 Excel 中選「CSV UTF-8」）。";
    line_too_long(line, mebibytes) => "Line {line} is longer than the limit of {mebibytes} MiB.",
        "第 {line} 行超过了 {mebibytes} MiB 的上限。", "第 {line} 行超過了 {mebibytes} MiB 的上限。";
    item_too_long(mebibytes) => "An item of the list is longer than the limit of {mebibytes} MiB.",
        "列表中有一项超过了 {mebibytes} MiB 的上限。", "清單中有一項超過了 {mebibytes} MiB 的上限。";
    too_many_rows(most) => "The file has more than the limit of {most} rows. Split it, or ask an admin to import it.",
        "文件超过了 {most} 行的上限。请拆分文件，或请管理员导入。", "檔案超過了 {most} 列的上限。請拆分檔案，或請管理員匯入。";
    not_json(cause) => "The file is not a valid JSON list of links: {cause}", "文件不是有效的 JSON 链接列表：{cause}", "檔案不是有效的 JSON 連結清單：{cause}";
    no_list_in_json => "The JSON holds no list of links, either by itself or under “data” or “links”.",
        "JSON 中没有链接列表（顶层或“data”“links”之下均没有）。", "JSON 中沒有連結清單（最上層或「data」「links」之下都沒有）。";
    unrecognised(start) => "“{start}” is not how a known format begins. Give the file a header with a column “url”, and “alias” for the codes. If it is JSON, let nothing stand before it.",
        "无法识别以“{start}”开头的格式。请添加表头，网址列命名为“url”，短码列命名为“alias”。如果是 JSON，前面不能有其他内容。",
        "無法辨識以「{start}」開頭的格式。請加上標題列，網址欄命名為「url」，短碼欄命名為「alias」。如果是 JSON，前面不能有其他內容。";
}

// What is wrong with one row.
super::messages! {
    unpaired_quote => "A quote (\") in this row is not closed. Close it, and write a quote inside a cell twice.",
        "此行有未闭合的引号（\"）。请补全，单元格内的引号需写两次。", "此列有未閉合的引號（\"）。請補上，儲存格內的引號需寫兩次。";
    too_many_cells => "This row has more cells than the file has columns. Name each column in a header, and put quotes around a cell that holds the separator.",
        "此行的单元格多于文件的列数。请在表头中为每列命名，含分隔符的单元格请加引号。", "此列的儲存格多於檔案的欄數。請在標題列中為每欄命名，含分隔符號的儲存格請加上引號。";
    not_an_object => "This item of the list is not an object.", "列表中的此项不是对象。", "清單中的此項不是物件。";
    in_column(column, cell, problem) => "{column} “{cell}”: {problem}", "{column}“{cell}”：{problem}", "{column}「{cell}」：{problem}";
    not_a_count => "Write a whole number, such as 1204.", "请填写整数，例如 1204。", "請填寫整數，例如 1204。";
    not_a_switch => "Write true or false.", "请填写 true 或 false。", "請填寫 true 或 false。";
    not_a_date => "Write a date such as 2026-04-03 or 2026-04-03 14:30.", "请填写 2026-04-03 或 2026-04-03 14:30 这样的日期。", "請填寫 2026-04-03 或 2026-04-03 14:30 這樣的日期。";
    ambiguous_date => "This date is ambiguous: the day or the month could come first. Say which (“dates”: day-first or month-first), or write it as year-month-day.",
        "此日期有歧义：无法确定日在前还是月在前。请指定日期的读取方式，或写成“年-月-日”。",
        "此日期有歧義：無法確定日在前還是月在前。請指定日期的讀取方式，或寫成「年-月-日」。";
    unreadable_list(cause) => "This list cannot be read: {cause}", "无法读取此列表：{cause}", "無法讀取此清單：{cause}";
    no_code => "This row has no short code.", "此行没有短码。", "此列沒有短碼。";
    too_many_codes(most) => "A link can bring at most {most} codes.", "一个链接最多可带 {most} 个短码。", "一個連結最多可帶 {most} 個短碼。";
    code_is_anothers(code) => "The code “{code}” belongs to another account.", "短码“{code}”属于其他账号。", "短碼「{code}」屬於其他帳號。";
    code_leads_elsewhere(code) => "Your link “{code}” leads somewhere else, and an import never overwrites.",
        "你的链接“{code}”指向其他地址，导入不会覆盖它。", "你的連結「{code}」指向其他位址，匯入不會覆寫它。";
    daily_limit(most) => "You can import {most} links a day. Import the same file again tomorrow for the rest, or ask an admin.",
        "每天最多导入 {most} 个链接。请明天再次导入同一文件以导入其余部分，或联系管理员。",
        "每天最多匯入 {most} 個連結。請明天再次匯入同一檔案以匯入其餘部分，或聯絡管理員。";
}

// What does not come across as it was.
super::messages! {
    moved_domain(domain, count) => "{domain} is not set up here, so {count} {count|link goes|links go} on the default domain.",
        "此处未设置域名 {domain}，{count} 个链接将使用默认域名。", "此處未設定網域 {domain}，{count} 個連結將使用預設網域。";
    moved_other_domains(count) => "{count} more {count|link goes|links go} on the default domain, from other domains that are not set up here.",
        "另有 {count} 个链接的域名未在此处设置，将使用默认域名。", "另有 {count} 個連結的網域未在此處設定，將使用預設網域。";
    lost_password(count) => "No file holds passwords, so {count} {count|link that had one arrives|links that had one arrive} disabled. Set a password, then enable.",
        "文件不含密码，因此 {count} 个原有密码的链接导入后为停用状态。请设置密码后再启用。",
        "檔案不含密碼，因此 {count} 個原有密碼的連結匯入後為停用狀態。請設定密碼後再啟用。";
    arrives_disabled(count) => "{count} {count|link was|links were} switched off or banned, and {count|arrives|arrive} disabled.",
        "{count} 个链接原已停用或被封禁，导入后为停用状态。", "{count} 個連結原已停用或遭封鎖，匯入後為停用狀態。";
    lost_rules(count) => "The file does not hold the redirect rules of {count} {count|link|links}. All visitors go to the main destination.",
        "文件不含 {count} 个链接的跳转规则，所有访客都将前往主目标地址。", "檔案不含 {count} 個連結的轉址規則，所有訪客都將前往主要目的地。";
    lost_shlink_limits => "This file holds no start dates, expiry dates or click limits. The whole JSON of Shlink’s list API does.",
        "此文件不含生效时间、过期时间和点击上限，Shlink 列表 API 的完整 JSON 才有。", "此檔案不含生效時間、到期時間和點擊上限，Shlink 清單 API 的完整 JSON 才有。";
    one_page(here, total) => "This file holds {here} of {total} links. Import the list’s other pages too.",
        "此文件只含全部 {total} 个链接中的 {here} 个，请一并导入列表的其他页。", "此檔案只含全部 {total} 個連結中的 {here} 個，請一併匯入清單的其他頁。";
    clicks_have_no_day => "Old clicks count in each link’s total, but not in its charts.", "原有点击计入链接的总数，但不会出现在图表中。", "原有點擊計入連結的總數，但不會出現在圖表中。";
    no_rows => "The file has no rows of links. If curl sent it, use --data-binary, because -d removes the line ends.",
        "文件中没有链接。如果是用 curl 发送的，请改用 --data-binary，因为 -d 会去掉换行。",
        "檔案中沒有連結。如果是用 curl 傳送的，請改用 --data-binary，因為 -d 會去掉換行。";
    two_urls(count) => "{count} {count|line holds|lines hold} two URLs, and each line is read as one. If they are columns, add a header with “alias” and “url”.",
        "有 {count} 行含两个网址，而每行只当作一个网址。如果它们是两列，请添加含“alias”和“url”的表头。",
        "有 {count} 行含兩個網址，而每行只當作一個網址。如果它們是兩欄，請加上含「alias」和「url」的標題列。";
    no_alias_column => "The links get new codes. To keep the old ones, name their column “alias”.",
        "这些链接将获得新的短码。如需保留原短码，请将该列命名为“alias”。", "這些連結將取得新的短碼。如需保留原短碼，請將該欄命名為「alias」。";
    lost_columns(columns) => "These columns are not imported: {columns}.", "以下列不会导入：{columns}。", "以下欄位不會匯入：{columns}。";
}

// The Shlink and YOURLS APIs.
super::messages! {
    bad_parameter(name) => "“{name}” is missing or has a value that cannot be used.", "“{name}”缺失或取值无效。", "「{name}」缺少或其值無效。";
    signature_needed => "Send a duan API key as “signature”. A user name and password are not accepted.",
        "请将 duan 的 API 密钥作为“signature”发送，不接受用户名和密码。", "請將 duan 的 API 金鑰作為「signature」傳送，不接受使用者名稱和密碼。";
    no_timed_signature => "duan stores keys hashed, so it cannot check a time-limited signature. Send the key itself as “signature”.",
        "duan 只保存密钥的哈希，无法校验限时签名。请直接将密钥作为“signature”发送。",
        "duan 只儲存金鑰的雜湊值，無法驗證限時簽章。請直接將金鑰作為「signature」傳送。";
    needs_a_format => "Ask for these figures with format=json or format=xml.", "请用 format=json 或 format=xml 获取这些数据。", "請用 format=json 或 format=xml 取得這些數據。";
    no_such_code(code) => "You have no link with the code “{code}”.", "你没有短码为“{code}”的链接。", "你沒有短碼為「{code}」的連結。";
    no_such_tag(tag) => "None of your links has the tag “{tag}”.", "你的链接都没有标签“{tag}”。", "你的連結都沒有標籤「{tag}」。";
    tag_exists(tag) => "You have a tag “{tag}” already.", "标签“{tag}”已存在。", "標籤「{tag}」已存在。";
    no_single_visits => "duan keeps totals, not single visits. See the link’s page, or /api/v1/links/ID/stats.",
        "duan 只保存汇总数据，不保存单次访问。请查看链接页面或 /api/v1/links/ID/stats。",
        "duan 只儲存彙總資料，不儲存單次造訪。請查看連結頁面或 /api/v1/links/ID/stats。";
    not_translated => "duan does not offer this part of Shlink’s API. Use its pages or /api/v1.",
        "duan 未提供 Shlink API 的这一部分，请使用其页面或 /api/v1。", "duan 未提供 Shlink API 的這一部分，請使用其頁面或 /api/v1。";
}
