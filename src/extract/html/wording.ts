const either = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'i')

export const SENTENCE_MARK = /[，。！？；…،؟।]|[,.!?;](?:\s|$|["”’)\u4e00-\u9fff])/

export const DATE_OR_FLOOR = either(
  /\d\d ?[-/年] ?\d\d? ?[-/月] ?\d|\d{4}\.\d\d?\.\d|\d\.\d\d?\.\d{4}|^\d\d-\d\d$|\d月\d\d?日|\d:\d\d/,
  /(?:秒|分钟|分鐘|小时|小時|天|周|週|月|年)前$|^[昨前今]天$|^刚刚$|\bago\b/,
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?,? '?\d/,
  /^#\d+$|^\d+ ?[楼樓#]$/,
)

/** What a site prints after an article has ended. A sentence that merely begins this way does not count. */
export const CLOSING = new RegExp(
  String.raw`^[\s(（【[]*(?:${
    either(
      /(?:相关|延伸|扩展|拓展|往期|热门|精彩|更多|推荐|为你|为您|猜你)[ ·]*(?:阅读|新闻|文章|推荐|报道|资讯|回顾|喜欢)/,
      /[上下]一篇|(?:免责|版权|特别)声明|分享到/,
    ).source
  })\s*(?:[:：】\]>]|$)`,
)

/** Sentences that stand on every page of a site. */
export const SMALL_PRINT =
  /版权所有|未经.{0,12}(?:授权|许可).{0,6}(?:不得|禁止)|不代表本|与本[站网].{0,6}无关|ICP[备证]|©|[Rr]ights [Rr]eserved/

/** Whole lines that a site writes into or beside what someone posted. */
export const STOCK_LINE = either(
  /^版权声明[:：].{0,80}(?:原创|转载|协议)|^(?:本文|原文)(?:链接|地址)[:：]\s*https?:\S+$|^著作权归作者所有/,
  /^本帖最后由 .* 编辑$|^(?:最后编辑|最後編輯)于?[:：\s].*\d|^[该此]?(?:评论|回复|帖子|楼层|内容)已被?(?:作者|管理员)?(?:删除|屏蔽|折叠)$/,
  /^提示[:：] ?作者被禁止或删除|^马上注册，|^您需要 ?登录 ?[才后].*(?:注册|登录)|^本帖子中包含更多资源$|^登录后?(?:才能|即可|可)?(?:查看|回复|评论|参与)\S{0,6}$/,
  /\.(?:jpe?g|png|gif|webp) ?\([\d.]+ ?[KM]?B(?:ytes)?, ?下载次数[:：] ?\d+\)$/,
  /^[来发]自 ?\S{0,12} ?(?:客户端|手机版|App)$/,
)

export const PROFILE_ADDRESS = /[/?&.-](?:u|users?|members?|people|profile|author|space|uid)[/.=?-]|\/@/i
export const SIGN_IN_ADDRESS = /log(?:in|ging)|sign_?(?:in|up)|register/i
