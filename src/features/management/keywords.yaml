# What people say when they want each tool. Only search reads this, so it costs the model nothing.
host_manage:
  [
    改设置,
    修改配置,
    换个人设,
    切换角色,
    话多一点,
    别主动插话,
    夜间免打扰,
    调整额度,
    运行状态,
    重启机器人,
    修改机器人设置,
    change settings,
    bot config,
    switch persona,
    restart the bot,
  ]
