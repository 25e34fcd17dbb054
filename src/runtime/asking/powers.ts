/** Words for a manager's actions, each with the tools that can do it. The first that fits a clause counts. */
const POWERS: [RegExp, ...tools: string[]][] = [
  [/(?:全员|全体|全群)禁言/, 'set_group_whole_ban'],
  [/禁言|解禁|\b(?:un)?mute\b/i, 'mute_member'],
  [/踢(?![足球毽])|移出群|清退|\bkick\b/i, 'kick_member'],
  [/撤回|撤掉|删(?:除|掉).{0,8}消息/, 'recall_message'],
  [
    /(?:同意|通过|批准|拒绝|审批|审核|处理).{0,12}[加入进]群|[加入进]群.{0,12}(?:同意|通过|批准|拒绝)|(?:同意|批准|通过).{0,8}申请|^(?:有|都|全部|自动|直接)*(?:同意|通过|批准)掉?$|\bapprove\b/i,
    'set_group_add_request',
  ],
  [/[发布].{0,4}公告/, 'send_group_notice'],
  [/改.{0,4}群名(?!片)|群名称?改/, 'set_group_name'],
  [/(?:@|艾特) ?(?:全体|所有人)/, 'at_user', 'say', 'send_group_message', 'send_raw_message'],
]

/** The action is only talked about: someone is told of it, or it is counted, asked about or denied. */
const TALK = /提醒|告诉|通知|问|汇报|统计|总结|列出|[有是]没有|是否|被|不要|别|名单|列表|记录|话题|聊|提到|说|查看|看看/

/** For a text that describes something to do later: the actions that it calls for, each as the tools that can do it. */
export function powersIn(text: string): string[][] {
  const clauses = text
    .replace(/[“"「].*?[”"」]|(?:提醒|告诉|通知|说)[^，,。；;]*[：:].*/g, '')
    .split(/[，,。；;\n]|然后|并|就/)
  const found = clauses.flatMap((clause) => {
    const power = POWERS.find(([words]) => words.test(clause))
    const lead = power && clause.slice(0, clause.search(power[0]))
    return power && !TALK.test(lead ?? '') && !/名单|列表|记录|情况/.test(clause) ? [power] : []
  })
  return [...new Set(found)].map(([, ...tools]) => tools)
}
