# What people say when they want each tool. Only search reads this, so it costs the model nothing.
draw_lucky: [抽字符, 抽幸运字符, 今天的字符, 抽个字母, 字符抽奖, 去抽一下, draw lucky word, lucky draw]
equip_lucky: [佩戴字符, 换字符, 装备字符, 戴上, 替换字符, 用这个字符, equip lucky word, wear lucky character]
get_dragon_king: [谁是龙王, 今日龙王, 龙王喷水, 水王, 蝉联几天, 话最多的是谁, dragon king, most talkative]
get_group_data:
  [
    群活跃度,
    昨天多少条消息,
    群日报,
    群周报,
    群热不热闹,
    几个人退群,
    群数据,
    群消息统计,
    今天群里发了多少消息,
    群聊数据,
    group activity,
    message count,
    group analytics,
    how active is the group,
  ]
get_group_honor:
  [
    群荣誉,
    荣誉榜,
    历史龙王,
    谁有火花,
    互动标识,
    连续发言,
    群荣誉信息,
    group honors,
    streaks,
    group awards,
    honor badges,
  ]
get_group_level: [群星级, 几星群, 群信用, 群评级, 星级多少, 掉星了吗, group level, star rating]
get_group_stat:
  [
    男女比例,
    成员统计,
    群里几个妹子,
    人员构成,
    群概况,
    多少人活跃,
    群统计,
    男生多还是女生多,
    member statistics,
    gender ratio,
    group stats,
    demographics,
  ]
get_inactive_members:
  [
    潜水,
    不说话的人,
    从没发过言,
    僵尸号,
    死人,
    多久没冒泡,
    不活跃,
    谁一直潜水,
    一个月没说话的,
    长期不发言,
    潜水党,
    "30天没发消息",
    几个月没出现的人,
    lurkers,
    inactive members,
    who has not spoken in months,
    silent members,
  ]
get_lucky_list: [字符列表, 有哪些字符, 抽到过什么字符, 字符库, 戴着哪个字符, 字符收集, lucky words, lucky characters]
get_random_group_member:
  [
    抽个人,
    随机群友,
    群里抽奖,
    幸运观众,
    今日老婆,
    随便选一个群员,
    随机选群成员,
    抽几个人,
    随机点一个人,
    random member,
    raffle,
    pick a random member,
    choose someone from the group,
    pick a winner,
  ]
get_recent_join_members:
  [
    新人,
    新成员,
    谁刚进群,
    萌新,
    这周加了谁,
    最近加入,
    最近进群的人,
    新来的有谁,
    最近入群,
    newcomers,
    recently joined,
    new members,
    who joined this week,
  ]
get_sign_in_today:
  [
    今日打卡,
    谁签到了,
    打卡名单,
    第一个打卡的,
    打卡人数,
    签到排行,
    群打卡情况,
    多少人签到,
    check-ins today,
    who signed in,
    who checked in today,
  ]
get_speak_rank:
  [
    发言榜,
    谁最能水,
    水群排行,
    话痨,
    谁说话最多,
    本周活跃排名,
    消息数排名,
    发言排名,
    谁最活跃,
    谁发的消息最多,
    发言次数统计,
    chat leaderboard,
    most active members,
    who talks the most,
    top talkers,
    message ranking,
  ]
set_group_sign:
  [签到, 你去打个卡, 帮群打卡, 每日打卡, 机器人签到, 续火, 群签到, check in, sign in, do the daily check-in]
switch_lucky: [关闭幸运字符, 开启字符, 字符开关, 禁用字符, 不让抽字符, 打开字符功能, toggle lucky words, disable lucky]
