//! Messages about statistics.

super::messages! {
    unknown_zone => "That time zone is not known. Use a name such as Asia/Shanghai or UTC.",
        "无法识别该时区，请使用 Asia/Shanghai 或 UTC 这样的名称。", "無法辨識該時區，請使用 Asia/Taipei 或 UTC 這樣的名稱。";
    date_out_of_range => "Give a date between 1970 and 2999, such as 2026-03-31.",
        "请输入 1970 年至 2999 年之间的日期，例如 2026-03-31。", "請輸入 1970 年至 2999 年之間的日期，例如 2026-03-31。";
    range_backwards => "The first day is after the last. Choose an earlier one.",
        "开始日期晚于结束日期，请选择更早的日期。", "開始日期晚於結束日期，請選擇更早的日期。";
    too_many_points(most) => "A series has at most {most} points. Choose a shorter range or a longer interval.",
        "图表最多包含 {most} 个数据点，请缩短日期范围或加大间隔。", "圖表最多包含 {most} 個資料點，請縮短日期範圍或加大間隔。";
    limit_out_of_range(most) => "Ask for between 1 and {most} links.", "链接数量须在 1 到 {most} 之间。", "連結數量須在 1 到 {most} 之間。";

    all_my_links => "Statistics", "统计", "統計";
    tagged(tag) => "Statistics for “{tag}”", "“{tag}”的统计", "「{tag}」的統計";
    show_all_links => "Show all links", "查看全部链接", "查看全部連結";
    download_report => "Download report", "下载报表", "下載報表";
    download_figures => "Download CSV", "下载 CSV", "下載 CSV";
    how_counted(zone) => "Clicks are not unique visitors: someone who comes back is counted again. Days are in {zone} time.",
        "点击数不等于独立访客数：同一个人再次访问会再次计入。日期按 {zone} 时区计算。",
        "點擊數不等於不重複訪客數：同一個人再次造訪會再次計入。日期依 {zone} 時區計算。";
    clicks => "Clicks", "点击", "點擊";
    robots => "Robots", "机器人", "機器人";
    counted_apart => "counted apart", "单独统计", "另行統計";
    with_imported(count) => "{count} of them imported", "其中 {count} 次为导入", "其中 {count} 次為匯入";
    period_before(count) => "{count} in the period before", "上一时段为 {count}", "上一期間為 {count}";

    range => "Period", "时间范围", "時間範圍";
    today => "Today", "今天", "今天";
    days(count) => "{count} days", "{count} 天", "{count} 天";
    year => "1 year", "1 年", "1 年";
    last_day_hours => "24 hours", "24 小时", "24 小時";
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

    referrers => "Referrers", "来源", "來源";
    countries => "Countries", "国家和地区", "國家與地區";
    devices => "Devices", "设备", "裝置";
    browsers => "Browsers", "浏览器", "瀏覽器";
    systems => "Systems", "操作系统", "作業系統";
    split_targets => "Split targets", "分流目标", "分流目標";
    more(count) => "{count} more", "另外 {count} 项", "另外 {count} 項";
    nothing_yet => "Nothing in this period.", "此时段没有数据。", "此期間沒有資料。";
    add_geoip => "To see countries, an admin sets DUAN_GEOIP_DB to a country file (.mmdb) from MaxMind or DB-IP.",
        "如需按国家和地区统计，请管理员将 DUAN_GEOIP_DB 设为 MaxMind 或 DB-IP 的国家数据文件（.mmdb）。",
        "如需依國家與地區統計，請管理員將 DUAN_GEOIP_DB 設為 MaxMind 或 DB-IP 的國家資料檔（.mmdb）。";
    direct => "Direct", "直接访问", "直接造訪";
    qr_code => "QR code", "二维码", "QR 碼";
    other => "Other", "其他", "其他";
    unknown => "Unknown", "未知", "未知";
    desktop => "Desktop", "电脑", "電腦";
    mobile => "Phone", "手机", "手機";
    tablet => "Tablet", "平板", "平板";
    wechat => "WeChat", "微信", "微信";
    weibo => "Weibo", "微博", "微博";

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
