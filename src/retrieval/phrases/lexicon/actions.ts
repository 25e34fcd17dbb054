/** What people ask to have done. */
export const ACTIONS = {
  get: `查 看 查看 查询 查查 看看 获取 取得 拿到 瞅 瞅瞅 瞧瞧 康康 显示 展示 调出 瞧 瞄 瞄一眼 看下 看一下 查下 查一下
    get fetch show view check retrieve display grab obtain inspect query pull-up print see`,
  'get list': `列出 列表 清单 名单 列一下 列举 一览 大全 哪些 都有谁 都有啥 都有什么 哪几 都谁 浏览 盘点 都有哪些
    有哪些 list browse enumerate available overview`,
  search: `搜 找 搜索 查找 检索 搜寻 寻找 找找 搜搜 翻翻 翻出 有没有 筛选 模糊 关键词 关键字 翻 搜一下 搜下 找一下
    找下 查一查 search find lookup look-up look-for locate seek filter grep keyword dig-up hunt`,
  read: '读 读取 阅读 打开 点开 展开 拆开看 写了啥 写的啥 写了什么 写的什么 写着 read open expand unpack unfold',
  send: `发 发送 发出 发给 发到 发个 发条 发张 发布 发表 推送 甩 丢到 扔到 贴出 发一 发过来 发出来 丢 扔 贴 send post
    publish deliver push broadcast put-up`,
  'send share': '分享 安利 share shared-with',
  tell: `告诉 转告 捎话 带话 带个话 传话 说一声 知会 留言 通知 汇报 报告 反馈 带句话 捎句话 捎 说下 吼一声 吼 tell
    notify inform relay let-know report feedback pass-on`,
  create: `建 新建 创建 建立 新增 添加 增加 加个 加一个 加上 录入 登记 开个 加一条 加一行 提个 发起 加到 加进 开一个
    create add new insert register set-up mkdir build append book-a`,
  'create generate': `生成 制作 做个 做一 做张 做成 整个 整一 整张 弄个 弄一 搞个 搞一 造 合成 创作 设计 出一张 出个
    来一张 做份 generate make produce design compose craft synthesize`,
  write: '写 写入 写进 写到 写下 追加 撰写 落盘 保存为 write append jot overwrite dump',
  delete: `删 删除 删掉 删了 移除 去掉 去除 拿掉 清掉 清除 清理 清空 抹掉 抹去 扔了 扔掉 丢掉 撤下 撤掉 下架 销毁
    不要了 干掉 摘掉 清 清走 弄掉 去了 消除 薅 撸掉 delete remove erase wipe clear purge discard trash destroy rm del
    get-rid take-down clean-up strip drop dismiss take-away take-off`,
  'delete cancel': `取消 撤销 作废 解除 不用了 不用再 别再 不要再 不需要 中止 终止 撤了 叫停 不用 不必 免了 算了吧
    不要了 cancel revoke undo abort call-off terminate scrap never-mind no-longer lift`,
  'cancel disable': `停 停止 停掉 停了 停用 关掉 关了 关闭 关上 禁用 卸载 卸掉 stop disable turn-off switch-off
    deactivate unload close halt kill off uninstall`,
  enable: `开启 启用 打开 开一下 开开 激活 启动 加载 装上 载入 用上 允许 使用 用一下 enable turn-on switch-on activate
    load start allow use`,
  'enable disable': '开关 toggle switch',
  change: `改 换 修改 更改 改成 改为 改掉 改一下 改改 换成 换个 换掉 更换 变更 更新 编辑 调整 更正 纠正 修正 切换 替换
    写错 记错 弄错 错了 change modify update edit alter adjust correct fix amend revise swap patch tweak turn-into
    wrong`,
  'change set': '设 设置 设为 设成 设定 设个 定个 当成 当作 用作 作为 set assign configure',
  'change name': '改名 重命名 更名 改叫 起名 取名 命名 rename retitle',
  replace: '替换 换成 换掉 取代 replace substitute',
  save: `存 保存 存下 存起来 存到 存进 存入 储存 存储 留着 留存 收下 收了 囤 攒 备份 归档 导出 偷 偷了 顺走 save store
    stash persist archive export collect steal keep-this keep-it`,
  'download save': '下载 下下来 下到 拉下来 扒下来 download wget',
  upload: '传 上传 传到 传上 传给 upload',
  move: '挪 移 移动 移到 挪到 搬到 转移 剪切 放进 放到 归类 move mv relocate transfer organize',
  copy: '拷 复制 拷贝 副本 克隆 备份 copy duplicate clone cp backup back-up',
  run: '跑 运行 执行 调用 跑一下 触发 敲 试试 试一下 run execute exec invoke call launch trigger try-out',
  convert: '转 转成 转为 转换 转化 换算 变成 转码 互转 弄成 导成 写成 convert transform transcode conversion into',
  extract: '提取 抽取 抠出 摘出 挑出 找出 揪出 取出 扒出 捞出 extract pull-out pick-out pull harvest',
  parse: '解析 分析 识别 辨认 认一下 鉴定 parse analyze analyse analysis recognize recognition identify detect',
  encode: '编码 加密 转义 encode encrypt escape encoding',
  decode: '解码 解密 解开 解一下 还原 反转义 decode decrypt unescape',
  summarize: `总结 概括 摘要 概要 梗概 归纳 提炼 大意 要点 省流 课代表 太长不看 懒得看 讲了啥 讲了什么 讲的啥 讲的什么
    讲啥 讲什么 重点 要紧的 summarize summarise summary tldr tl-dr recap gist sum-up digest key-point main-point`,
  'count get': `多少 几个 几条 几次 几张 数量 总数 个数 数数 数一下 一共 总共 满员 人数 人头 how-many count number-of
    total headcount how-much`,
  'count statistics': '统计 数据 概况 分布 比例 占比 报表 指标 statistics stats breakdown analytics metrics ratio',
  random: '随机 随便 随意 任意 随手 抽 random randomly any',
  'random choose': `抽签 抓阄 抽奖 抽个 抽一 摇号 抛硬币 二选一 三选一 幸运儿 中奖 倒霉蛋 点兵点将 raffle lottery coin
    shuffle draw-lots giveaway winner toss`,
  choose: `选 挑 选择 挑选 决定 拿主意 纠结 选哪 哪个好 选项 或者 拿个主意 定一个 定夺 choose pick select decide
    choice option heads tails either`,
  approve: '同意 通过 批准 接受 放行 准了 过了 审核 审批 放进来 approve accept admit let-in',
  'approve reject': '拒绝 驳回 拒了 拒掉 回绝 reject decline deny refuse turn-down',
  restore: '恢复 回滚 回退 还原 改回 找回 误删 restore revert rollback roll-back recover',
  reload: '重载 重新加载 重新扫描 刷新 热更新 重新读 reload refresh rescan',
  reset: '重置 重开 重来 重新开始 从头 清空 清零 翻篇 失忆 reset start-over fresh from-scratch',
  split: `拆 拆分 拆开 拆成 分割 切开 切分 切成 分开 分段 分成 分条 split chunk break-up separate divide-into
    in-pieces in-parts`,
  join: `拼接 拼起来 连起来 串起来 连接 连成 串成 合并 合成一 捆 打包 join concatenate concat merge combine bundle
    glue`,
  shorten: `缩短 弄短 变短 短点 太长 截断 截取 精简 压缩 压小 shorten short shorter truncate trim cut too-long shrink
    tiny compress`,
  format: '格式化 美化 排版 缩进 对齐 整齐 format prettify pretty beautify indent tidy',
  wait: '等 等待 等等 稍等 等一下 等会 延时 延迟 暂停 休眠 停顿 wait sleep pause delay hold-on hang-on',
  watch: `盯 盯着 留意 关注 跟进 留心 监听 监控 蹲 订阅 留个心 注意 看着点 守着 说到 提到就 出现就 watch monitor track
    follow keep-an-eye subscribe let-me-know whenever`,
  play: '放 播放 放首 来首 放一首 想听 听听 play put-on listen queue',
  translate: '翻译 翻成 译成 译为 中译 英译 日译 汉化 机翻 怎么说 咋说 translate translation translator how-do-you-say',
  draw: `画 绘 画画 画图 绘图 绘画 绘制 作画 生图 出图 文生图 图生图 一幅 海报 涂鸦 画个 画张 draw paint sketch
    illustrate drawing painting render txt2img poster logo imagine`,
  calculate: `算 计算 算算 算一下 算下 运算 求值 等于 得几 算式 算术 数学 表达式 乘以 除以 平方 立方 次方 根号 开方
    阶乘 百分之 加上 减去 乘 除 均摊 平摊 平均 折扣 利息 calculate calculator calculation compute evaluate math
    arithmetic expression plus minus multiply divided sqrt square-root percent equation solve sum average subtract
    divide percentage factorial tip`,
  one: '逐条 一条条 一句句 一条一条 一句一句 分条 one-by-one separately individually',
}
