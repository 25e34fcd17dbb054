# What people say when they want each tool. Only search reads this, so it costs the model nothing.
at_role:
  [
    艾特管理,
    叫个管理来,
    喊群主,
    随机艾特,
    随便叫个人,
    抽个幸运儿艾特,
    随机点名,
    艾特所有管理员,
    把群主叫来,
    随机抽人艾特,
    mention admins,
    random mention,
    ping the admins,
    tag someone at random,
  ]
at_user:
  [
    艾特,
    喊一下,
    叫他出来,
    圈一下,
    点名,
    艾特全体,
    艾特所有人,
    呼叫,
    at某人,
    艾特他,
    把他叫来,
    喊他上线,
    通知所有人,
    mention,
    ping,
    at all,
    tag a user,
    mention someone,
    call him over,
    ping everyone,
    mention all members,
  ]
get_forward_msg:
  [
    聊天记录卡片,
    展开转发,
    转发里说了什么,
    深度解析,
    提取转发,
    嵌套转发,
    解析合并转发,
    获取转发消息内容,
    forward by id,
    merged forward,
    parse forwarded message,
  ]
get_master_info:
  [
    主人是谁,
    谁在管这个机器人,
    主人列表,
    主人的QQ,
    你归谁,
    机器人所有者,
    你主人,
    谁做的你,
    谁养的你,
    who owns the bot,
    masters,
    bot owner info,
    who made you,
  ]
get_msg:
  [
    消息原文,
    消息详情,
    那条消息说了什么,
    谁发的,
    原始消息段,
    按序号查消息,
    获取单条消息,
    消息ID查内容,
    get message,
    message by id,
    message details,
  ]
get_msg_reactions:
  [
    谁贴了表情,
    多少人点赞,
    回应统计,
    表情投票结果,
    谁点的,
    表态人数,
    这条消息有哪些回应,
    查看表情回应,
    reactions,
    who reacted,
    list reactions on a message,
  ]
make_forward_msg: [转发节点, 构造转发, 嵌套转发, 生成node, 组装聊天记录, 转发套娃, forward nodes, build forward]
mark_msg_as_read: [标记已读, 消掉红点, 清未读, 已阅, 设为已读, 未读消息, mark as read, clear unread]
open_forward:
  [
    看看这个聊天记录,
    转发里说了什么,
    总结这个转发,
    点开合并消息,
    这瓜讲的啥,
    套娃转发,
    转发的聊天记录里有什么,
    看转发内容,
    open forward,
    expand forwarded messages,
    read chat log,
    what is in this forward,
  ]
poke_user: [戳我, 拍一拍, 戳他一下, 拍拍, 捏一捏, 随机戳, 戳好友, 双击头像, poke, nudge, poke someone]
recall_message:
  [
    删除消息,
    撤了,
    删掉那条,
    发错了,
    收回刚才的话,
    把广告撤掉,
    撤回刚才那条,
    把他那条撤了,
    消息发错了,
    删掉你刚发的,
    删掉上一条,
    recall,
    unsend,
    delete message,
    take back a message,
    remove that message,
    delete what you sent,
  ]
reply_current_message:
  [
    引用回复,
    回他一句,
    答复,
    回复这条,
    艾特回复,
    回话,
    回复当前消息,
    引用着回,
    reply,
    quote reply,
    reply to this message,
  ]
resend_quoted_card:
  [转发这张卡片, 复读卡片, 小程序再发一遍, 把这个分享发到, 重发卡片, 转发小程序, resend card, repost card]
say: [发言, 回复, 说一句, speak, reply]
send_button: [按钮消息, 可点击的选项, 菜单按钮, 加几个按钮, 键盘, 点一下就能选, buttons, inline keyboard]
send_card:
  [
    卡片消息,
    链接卡片,
    图文卡片,
    新闻卡片,
    大图卡片,
    做成卡片,
    发送卡片,
    发JSON消息,
    ark,
    json card,
    xml card,
    send rich card,
  ]
send_forward_direct:
  [
    逐条发送,
    一句一句发,
    连发几条,
    不要合并,
    分条发,
    挨个发,
    分开发几条消息,
    send one by one,
    several messages,
    send separately,
  ]
send_forward_msg:
  [
    合并转发,
    打包发送,
    做成聊天记录,
    折叠起来发,
    伪造聊天记录,
    别刷屏,
    多条合成一条,
    发送合并转发,
    整理成转发消息,
    假装别人说的,
    merged forward,
    bundle messages,
    send forward message,
    fake chat log,
  ]
send_group_message:
  [
    在群里说,
    发到群里,
    群里通知,
    去那个群说,
    发群消息,
    告诉大家,
    群发,
    给另一个群发消息,
    在某个群说一声,
    往群里发一句,
    send to group,
    post in group,
    send a group message,
    tell the other group,
    say in the group,
  ]
send_long_message:
  [
    长文,
    太长了分开发,
    分段发送,
    发一篇文章,
    小作文,
    超过字数,
    发送长消息,
    长文本分段发,
    拆成几条发,
    long text,
    split message,
    send a long message in parts,
  ]
send_markdown:
  [
    发表格,
    文字转图片,
    排版,
    渲染成图,
    做成图片发,
    代码截图,
    长图,
    富文本,
    发送 Markdown 消息,
    md,
    render markdown,
    table as image,
    send formatted text,
  ]
send_private_message:
  [
    私信,
    私下告诉,
    小窗,
    单独发给,
    给他发消息,
    悄悄说,
    临时会话,
    私聊他,
    私聊告诉他,
    私聊我,
    悄悄跟他说,
    给好友发消息,
    direct message,
    dm,
    private message,
    send a private message,
    message him privately,
    text a friend,
  ]
send_raw_message:
  [图文混排, 消息段, 混合消息, 文字加图片加艾特, 自己拼消息, 原始消息, segments, raw message, rich message]
send_to_master:
  [
    告诉你主人,
    联系主人,
    给主人留言,
    反馈问题,
    转告管理者,
    向主人报告,
    找你老板,
    跟主人说,
    给主人发消息,
    通知主人,
    tell your owner,
    contact owner,
    message the owner,
    notify master,
    pass this on to your owner,
  ]
set_msg_emoji_like:
  [
    贴表情,
    给这条点个赞,
    表情回应,
    贴个爱心,
    取消回应,
    贴猴,
    消息表态,
    给消息贴个表情,
    在消息下面点个表情,
    这条消息点赞,
    emoji reaction,
    react to message,
    add emoji to message,
    like this message,
    react with a heart,
    add a reaction,
  ]
