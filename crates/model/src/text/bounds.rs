//! Messages about the bounds on what one user may ask for, change and keep.

super::messages! {
    too_many_requests(wait) => "Too many requests are waiting for their turn. Send fewer at once, and try again in {wait}.",
        "等待处理的请求过多。请减少同时发送的请求，并在 {wait}后再试。", "等待處理的請求過多。請減少同時送出的請求，並在 {wait}後再試。";
    editing_too_fast(wait) => "You are changing links too quickly. Try again in {wait}.",
        "修改链接过于频繁，请在 {wait}后再试。", "修改連結過於頻繁，請在 {wait}後再試。";
    selection_too_large(mebibytes) => "These links hold more than {mebibytes} MiB together. Select fewer.",
        "这些链接的内容合计超过 {mebibytes} MiB，请少选一些。", "這些連結的內容合計超過 {mebibytes} MiB，請少選一些。";
    search_tags => "Search tags", "搜索标签", "搜尋標籤";
    most_used_tags(most) => "These are your {most} most used tags. Search to find the others.",
        "这里显示最常用的 {most} 个标签，其余标签可通过搜索找到。", "這裡顯示最常用的 {most} 個標籤，其餘標籤可透過搜尋找到。";
    no_such_tags => "No tag has that in its name", "没有名称包含该内容的标签", "沒有名稱包含該內容的標籤";
    history_cut => "Earlier changes are not kept. A link keeps its latest 500, or fewer if they are very long.",
        "更早的修改未保留。每个链接最多保留最近 500 条修改，内容很长时会更少。",
        "更早的修改未保留。每個連結最多保留最近 500 筆修改，內容很長時會更少。";
}
