//! The System page, its banner, and certificates.

super::messages! {
    system => "System", "系统", "系統";
    lead => "How this installation is doing.", "此站点的运行状况。", "此網站的執行狀況。";
    all_well => "Nothing needs attention.", "一切正常。", "一切正常。";
    and_more(count) => "{count} more {count|thing needs|things need} attention.", "另有 {count} 项需要处理。", "另有 {count} 項需要處理。";
    open_system => "Open the System page", "打开系统页面", "開啟系統頁面";

    version => "Version", "版本", "版本";
    database => "Database", "数据库", "資料庫";
    private_cluster => "run by duan", "由 duan 运行", "由 duan 執行";
    database_size => "Database size", "数据库大小", "資料庫大小";
    clickhouse => "ClickHouse", "ClickHouse", "ClickHouse";
    connections => "Connections", "数据库连接", "資料庫連線";
    some_of(some, all) => "{some} of {all}", "{some} / {all}", "{some} / {all}";

    nodes => "Nodes", "节点", "節點";
    nodes_lead => "Each reports every few seconds, or twice a minute when it is idle.",
        "每个节点每隔几秒报告一次，空闲时每分钟两次。", "每個節點每隔幾秒回報一次，閒置時每分鐘兩次。";
    node => "Node", "节点", "節點";
    state => "State", "状态", "狀態";
    running => "Running", "运行中", "執行中";
    silent => "Silent", "无响应", "無回應";
    since(time) => "since {time}", "自 {time} 起", "自 {time} 起";
    codes_in_memory => "Codes in memory", "内存中的短码", "記憶體中的短碼";
    journal => "Click journal", "点击日志", "點擊日誌";
    all_counted => "All counted", "已全部统计", "已全部統計";
    waiting(size) => "{size} waiting", "{size} 待处理", "{size} 待處理";
    free_disk => "Free disk", "磁盘剩余", "磁碟剩餘";
    forget => "Forget", "移除", "移除";
    forgotten => "The node was forgotten.", "已移除该节点。", "已移除該節點。";
    node_silent(node) => "The node {node} has stopped reporting.", "节点 {node} 已停止报告。", "節點 {node} 已停止回報。";
    node_behind(node, seconds) => "Changes have not reached {node} for {seconds} seconds.",
        "更改已有 {seconds} 秒未同步到 {node}。", "變更已有 {seconds} 秒未同步到 {node}。";
    clicks_dropped(node, count) => "{node} has dropped {count} {count|click|clicks} since it started, because its journal or its disk was full.",
        "{node} 自启动以来因点击日志或磁盘已满丢弃了 {count} 次点击。", "{node} 自啟動以來因點擊日誌或磁碟已滿捨棄了 {count} 次點擊。";
    journal_damaged(node) => "Part of the click journal of {node} could not be counted. Its log names the files.",
        "{node} 的部分点击日志无法统计，文件名见其日志。", "{node} 的部分點擊日誌無法統計，檔名請見其記錄檔。";
    clickhouse_away(node, cause) => "{node} cannot use ClickHouse, so its clicks wait in its journal: {cause}.",
        "{node} 无法使用 ClickHouse，其点击暂存在点击日志中：{cause}。", "{node} 無法使用 ClickHouse，其點擊暫存在點擊日誌中：{cause}。";
    figures_left_behind => "Earlier clicks are still in PostgreSQL, and statistics leave them out. Run “duan visits move”.",
        "较早的点击仍在 PostgreSQL 中，未计入统计。请运行“duan visits move”。", "較早的點擊仍在 PostgreSQL 中，未計入統計。請執行「duan visits move」。";
    journal_behind(node) => "Clicks are piling up on {node}, because the database does not take them fast enough.",
        "数据库写入不够快，点击正在 {node} 上积压。", "資料庫寫入不夠快，點擊正在 {node} 上積壓。";
    disk_low(node) => "The disk of {node} is nearly full.", "{node} 的磁盘即将用完。", "{node} 的磁碟即將用完。";
    no_snapshot(node, cause) => "{node} cannot write its snapshot, so it could not start without the database: {cause}.",
        "{node} 无法写入快照，因此没有数据库时将无法启动：{cause}。", "{node} 無法寫入快照，因此沒有資料庫時將無法啟動：{cause}。";

    certificates => "Certificates", "证书", "憑證";
    no_https => "This node serves no HTTPS itself. If no proxy does, start it with",
        "此节点自身不提供 HTTPS。如果也没有代理提供，请这样启动：", "此節點本身不提供 HTTPS。如果也沒有代理伺服器提供，請這樣啟動：";
    valid => "HTTPS is on", "HTTPS 已启用", "HTTPS 已啟用";
    ordering => "Getting a certificate", "正在申请证书", "正在申請憑證";
    at_risk => "Not renewed", "尚未续期", "尚未續期";
    missing => "No certificate", "没有证书", "沒有憑證";
    valid_until(date) => "Valid until {date}.", "有效期至 {date}。", "有效期至 {date}。";
    renews_on(date) => "It renews itself on {date}.", "将于 {date} 自动续期。", "將於 {date} 自動續期。";
    next_try(time) => "Next try: {time}.", "下次尝试：{time}。", "下次嘗試：{time}。";
    try_now => "Try again now", "立即重试", "立即重試";
    what_to_do => "What to do", "如何处理", "如何處理";
    host_missing(host) => "{host} has no certificate.", "{host} 没有证书。", "{host} 沒有憑證。";
    host_at_risk(host) => "The certificate of {host} has not been renewed.", "{host} 的证书尚未续期。", "{host} 的憑證尚未續期。";
    authority_away => "The certificate authority did not answer. duan keeps trying; check that this server can reach it. For a private authority, name its root in SSL_CERT_FILE.",
        "证书颁发机构没有响应。duan 会继续尝试，请检查此服务器能否访问它。如果是私有机构，请在 SSL_CERT_FILE 中指定其根证书。", "憑證機構沒有回應。duan 會繼續嘗試，請檢查此伺服器能否連上它。如果是私有機構，請在 SSL_CERT_FILE 中指定其根憑證。";
    no_address(host) => "DNS has no address for {host}. Set the record below.",
        "DNS 中没有 {host} 的地址，请添加下面的记录。", "DNS 中沒有 {host} 的位址，請新增下方的記錄。";
    not_reached(host) => "The certificate authority could not connect to {host}. Check the DNS record below, and that ports 80 and 443 are open.",
        "证书颁发机构无法连接 {host}。请检查下面的 DNS 记录，并确认 80 和 443 端口已开放。", "憑證機構無法連線到 {host}。請檢查下方的 DNS 記錄，並確認 80 與 443 連接埠已開放。";
    other_server(host) => "Another server answers at {host}. Set the DNS record below, and remove any other A or AAAA record of that name.",
        "{host} 指向了另一台服务器。请设置下面的 DNS 记录，并删除该名称的其他 A 或 AAAA 记录。", "{host} 指向了另一台伺服器。請設定下方的 DNS 記錄，並刪除該名稱的其他 A 或 AAAA 記錄。";
    refused => "The certificate authority refused the order.", "证书颁发机构拒绝了申请。", "憑證機構拒絕了申請。";
    not_a_name => "duan orders certificates for names only, and this is an IP address.",
        "duan 只为域名申请证书，而这是一个 IP 地址。", "duan 只為網域名稱申請憑證，而這是一個 IP 位址。";
    not_covered(host) => "The certificate in DUAN_TLS_CERT does not name {host}. Replace it with one that does.",
        "DUAN_TLS_CERT 中的证书不包含 {host}，请换成包含它的证书。", "DUAN_TLS_CERT 中的憑證不包含 {host}，請換成包含它的憑證。";
    file_expired => "The certificate in DUAN_TLS_CERT has expired. Replace its files, and duan reads them again.",
        "DUAN_TLS_CERT 中的证书已过期。请替换其文件，duan 会自动重新读取。", "DUAN_TLS_CERT 中的憑證已過期。請替換其檔案，duan 會自動重新讀取。";
    file_ending => "The certificate in DUAN_TLS_CERT expires soon. Replace its files, and duan reads them again.",
        "DUAN_TLS_CERT 中的证书即将过期。请替换其文件，duan 会自动重新读取。", "DUAN_TLS_CERT 中的憑證即將過期。請替換其檔案，duan 會自動重新讀取。";
    dns_record => "DNS record", "DNS 记录", "DNS 記錄";
    record_type => "Type", "类型", "類型";
    record_name => "Name", "名称", "名稱";
    record_value => "Value", "值", "值";
    public_address => "this server's public address", "此服务器的公网地址", "此伺服器的公開位址";
    bare_domain(host) => "A bare domain, such as example.com, cannot have a CNAME. Give it the A and AAAA records of {host}.",
        "example.com 这样的根域名不能使用 CNAME，请为它设置与 {host} 相同的 A 和 AAAA 记录。", "example.com 這樣的根網域不能使用 CNAME，請為它設定與 {host} 相同的 A 與 AAAA 記錄。";

    backups => "Daily backups", "每日备份", "每日備份";
    backups_off => "They are off. To turn them on, set", "尚未开启。如需开启，请设置", "尚未開啟。如需開啟，請設定";
    last_backup => "Last backup", "上次备份", "上次備份";
    none_yet => "None yet", "还没有", "還沒有";
    file => "File", "文件", "檔案";
    on_node(size, node) => "{size}, on {node}", "{size}，位于 {node}", "{size}，位於 {node}";
    next_backup => "Next backup", "下次备份", "下次備份";
    being_written => "Being written", "正在写入", "正在寫入";
    back_up_now => "Back up now", "立即备份", "立即備份";
    backup_begun => "The backup has begun.", "备份已开始。", "備份已開始。";
    backup_failed(cause) => "The last backup failed: {cause}.", "上次备份失败：{cause}。", "上次備份失敗：{cause}。";
    backup_overdue => "The daily backup is overdue.", "每日备份已逾期。", "每日備份已逾期。";

    failed_jobs => "Failed jobs", "失败的任务", "失敗的工作";
    no_failed_jobs => "None in the last 7 days.", "最近 7 天没有。", "最近 7 天沒有。";
    job => "Job", "任务", "工作";
    given_up => "Given up", "放弃时间", "放棄時間";
    cause => "Cause", "原因", "原因";
    jobs_failed(count) => "{count} {count|job was|jobs were} given up.", "有 {count} 项任务已放弃。", "有 {count} 項工作已放棄。";
    dismissed => "The list was cleared.", "列表已清空。", "清單已清空。";
}
