/** The things of QQ, and what is done only to them. */
export const QQ = {
  group: '群 群聊 群组 本群 群里 群内 咱群 这群 group chatroom guild',
  'group member': '群友 群员 群成员 成员 member membership participant roster',
  person: `人 用户 某人 这人 那人 家伙 这货 同学 小伙伴 兄弟 哥们 user person people someone somebody anyone guy folks
    dude anybody`,
  who: '谁 哪位 何人 哪个人 哪些人 who whom whose',
  everyone: '全体 全员 所有人 大家 大伙 全群 每个人 everyone everybody whole all-members nobody',
  self: '你 你的 你自己 自己 自身 机器人 bot your yourself self robot',
  sender: '我是谁 发送者 发言人 说话的 发消息的人 调用者 提问者 跟你说话 和你说话 sender speaker caller who-am-i',
  friend: '好友 朋友 通讯录 联系人 friend buddy contact pal address-book',
  'friend delete': '绝交 unfriend',
  stranger: '陌生人 stranger',
  master: `主人 号主 开发者 作者 老板 所有者 谁家的 主子 主理人 你爹 老大 管理者 master owner creator developer
    operator boss maintainer belong`,
  admin: `管理 管理员 群管 狗管理 群主 说了算 管事的 管理层 admin administrator moderator mod staff in-charge
    group-owner moderate`,
  'admin set': '提拔 任命 升职 升为 上管理 当管理 promote appoint',
  'admin set cancel': '撤职 罢免 免职 降级 下管理 撸了 demote',
  role: '身份 权限 角色 role permission privilege rights identity',
  account: '账号 帐号 qq号 这个号 这号 登录 登陆 登着 登了 别处登 account login uin qq-number logged-in',
  info: `信息 资料 详情 详细 情况 介绍 简介 属性 档案 来头 底细 元数据 描述 info information detail profile metadata
    attribute property describe description`,
  personal: '年龄 多大了 几岁 性别 男的女的 是男是女 星座 生日 地区 哪里人 age gender sex how-old',
  name: '名 名字 名称 叫啥 叫什么 名叫 姓 姓名 name called named surname',
  'name nickname': '昵称 网名 名片 群名片 群昵称 马甲 备注 外号 nickname nick alias display-name remark',
  title: '头衔 称号 称谓 封号 title badge',
  avatar: '头像 图标 大头照 avatar portrait icon pfp profile-picture profile-pic profile-photo profile-image dp',
  signature: '签名 个签 个性签名 signature bio longnick motto tagline',
  level: '等级 级别 几级 星级 几星 几颗星 评级 太阳 月亮 level rating grade',
  like: '赞 点赞 大拇指 like thumbs-up thumb upvote kudos',
  message: '消息 信息 短信 这条 那条 这句 那句 上一句 上一条 那句话 这句话 楼上 message msg last-one',
  say: '说 讲 说话 发言 吱声 冒泡 开口 出声 吭声 say speak talk said spoke spoken chatter',
  chat: `聊 唠 聊天 对话 会话 讨论 聊过 聊到 谈到 chat conversation discuss discussion session dialog thread
    talked-about`,
  'history chat': '聊天记录 消息记录 历史消息 爬楼 翻记录 chat-log backlog scrollback transcript scroll-up catch-up',
  history: '历史 记录 往期 history log past',
  earlier: `之前 以前 上次 先前 早先 当时 前几天 前两天 那天 上周 上个月 昨天 昨晚 前天 去年 来着 earlier previous
    before ago yesterday last-week last-month last-time last-night did`,
  'earlier say': '说过 提过 讲过 聊过 发过 提到 提起 谁说的 mentioned told brought-up',
  recent: '最近 近期 刚才 刚刚 刚 最新 这两天 这几天 错过 recent recently latest lately just missed miss newest',
  current: '当前 现在 目前 此刻 眼下 这会儿 current now currently right-now',
  context: '上下文 语境 前面聊的 context',
  private: `私 私聊 私信 私发 私下 小窗 悄悄 偷偷 单独 私底下 私戳 私我 private privately dm pm whisper direct-message
    dms`,
  reply: '回复 答复 回一下 回他 回我 回话 引用 reply respond quote quoted',
  forward: '转发 转的 转给 合并转发 合并消息 forward forwarded repost resend',
  nested: '嵌套 套娃 多层 深度 递归 nested deep recursive',
  unsend: '撤回 收回 撤了 撤掉 发错 撤 手滑 recall unsend retract withdraw take-back',
  mention: `艾特 圈 喊 呼叫 点名 叫出来 喊出来 召唤 叫一下 叫来 摇人 摇个 滴滴 叫下 叫他 叫她 吆喝 招呼 喊一声 叫一声
    mention ping tag summon at-all attention-of`,
  poke: '戳 戳一戳 拍一拍 拍拍 捏一捏 poke nudge prod',
  mute: `禁言 禁了 禁掉 闭嘴 住嘴 噤声 封口 封嘴 口球 小黑屋 禁闭 消停 冷静 别说话 不能说话 不许说话 不准说话 说不了话
    禁 封 封了 闭麦 禁麦 关起来 关着 别叫 罚 面壁 肃静 不许发言 不让说话 不让发言 先关 关他 关她 闭了 捂嘴 制裁 惩罚
    罚站 mute silence ban gag timeout time-out shut-up shut muzzle jail cool-off block punish`,
  'mute cancel': '解禁 解封 放出来 解了 放他出来 放她出来 放了他 放了她 放人 解开禁言 unmute unban unsilence',
  quiet: `安静 歇 歇会 休息 插嘴 插话 别吵 太吵 免打扰 静音 潜一会 闭麦 话太多 少说 别说了 别回 别理 quiet hush noisy
    stop-talking pipe-down take-a-break`,
  kick: `踢 踢出 踢掉 踢了 踢走 踹 移出 请出去 赶出去 赶走 撵 轰出去 叉出去 滚出 清出 飞机票 送走 开除 拉黑 t了 t出
    t掉 清走 请走 弄出去 扔出去 丢出去 抬走 踢人 清人 送飞机 请他离开 请她离开 让他滚 让她滚 滚蛋 除名 驱逐 逐出 清退
    kick boot expel eject evict throw-out banish toss-out banhammer`,
  offender: `广告 刷屏 捣乱 骂人 违规 引战 骗子 喷子 微商 小广告 发广告 带节奏 黄图 色情 脏话 喷人 阴阳怪气 挑事 闹事
    spam spammer troll scammer flooding jerk swearing toxic rude abuse nsfw`,
  leave: '退群 退出 退了 离开 退掉 解散 撤吧 别待 走人 leave quit exit disband get-out',
  enter: '进群 入群 加群 进来 进的群 加入 joined join join-group been-in',
  newcomer: `新人 萌新 新来 新成员 新进 新加 新面孔 新同学 新朋友 新加入 newcomer newbie new-member new-people joiner
    new-face fresh-face`,
  request: '申请 请求 验证 邀请 待审 待处理 request application applicant invite invitation pending apply',
  notice: '公告 群规 通告 告示 通知 规矩 规定 公告栏 announcement announce notice bulletin rules',
  essence: '精华 置顶 精 入精 神评 经典发言 essence pin pinned highlight featured best-of',
  'essence set': '加精 设精 裱起来',
  'essence delete': '撤精 unpin',
  anonymous: '匿名 anonymous anon',
  seen: '已读 未读 红点 已阅 unread as-read',
  active: `活跃 活跃度 热闹 水群 能水 话痨 话多 话最多 能聊 能说 发言量 消息量 水 最水 灌水 刷屏王 冷清 active
    activity talkative chatty chattiest talker lively busy`,
  inactive: `潜水 不活跃 不说话 没说话 没说过话 不发言 没发言 没发过言 没冒泡 不冒泡 没吱声 僵尸 死人 沉默 躺尸 潜水员
    不吭声 没动静 不出声 死号 不活动 没露面 不露面 没出现 没上线 消失 失踪 inactive lurker lurk silent idle dormant
    ghost never-talk never-speak no-message gone-quiet afk absent`,
  rank: '榜 排行 排名 榜单 排行榜 前十 第一 最多 最能 最爱 前五 前三 rank ranking leaderboard top most',
  honor: '荣誉 成就 群聊之火 炽焰 快乐源泉 小春笋 荣耀 勋章 徽章 火花 标识 honor honour award achievement streak badge',
  dragon: '龙王 水王 dragon-king',
  checkin: '打卡 签到 签个到 打个卡 打过卡 签过到 check-in checkin sign-in clock-in',
  lucky: '幸运字符 字符 lucky-word lucky-character lucky-charm',
  wear: '佩戴 戴上 带上 装备 换上 equip wear',
  quota: '额度 次数 配额 上限 剩余 还剩 还能 剩 quota limit remaining remain allowance left',
  sticker: '表情 表情包 斗图 梗图 贴纸 动图 熊猫头 sticker meme emoji emote gif',
  'sticker face': '小黄脸 黄脸 qq表情 自带表情 系统表情 小表情 狗头 呲牙 滑稽 微笑 emoticon smiley qq-face',
  shop: '商城 商店 mface market shop marketplace',
  reaction: '回应 表态 贴表情 贴个 贴一个 贴了 reaction react emoji-like',
  favorite: '收藏 收藏夹 书签 马住 favorite favourite bookmark collection saved',
  qzone: '空间 qq空间 说说 动态 朋友圈 qzone moments feed mood timeline',
  card: '卡片 小程序 card ark mini-app miniapp',
  button: '按钮 按键 键盘 button keyboard clickable',
  gift: '礼物 送礼 打赏 送花 送 玫瑰 鲜花 gift present flower rose',
  dice: '骰 骰子 色子 掷 跑团 检定 点数 摇骰 dice die roll',
  rps: '猜拳 划拳 剪刀 石头剪刀布 剪子 包剪锤 包袱锤 剪刀石头布 石头剪子布 rps rock-paper-scissors roshambo',
  vanishing: '闪照 闪图 阅后即焚 flash disappearing view-once self-destruct',
  protocol: '协议 协议端 底层 原始 数据包 发包 onebot napcat raw protocol packet oidb low-level',
  protobuf: 'pb protobuf proto',
  online: `在线 掉线 离线 活着 挂了 还在线 宕机 断线 断开 死机 online offline alive connected uptime still-running
    still-there`,
  status: '状态 状况 健康 正常 进度 咋样了 怎么样了 好了没 好了吗 status state health progress',
  device: '设备 机型 客户端 终端 多端 device client',
  persona: '人设 人格 性格 persona personality',
}
