//! Messages about statistics.

super::messages! {
    clickhouse_away => "The statistics are in ClickHouse, which cannot be reached just now. Links still work, and their clicks will be counted when it is back.",
        "统计数据存放在 ClickHouse 中，目前无法连接。短链接仍可正常使用，点击会在连接恢复后计入。",
        "統計資料存放在 ClickHouse 中，目前無法連線。短連結仍可正常使用，點擊會在連線恢復後計入。";
    clickhouse_failed => "ClickHouse, which has the statistics, could not answer this. Try again, or choose a shorter range. The server's log has the cause.",
        "存放统计数据的 ClickHouse 未能完成此查询。请重试或缩短日期范围。原因已记入服务器日志。",
        "存放統計資料的 ClickHouse 未能完成此查詢。請重試或縮短日期範圍。原因已記入伺服器日誌。";
    unknown_zone => "That time zone is not known. Use a name such as Asia/Shanghai or UTC.",
        "无法识别该时区，请使用 Asia/Shanghai 或 UTC 这样的名称。", "無法辨識該時區，請使用 Asia/Taipei 或 UTC 這樣的名稱。";
    date_out_of_range => "Give a date between 1970 and 2999, such as 2026-03-31.",
        "请输入 1970 年至 2999 年之间的日期，例如 2026-03-31。", "請輸入 1970 年至 2999 年之間的日期，例如 2026-03-31。";
    range_backwards => "The first day is after the last. Choose an earlier one.",
        "开始日期晚于结束日期，请选择更早的日期。", "開始日期晚於結束日期，請選擇更早的日期。";
    too_many_points(most) => "A series has at most {most} points. Choose a shorter range or a longer interval.",
        "图表最多包含 {most} 个数据点，请缩短日期范围或加大间隔。", "圖表最多包含 {most} 個資料點，請縮短日期範圍或加大間隔。";
    limit_out_of_range(most) => "Ask for between 1 and {most} links.", "链接数量须在 1 到 {most} 之间。", "連結數量須在 1 到 {most} 之間。";
    visits_limit(most) => "Ask for between 1 and {most} visits.", "访问记录数量须在 1 到 {most} 之间。", "造訪紀錄數量須在 1 到 {most} 之間。";
    too_many_filters(most) => "Use at most {most} filters at once.", "最多同时使用 {most} 个筛选条件。", "最多同時使用 {most} 個篩選條件。";
    bad_filter(name) => "“{name}” cannot have that value.", "“{name}”的值无效。", "「{name}」的值無效。";

    all_my_links => "Statistics", "统计", "統計";
    tagged(tag) => "Statistics for “{tag}”", "“{tag}”的统计", "「{tag}」的統計";
    how_counted(zone) => "A visitor is counted once a day (UTC), with no cookie and no stored address. Days are in {zone} time.",
        "每位访客每天（UTC）只计一次，不使用 Cookie，也不保存 IP 地址。日期按 {zone} 时区计算。",
        "每位訪客每天（UTC）只計一次，不使用 Cookie，也不儲存 IP 位址。日期依 {zone} 時區計算。";
    no_visits_kept(zone) => "This server keeps no visits, so it counts clicks and not visitors. Days are in {zone} time.",
        "此服务器不保存访问记录，因此只统计点击，不统计访客。日期按 {zone} 时区计算。",
        "此伺服器不儲存造訪紀錄，因此只統計點擊，不統計訪客。日期依 {zone} 時區計算。";
    visits_known_from(time) => "Visitors are known from {time} on, and so are clicks by source, country or device when you filter by those. Earlier clicks are in all other figures.",
        "访客数以及按来源、国家和地区或设备筛选的数据从 {time} 起才有记录。更早的点击仍计入其他所有数据。",
        "訪客數以及依來源、國家與地區或裝置篩選的數據從 {time} 起才有紀錄。更早的點擊仍計入其他所有數據。";
    visits_missing => "Some clicks have no visit, so visitors and filtered figures leave them out. After a burst of clicks, visits catch up within minutes.",
        "部分点击没有对应的访问记录，因此未计入访客数和筛选后的数据。点击高峰过后，访问记录会在几分钟内补齐。",
        "部分點擊沒有對應的造訪紀錄，因此未計入訪客數與篩選後的數據。點擊高峰過後，造訪紀錄會在幾分鐘內補齊。";
    counting => "Counting…", "正在统计…", "正在統計…";
    count_now => "Count visitors and filtered figures", "统计访客和筛选后的数据", "統計訪客與篩選後的數據";
    visitors => "Visitors", "访客", "訪客";
    visitors_in_part => "Visitors (some clicks have no visit)", "访客（部分点击没有访问记录）", "訪客（部分點擊沒有造訪紀錄）";
    robots_note(count) => "{count} {count|request|requests} by robots, not counted", "另有 {count} 次机器人请求，未计入", "另有 {count} 次機器人請求，未計入";
    the_period_before => "Period before", "上一时段", "上一期間";
    show_by(what) => "Chart and sort by {what}", "按{what}绘图和排序", "依{what}繪圖與排序";
    clicks => "Clicks", "点击", "點擊";
    robots => "Robots", "机器人", "機器人";
    with_imported(count) => "{count} of them imported", "其中 {count} 次为导入", "其中 {count} 次為匯入";
    period_before(count) => "{count} in the period before", "上一时段为 {count}", "上一期間為 {count}";

    range => "Period", "时间范围", "時間範圍";
    today => "Today", "今天", "今天";
    days(count) => "{count} days", "{count} 天", "{count} 天";
    year => "1 year", "1 年", "1 年";
    all_time => "All time", "全部", "全部";
    first_day => "First day", "开始日期", "開始日期";
    last_day => "Last day", "结束日期", "結束日期";
    interval => "Interval", "间隔", "間隔";
    hour => "Hour", "小时", "小時";
    day => "Day", "日", "日";
    week => "Week", "周", "週";
    month => "Month", "月", "月";
    week_of(day) => "Week of {day}", "{day}当周", "{day}當週";
    chart_of(what) => "{what} over time. The table below has the numbers.",
        "{what}随时间的变化，具体数字见下方表格。", "{what}隨時間的變化，詳細數字請見下方表格。";
    as_table => "Show as a table", "以表格显示", "以表格顯示";

    referrers => "Referrers", "来源网站", "來源網站";
    countries => "Countries", "国家和地区", "國家與地區";
    devices => "Devices", "设备", "裝置";
    browsers => "Browsers", "浏览器", "瀏覽器";
    systems => "Systems", "操作系统", "作業系統";
    split_targets => "Split targets", "分流目标", "分流目標";
    more(count) => "{count} more", "另外 {count} 项", "另外 {count} 項";
    nothing_yet => "Nothing in this period.", "此时段没有数据。", "此期間沒有資料。";
    sources => "Sources", "来源", "來源";
    hosts => "Hosts", "网站", "網站";
    campaigns => "Campaigns", "推广活动", "行銷活動";
    utm_source => "UTM source", "UTM 来源", "UTM 來源";
    utm_medium => "UTM medium", "UTM 媒介", "UTM 媒介";
    utm_campaign => "UTM campaign", "UTM 活动", "UTM 活動";
    medium => "Medium", "媒介", "媒介";
    no_campaigns => "Add UTM values to a link, in its options, and its clicks are grouped here.",
        "在链接的选项中添加 UTM 参数后，其点击会在这里分组显示。", "在連結的選項中加入 UTM 參數後，其點擊會在這裡分組顯示。";
    no_tags => "Tag the links of a campaign, and they are added up here.", "给同一活动的链接加上标签后，会在这里汇总显示。",
        "為同一活動的連結加上標籤後，會在這裡彙總顯示。";
    not_set => "Not set", "未设置", "未設定";
    direct => "Direct", "直接访问", "直接造訪";
    qr_code => "QR code", "二维码", "QR 碼";
    other => "Other", "其他", "其他";
    unknown => "Unknown", "未知", "未知";
    desktop => "Desktop", "电脑", "電腦";
    mobile => "Phone", "手机", "手機";
    tablet => "Tablet", "平板", "平板";
    wechat => "WeChat", "微信", "微信";
    weibo => "Weibo", "微博", "微博";

    filters => "Filters", "筛选条件", "篩選條件";
    remove_filter(what) => "Remove the filter {what}", "移除筛选条件 {what}", "移除篩選條件 {what}";
    clear_filters => "Clear filters", "清除筛选", "清除篩選";
    link => "Link", "链接", "連結";
    tag => "Tag", "标签", "標籤";
    domain => "Domain", "域名", "網域";
    source => "Source", "来源", "來源";
    host => "Host", "网站", "網站";
    country => "Country", "国家或地区", "國家或地區";
    device => "Device", "设备", "裝置";
    browser => "Browser", "浏览器", "瀏覽器";
    system => "System", "操作系统", "作業系統";
    time => "Time", "时间", "時間";
    open_link(name) => "Open the page of {name}", "打开 {name} 的页面", "開啟 {name} 的頁面";

    none_match => "No clicks match these filters", "没有符合筛选条件的点击", "沒有符合篩選條件的點擊";
    none_match_advice => "Remove a filter, or choose a longer period.", "请移除部分筛选条件，或选择更长的时间范围。", "請移除部分篩選條件，或選擇更長的時間範圍。";
    none_yet => "No clicks yet", "还没有点击", "還沒有點擊";
    none_yet_advice => "Send the link to someone. Their click appears here within seconds, with no need to reload.",
        "把链接发给别人，点击会在几秒内显示在这里，无需刷新。", "把連結傳給別人，點擊會在幾秒內顯示在這裡，不需重新整理。";
    none_yet_for_readers => "Clicks appear here within seconds, with no need to reload.", "点击会在几秒内显示在这里，无需刷新。",
        "點擊會在幾秒內顯示在這裡，不需重新整理。";
    longer_advice => "Choose a longer period to see earlier clicks.", "选择更长的时间范围以查看更早的点击。", "選擇更長的時間範圍以查看更早的點擊。";
    show_all_time => "Show all time", "查看全部时间", "查看全部時間";

    latest_visits => "Latest visits", "最近访问", "最近造訪";
    live => "Live", "实时", "即時";
    download => "Download", "下载", "下載";
    figures_file => "Figures", "统计数据", "統計數據";
    figures_file_note => "The chart and every card, as one CSV file.", "图表和所有卡片的数据，一个 CSV 文件。", "圖表與所有卡片的數據，一個 CSV 檔。";
    report_file => "Report by link", "按链接的报表", "依連結的報表";
    report_file_note => "A row for each link, with its clicks and visitors.", "每个链接一行，含点击数和访客数。", "每個連結一列，含點擊數與訪客數。";
    visits_file => "Visits", "访问记录", "造訪紀錄";
    visits_file_note => "A row for each visit: time, source, country and device.", "每次访问一行：时间、来源、国家和地区、设备。",
        "每次造訪一列：時間、來源、國家與地區、裝置。";
    files_note => "Each file has this page’s period and filters.", "每个文件都使用本页的时间范围和筛选条件。", "每個檔案都套用本頁的時間範圍與篩選條件。";
    try_link => "Try", "试用", "試用";
    try_note => "Opens the link without counting a click", "打开链接，不计入点击", "開啟連結，不計入點擊";
    reset => "Reset statistics", "重置统计", "重設統計";
    reset_question(name) => "Erase all clicks and visits of {name}, imported ones too? This cannot be undone. A click limit is not refilled.",
        "要清除 {name} 的全部点击和访问记录（包括导入的）吗？此操作无法撤销，点击次数上限也不会恢复。",
        "要清除 {name} 的所有點擊與造訪紀錄（包括匯入的）嗎？此操作無法復原，點擊次數上限也不會恢復。";
    was_reset => "The statistics start again from now.", "统计已从现在起重新开始。", "統計已從現在起重新開始。";
    statistics_reset => "Statistics reset", "统计已重置", "統計已重設";

    most_visited => "Most visited", "热门链接", "熱門連結";
    whose => "Whose links", "链接范围", "連結範圍";
    mine => "Mine", "我的", "我的";
    everyones => "Everyone’s", "所有人的", "所有人的";
    no_clicks => "No clicks in this period", "此时段还没有点击", "此期間還沒有點擊";
    no_clicks_advice => "Share a link. It appears here within seconds of its first click.",
        "把链接分享出去，有人点击后几秒内就会显示在这里。", "把連結分享出去，有人點擊後幾秒內就會顯示在這裡。";
    go_to_links => "Go to my links", "前往我的链接", "前往我的連結";
    links => "Links", "链接", "連結";
    users => "Users", "用户", "使用者";

    overview => "Overview", "概览", "總覽";
    new_links => "New links", "新增链接", "新增連結";
    new_users => "New users", "新增用户", "新增使用者";
    in_all(count) => "{count} in all", "共 {count}", "共 {count}";
    hosts_by_links => "Destinations with most links", "链接最多的目标网站", "連結最多的目標網站";
    hosts_by_clicks => "Destinations with most clicks", "点击最多的目标网站", "點擊最多的目標網站";
    hosts_by_clicks_note => "Among the 500 most visited links of the last 30 days.",
        "根据最近 30 天访问最多的 500 个链接统计。", "依最近 30 天最多造訪的 500 個連結統計。";

    section => "Section", "类别", "類別";
    name => "Name", "名称", "名稱";
    count => "Count", "数量", "數量";
    over_time => "Clicks over time", "各时段点击", "各時段點擊";
    short_url => "Short link", "短链接", "短連結";
    title => "Title", "标题", "標題";
    destination => "Destination", "目标网址", "目標網址";
    tags => "Tags", "标签", "標籤";
    created => "Created", "创建日期", "建立日期";
    clicks_before => "Clicks in the period before", "上一时段点击", "上一期間點擊";
    clicks_ever => "Clicks of all time", "累计点击", "累計點擊";
}
