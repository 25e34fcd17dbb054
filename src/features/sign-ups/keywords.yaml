# What people say when they want each tool. Only search reads this, so it costs the model nothing.
open_sign_up:
  [
    发起接龙,
    开个接龙,
    发起报名,
    组织活动报名,
    发起投票,
    搞个投票,
    投个票,
    大家表决一下,
    征集参加的人,
    让大家选,
    start a poll,
    start a vote,
    open a sign-up sheet,
  ]
get_tally:
  [
    统计接龙,
    接龙名单,
    报名名单,
    多少人报名了,
    谁报名了,
    投票结果,
    几票了,
    计票,
    哪个选项票多,
    poll results,
    vote count,
    who signed up,
  ]
close_sign_up: [结束报名, 报名截止, 停止接龙, 结束投票, 关闭投票, close the poll, end the vote, close sign-ups]
