const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'u')

const QUESTION = anyOf(
  /谁|啥|什么|哪|多少|多久|几[个号点天级次条秒]|有没有|是不是|怎么样|咋样|(.)不\1|[吗没呢不]\P{L}*$/u,
  /^(?:wh\w+|how|is|are|did|does|has|any|do (?:you|i|we))\b/,
)
/** Questions only in form. */
const POLITE = /能不能[帮给把]|(?:可以|能)[帮给把]|好不好|好吗|行吗|可以吗/

const COMMAND = anyOf(
  /帮|请|把|麻烦|发[我个张条]|给[我他她它你]|替我|一下|提醒|[叫喊]我|记[住得着下好牢]|别忘|[查搜找翻算画删撤踢禁]|来[个张首点段句份]|想[听看要]/,
  /\b(?:please|pls|(?:can|could|would) you|(?:show|give|tell|remind|send|get|find) me|remember|i need|i want)\b/,
)

/** Greetings, feelings, opinions and news of oneself. */
const REMARK = anyOf(
  /[真好太挺蛮超][^友了的吗]|最好|这么|那么|有点|终于|又|确实|果然|居然|竟然|原来|觉得|感觉|也是|不想|就该|不[完动起]了|[啊呀啦哦耶嘛]\P{L}*$/u,
  /早安|晚安|(?:[上午你们]|大家)好|过得|再见|[天头会]见|快乐|谢|辛苦|对不起|抱歉|哈哈|嘿嘿|呜呜|死我?了|算了|你(?:喜欢|是不是|怎么|在干|几岁|有对象)/,
  /^(?:[我他她]|今天|昨天|今晚|刚)(?!.*(?:谁|啥|什么|哪|多|几|吗|没$))/,
  /^(?:i|my|we|it|that|this|you|he|she|they|hi|hey|hello|not|love|good|nice|happy|see you|long time|what a|how (?:are|was)|(?:do|are) you (?:like|love|a))\b/,
  /\b(?:so|really|lol|haha\w*|thanks?|sorry|bye)\b/,
)

export const isQuestion = (text: string): boolean => QUESTION.test(text) && !POLITE.test(text)

/** Whether a message asks for something, reads as mere conversation, or shows no sign of either. */
export function moodOf(text: string, namesAction: boolean): 'asking' | 'remark' | 'unclear' {
  if (COMMAND.test(text)) return 'asking'
  if (REMARK.test(text)) return 'remark'
  return namesAction || isQuestion(text) ? 'asking' : 'unclear'
}
