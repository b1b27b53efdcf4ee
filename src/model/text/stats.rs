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
}
