# What people say when they want each tool. Only search reads this, so it costs the model nothing.
download_image:
  [
    保存图片,
    存图,
    把图存下来,
    下载这张图,
    另存为,
    原图下载,
    图片存到本地,
    save image,
    download picture,
    save this picture to disk,
  ]
generate_qrcode:
  [
    二维码,
    做个二维码,
    链接转二维码,
    扫码,
    生成码,
    把网址变成二维码,
    wifi二维码,
    生成二维码,
    转成二维码,
    qr code,
    qrcode,
    make a qr code,
  ]
get_face_list: [表情列表, 表情编号, 表情ID, 有哪些表情, 小黄脸大全, 表情对照表, face ids, list emoticons]
get_image: [图片链接, 原图地址, 图片过期了, 刷新图片链接, 收到的图在哪, 取原图, image url, fresh image link]
get_image_info:
  [
    图片多大,
    分辨率,
    图片尺寸,
    什么格式,
    多少像素,
    是不是动图,
    图片信息,
    图片宽高,
    图片是什么格式,
    image size,
    dimensions,
    resolution,
    image metadata,
    picture width and height,
  ]
look:
  [
    看图,
    识图,
    这是什么,
    图里有什么,
    帮我看看这张图,
    截图,
    照片,
    这个表情什么意思,
    描述图片,
    图里是谁,
    这图是啥,
    图片内容,
    识别图片,
    这张照片在哪拍的,
    看下图片,
    这是什么动物,
    图里是什么植物,
    这个梗图什么意思,
    看看这道题,
    see image,
    describe picture,
    what is in this photo,
    vision,
    look at this picture,
    what does the image show,
    analyze image,
    what animal is in this photo,
  ]
parse_image:
  [提取图片, 解析图片, 消息里的图, 图片地址, 图片转base64, 刚才那张图的链接, 取图, extract images, image to base64]
parse_mface: [解析表情包, 商城表情, 大表情, 表情包链接, 提取表情, 这个表情的ID, 表情转图片, sticker id, parse sticker]
parse_video: [提取视频, 解析视频, 视频链接, 视频地址, 刚才那个视频, 视频多大, 下载视频, video url, extract video]
send_dice: [骰子表情, 扔骰子, 摇色子, 掷个骰子, 丢色子, 比大小, dice sticker, throw a die]
send_face:
  [
    小黄脸,
    QQ表情,
    系统表情,
    发个微笑,
    发个狗头,
    滑稽,
    经典表情,
    发个表情,
    发送QQ表情,
    qq face,
    emoticon,
    send a smiley,
    send an emoji,
  ]
send_flash_image: [闪照, 闪图, 阅后即焚, 只能看一次, 五秒图片, 发个闪照, flash image, disappearing photo]
send_gift: [送礼物, 群礼物, 送个礼, 刷礼物, 送花, 打赏, send gift, present]
send_image:
  [
    发图,
    发张图,
    贴图,
    把这张图发出来,
    转发图片,
    发照片,
    发动图,
    图文消息,
    发送图片,
    把图发到群里,
    send picture,
    post photo,
    gif,
    send an image by url,
  ]
send_location:
  [
    发定位,
    发位置,
    地图位置,
    共享地点,
    坐标,
    经纬度,
    集合地点,
    发个地址,
    把位置发给,
    send location,
    map pin,
    share a location,
    drop a pin,
  ]
send_mface: [商城表情, 大表情, 付费表情, 原创表情, 发同款表情, 表情商店, shop sticker, market face]
send_music:
  [
    分享歌曲,
    音乐卡片,
    发首歌,
    网易云,
    QQ音乐分享,
    点歌,
    放首歌,
    发送音乐分享,
    share song,
    music card,
    send a music card,
  ]
send_rps: [猜拳, 石头剪刀布, 剪刀石头布, 包剪锤, 划拳, 出拳, 玩猜拳, rock paper scissors, rps, play rock paper scissors]
send_share: [分享链接, 链接卡片, 网页卡片, 分享网页, 带标题的链接, 分享文章, share link, link card]
send_video:
  [发个视频, 短视频, 把视频发到群里, 转发视频, 小视频, 发录像, 发送视频, mp4, send video, post clip, share a video file]
