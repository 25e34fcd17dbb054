/** Words that say nothing about the job. Some are here only so that a character inside them is not read as a word. */
export const FILLER = `的 了 吗 呢 吧 啊 呀 嘛 呗 哦 啦 哈 嗯 哇 我 他 她 它 咱 们 这 那 个 些 把 给 帮 请 下 是 在 有 和 跟 就 都 也
  还 一 不 没 要 想 能 会 去 来 到 上 里 着 过 得 地 点 儿 很 太 好 真 又 再 让 被 从 对 为 用 么 啥 咋 哪
  一下 帮我 帮忙 给我 替我 麻烦 请问 可以 这个 那个 一个 什么 怎么 怎么样 咋样 我们 咱们 他们 你们 然后 就是 但是 因为 所以 如果
  还有 已经 应该 需要 知道 觉得 感觉 有点 一点 一些 东西 出来 起来 过来 一起 真的 谢谢 哈哈 你好 好的 算了 打算 就算 总算 发现 发生
  发烧 发呆 发财 头发 沙发 出发 开发 好看 难看 看来 看起来 人生 人家 别人 建议 存在 试图 企图 等级 平等 说明白 听说 话说 小说 虽说
  一言难尽 画饼 跑调 加油 火锅
  a an the to of in on at by for from with as about and or but if so than then me my mine i we us our you it its he him
  his she her they them their this that these those there here is are am was were be been do does have has had will would
  can could should may might please pls what which how why some just really very too also not no yes ok okay hey hi hello
  thanks thank want need wanna gonna let give go got up out s t m d ll re ve don thing stuff something one all i-d-like`
