# What people say when they want each tool. Only search reads this, so it costs the model nothing.
get_bot_status:
  [
    运行状态,
    还活着吗,
    掉线,
    健康,
    机器人状态,
    连接正常吗,
    你还在线吗,
    status,
    online,
    alive,
    health,
    are you online,
    connection status,
  ]
get_cookies: [登录凭据, cookie, skey, credentials]
get_csrf_token: [登录凭据, bkn, g_tk, csrf, credentials]
get_login_info:
  [你是谁, 你的QQ号, 当前账号, 登录的哪个号, 机器人昵称, 登录信息, login, whoami, bot account, what is your qq number]
get_model_show: [在线机型, 显示什么手机, iPhone在线, 手机型号, 机型标识, 设备名, device model, model show]
get_online_clients:
  [
    登录设备,
    哪些设备在线,
    手机在线吗,
    多端登录,
    异地登录,
    在线客户端,
    在别的地方登录,
    devices,
    online clients,
    logged in elsewhere,
  ]
get_version_info:
  [什么框架, 版本号, 用的什么协议, 哪一版, 协议端版本, napcat, snowluma, version, implementation, onebot version]
set_qq_avatar:
  [
    你换个头像,
    改头像,
    用这张图当头像,
    设置头像,
    机器人头像,
    新头像,
    更换机器人头像,
    change avatar,
    set profile picture,
    change your avatar,
    set bot avatar,
  ]
