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
    file_hint(mebibytes) => "Excel (.xlsx), CSV, JSON or SQL, up to {mebibytes} MiB. The format is recognised by itself.",
        "Excel（.xlsx）、CSV、JSON 或 SQL，最大 {mebibytes} MiB，格式会自动识别。", "Excel（.xlsx）、CSV、JSON 或 SQL，最大 {mebibytes} MiB，格式會自動辨識。";
    check_file => "Check the file", "检查文件", "檢查檔案";
    from_csv => "Its CSV export", "导出的 CSV", "匯出的 CSV";
    from_json => "The JSON list from its API", "API 返回的 JSON 列表", "API 傳回的 JSON 清單";
    from_csv_or_json => "Its CSV export or JSON list", "导出的 CSV 或 JSON 列表", "匯出的 CSV 或 JSON 清單";
    from_yourls => "An SQL dump, or its table as CSV", "SQL 转储，或 CSV 格式的链接表", "SQL 傾印檔，或 CSV 格式的連結資料表";
    from_redirects => "Its _redirects file", "_redirects 文件", "_redirects 檔案";
    from_duan => "Either export below", "下方任一导出文件", "下方任一匯出檔";
    own_list => "Your own list", "自己的列表", "自己的清單";
    from_list => "One URL a line, or a sheet with a column “url” and, if you like, “alias” or “short url”, “title”, “tags”, “expires_at”, “domain” and “utm_source”.",
        "每行一个网址，或含“url”列的表格，可另加“alias”或“short url”、“title”“tags”“expires_at”“domain”“utm_source”列。",
        "每行一個網址，或含「url」欄的試算表，可另加「alias」或「short url」、「title」「tags」「expires_at」「domain」「utm_source」欄。";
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
    read_as_redirects => "Read as a _redirects file.", "已识别为 _redirects 文件。", "已辨識為 _redirects 檔案。";
    first_rows => "The first links, as they will be", "前几个链接导入后的样子", "前幾個連結匯入後的樣子";
    new_code => "A new code", "新短码", "新短碼";
    created_at(time) => "Created {time}", "创建于 {time}", "建立於 {time}";
    expires_at(time) => "Expires {time}", "{time} 过期", "{time} 到期";
    disabled => "Disabled", "已停用", "已停用";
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
    dates_unknown => "Not sure: do not guess", "不确定：不作猜测", "不確定：不作猜測";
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
    export_lead => "All the links here, with their options and click totals. Passwords are left out.",
        "这里的全部链接及其选项和点击总数，不含密码。", "這裡的所有連結及其選項和點擊總數，不含密碼。";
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
    file_replaced => "This file has been replaced or discarded, perhaps in another tab. Reload the page.",
        "这个文件已被替换或放弃，可能是在另一个标签页中。请刷新页面。", "這個檔案已被取代或捨棄，可能是在另一個分頁中。請重新整理頁面。";
    one_at_a_time => "You have an import running. Wait until it has finished.", "你有一个导入正在进行，请等它完成。", "你有一個匯入正在進行，請等它完成。";
    unknown_zone(zone) => "“{zone}” is not a time zone. Write one such as Europe/Berlin or UTC.",
        "“{zone}”不是有效的时区，请填写 Asia/Shanghai 或 UTC 之类的名称。", "「{zone}」不是有效的時區，請填寫 Asia/Taipei 或 UTC 之類的名稱。";
    empty_file => "The file is empty.", "文件是空的。", "檔案是空的。";
    unreadable_file(cause) => "The file could not be read: {cause}", "无法读取文件：{cause}", "無法讀取檔案：{cause}";
    unwritable_results(cause) => "The results could not be written: {cause}", "无法写入结果：{cause}", "無法寫入結果：{cause}";
    old_workbook => "This workbook is in Excel’s old format (.xls), or has a password. Save it as .xlsx with no password, or as “CSV UTF-8”.",
        "此工作簿是 Excel 旧格式（.xls）或设有密码。请另存为不带密码的 .xlsx，或“CSV UTF-8”。",
        "此活頁簿是 Excel 舊格式（.xls）或設有密碼。請另存為不含密碼的 .xlsx，或「CSV UTF-8」。";
    unreadable_workbook(cause) => "This file cannot be read as an Excel workbook ({cause}). If it is an archive, unpack it. Otherwise save it again as .xlsx or “CSV UTF-8”.",
        "无法将此文件作为 Excel 工作簿读取（{cause}）。如果是压缩包，请先解压；否则请重新保存为 .xlsx 或“CSV UTF-8”。",
        "無法將此檔案當作 Excel 活頁簿讀取（{cause}）。如果是壓縮檔，請先解壓縮；否則請重新儲存為 .xlsx 或「CSV UTF-8」。";
    workbook_too_large(mebibytes) => "This workbook is too large: it unpacks to over {mebibytes} MiB, or has too much text or formatting. Save the sheet as “CSV UTF-8” and import that.",
        "此工作簿过大：解压后超过 {mebibytes} MiB，或文本、格式过多。请将工作表另存为“CSV UTF-8”后再导入。",
        "此活頁簿過大：解壓縮後超過 {mebibytes} MiB，或文字、格式過多。請將工作表另存為「CSV UTF-8」後再匯入。";
    compressed_file => "This file is compressed with gzip. Unpack it first.", "此文件经过 gzip 压缩，请先解压。", "此檔案經過 gzip 壓縮，請先解壓縮。";
    broken_dump(line) => "The SQL dump is cut off or damaged at line {line}. Export it again.",
        "SQL 转储在第 {line} 行中断或损坏，请重新导出。", "SQL 傾印檔在第 {line} 行中斷或損毀，請重新匯出。";
    no_links_in_dump => "The SQL dump holds no links of YOURLS. Export the table whose name ends in “url”, with its data.",
        "SQL 转储中没有 YOURLS 的链接。请导出名称以“url”结尾的表及其数据。", "SQL 傾印檔中沒有 YOURLS 的連結。請匯出名稱以「url」結尾的資料表及其資料。";
    columns_without_header(count, start) => "Each line has {count} columns, as in “{start}”, and no header names them. Add one, with “url” for the destinations and “alias” for the codes. If each line is one URL, the header is “url” alone.",
        "每行都有 {count} 列（如“{start}”），但没有表头。请添加表头，目标网址列命名为“url”，短码列命名为“alias”。如果每行只是一个网址，表头只写“url”即可。",
        "每行都有 {count} 欄（如「{start}」），但沒有標題列。請加上標題列，目的地欄命名為「url」，短碼欄命名為「alias」。如果每行只是一個網址，標題列只寫「url」即可。";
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
    more_than_a_url => "This line holds more than a URL. Give the file a header that names each column. If all of the line is the URL, the header is “url” alone.",
        "此行除网址外还有其他内容。请添加表头，为每列命名。如果整行都是网址，表头只写“url”即可。",
        "此行除網址外還有其他內容。請加上標題列，為每欄命名。如果整行都是網址，標題列只寫「url」即可。";
    above_header(row) => "This row stands above the header, which is row {row}. If it is a link, move it below.",
        "此行位于表头（第 {row} 行）之上。如果它是链接，请移到表头之下。", "此列位於標題列（第 {row} 列）之上。如果它是連結，請移到標題列之下。";
    another_header => "This row is another header. The rows below it are still read by the first, so if its columns differ, import them as a file of their own.",
        "此行是另一个表头。其下各行仍按第一个表头读取；如果两者的列不同，请将这些行另存为单独的文件导入。",
        "此列是另一個標題列。其下各列仍依第一個標題列讀取；如果兩者的欄位不同，請將這些資料列另存為單獨的檔案匯入。";
    value_not_text(column) => "This row’s “{column}” is not valid UTF-8 text. Export the dump again with the character set utf8mb4.",
        "此行的“{column}”不是有效的 UTF-8 文本。请以 utf8mb4 字符集重新导出。", "此列的「{column}」不是有效的 UTF-8 文字。請以 utf8mb4 字元集重新匯出。";
    not_an_object => "This item of the list is not an object.", "列表中的此项不是对象。", "清單中的此項不是物件。";
    in_column(column, cell, problem) => "{column} “{cell}”: {problem}", "{column}“{cell}”：{problem}", "{column}「{cell}」：{problem}";
    not_a_count => "Write a whole number, such as 1204.", "请填写整数，例如 1204。", "請填寫整數，例如 1204。";
    not_a_switch => "Write true or false.", "请填写 true 或 false。", "請填寫 true 或 false。";
    not_a_date => "Write a date such as 2026-04-03 or 2026-04-03 14:30.", "请填写 2026-04-03 或 2026-04-03 14:30 这样的日期。", "請填寫 2026-04-03 或 2026-04-03 14:30 這樣的日期。";
    ambiguous_date => "This date is ambiguous. Say whether the file’s dates are day-first or month-first, or write it as year-month-day.",
        "此日期有歧义：无法确定日在前还是月在前。请指定日期的读取方式，或写成“年-月-日”。",
        "此日期有歧義：無法確定日在前還是月在前。請指定日期的讀取方式，或寫成「年-月-日」。";
    values_do_not_fit => "This row does not have one value for each column of its table.", "此行的值与表的列数不符。", "此列的值與資料表的欄數不符。";
    code_became_date(date) => "The spreadsheet has turned this code into the date {date}. Format its column as text, and type the code again.",
        "表格已将此短码转换为日期 {date}。请将该列设为文本格式，再重新输入短码。", "試算表已將此短碼轉換為日期 {date}。請將該欄設為文字格式，再重新輸入短碼。";
    code_became_number(number) => "The spreadsheet has turned this code into the number {number}. Format its column as text, and type the code again.",
        "表格已将此短码转换为数字 {number}。请将该列设为文本格式，再重新输入短码。", "試算表已將此短碼轉換為數字 {number}。請將該欄設為文字格式，再重新輸入短碼。";
    calculated_link(label) => "The address behind “{label}” is calculated by a formula, and is not in the file. Write it in the cell.",
        "“{label}”背后的网址由公式算出，文件中没有保存。请将网址直接写入单元格。", "「{label}」背後的網址由公式算出，檔案中沒有儲存。請將網址直接寫入儲存格。";
    no_code_in_cell => "This holds no code. Write the code, as in bit.ly/abc, or empty the cell.",
        "其中没有短码。请写出短码（如 bit.ly/abc），或清空该单元格。", "其中沒有短碼。請寫出短碼（如 bit.ly/abc），或清空該儲存格。";
    not_a_redirect(status) => "With the status {status}, this line redirects nobody, so there is no link to make of it.",
        "此行的状态码是 {status}，并不跳转，因此无需为它创建链接。", "此行的狀態碼是 {status}，並不轉址，因此無需為它建立連結。";
    home_page => "This line is for the home page, which has no code. An admin can set where a domain’s root leads.",
        "此行针对的是首页，没有短码。管理员可以设置域名根地址的跳转目标。", "此行針對的是首頁，沒有短碼。管理員可以設定網域根位址的轉址目標。";
    many_paths(pattern) => "A link cannot answer for “{pattern}”. It can for one path, or for all under one, as in /blog/* with :splat.",
        "链接无法对应“{pattern}”。链接只能对应一个路径，或某个路径下的全部路径，如 /blog/* 配合 :splat。",
        "連結無法對應「{pattern}」。連結只能對應一個路徑，或某個路徑下的所有路徑，如 /blog/* 搭配 :splat。";
    path_on_old_site(path) => "“{path}” is a path on the old site. Write its whole address, starting with https://.",
        "“{path}”是原网站上的路径。请写出以 https:// 开头的完整网址。", "「{path}」是原網站上的路徑。請寫出以 https:// 開頭的完整網址。";
    not_a_plain_redirect(option) => "With “{option}”, this line redirects only some visitors. To send them all there, remove that.",
        "因为有“{option}”，此行只对部分访客跳转。如需让所有访客都跳转，请去掉该项。", "因為有「{option}」，此行只對部分訪客轉址。如需讓所有訪客都轉址，請移除該項。";
    no_code => "This row has no short code.", "此行没有短码。", "此列沒有短碼。";
    too_many_codes(most) => "A link can bring at most {most} codes.", "一个链接最多可带 {most} 个短码。", "一個連結最多可帶 {most} 個短碼。";
    code_is_anothers(code) => "The code “{code}” belongs to another account or workspace.", "短码“{code}”属于其他账号或工作区。", "短碼「{code}」屬於其他帳號或工作區。";
    code_is_blocked(code) => "The code “{code}” leads to a link that is blocked.", "短码“{code}”对应的链接已被屏蔽。", "短碼「{code}」對應的連結已遭封鎖。";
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
    lost_password(count) => "Passwords are not imported, so {count} {count|link that had one arrives|links that had one arrive} disabled. Set a password, then enable.",
        "密码不会导入，因此 {count} 个原有密码的链接导入后为停用状态。请设置密码后再启用。",
        "密碼不會匯入，因此 {count} 個原有密碼的連結匯入後為停用狀態。請設定密碼後再啟用。";
    arrives_disabled(count) => "{count} {count|link was|links were} switched off or blocked, and {count|arrives|arrive} disabled.",
        "{count} 个链接原已停用或被屏蔽，导入后为停用状态。", "{count} 個連結原已停用或遭封鎖，匯入後為停用狀態。";
    one_row(number) => "row {number}", "第 {number} 行", "第 {number} 列";
    rows(numbers) => "rows {numbers}", "第 {numbers} 行", "第 {numbers} 列";
    rows_and_more(numbers, more) => "rows {numbers} and {more} more", "第 {numbers} 行及另外 {more} 行", "第 {numbers} 列及另外 {more} 列";
    cut(column, rows) => "“{column}” holds more than a link can in {rows}, and is cut to fit.",
        "{rows}的“{column}”超出了链接的限制，已截去超出的部分。", "{rows}的「{column}」超出了連結的限制，已截去超出的部分。";
    left_out(column, rows) => "“{column}” cannot be read in {rows}, and is left out there.",
        "{rows}的“{column}”无法读取，已略去该值。", "{rows}的「{column}」無法讀取，已略去該值。";
    lost_guard(column, rows, count) => "“{column}” cannot be read in {rows}, so {count} {count|link arrives|links arrive} disabled. Put the file right first, or set it on the link and enable that.",
        "{rows}的“{column}”无法读取，因此 {count} 个链接导入后为停用状态。请先改正文件，或在链接上设置后再启用。",
        "{rows}的「{column}」無法讀取，因此 {count} 個連結匯入後為停用狀態。請先修正檔案，或在連結上設定後再啟用。";
    lacks_passwords(product) => "This file does not say which links had a password in {product}. Any that had one arrive open to everyone.",
        "此文件未注明哪些链接在 {product} 中设有密码，这类链接导入后任何人都能访问。", "此檔案未註明哪些連結在 {product} 中設有密碼，這類連結匯入後任何人都能造訪。";
    lacks_expiry(product) => "This file holds no expiry dates. Links that had one in {product} arrive without it, even if they had expired.",
        "此文件不含过期时间。在 {product} 中设有过期时间的链接导入后不再过期，即使原已过期。",
        "此檔案不含到期時間。在 {product} 中設有到期時間的連結匯入後不再到期，即使原已到期。";
    lacks_archived_links => "Dub exports archived links only when they are shown in its list, though they still redirect.",
        "已归档的链接仍会跳转，但只有在 Dub 的列表中显示它们时才会被导出。", "已封存的連結仍會轉址，但只有在 Dub 的清單中顯示它們時才會被匯出。";
    other_status(rows) => "A link answers with 301, 302, 307 or 308, so the status in {rows} becomes 302.",
        "链接只能以 301、302、307 或 308 跳转，因此{rows}的状态码将改为 302。", "連結只能以 301、302、307 或 308 轉址，因此{rows}的狀態碼將改為 302。";
    path_in_fragment(rows) => "There is a * and no :splat in {rows}. Visitors reach the same page, with the rest of their path after a #.",
        "{rows}含有 * 但没有 :splat。访客将到达同一个页面，其余路径会放在 # 之后。", "{rows}含有 * 但沒有 :splat。訪客會到達同一個頁面，其餘路徑會放在 # 之後。";
    taken_external_id(rows) => "Another link has the external ID in {rows}, so it is left out there.",
        "{rows}的外部 ID 已被其他链接使用，因此未导入该项。", "{rows}的外部 ID 已被其他連結使用，因此未匯入該項。";
    lost_card(rows, why) => "The preview card in {rows} is left out. {why}", "{rows}的预览卡片未导入。{why}", "{rows}的預覽卡片未匯入。{why}";
    other_sheets(sheet, others) => "Only the sheet “{sheet}” is imported, and not: {others}. To import another, save it as a file of its own.",
        "只导入工作表“{sheet}”，不导入：{others}。如需导入其他工作表，请将其另存为单独的文件。", "只匯入工作表「{sheet}」，不匯入：{others}。如需匯入其他工作表，請將其另存為單獨的檔案。";
    other_tables(table, others) => "Only the table {table} is imported, and not: {others}.", "只导入表 {table}，不导入：{others}。", "只匯入資料表 {table}，不匯入：{others}。";
    hyperlink_differs(row) => "Some cells show one address and link to another, first in row {row}. The one that is shown is imported.",
        "有些单元格显示的网址与其超链接不同（首次出现在第 {row} 行），导入的是显示的网址。",
        "有些儲存格顯示的網址與其超連結不同（首次出現在第 {row} 列），匯入的是顯示的網址。";
    destination_column(chosen, other) => "The links lead to the addresses in “{chosen}”, and not to those in “{other}”. If that is wrong, remove “{chosen}”.",
        "链接将指向“{chosen}”列的网址，而不是“{other}”列的。如果不对，请删除“{chosen}”列。",
        "連結將指向「{chosen}」欄的網址，而不是「{other}」欄的。如果不對，請刪除「{chosen}」欄。";
    unfinished_dump => "The SQL dump seems to be cut off, so links may be missing. Export it again, and import that too.",
        "SQL 转储似乎不完整，可能缺少部分链接。请重新导出后再导入一次。", "SQL 傾印檔似乎不完整，可能缺少部分連結。請重新匯出後再匯入一次。";
    dump_not_text(count) => "{count} {count|value|values} in the SQL dump {count|is|are} not valid UTF-8 text, and {count|is|are} left out. To keep all, export it again with the character set utf8mb4.",
        "SQL 转储中有 {count} 个值不是有效的 UTF-8 文本，已略去。如需全部保留，请以 utf8mb4 字符集重新导出。",
        "SQL 傾印檔中有 {count} 個值不是有效的 UTF-8 文字，已略去。如需全部保留，請以 utf8mb4 字元集重新匯出。";
    ambiguous_date_left_out(column, rows) => "“{column}” is ambiguous in {rows}, and is left out there. To keep it, say whether the file’s dates are day-first or month-first.",
        "{rows}的“{column}”无法确定日在前还是月在前，已略去该值。如需保留，请指定日期的读取方式。",
        "{rows}的「{column}」無法確定日在前還是月在前，已略去該值。如需保留，請指定日期的讀取方式。";
    may_be_rows(rows) => "A cell in {rows} has several lines, with a URL among them. If those are rows of their own, remove the quotes around them.",
        "{rows}有单元格包含多行文字，其中含有网址。如果这些本应是单独的行，请去掉其前后的引号。",
        "{rows}有儲存格包含多行文字，其中含有網址。如果這些本應是單獨的資料列，請移除其前後的引號。";
    codes_from_column(column) => "The column “{column}” seems to hold short URLs, so the links keep its codes. For new codes, remove it.",
        "“{column}”列看起来是短链接，因此将沿用其中的短码。如需新的短码，请删除该列。", "「{column}」欄看起來是短網址，因此將沿用其中的短碼。如需新的短碼，請刪除該欄。";
    may_be_columns(rows) => "A space, bar, comma or semicolon in {rows} is read as part of the URL. If it parts columns, name each in a header.",
        "{rows}中的空格、竖线、逗号或分号被当作网址的一部分。如果它用于分列，请在表头中为每列命名。", "{rows}中的空格、直線、逗號或分號被當作網址的一部分。如果它用於分欄，請在標題列中為每欄命名。";
    lost_rules(count) => "The file does not hold the redirect rules of {count} {count|link|links}. All visitors go to the main destination.",
        "文件不含 {count} 个链接的跳转规则，所有访客都将前往主目标地址。", "檔案不含 {count} 個連結的轉址規則，所有訪客都將前往主要目的地。";
    lost_shlink_limits => "This file holds no start dates, expiry dates or click limits. The whole JSON of Shlink’s list API does.",
        "此文件不含生效时间、过期时间和点击上限，Shlink 列表 API 的完整 JSON 才有。", "此檔案不含生效時間、到期時間和點擊上限，Shlink 清單 API 的完整 JSON 才有。";
    one_page(here, total) => "This file holds {here} of {total} links. Import the list’s other pages too.",
        "此文件只含全部 {total} 个链接中的 {here} 个，请一并导入列表的其他页。", "此檔案只含全部 {total} 個連結中的 {here} 個，請一併匯入清單的其他頁。";
    clicks_have_no_day => "Old clicks count in each link’s total, but not in its charts.", "原有点击计入链接的总数，但不会出现在图表中。", "原有點擊計入連結的總數，但不會出現在圖表中。";
    no_rows => "The file has no rows of links. If it should have, its line ends may have been lost on the way.",
        "文件中没有链接。如果本应有，可能是换行在传送途中丢失了。", "檔案中沒有連結。如果本應有，可能是換行在傳送途中遺失了。";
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
    not_translated => "duan does not offer this part of Shlink’s API. Use its pages or /api/v1.",
        "duan 未提供 Shlink API 的这一部分，请使用其页面或 /api/v1。", "duan 未提供 Shlink API 的這一部分，請使用其頁面或 /api/v1。";
}
