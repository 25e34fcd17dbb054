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

export const PROFILE_ADDRESS = /[/?&.-](?:u|users?|members?|people|profile|author|space|uid)[/.=?-]|\/@/i
export const SIGN_IN_ADDRESS = /log(?:in|ging)|sign_?(?:in|up)|register/i
