# What people say when they want each tool. Only search reads this, so it costs the model nothing.
delete_group_notice: [撤下公告, 把公告删了, 去掉通知, 过期公告, 清理公告, 撤销公告, delete announcement, remove notice]
get_group_at_all_remain:
  [
    艾特全体次数,
    还能at全体吗,
    全体成员剩余,
    艾特所有人额度,
    次数用完,
    剩几次,
    at all quota,
    mention everyone limit,
    at everyone remaining,
    "how many @everyone are left",
  ]
get_group_notice:
  [
    公告写了什么,
    群规,
    最新公告,
    看看通知,
    公告列表,
    置顶内容,
    查看群公告,
    公告说了啥,
    有新公告吗,
    群里的规定,
    announcements,
    group notice,
    rules,
    read the announcement,
    what are the group rules,
  ]
send_group_notice:
  [
    发个公告,
    发布通知,
    置顶公告,
    贴群规,
    通知全群,
    写公告,
    发布群公告,
    出个公告,
    更新群公告,
    announcement,
    post notice,
    publish an announcement,
    make a group notice,
  ]
set_group_portrait:
  [
    群头像换成,
    改群头像,
    群图标,
    设为群头像,
    群封面,
    给群换张图,
    设置群头像,
    用这张图做群头像,
    group avatar,
    group picture,
    change group avatar,
    set group photo,
  ]
