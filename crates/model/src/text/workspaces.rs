//! Messages: workspaces, their members and their invitations.

super::messages! {
    personal => "Personal", "个人", "個人";
    workspace => "Workspace", "工作区", "工作區";
    workspaces => "Workspaces", "工作区", "工作區";
    another_workspace => "another workspace", "其他工作区", "其他工作區";
    viewer => "Viewer", "查看者", "檢視者";
    editor => "Editor", "编辑者", "編輯者";
    owner => "Owner", "所有者", "擁有者";
    viewer_may => "Reads links, their history and statistics, and exports them.", "可查看链接、历史和统计，并可导出。", "可檢視連結、歷史與統計，並可匯出。";
    editor_may => "Makes, changes, imports and deletes links and tags.", "可创建、修改、导入和删除链接与标签。", "可建立、修改、匯入與刪除連結及標籤。";
    owner_may => "Edits, manages the members and the workspace, and can move links out.", "可编辑，可管理成员和工作区，并可把链接移出。", "可編輯，可管理成員與工作區，並可把連結移出。";

    // Refusals
    bad_role => "A role is viewer, editor or owner.", "角色必须是 viewer、editor 或 owner。", "角色必須是 viewer、editor 或 owner。";
    bad_name(most) => "Give the workspace a name of 1 to {most} characters, on one line.",
        "请为工作区取一个 1 至 {most} 个字符的名称，不能换行。", "請為工作區取一個 1 至 {most} 個字元的名稱，不能換行。";
    bad_header => "X-Workspace must be a workspace's id, which is a number.", "X-Workspace 必须是工作区的数字 ID。", "X-Workspace 必須是工作區的數字 ID。";
    not_in_workspace => "You are not in this workspace, or it does not exist. One of its owners can invite you.",
        "你不在此工作区中，或它不存在。它的所有者可以邀请你。", "你不在此工作區中，或它不存在。它的擁有者可以邀請你。";
    no_such_workspace(id) => "No workspace has the id {id}.", "没有 ID 为 {id} 的工作区。", "沒有 ID 為 {id} 的工作區。";
    editors_only => "You can only view this workspace. One of its owners can make you an editor.",
        "你只能查看此工作区。它的所有者可以把你设为编辑者。", "你只能檢視此工作區。它的擁有者可以把你設為編輯者。";
    owners_only => "Only an owner of the workspace may do this.", "只有工作区的所有者可以执行此操作。", "只有工作區的擁有者可以執行此操作。";
    bound_key => "This API key reaches only one workspace's links. Use a key of the whole account.",
        "此 API 密钥只能访问一个工作区的链接，请使用整个账户的密钥。", "此 API 金鑰只能存取一個工作區的連結，請使用整個帳戶的金鑰。";
    personal_is_fixed => "A personal workspace takes no members, and cannot be changed or deleted. Make a new one for a team.",
        "个人工作区不能添加成员，也不能修改或删除。请为团队新建一个。", "個人工作區不能新增成員，也不能修改或刪除。請為團隊新建一個。";
    not_empty => "This workspace still has links. Move or delete them first.", "此工作区还有链接，请先移走或删除。", "此工作區還有連結，請先移走或刪除。";
    everyone_no_owner => "Everyone can be a viewer or an editor, but not an owner.", "所有人只能是查看者或编辑者，不能是所有者。", "所有人只能是檢視者或編輯者，不能是擁有者。";
    too_many_open(most) => "At most {most} workspaces can be open to everyone.", "最多只能有 {most} 个工作区向所有人开放。", "最多只能有 {most} 個工作區向所有人開放。";
    too_many_teams(most) => "An account can be a member of {most} workspaces at most. Leave or delete one first.",
        "一个账户最多加入 {most} 个工作区，请先退出或删除一个。", "一個帳戶最多加入 {most} 個工作區，請先退出或刪除一個。";
    too_many_members(most) => "A workspace has {most} members at most.", "一个工作区最多有 {most} 名成员。", "一個工作區最多有 {most} 名成員。";
    too_many_invitations(most) => "A workspace has {most} open invitations at most. Revoke some first.",
        "一个工作区最多有 {most} 个未使用的邀请，请先撤销一些。", "一個工作區最多有 {most} 個未使用的邀請，請先撤銷一些。";
    no_such_member => "That account is not a member of this workspace.", "该账户不是此工作区的成员。", "該帳戶不是此工作區的成員。";
    member_already(email) => "{email} is a member already.", "{email} 已经是成员。", "{email} 已經是成員。";
    last_owner => "A workspace needs an owner. Make someone else one first.", "工作区必须有所有者，请先把其他人设为所有者。", "工作區必須有擁有者，請先把其他人設為擁有者。";
    last_owner_of(name) => "You are the last owner of “{name}”. Make someone else an owner, or delete that workspace, first.",
        "你是“{name}”的最后一名所有者。请先把其他人设为所有者，或删除该工作区。", "你是「{name}」的最後一名擁有者。請先把其他人設為擁有者，或刪除該工作區。";
    invitation_spent => "This invitation has been used or has expired, or it was revoked. Ask an owner of the workspace for a new one.",
        "此邀请已被使用、已过期或已被撤销，请向工作区的所有者索取新的邀请。", "此邀請已被使用、已過期或已被撤銷，請向工作區的擁有者索取新的邀請。";
    makes_no_account => "This invitation is for people who have an account here. If you have none, ask an admin of the site.",
        "此邀请仅供已有本站账户的人使用。如果你还没有账户，请联系本站管理员。", "此邀請僅供已有本站帳戶的人使用。如果你還沒有帳戶，請聯絡本站管理員。";
    domain_closed(host) => "{host} is kept to other workspaces. Use another domain or workspace, or ask an admin.",
        "{host} 仅限其他工作区使用。请换一个域名或工作区，或联系管理员。", "{host} 僅限其他工作區使用。請換一個網域或工作區，或聯絡管理員。";
    no_domain => "This workspace has no domain to make links on. Switch to another, or ask an admin.",
        "此工作区没有可用来创建链接的域名。请切换到其他工作区，或联系管理员。", "此工作區沒有可用來建立連結的網域。請切換到其他工作區，或聯絡管理員。";
    cannot_move(short_url) => "Nothing was moved: {short_url} is on a domain that the other workspace may not use.",
        "未移动任何链接：目标工作区不能使用 {short_url} 所在的域名。", "未移動任何連結：目標工作區不能使用 {short_url} 所在的網域。";
    only_owners_move => "Only an owner of a workspace may move links out of it.", "只有工作区的所有者可以把链接移出。", "只有工作區的擁有者可以把連結移出。";
    blocked_stays => "A blocked link that someone else answers for cannot move to your personal workspace.",
        "由他人负责且已被屏蔽的链接不能移到你的个人工作区。", "由他人負責且已被封鎖的連結不能移到你的個人工作區。";

    // The frame, and the list of one's workspaces
    switch(name) => "Workspace: {name}", "工作区：{name}", "工作區：{name}";
    manage => "New workspace…", "新建工作区…", "新建工作區…";
    go_to_personal => "Go to your own links", "前往你自己的链接", "前往你自己的連結";
    viewing => "You can view this workspace's links and statistics, but not change them.",
        "你可以查看此工作区的链接和统计，但不能修改。", "你可以檢視此工作區的連結與統計，但不能修改。";
    looking_in => "You are not a member. As an admin, you can look around and change single links.",
        "你不是成员。作为管理员，你可以查看，也可以修改单条链接。", "你不是成員。身為管理員，你可以檢視，也可以修改單一連結。";
    new_workspace => "New workspace", "新建工作区", "新建工作區";
    new_lead => "Its members share its links, tags and statistics. Your own links stay yours.",
        "成员共用其中的链接、标签和统计。你自己的链接仍只属于你。", "成員共用其中的連結、標籤與統計。你自己的連結仍只屬於你。";
    name => "Name", "名称", "名稱";
    name_example => "Marketing", "市场部", "行銷部";
    create => "Create workspace", "创建工作区", "建立工作區";
    yours => "Your workspaces", "你的工作区", "你的工作區";
    only_you => "Only you", "仅你自己", "僅你自己";
    open_to_all => "Open to everyone", "向所有人开放", "向所有人開放";

    // Members
    members => "Members", "成员", "成員";
    members_lead(name) => "Who shares the links of “{name}”.", "共用“{name}”中链接的人。", "共用「{name}」中連結的人。";
    member_count(count) => "{count} {count|member|members}", "{count} 名成员", "{count} 名成員";
    everyone_is(role) => "Everyone with an account here is at least: {role}.", "本站所有账户在此至少是：{role}。", "本站所有帳戶在此至少是：{role}。";
    your_role(role, may) => "Your role: {role}. {may}", "你的角色：{role}。{may}", "你的角色：{role}。{may}";
    you => "You", "你", "你";
    inactive => "Cannot sign in", "无法登录", "無法登入";
    joined_on(date) => "Joined {date}", "{date} 加入", "{date} 加入";
    role => "Role", "角色", "角色";
    role_of(email) => "Role of {email}", "{email} 的角色", "{email} 的角色";
    role_set(email, role) => "{email} is now: {role}.", "{email} 现在是{role}。", "{email} 現在是{role}。";
    role_changed(role) => "Your role here is now: {role}.", "你在此工作区的角色现在是{role}。", "你在此工作區的角色現在是{role}。";
    still_open(done, role) => "{done} But everyone on this site is at least: {role}. An admin can change that.",
        "{done}但本站所有人在此至少是{role}，管理员可以更改。", "{done}但本站所有人在此至少是{role}，管理員可以更改。";
    only_you_lead => "Your personal workspace takes no members. To share links, make one for a team.",
        "个人工作区不能添加成员。要共用链接，请为团队新建一个。", "個人工作區不能新增成員。要共用連結，請為團隊新建一個。";
    accounts_only => "Only people who have an account here can accept. An admin can make one for them.",
        "只有已有本站账户的人可以接受。管理员可以为其创建账户。", "只有已有本站帳戶的人可以接受。管理員可以為其建立帳戶。";
    remove => "Remove", "移除", "移除";
    remove_question(email) => "Remove {email}? The links that they made stay here, and their keys for this workspace stop working.",
        "移除 {email}？其创建的链接会保留，其用于此工作区的密钥将失效。", "移除 {email}？其建立的連結會保留，其用於此工作區的金鑰將失效。";
    removed => "Member removed.", "成员已移除。", "成員已移除。";
    leave => "Leave", "退出", "退出";
    leave_question(name) => "Leave “{name}”? The links that you made stay here. To come back you need a new invitation.",
        "退出“{name}”？你创建的链接会保留。再次加入需要新的邀请。", "退出「{name}」？你建立的連結會保留。再次加入需要新的邀請。";
    invite => "Invite someone", "邀请成员", "邀請成員";
    invite_lead => "You get a link to pass on. It works once, for 7 days.", "你会得到一个可转发的链接，7 天内有效，只能使用一次。", "你會得到一個可轉傳的連結，7 天內有效，只能使用一次。";
    invite_hint => "Optional. With an email, only that account can accept.", "可不填。填写后，只有该邮箱的账户可以接受。", "可不填。填寫後，只有該電子郵件的帳戶可以接受。";
    make_invitation => "Create invitation", "创建邀请", "建立邀請";
    rename => "Rename", "重命名", "重新命名";
    renamed => "Workspace renamed.", "工作区已重命名。", "工作區已重新命名。";
    access => "Who else gets in", "其他人的权限", "其他人的權限";
    access_lead => "Only admins can change this. It includes everyone who signs up later.", "只有管理员可以修改。以后注册的人也包括在内。", "只有管理員可以修改。以後註冊的人也包括在內。";
    members_only => "Only members", "仅限成员", "僅限成員";
    everyone_views => "Everyone on this site, as a viewer", "本站所有人，作为查看者", "本站所有人，作為檢視者";
    everyone_edits => "Everyone on this site, as an editor", "本站所有人，作为编辑者", "本站所有人，作為編輯者";
    no_owner => "No owner left", "没有所有者", "沒有擁有者";
    no_owner_lead => "As an admin, you can make any account the owner.", "作为管理员，你可以把任意账户设为所有者。", "身為管理員，你可以把任何帳戶設為擁有者。";
    appoint => "Make owner", "设为所有者", "設為擁有者";
    delete => "Delete workspace", "删除工作区", "刪除工作區";
    delete_lead => "Only a workspace without links can be deleted. Nobody can take its old aliases afterwards.",
        "只能删除没有链接的工作区。删除后，任何人都不能再使用它用过的短码。", "只能刪除沒有連結的工作區。刪除後，任何人都不能再使用它用過的短碼。";
    delete_question(name) => "Delete “{name}” for all its members? This cannot be undone.", "为所有成员删除“{name}”？此操作无法撤销。", "為所有成員刪除「{name}」？此操作無法復原。";
    id_for_tools(id) => "In the API and on the command line, its id is {id}.", "在 API 和命令行中，它的 ID 是 {id}。", "在 API 與命令列中，它的 ID 是 {id}。";

    // Joining
    invitation => "Invitation", "邀请", "邀請";
    join_name(name) => "Join “{name}”", "加入“{name}”", "加入「{name}」";
    invites_you(email, role) => "{email} invites you. Your role: {role}.", "{email} 邀请你加入，角色是{role}。", "{email} 邀請你加入，角色是{role}。";
    join_as(email) => "Join as {email}", "以 {email} 加入", "以 {email} 加入";
    sign_up_and_join => "Create account and join", "注册并加入", "註冊並加入";
    sign_in_to_join => "Sign in to join", "登录后加入", "登入後加入";
    other_account => "Use another account", "使用其他账户", "使用其他帳戶";
    in_already => "You are in this workspace already, so the invitation is still unused.", "你已在此工作区中，因此该邀请仍未被使用。", "你已在此工作區中，因此該邀請仍未被使用。";
    open_it => "Open the workspace", "打开工作区", "開啟工作區";
    mail_subject(name, site) => "Join “{name}” on {site}", "邀请你加入 {site} 上的“{name}”", "邀請你加入 {site} 上的「{name}」";
    mail_body(email, name, site, url, days) =>
        "{email} invites you to share the short links of “{name}” on {site}. Join here:\n\n{url}\n\nThe link works once, for {days} days.\n",
        "{email} 邀请你共用 {site} 上“{name}”的短链接。请在此加入：\n\n{url}\n\n此链接 {days} 天内有效，只能使用一次。\n",
        "{email} 邀請你共用 {site} 上「{name}」的短連結。請在此加入：\n\n{url}\n\n此連結 {days} 天內有效，只能使用一次。\n";

    // Links
    made_by(email) => "by {email}", "由 {email} 创建", "由 {email} 建立";
    made_on_by(time, email) => "Made {time} by {email}", "由 {email} 创建于 {time}", "由 {email} 建立於 {time}";
    details => "Details", "详情", "詳細資料";
    no_links_yet => "Links that the editors of this workspace make will show here.", "此工作区的编辑者创建的链接会显示在这里。", "此工作區的編輯者建立的連結會顯示在這裡。";
    move_title => "Move to another workspace", "移到其他工作区", "移到其他工作區";
    move_lead => "Its short URL stays, and its statistics and history go along. Only an owner there can move it back.",
        "短链接不变，统计和历史会一并移动。只有那边的所有者才能把它移回。", "短連結不變，統計與歷史會一併移動。只有那邊的擁有者才能把它移回。";
    move_to => "Move to…", "移到…", "移到…";
    move_links => "Move", "移动", "移動";
    choose_workspace => "Choose the workspace to move to.", "请选择要移到的工作区。", "請選擇要移到的工作區。";
    moved(count, name) => "Moved {count} {count|link|links} to “{name}”.", "已将 {count} 条链接移到“{name}”。", "已將 {count} 個連結移到「{name}」。";
    maybe_banned(why) => "{why} If it stopped with a colleague's ban, ask an admin to transfer it to someone else.",
        "{why}如果是因为同事被封禁而停止，可请管理员把它转给其他人。", "{why}如果是因為同事被停權而停止，可請管理員把它轉給其他人。";
    this_workspace => "This workspace", "本工作区", "本工作區";

    // Keys, domains and the admin's list
    key_reaches => "It reaches", "可访问范围", "可存取範圍";
    key_reaches_all => "All your workspaces", "你的所有工作区", "你的所有工作區";
    key_reaches_only(name) => "Only “{name}”", "仅“{name}”", "僅「{name}」";
    key_hint => "A key for one workspace makes its links there, from any tool, and stops when you leave.",
        "限定于某个工作区的密钥在任何工具中都会把链接建在该工作区，你退出后即失效。", "限定於某個工作區的金鑰在任何工具中都會把連結建在該工作區，你退出後即失效。";
    domain_users => "Who can make links on it", "谁可以在此域名上创建链接", "誰可以在此網域上建立連結";
    domain_used_by(whom) => "Used by: {whom}", "可使用者：{whom}", "可使用者：{whom}";
    save_access => "Change access", "修改权限", "修改權限";
    all_workspaces => "Everyone", "所有人", "所有人";
    these_workspaces => "Only these workspaces", "仅以下工作区", "僅以下工作區";
    domain_users_hint => "Links that others have here already go on working.", "其他人在此域名上已有的链接不受影响。", "其他人在此網域上已有的連結不受影響。";
    admin_lead => "Every team on this site. Open one to see its members and links.", "本站的所有团队。打开后可查看其成员和链接。", "本站的所有團隊。開啟後可檢視其成員與連結。";
    search => "Search by name or member", "按名称或成员搜索", "依名稱或成員搜尋";
    owners => "Owners", "所有者", "擁有者";
    made => "Made", "创建时间", "建立時間";
    no_teams => "No workspaces yet", "还没有工作区", "還沒有工作區";
    no_teams_lead => "Anyone can make one in their settings.", "任何人都可以在设置中创建。", "任何人都可以在設定中建立。";
}
